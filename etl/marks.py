"""What is marked in the stored tokens once articles have been added, changed or moved to another source."""

from collections.abc import Sequence

from lexhouse.etl.boilerplate import spans
from lexhouse.warehouse.session import Session


def refresh(session: Session, sources: Sequence[str]) -> None:
    """Bring the marks of these sources' articles up to date."""
    spans.refresh(session, sources)
