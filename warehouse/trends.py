"""A stored trend as a typed record, found by name."""

from dataclasses import dataclass

from lexhouse.schema.parts.time import TREND
from lexhouse.warehouse import results
from lexhouse.warehouse.results import Result
from lexhouse.warehouse.session import Session


@dataclass(frozen=True)
class Trend(Result):
    """A result with its row of `trends`."""

    a: str | None
    b: str | None
    subcorpus: str | None
    every: str
    unit: str
    keep_case: bool
    group_by: str | None
    takes_turns: bool
    controls: str
    controls_note: str
    undated: int
    repeated_share: float
    rise: float | None
    rise_low: float | None
    rise_high: float | None


def find_trend(session: Session, name: str | None) -> Trend:
    """The named trend, or the only one."""
    result = results.choose(session, TREND, name)
    (row,) = session.records("select * exclude (trend, run_id) from trends where run_id = ?", result.run_id)
    return Trend(**vars(result), **row)
