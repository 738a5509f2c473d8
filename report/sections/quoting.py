"""How much of a word's use each side only quotes."""

from collections.abc import Iterator

from lexhouse.report.sections import Section
from lexhouse.warehouse.records import Comparison
from lexhouse.warehouse.session import Listing, Session

PLACE = 4
_STORED = """select * from (
                 select word, unnest(['a', 'b']), unnest([n_a, n_b]) as n,
                        unnest([coalesce(quoted_a, 0), coalesce(quoted_b, 0)])
                 from comparison_counts left join quoted_counts using (comparison, word)
                 where comparison = ? and word in (select unnest(?::varchar[]))
             ) where n > 0 order by 2"""
# For a comparison of format 1. It reads all tokens, which is too slow for every word of a report.
_FROM_TOKENS = """select side, count(*), count(q.article_id) from comparison_hits(?, ?) h
                  left join quoted_spans q
                         on q.article_id = h.article_id and h.position between q.first_position and q.last_position
                  group by side order by side"""


def about_words(session: Session, comparison: Comparison, words: list[str]) -> Iterator[tuple[str, Section]]:
    if comparison.settings.get("voice", "all") != "all":
        return
    if session.value("select count(*) from quoted_counts where comparison = ?", comparison.name):
        found = dict(session.listings(_STORED, comparison.name, words))
    else:
        found = {word: session.listing(_FROM_TOKENS, comparison.name, word) for word in words}
    for word, counts in found.items():
        if not (rows := [(side, n, quoted, quoted / n) for side, n, quoted in counts.rows]):
            continue
        shares = " and ".join(f"{share:.0%} of its uses in {side.upper()}" for side, *_, share in rows)
        table = Listing(["side", "n", "quoted", "quoted_share"], rows)
        yield (
            word,
            Section("Voice", [f"Inside quotation marks: {shares}."], tables={"Voice": table}, part="voice"),
        )
