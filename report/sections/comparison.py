"""A comparison as a whole: its sides, its design and its main list."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from lexhouse.report import sentences
from lexhouse.report.columns import layout, paragraphs, section_lines, with_notes
from lexhouse.report.sections import Picture, Section, gather
from lexhouse.report.sections.studies import of_study
from lexhouse.runtime.messages import counted, number_text
from lexhouse.warehouse.records import Comparison, find_comparison
from lexhouse.warehouse.session import Session

if TYPE_CHECKING:
    from pandas import DataFrame

PLACE = 0
TOP = 15
FEW = 5  # with a shorter main list, the leading words outside it are shown too


def summary(session: Session, name: str) -> list[str]:
    """What `compare` prints of two sides."""
    lines = gather("in_summary", session, find_comparison(session, name))
    return lines + paragraphs(
        "", "Next: lexhouse explain WORD, lexhouse report, lexhouse export findings -o f.csv"
    )


def _printed(session: Session, rows: DataFrame) -> list[str]:
    if "study" not in rows:
        return summary(session, rows.attrs["name"])
    ending = sentences.CAVEAT, "Next: lexhouse plot sources -o sources.png, lexhouse report --comparison NAME"
    return section_lines(of_study(session, rows.attrs["name"])) + paragraphs("", *ending)


def in_summary(session: Session, comparison: Comparison) -> list[str]:
    name = comparison.name
    lines = [f"Comparison {name}"] + [
        f"  {side['side'].upper()}: {side['name']}, {counted(side['articles'], 'article')}, "
        f"{counted(side['words'], 'word')}"
        for side in sentences.sides(session, comparison)
    ]
    lines += paragraphs(
        *sentences.what_was_used(session, comparison), "", sentences.verdict(session, comparison)
    )
    if top := _words(session, name, f"rank <= {TOP} order by rank"):
        lines += ["", *_table(top)]
    if more := session.value("select count(*) from differences where comparison = ? and rank > ?", name, TOP):
        lines.append(f"… and {more:,} more in `findings`.")
    if lone := [f"{row['word']} ({row['rests_on']})" for row in top if row["rests_on"]]:
        lines += paragraphs(f"† Rests on one source: {', '.join(lone)}.")
    others = f"kind = 'word' and not is_finding(q) order by score desc, word limit {FEW}"
    if len(top) < FEW and (leading := _words(session, name, others)):
        lines += ["", "Leading, but NOT established (chance alone gives such words):", *_table(leading)]
    query = """select word from differences where comparison = ? and kind = 'name' and is_finding(q)
               order by score desc, z desc limit 8"""
    if names := session.column(query, name):
        lines += paragraphs("Names: " + ", ".join(names))
    return lines + (paragraphs(sentences.CAVEAT) if top or names else [])


def _words(session: Session, name: str, which: str) -> list[dict[str, Any]]:
    """Some rows of `differences`, with each side's first collocates as `a` and `b`."""
    return session.records(
        f"""with near as (
                select word, string_agg(collocate, ', ' order by rank) filter (side = 'a') as a,
                       string_agg(collocate, ', ' order by rank) filter (side = 'b') as b
                from distinctive_collocates where comparison = $1 and rank <= 3 group by all
            )
            from differences left join near using (word) where comparison = $1 and {which}""",
        name,
    )


def _table(words: list[dict[str, Any]]) -> list[str]:
    """Two lines for each word, so that its collocates fit a narrow terminal."""
    rows = [
        (
            row["rank"],
            row["word"] + ("†" if row["rests_on"] else ""),
            row["score"] and f"{row['score']:.1f}",
            row["effect"],
            row["score"] and f"{number_text(row['effect_low'])} to {number_text(row['effect_high'])}",
            row["q"],
            row["score"] and f"{row['groups_agreeing']}/{row['groups_a'] + row['groups_b']}",
        )
        for row in words
    ]
    header, rule, *lines = layout(
        ["rank", "word", "score", "effect", "95% interval", "q", "agree"], rows, ["score", "agree"]
    )
    near = ("; ".join(f"{side.upper()}: {row[side]}" for side in "ab" if row[side]) for row in words)
    return [header, rule, *with_notes(lines, (each and f"near it in {each}" for each in near))]


def sections(session: Session, comparison: Comparison | None) -> Iterator[Section]:
    if comparison is not None:
        own = {"comparison": comparison.name}
        yield Section(
            "Overview", pictures=[Picture(kind, own) for kind in ("differences", "cloud-a", "cloud-b")]
        )


PRINTED = {"compare": _printed}
