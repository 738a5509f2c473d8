"""What `explain` prints of a word in a comparison, in a trend, or in both."""

from __future__ import annotations

from typing import TYPE_CHECKING

from lexhouse.report import sentences
from lexhouse.report.columns import cell, layout, paragraphs, section_lines
from lexhouse.report.sections import gather
from lexhouse.report.sections.trend_words import about_changes
from lexhouse.report.sections.trends import followed
from lexhouse.runtime.messages import q_text
from lexhouse.warehouse.records import find_comparison
from lexhouse.warehouse.session import Listing, Session, records_of
from lexhouse.warehouse.trends import find_trend

if TYPE_CHECKING:
    from pandas import DataFrame


def explanation(session: Session, parts: dict[str, DataFrame | Listing]) -> list[str]:
    if "course" not in parts:
        return _in_comparison(session, parts)
    before = [*_in_comparison(session, parts), ""] if "overview" in parts else []
    first, *_ = records_of(parts["course"])
    trend, word = find_trend(session, first["trend"]), first["word"]
    lines = [f"{word}, over time in {followed(trend)}", ""]
    lines += paragraphs(about_changes(session, trend, [word])[word])
    for _, section in gather("about_words_in_trend", session, trend, [word]):
        lines += section_lines(section)
    return before + lines


def _in_comparison(session: Session, parts: dict[str, DataFrame | Listing]) -> list[str]:
    overview, collocates, neighbors, examples, stories = (
        records_of(parts[name]) for name in ("overview", "collocates", "neighbors", "lines", "stories")
    )
    word = overview[0]
    comparison = find_comparison(session, word["comparison"])
    lines = [f"{word['word']}, in {comparison.a} (A) and {comparison.b} (B)", ""]
    lines += paragraphs(
        f"Used: {word['n_a']:,} times in A ({word['per_million_a']:.1f} per million) and {word['n_b']:,} in B "
        f"({word['per_million_b']:.1f}); log ratio {word['log_ratio']:+.2f}, G² {word['log_likelihood']:.1f}"
        + ("." if word["keyness_q"] is None else f", q {q_text(word['keyness_q'])}."),
        *sentences.about_test(comparison, word),
    )
    for side in "ab":
        listed = [
            f"{r['collocate']} ({r['articles_a']}:{r['articles_b']})" for r in collocates if r["side"] == side
        ]
        if listed:
            lines += paragraphs(f"Near it more in {side.upper()} (articles, A:B): " + ", ".join(listed))
    for stage, label in (("before", "in A"), ("after", "after the update on B")):
        if listed := [f"{row['word']} {row['similarity']:.2f}" for row in neighbors if row["stage"] == stage]:
            lines += paragraphs(f"Neighbours {label}: " + ", ".join(listed))
    if examples:
        columns = ["side", "source", "left_context", "keyword", "right_context"]
        lines += ["", "Some lines:" if word["q"] is None else "Most typical lines:"]
        lines += layout(
            columns, [[row["side"].upper(), *(row[name] for name in columns[1:])] for row in examples]
        )[2:]
    if stories:
        lines += ["", "In both versions of one story:"]
    for story in stories:
        lines += paragraphs(
            *(f"{side.upper()} [{cell(story[f'title_{side}'])}] {story[f'line_{side}']}" for side in "ab"), ""
        )
    for _, section in gather("about_words", session, comparison, [word["word"]]):
        lines += ["", *section_lines(section)]
    return lines


PRINTED = {"explain": explanation}
