"""An alignment and the comparison of the same name, which share their rows' key and so must share their sides."""

from lexhouse.errors import LexhouseError
from lexhouse.schema.parts.alignments import ALIGNMENT
from lexhouse.schema.parts.comparisons import COMPARISON
from lexhouse.warehouse import results
from lexhouse.warehouse.results import Result
from lexhouse.warehouse.runs import Run
from lexhouse.warehouse.session import Session


def own(session: Session, name: str) -> Result | None:
    """The alignment of the comparison `name`, if it has one."""
    alignment, comparison = (results.find(session, kind, name) for kind in (ALIGNMENT, COMPARISON))
    return alignment if alignment and comparison and _sides(alignment) == _sides(comparison) else None


def of_other_sides(session: Session, run: Run) -> Result | None:
    """For an alignment the comparison of its name, or the reverse, if that has other sides."""
    other = results.find(session, COMPARISON if run.kind == ALIGNMENT else ALIGNMENT, run.name)
    return other if other and _sides(other) != _sides(run) else None


def refuse_other_sides(session: Session, run: Run) -> None:
    """A comparison's own alignment is no obstacle to it: they are reused, or replaced, together."""
    if (other := of_other_sides(session, run)) and not (run.kind == COMPARISON and own(session, run.name)):
        a, b, _ = _sides(other)
        raise LexhouseError(
            f'The name "{run.name}" belongs to the {other.kind.name} of {a} and {b}. Choose another --name.'
        )


def _sides(run: Run | Result) -> tuple[str, str, str | None]:
    return run.settings["a"], run.settings["b"], run.settings.get("subcorpus")
