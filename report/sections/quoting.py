"""How much of a word's use each side only quotes."""

from collections.abc import Iterator

from lexhouse.report.sections import Section
from lexhouse.warehouse.records import Comparison
from lexhouse.warehouse.session import Listing, Session

PLACE = 4


def about_word(session: Session, comparison: Comparison, word: str) -> Iterator[Section]:
    if comparison.settings.get("voice", "all") != "all":
        return
    counts = session.rows(
        """select side, count(*), count(q.article_id) from comparison_hits(?, ?) h
           left join quoted_spans q
                  on q.article_id = h.article_id and h.position between q.first_position and q.last_position
           group by side order by side""",
        comparison.name,
        word,
    )
    if counts:
        rows = [(side, n, quoted, quoted / n) for side, n, quoted in counts]
        shares = " and ".join(f"{share:.0%} of its uses in {side.upper()}" for side, *_, share in rows)
        table = Listing(["side", "n", "quoted", "quoted_share"], rows)
        yield Section("Voice", [f"Inside quotation marks: {shares}."], tables={"Voice": table}, part="voice")
