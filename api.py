"""`Warehouse`: all the verbs, which `verbs/` has by task."""

from pathlib import Path

from lexhouse.verbs.base import File
from lexhouse.verbs.browsing import BrowsingVerbs
from lexhouse.verbs.comparing import ComparingVerbs
from lexhouse.verbs.corpus import CorpusVerbs
from lexhouse.verbs.housekeeping import HousekeepingVerbs
from lexhouse.verbs.loading import LoadingVerbs
from lexhouse.verbs.meaning import MeaningVerbs
from lexhouse.verbs.publishing import PublishingVerbs
from lexhouse.verbs.spaces import SpaceVerbs
from lexhouse.verbs.time import TimeVerbs
from lexhouse.verbs.wording import WordingVerbs


class Warehouse(
    LoadingVerbs, CorpusVerbs, ComparingVerbs, WordingVerbs, TimeVerbs, MeaningVerbs, BrowsingVerbs, SpaceVerbs,
    PublishingVerbs, HousekeepingVerbs,
):  # fmt: skip
    """A warehouse file. Each verb is a command too, whose options it takes with underscores: `min_count=5`."""

    def demo(self, output: File = "report.html") -> Path:
        """Compare two eras of State of the Union addresses.

        It also follows their words through time, and writes a report.

        Args:
            output: The report to write.

        Example:
            lexhouse demo
        """
        from lexhouse.etl.demo import ERAS, load_demo

        with self._database() as database:
            is_outdated = load_demo(database)
        self.compare(*ERAS, name="demo", group_by="president", replace=is_outdated)
        self.trend(name="demo-trend")
        return self.report(output, comparison="demo")
