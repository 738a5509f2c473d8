"""One word in a trend: its change, its course, and its collocates and lines before and after."""

from collections.abc import Iterator
from typing import Any

from lexhouse.report.sections import Picture, Section
from lexhouse.report.sections.trends import LABELLED, PATTERNS, needed_for_test, when
from lexhouse.runtime.messages import number_text, q_text
from lexhouse.settings import MAX_Q
from lexhouse.warehouse.results import Result
from lexhouse.warehouse.session import Session
from lexhouse.warehouse.trends import Trend

PLACE = 1
LINES = 3  # of each stage
_OWN = "trend = $1 and word in (select unnest($2::varchar[]))"


def _changes(session: Session, trend: Result, words: list[str]) -> dict[str, dict[str, Any]]:
    return {row["word"]: row for row in session.records(f"from {LABELLED} where {_OWN}", trend.name, words)}


def about_changes(session: Session, trend: Trend, words: list[str]) -> dict[str, str]:
    """What the test says of each word, in a sentence."""
    if trend.b:
        gap = "The gap is the distance between its contexts on the two sides. It is near 0 when they use it alike."
        return dict.fromkeys(words, gap)
    untested = f"Not tested: that takes a word in {needed_for_test(trend)}."
    tested = {word: _about_test(row) for word, row in _changes(session, trend, words).items()}
    return dict.fromkeys(words, untested) | tested


def _about_test(row: dict[str, Any]) -> str:
    figures = f"effect {number_text(row['effect'])}, z {row['z']:.1f}, q {q_text(row['q'])}"
    if row["q"] >= MAX_Q:
        return f"No change in its use was found, beyond the drift that all words share: {figures}."
    place = f"rank {row['rank']}" if row["rank"] else "outside the main list"
    return f"Its use changed ({place}): {figures}."


def about_words_in_trend(session: Session, trend: Result, words: list[str]) -> Iterator[tuple[str, Section]]:
    columns = (
        """per_million_a::decimal(9, 1) as "per million in A",
           per_million_b::decimal(9, 1) as "in B", distance as gap"""
        if trend.settings["b"]
        else """per_million::decimal(9, 1) as "per million", distance as "distance from the earlier use" """
    )
    courses = session.listings(
        f"""select word, label as period, {columns}, low, high
            from trajectories t join trend_periods using (trend, period) where {_OWN} order by t.period""",
        trend.name,
        words,
    )
    sections = {
        word: Section(
            "Course", [], [Picture("course", {"trend": trend.name, "words": [word]})], {"By period": course}
        )
        for word, course in courses.items()
    }
    if changed := {
        word: row for word, row in _changes(session, trend, list(sections)).items() if row["q"] < MAX_Q
    }:
        _add_changes(session, trend, changed, sections)
    yield from sections.items()


def _add_changes(
    session: Session, trend: Result, changed: dict[str, dict[str, Any]], sections: dict[str, Section]
) -> None:
    """Add to each changed word's section how it changed, with its collocates and lines."""
    collocates = session.listings(
        f"""select word, format('Near it more {{}} (articles, before:after): {{}}', stage, string_agg(
                       format('{{}} ({{}}:{{}})', collocate, articles_before, articles_after), ', ' order by rank))
            from change_collocates where {_OWN} group by word, stage order by stage desc""",
        trend.name,
        list(changed),
    )
    lines = session.listings(
        f"""select word, stage, published, source, left_context, keyword, right_context, article_id, position
            from change_lines($1, $2::varchar[]) where rank <= {LINES} order by stage desc, rank""",
        trend.name,
        list(changed),
    )
    for word, row in changed.items():
        sections[word].texts += [
            f"The new use, {when(row)}: {PATTERNS[row['pattern']]}. {row['groups_agreeing']:,} of {row['groups']:,} "
            f"units of evidence agree. The effect's 95% interval is {number_text(row['effect_low'])} to "
            f"{number_text(row['effect_high'])}, and the median word's effect is {number_text(row['drift'])}.",
            f"Its frequency, which the test ignores, went from {row['per_million_before']:.1f} to "
            f"{row['per_million_after']:.1f} per million.",
            *(text for (text,) in collocates[word].rows),
        ]
        sections[word].tables["Most typical lines"] = lines[word]
