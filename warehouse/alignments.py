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


def refuse_other_sides(session: Session, run: Run) -> None:
    """Refuse an alignment, or a comparison, whose name the other kind has for other sides."""
    other = results.find(session, COMPARISON if run.kind == ALIGNMENT else ALIGNMENT, run.name)
    is_replaced_too = run.kind == COMPARISON and run.replace and own(session, run.name)
    if other and _sides(other) != _sides(run) and not is_replaced_too:
        a, b, _ = _sides(other)
        advice = "Choose another --name" + (
            ", or pass --replace" if run.kind == COMPARISON and own(session, run.name) else ""
        )
        raise LexhouseError(
            f'The name "{run.name}" belongs to the {other.kind.name} of {a} and {b}. {advice}.'
        )


def _sides(run: Run | Result) -> tuple[str, str, str | None]:
    return run.settings["a"], run.settings["b"], run.settings.get("subcorpus")
