"""One word in a trend: its change, its course, and its collocates and lines before and after."""

from collections.abc import Iterator

from lexhouse.report.sections import Picture, Section
from lexhouse.report.sections.trends import LABELLED, PATTERNS, needed_for_test, when
from lexhouse.runtime.messages import number_text, q_text
from lexhouse.settings import MAX_Q
from lexhouse.warehouse.results import Result
from lexhouse.warehouse.session import Session
from lexhouse.warehouse.trends import Trend

PLACE = 1
LINES = 3  # of each stage


def about_change(session: Session, trend: Trend, word: str) -> list[str]:
    """What the test says of a word, in a sentence."""
    if trend.b:
        return [
            "The gap is the distance between its contexts on the two sides. It is near 0 when they use it alike."
        ]
    for row in session.records(f"from {LABELLED} where trend = ? and word = ?", trend.name, word):
        figures = f"effect {number_text(row['effect'])}, z {row['z']:.1f}, q {q_text(row['q'])}"
        if row["q"] >= MAX_Q:
            return [f"No change in its use was found, beyond the drift that all words share: {figures}."]
        place = f"rank {row['rank']}" if row["rank"] else "outside the main list"
        return [f"Its use changed ({place}): {figures}."]
    return [f"Not tested: that takes a word in {needed_for_test(trend)}."]


def about_word_in_trend(session: Session, trend: Result, word: str) -> Iterator[Section]:
    own, order = (trend.name, word), "from trajectories t join trend_periods using (trend, period)"
    columns = (
        """per_million_a::decimal(9, 1) as "per million in A",
           per_million_b::decimal(9, 1) as "in B", distance as gap"""
        if trend.settings["b"]
        else """per_million::decimal(9, 1) as "per million", distance as "distance from the earlier use" """
    )
    course = session.listing(
        f"select label as period, {columns}, low, high {order} where trend = ? and word = ? order by t.period",
        *own,
    )
    if not course.rows:
        return
    section = Section(
        "Course", [], [Picture("course", {"trend": trend.name, "words": [word]})], {"By period": course}
    )
    for row in session.records(f"from {LABELLED} where trend = ? and word = ? and is_finding(q)", *own):
        section.texts += [
            f"The new use, {when(row)}: {PATTERNS[row['pattern']]}. {row['groups_agreeing']:,} of {row['groups']:,} "
            f"units of evidence agree. The effect's 95% interval is {number_text(row['effect_low'])} to "
            f"{number_text(row['effect_high'])}, and the median word's effect is {number_text(row['drift'])}.",
            f"Its frequency, which the test ignores, went from {row['per_million_before']:.1f} to "
            f"{row['per_million_after']:.1f} per million.",
        ]
        section.texts += session.column(
            """select format('Near it more {} (articles, before:after): {}', stage, string_agg(
                          format('{} ({}:{})', collocate, articles_before, articles_after), ', ' order by rank))
               from change_collocates where trend = ? and word = ? group by stage order by stage desc""",
            *own,
        )
        section.tables["Most typical lines"] = session.listing(
            f"""select stage, published, source, left_context, keyword, right_context, article_id, position
                from change_lines($1, [$2]) where rank <= {LINES} order by stage desc, rank""",
            *own,
        )
    yield section
