"""Keywords: the words that one side uses more often."""

from collections.abc import Iterator

from lexhouse.report.columns import paragraphs
from lexhouse.report.sections import Section
from lexhouse.runtime.messages import counted
from lexhouse.settings import MAX_Q
from lexhouse.warehouse.records import Comparison
from lexhouse.warehouse.session import Session

PLACE = 20
IN_SUMMARY, IN_REPORT = 10, 15
# Tested under the design where that was done, and otherwise, in a comparison of format 1, by G².
_KEYWORDS = """from keyness join comparison_counts using (comparison, word)
               anti join (from differences where kind = 'name') using (comparison, word)
               where comparison = $1 and is_content and sign(coalesce(weighted_log_ratio, log_ratio)) = $2
                 and (is_finding(keyness_q) or $3)
               order by keyness_z desc, log_likelihood desc, word limit $4"""


def in_summary(session: Session, comparison: Comparison) -> list[str]:
    query = "select count(keyness_q), count(*) filter (is_finding(keyness_q)) from keyword_tests where comparison = ?"
    tested, found = session.rows(query, comparison.name)[0]
    if not tested:
        return []
    lines = [
        "",
        f"Keywords: {found:,} of {counted(tested, 'tested word')} differ in frequency (q < {MAX_Q}).",
    ]
    for side, sign in (("A", 1), ("B", -1)):
        if words := session.column(f"select word {_KEYWORDS}", comparison.name, sign, False, IN_SUMMARY):
            lines.append(f"More in {side}: {', '.join(words)}")
    return paragraphs(*lines)


def sections(session: Session, comparison: Comparison | None) -> Iterator[Section]:
    if comparison is None:
        return
    query = f"""select word, per_million_a::decimal(18, 1) as "per million in A",
                       per_million_b::decimal(18, 1) as "in B",
                       coalesce(weighted_log_ratio, log_ratio)::decimal(18, 2) as "log ratio",
                       keyness_z::decimal(18, 1) as z, keyness_q as q {_KEYWORDS}"""
    is_untested = comparison.method_version == 1
    tables = {
        f"More in {comparison.side(side)} ({side.upper()})": session.listing(
            query, comparison.name, sign, is_untested, IN_REPORT
        )
        for side, sign in (("a", 1), ("b", -1))
    }
    texts = [
        "Words that one side uses more, which is not the same as using them differently. Names are left out."
    ]
    if is_untested:
        texts.append("They are in order of G², and were not tested.")
    elif any(table.rows for table in tables.values()):
        texts.append("The test and the log ratio weigh groups and articles as the context test does.")
    else:
        texts.append(f"No content word has q < {MAX_Q}.")
    yield Section("Keywords", texts, tables=tables)
