"""A comparison as a whole: its main list, its keywords and its method."""

from __future__ import annotations

from collections.abc import Iterator
from operator import itemgetter
from typing import TYPE_CHECKING

from lexhouse.report import sentences
from lexhouse.report.columns import layout, paragraphs, section_lines
from lexhouse.report.sections import Picture, Section, gather
from lexhouse.report.sentences import CAFAGNA, joined, sides, software
from lexhouse.runtime.messages import counted
from lexhouse.warehouse.records import (
    Comparison,
    find_comparison,
)
from lexhouse.warehouse.session import Session

if TYPE_CHECKING:
    from pandas import DataFrame

PLACE = 0
TOP, KEYWORDS = 15, 15


def summary(session: Session, name: str) -> list[str]:
    """What `compare` prints of two sides."""
    lines = gather("in_summary", session, find_comparison(session, name))
    return lines + paragraphs(
        "", "Next: lexhouse explain WORD, lexhouse report, lexhouse export findings -o findings.csv"
    )


def _printed(session: Session, rows: DataFrame) -> list[str]:
    if "study" not in rows:
        return summary(session, rows.attrs["name"])
    from lexhouse.report.sections.studies import of_study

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
    top = session.records("from findings where comparison = ? and rank <= ? order by rank", name, TOP)
    if top:
        marked = [row | {"word": row["word"] + "†" * bool(row["rests_on"])} for row in top]
        rows = map(itemgetter("rank", "word", "effect", "q", "collocates_a", "collocates_b"), marked)
        header = ["rank", "word", "effect", "q", f"near it in {comparison.a}", f"near it in {comparison.b}"]
        lines += ["", *layout(header, rows)]
    if more := session.value("select count(*) from differences where comparison = ? and rank > ?", name, TOP):
        lines.append(f"… and {more:,} more in `findings`.")
    if lone := [f"{row['word']} ({row['rests_on']})" for row in top if row["rests_on"]]:
        lines += paragraphs(
            "† Rests on one source: " + ", ".join(lone) + ". `--group-by source` weighs sources alike."
        )
    names = """select word from differences where comparison = ? and kind = 'name' and is_finding(q)
               order by z * own_effect / effect desc limit 12"""
    if found := session.column(names, name):
        lines += paragraphs("Names: " + ", ".join(found))
    return lines + (paragraphs(sentences.CAVEAT) if top or found else [])


def sections(session: Session, comparison: Comparison | None) -> Iterator[Section]:
    if comparison is None:
        return
    own = {"comparison": comparison.name}
    yield Section("Overview", pictures=[Picture(kind, own) for kind in ("differences", "cloud-a", "cloud-b")])
    keywords = """select word, per_million_a::decimal(18, 1) as "per million in A",
                         per_million_b::decimal(18, 1) as "in B", log_ratio::decimal(18, 2) as "log ratio",
                         log_likelihood::bigint as "G²"
                  from keyness join comparison_counts using (comparison, word)
                  where comparison = ? and is_content and sign(log_ratio) = ?
                  order by log_likelihood desc, word limit ?"""
    yield Section(
        "Keywords",
        ["Words that one side uses more, which is not the same as using them differently."],
        tables={
            f"More in {side}": session.listing(keywords, comparison.name, sign, KEYWORDS)
            for side, sign in ((f"{comparison.a} (A)", 1), (f"{comparison.b} (B)", -1))
        },
    )


def methods(session: Session, comparison: Comparison | None) -> list[str]:
    return [_material(session, comparison), _context_test(comparison)] if comparison else []


def _material(session: Session, comparison: Comparison) -> str:
    settings = comparison.settings
    a, b = (
        f"{side['name']} ({counted(side['articles'], 'article')}, {counted(side['words'], 'word')})"
        for side in sides(session, comparison)
    )
    unit = ("" if comparison.keep_case else "lower-cased ") + {"form": "word forms", "lemma": "lemmas"}[
        comparison.unit
    ]
    dropped = ["punctuation", *["function words"] * settings["open_class"]]
    dropped += ["boilerplate (recurring captions, credits and the like)"] * (not settings["keep_boilerplate"])
    said = [f"We compared {a} with {b}, using {software(session, comparison.run_id)}."]
    if comparison.is_aligned:
        said.append(
            f"Following {CAFAGNA}, we kept only articles that had a counterpart on the other side, "
            f"published within {counted(settings['days'], 'day')} and with a tf-idf cosine of at least "
            f"{settings['threshold']:g} (sublinear tf, without function words); {comparison.alignment_note}."
        )
    else:
        said.append("The articles were not aligned by story.")
    said.append(f"We analysed {unit}, leaving out {joined(dropped)}.")
    if phrases := settings["phrases"]:
        said.append(f"We joined each of {counted(len(phrases), 'listed expression')} into one word.")
    return " ".join(said)


def _context_test(comparison: Comparison) -> str:
    """The numbers are the constants of `analysis/context_test.py`, and a test holds them to those."""
    field = comparison.group_by
    grouping = f", and then the articles of each {field}" if field else ""
    groups = f" and 5 values of {field}" if field else ""
    return (
        "Differences in use were found with a context test that builds on embedding regression (Rodriguez, "
        "Spirling and Stewart 2023). One 128-dimensional skip-gram space was trained on both sides pooled, "
        f"blind to the sides (seed {comparison.settings['seed']}); its vectors were scaled to unit length, "
        "centred and weighted by 0.005 / (0.005 + relative frequency). A word's context was the "
        "unit-length sum of the vectors within 5 words of it, ignoring numbers and single letters. We "
        f"averaged the contexts in each article{grouping}, so that the {field or 'article'} was the unit of "
        "evidence. A repeated run of 8 words was counted once, and an article that was mostly repeated not "
        f"at all; this set aside {comparison.repeated_share:.1%} of the words. For each word in at least 10 "
        f"articles{groups} on each side, the effect is the unbiased squared distance between the sides' "
        "mean contexts, and z is the effect over its standard error under random relabelling, widened "
        "where the smaller side varies more. The p-value comes from the heavier-tailed of two "
        "distributions that match the first three moments under relabelling, and was adjusted by the "
        "Benjamini-Hochberg procedure (q). The main list holds content words, other than names, with q < "
        "0.05 whose own effect, the part outside the direction in which the two sides' texts differ as "
        "wholes, is above 0.0075. It is ranked by the own effect over the standard error."
    )


PRINTED = {"compare": _printed}
