"""Stored comparisons, spaces and evaluations as typed records, found by name."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any

from lexhouse.errors import LexhouseError, unknown
from lexhouse.schema.parts.comparisons import COMPARISON
from lexhouse.schema.parts.spaces import SPACE
from lexhouse.warehouse import results
from lexhouse.warehouse.results import Result
from lexhouse.warehouse.session import Session


@dataclass(frozen=True)
class Comparison(Result):
    """A result with its row of `comparisons`."""

    a: str
    b: str
    unit: str
    keep_case: bool
    group_by: str | None
    is_aligned: bool
    alignment_note: str
    repeated_share: float
    space_before: str | None
    space_after: str | None
    subcorpus: str | None
    is_shift_aligned: bool | None
    controls: str | None
    controls_note: str | None

    @property
    def spaces(self) -> list[str]:
        """The names of the shift's two spaces. Refuses a comparison that has none."""
        if self.space_before is None or self.space_after is None:
            raise LexhouseError(
                f'"{self.name}" was made with --no-shift, so it has no spaces. Redo it without.'
            )
        return [self.space_before, self.space_after]

    def side(self, letter: str) -> str:
        """The name of side "a" or "b"."""
        return self.a if letter == "a" else self.b


@dataclass(frozen=True)
class StoredSpace(Result):
    """A result with its row of `spaces`."""

    method: str
    unit: str
    keep_case: bool | None
    dimensions: int
    is_sparse: bool


@dataclass(frozen=True)
class Evaluation:
    run_id: int
    test: str
    is_stale: bool
    spaces: list[str]


def _with_row(session: Session, record: type[Any], table: str, result: Result) -> Any:
    own = ", ".join(each.name for each in fields(record)[len(fields(Result)) :])
    (row,) = session.records(f"select {own} from {table} where run_id = ?", result.run_id)
    return record(**vars(result), **row)


def find_comparison(session: Session, name: str | None) -> Comparison:
    """The named comparison, or the only one."""
    return _with_row(session, Comparison, "comparisons", results.choose(session, COMPARISON, name))


def find_space(session: Session, name: str | None) -> StoredSpace:
    """The named space, or the only one. It must have its vectors."""
    stored = session.column("select space from spaces where has_vectors")
    if name is None and stored:
        if len(stored) > 1:
            raise LexhouseError(f"Name the space with --space. Choose from: {', '.join(stored)}.")
        name = stored[0]
    result = results.choose(session, SPACE, name)
    if result.name not in stored:
        raise LexhouseError(
            f'The grid kept only the scores of "{result.name}". Repeat it with --keep-vectors, or train that space.'
        )
    return _with_row(session, StoredSpace, "spaces", result)


def stored_evaluations(session: Session) -> list[Evaluation]:
    """The latest first."""
    rows = session.rows(
        """select run_id, test, is_stale, list(distinct space order by space) as spaces
           from evaluations join runs using (run_id) group by all order by run_id desc"""
    )
    return [Evaluation(*row) for row in rows]


def find_evaluation(session: Session, test: str | None, spaces: Sequence[str]) -> Evaluation:
    """The latest that is of this test and scored all these spaces."""
    stored = stored_evaluations(session)
    if not stored:
        raise LexhouseError("No space has been scored yet. Run `lexhouse evaluate` or `lexhouse grid`.")
    of_test = [each for each in stored if test in (None, each.test)]
    if not of_test:
        raise unknown("test", str(test), [each.test for each in stored], " among the evaluations")
    known = [space for each in of_test for space in each.spaces]
    for space in spaces:
        if space not in known:
            raise unknown("space", space, known, " among the evaluations")
    for each in of_test:
        if set(spaces) <= set(each.spaces):
            if each.is_stale:
                session.note_once(
                    f"The scores on {each.test} are stale: their spaces or inputs have changed."
                )
            return each
    raise LexhouseError(
        f"{', '.join(spaces)} were not scored together, so not on the same pairs. Name them all to "
        "`lexhouse evaluate`."
    )
