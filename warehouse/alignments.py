"""An alignment on its way into the warehouse. A comparison stores it in its own transaction."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lexhouse.warehouse import runs
from lexhouse.warehouse.session import Session


@dataclass
class Aligned:
    run: runs.Run
    kept: NDArray[np.int32]  # the ids of the articles in some pair
    tables: dict[str, Any] = field(default_factory=dict)  # rows by table; none if it is stored already

    def store(self, session: Session) -> int | None:
        """Returns its run's id. If another process has just stored the same alignment, it is shared."""
        stored = runs.find(session, "alignment", str(self.run.name))
        if not self.tables or (stored and not self.run.replace and self.run.repeats(stored)):
            return stored["run_id"] if stored else None
        run_id = self.run.record(session)
        for table, rows in self.tables.items():
            session.insert(table, rows, comparison=self.run.name)
        return run_id
