"""Whether words' senses differ or only their surroundings, and senses over time."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import TYPE_CHECKING, Any

from lexhouse.report.columns import layout, paragraphs, section_lines
from lexhouse.report.sections import Picture, Reference, Section, WordColumn
from lexhouse.report.sentences import joined
from lexhouse.runtime.messages import counted, q_text
from lexhouse.schema.parts.comparisons import COMPARISON
from lexhouse.schema.parts.senses import SENSES, TREND_SENSES
from lexhouse.settings import MIN_ARTICLES, MIN_GROUPS
from lexhouse.warehouse import results
from lexhouse.warehouse.records import Comparison, find_comparison
from lexhouse.warehouse.results import Result
from lexhouse.warehouse.session import Listing, Session
from lexhouse.warehouse.trends import find_trend

if TYPE_CHECKING:
    from pandas import DataFrame

PLACE = 10
NAMED, LINES, PICTURES = 15, 3, 6  # words in a sentence; lines of a sense; a trend's words that are drawn
DIFFER, SURROUNDINGS = "senses differ", "only surroundings"
VERDICTS = (
    f'"{DIFFER.capitalize()}": the sides use its senses in different shares. "{SURROUNDINGS.capitalize()}": its '
    "contexts differ, but its senses were not shown to. A fine or rare sense can be missed."
)
UNTESTED = "These shares are not tested, and the mix of sources or speakers is not held equal over time."
REFERENCES = [
    Reference(
        "Laicher, S., Kurtyigit, S., Schlechtweg, D., Kuhn, J. and Schulte im Walde, S.", 2021,
        "Explaining and Improving BERT Performance on Lexical Semantic Change Detection",
        "Proceedings of the EACL 2021 Student Research Workshop, 192–202",
    ),
    Reference(
        "Simes, R. J.", 1986, "An Improved Bonferroni Procedure for Multiple Tests of Significance",
        "Biometrika 73(3), 751–754",
    ),
]  # fmt: skip


def _meanings(session: Session, name: str, words: Sequence[str] | None = None) -> list[dict[str, Any]]:
    """Rows of `meanings` with their verdicts: those whose senses differ first, then by change."""
    return session.records(
        f"""from meanings join meaning_verdicts using (comparison, word)
            where comparison = $1 and ($2::varchar[] is null or list_contains($2, word))
            order by verdict != '{DIFFER}', change desc, word""",
        name,
        words,
    )


def _tally(rows: list[dict[str, Any]]) -> list[str]:
    texts = [f"Senses were looked for in {counted(len(rows), 'word')}."]
    for verdict in (DIFFER, SURROUNDINGS, "no difference shown", "too few uses"):
        if words := [row["word"] for row in rows if row["verdict"] == verdict]:
            more = f" and {len(words) - NAMED:,} more" if words[NAMED:] else ""
            texts.append(f"{verdict.capitalize()}: {', '.join(words[:NAMED])}{more}.")
    return texts


def _overview(rows: list[dict[str, Any]]) -> Listing:
    columns = ["word", "verdict", "change", "q", "senses"]
    return Listing(columns, [tuple(row[column] for column in columns) for row in rows])


def _share(share: float | None, low: float | None, high: float | None) -> str:
    if share is None:
        return ""
    return f"{share:.0%}" + (
        "" if low is None or high is None or low == high else f" ({100 * low:.0f}–{high:.0%})"
    )


def _shares(session: Session, name: str, words: Sequence[str]) -> Listing:
    rows = session.rows(
        """select word, sense, label, share_a, low_a, high_a, share_b, low_b, high_b from senses
           where comparison = $1 and list_contains($2, word) order by list_position($2, word), sense""",
        name,
        words,
    )
    cells = [(*row[:3], _share(*row[3:6]), _share(*row[6:])) for row in rows]
    return Listing(["word", "sense", "near it", "share in A", "share in B"], cells)


def _lines(session: Session, name: str, word: str) -> Listing:
    query = f"""select sense, article_id, position, left_context, keyword, right_context
                from sense_lines(?, ?, width := 10, top := {LINES})"""
    return session.listing(query, name, word)


def _with_senses(rows: list[dict[str, Any]]) -> list[str]:
    return [row["word"] for row in rows if row["senses"] > 1]


def in_summary(session: Session, comparison: Comparison) -> list[str]:
    rows = _meanings(session, comparison.name)
    return paragraphs("", *_tally(rows)) if rows else []


def word_columns(session: Session, comparison: Comparison) -> Iterator[WordColumn]:
    if rows := _meanings(session, comparison.name):
        yield WordColumn("meaning", VERDICTS, {row["word"]: row["verdict"] for row in rows})


def sections(session: Session, comparison: Comparison | None) -> Iterator[Section]:
    if comparison and (result := results.find(session, SENSES, comparison.name)):
        rows = _meanings(session, comparison.name)
        tables, pictures = {"Meaning": _overview(rows)}, []
        if several := _with_senses(rows):
            tables["Senses, with 95% intervals"] = _shares(session, comparison.name, several)
            pictures.append(Picture("senses", {"comparison": comparison.name}))
        yield Section("Senses", [*_tally(rows), VERDICTS], pictures, tables, result.is_stale)


def about_words(session: Session, comparison: Comparison, words: list[str]) -> Iterator[tuple[str, Section]]:
    for row in _meanings(session, comparison.name, words):
        word = row["word"]
        tables = {
            "Senses, with 95% intervals": _shares(session, comparison.name, [word]),
            "Typical lines of each sense": _lines(session, comparison.name, word),
        }
        yield (
            word,
            Section(
                "Senses", _about_meaning(row), tables=tables, is_stale=comparison.is_stale, part="senses"
            ),
        )


def _about_meaning(row: dict[str, Any]) -> list[str]:
    if row["q"] is None:
        said = (
            f"Senses: not tested, which takes {MIN_ARTICLES} articles and {MIN_GROUPS} groups on each side."
        )
    elif row["verdict"] == DIFFER:
        said = (
            f"Its senses differ (q {q_text(row['q'])}): {row['share_moved']:.0%} of its uses would have to change "
            "sense for the sides to be alike."
        )
    else:
        opening = "Only its surroundings were shown to differ" if row["verdict"] == SURROUNDINGS else "Senses"
        said = f"{opening}: one sense was found."
        if row["senses"] > 1:
            said = f"{opening}: its {row['senses']} senses may have the same shares on both sides."
    change = "" if row["change"] is None else f" Graded change of meaning: {row['change']:.2f}."
    return [
        said,
        f"Sampled: {counted(row['uses_a'], 'use')} in A and {row['uses_b']} in B ({row['forms']}).{change}",
    ]


def _how(result: Result, sampled: str) -> str:
    own = result.settings
    fed = (
        f"between the marks {joined(own['marks'])}"
        if own["marks"]
        else "in one spelling (Laicher et al. 2021)"
    )
    return (
        f"To find senses, we sampled up to {sampled}, evenly over the units of evidence and without reprints (seed "
        f"{own['seed']}). We encoded each use with layer {own['layer']} of {own['model'].partition('@')[0]} (revision "
        f"{own['revision'][:12]}), {fed}, and standardised the dimensions over uses of random content words. Each "
        "word's uses were clustered without regard to side or date, by Ward's method and k-means, "
        "and clusters were merged until all were large and well apart."
    )


def methods(session: Session, comparison: Comparison | None) -> Iterator[str]:
    if comparison and (result := results.find(session, SENSES, comparison.name)):
        sampled = f"{result.settings['uses']} uses of a word on each side"
        yield (
            f"{_how(result, sampled)} We tested the senses' shares "
            "by relabelling under the comparison's design, combined a word's p-values by Simes (1986), and adjusted "
            "them over the words by Benjamini and Hochberg (1995). The graded change is the mean cosine distance "
            "between uses on different sides, plus its excess over that within the sides."
        )


def _over_time(session: Session, name: str, word: str) -> Listing:
    """A row for each span and side, and a column for each sense."""
    rows = session.rows(
        """select if(period = last_period, p.label, p.label || ' to ' || q.label), upper(side), s.uses, share, low, high
           from sense_shares s join trend_periods p using (trend, period)
           join (select trend, period as last_period, label from trend_periods) q using (trend, last_period)
           where trend = ? and word = ? order by side, period, sense""",
        name,
        word,
    )
    cells = [(*key, *(_share(*row[3:]) for row in own)) for key, own in groupby(rows, lambda row: row[:3])]
    columns = ["period", "side", "uses", *(f"sense {number}" for number in range(1, len(cells[0]) - 2))]
    if len({row[1] for row in rows}) == 1:
        return Listing(columns[:1] + columns[2:], [row[:1] + row[2:] for row in cells])
    return Listing(columns, cells)


def about_words_in_trend(session: Session, trend: Result, words: list[str]) -> Iterator[tuple[str, Section]]:
    query = 'select word, sense, label as "near it", uses from senses where trend = ? order by sense'
    found = session.listings(query, trend.name)
    for word in filter(found.__contains__, words):
        senses = found[word]
        section = Section("Senses", ["One sense was found."], tables={"Senses": senses}, part="senses")
        if len(senses.rows) > 1:
            section.texts = [f"{len(senses.rows)} senses were found. {UNTESTED}"]
            section.pictures = [Picture("senses-over-time", {"trend": trend.name, "words": [word]})]
            section.tables["Their shares, with 95% intervals"] = _over_time(session, trend.name, word)
        section.tables["Typical lines of each sense"] = _lines(session, trend.name, word)
        yield word, section


def trend_sections(session: Session, trend: Result) -> Iterator[Section]:
    if result := results.find(session, TREND_SENSES, trend.name):
        query = """select word, count(*) as senses, string_agg(label, ' | ' order by sense) as "near each"
                   from senses left join changes using (trend, word) where trend = ?
                   group by word order by senses = 1, min(rank), word"""
        words = session.listing(query, trend.name)
        several = [row[0] for row in words.rows if row[1] > 1]
        pictures = [
            Picture("senses-over-time", {"trend": trend.name, "words": [word]}) for word in several[:PICTURES]
        ]
        found = f"More than one sense was found in {len(several):,} of {counted(len(words.rows), 'word')}."
        yield Section("Senses", [found, UNTESTED], pictures, {"Senses": words}, result.is_stale)


def trend_methods(session: Session, trend: Result) -> Iterator[str]:
    if result := results.find(session, TREND_SENSES, trend.name):
        yield _how(
            result, f"{result.settings['uses'] // 2} uses of a word in each of at most ten spans of periods"
        )


def _printed(session: Session, rows: DataFrame) -> list[str]:
    name, words = rows.attrs["name"], list(dict.fromkeys(rows["word"]))
    if COMPARISON.name not in rows:
        trend = find_trend(session, name)
        own = about_words_in_trend(session, trend, words)
        return [
            line for word, section in own for line in (f"{word}, in {name}", *section_lines(section), "")
        ][:-1]
    comparison, found = find_comparison(session, name), _meanings(session, name, words)
    lines = [f"Senses in {comparison.a} (A) and {comparison.b} (B)", ""]
    if len(words) == 1:
        return lines + section_lines(next(about_words(session, comparison, words))[1])
    lines += layout(*_overview(found))
    if several := _with_senses(found):
        lines += ["", *layout(*_shares(session, name, several))]
    return lines + paragraphs("", VERDICTS, "Next: lexhouse explain WORD, for each sense's typical lines")


PRINTED = {"senses": _printed}
