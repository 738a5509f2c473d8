"""Verbs that write tables, figures and pages."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from lexhouse.settings import listed, split_at_commas
from lexhouse.verbs.base import File, Names, Verbs

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class PublishingVerbs(Verbs):
    """Write tables, figures and pages"""

    def report(
        self, output: File = "report.html", *, comparison: str | None = None, trend: str | None = None,
        words: Names = (),
    ) -> Path:  # fmt: skip
        """Write one HTML page to explore and to send.

        Args:
            output: The file to write.
            comparison: The comparison. Default: the only one.
            trend: Report on this trend. Default: the only one, if there is no comparison.
            words: More words to include the evidence for, with commas between, or a file that lists them.

        Example:
            lexhouse report -o cnn-fox.html
        """
        from lexhouse.report.page.html import write_report

        with self._database() as database:
            return write_report(database, Path(output), comparison, trend, split_at_commas(words))

    def export(self, what: str, output: File, *, comparison: str | None = None) -> int:
        """Write a table or a query's result to a file.

        Args:
            what: The name of a table or view, or a query.
            output: The file to write: .csv, .tsv, .json, .parquet, .xlsx, .md or .tex.
            comparison: Keep only this comparison's rows.

        Returns:
            The number of rows.

        Example:
            lexhouse export findings -o findings.csv
        """
        from lexhouse.report.export.tables import export

        with self._database() as database:
            return export(database, what, Path(output), comparison)

    def plot(
        self, kind: str, output: File | None = None, *, comparison: str | None = None, words: Names = (),
        study: str | None = None, test: str | None = None, space: Names = (), trend: str | None = None,
        axis: str | None = None, query: Names = (), subcorpus: str | None = None, every: str | None = None,
        by: str | None = None,
    ) -> Path | Figure:  # fmt: skip
        """Draw a figure.

        Args:
            kind: differences, keywords, choices, positions, slants, senses, timeline, course, polarization,
                senses-over-time, cloud-a, cloud-b, gap-shift, hotspots, distances-before, distances-after,
                distances-difference, sources, omissions or pairs.
            output: The file to write: .png, .svg or .pdf.
            comparison: The comparison. Default: the only one.
            words: The words to show or to label, with commas between.
            study: For sources: the study. Default: the only one.
            test: For omissions and pairs: the test. Default: the latest.
            space: For omissions and pairs: the spaces to show.
            trend: For figures of a trend. Default: the only one.
            axis: For positions: the axis. Default: the only one.
            query: For timeline and course: a word or phrase, as `kwic` takes it; repeatable.
            subcorpus: For timeline: a source, field=value or saved subcorpus. Default: everything.
            every: For timeline: decade, year, quarter or month.
            by: For timeline and slants: the field whose values are shown.

        Returns:
            The file's path; without `output`, the matplotlib figure.

        Example:
            lexhouse plot differences -o differences.pdf
        """
        choices = locals() | {
            "words": split_at_commas(words),
            "space": list(dict.fromkeys(listed(space))),
            "query": listed(query),
        }
        from lexhouse.report.figures.plots import plot

        with self._database() as database:
            chosen = {key: value for key, value in choices.items() if key not in ("self", "kind", "output")}
            return plot(database, kind, Path(output) if output else None, chosen)
