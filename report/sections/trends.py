"""A trend as a whole: its design, and the words that changed or the polarisation of its two sides."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from lexhouse.report.columns import layout, paragraphs, section_lines, with_notes
from lexhouse.report.sections import Picture, Section
from lexhouse.report.sentences import joined
from lexhouse.runtime.messages import counted
from lexhouse.settings import MAX_Q, MIN_ARTICLES, MIN_GROUPS
from lexhouse.warehouse.results import Result
from lexhouse.warehouse.session import Session
from lexhouse.warehouse.trends import Trend, find_trend

if TYPE_CHECKING:
    from pandas import DataFrame

PLACE = 0
TOP, FEW, CARRIERS = 15, 5, 6
PATTERNS = {
    "lasting": "lasting",
    "burst": "a burst",
    "temporary": "temporary",
    "recent": "too recent to call lasting",
    "early": "only the first period differs",
}
CAVEAT = "A change in use can be one of subject or style, not only of meaning."
# `changes` with the names of its periods. `until` is the last period of a use that did not last.
LABELLED = """(
    select c.*, p.label as since, (select arg_max(label, period) from trend_periods r
                                   where r.trend = c.trend and r.period < c.returned) as until
    from changes c join trend_periods p on p.trend = c.trend and p.period = c.turning_point
)"""


def followed(trend: Trend) -> str:
    """What the trend is of, in a few words."""
    sides = f"{trend.a} (A) and {trend.b} (B)" if trend.b else trend.a or "all articles"
    return sides + (f", within {trend.subcorpus}" if trend.subcorpus else "")


def needed_for_test(trend: Trend) -> str:
    if trend.group_by is None:
        return f"{MIN_ARTICLES} articles of the same sources both before and after a turning point"
    if trend.takes_turns:
        return f"{MIN_ARTICLES} articles from {MIN_GROUPS} groups both before and after a turning point"
    return f"{MIN_ARTICLES} articles from the same {MIN_GROUPS} groups both before and after a turning point"


def when(change: dict[str, Any]) -> str:
    """The time of the new use, from a row of `LABELLED`."""
    since, until = change["since"], change["until"]
    return f"from {since}" if until is None else f"in {since}" if since == until else f"{since} to {until}"


def verdict(session: Session, trend: Trend) -> str:
    if trend.b:
        return _verdict_on_sides(session, trend)
    tested, found, listed, lasting = session.rows(
        """select count(*), count(*) filter (is_finding(q)), count(rank), count(rank) filter (pattern = 'lasting')
           from changes where trend = ?""",
        trend.name,
    )[0]
    if not tested:
        return f"There is too little to tell: no word is in {needed_for_test(trend)}."
    if not found:
        return f"No word changed its use: none of the {tested:,} tested has q < {MAX_Q}."
    return (
        f"{found:,} of {counted(tested, 'tested word')} changed in use, beyond the drift that all share (q < {MAX_Q}). "
        f"The main list has {listed:,}, of which {lasting:,} lasted; any others are names or function words."
    )


def _verdict_on_sides(session: Session, trend: Trend) -> str:
    periods, apart = session.rows(
        "select count(*), count(*) filter (low > 0.5) from polarization where trend = ?", trend.name
    )[0]
    rise, low, high = (each or 0.0 for each in (trend.rise, trend.rise_low, trend.rise_high))
    moved = "drifted apart" if low > 0 else "drew together" if high < 0 else "shows no clear drift"
    return (
        f"The sides' wording {moved}: along a straight line, polarisation changed by {rise:+.4f} (95% interval "
        f"{low:+.4f} to {high:+.4f}). It is above chance in {apart} of {periods} periods."
    )


def what_was_used(session: Session, trend: Trend) -> list[str]:
    """The periods, the design, and what was left out, in a sentence each."""
    periods = session.records("from trend_periods where trend = ? order by period", trend.name)
    articles, words = (sum(each[column] for each in periods) for column in ("articles", "words"))
    merged = [each["label"] for each in periods if each["is_merged"]]
    lines = [
        f"{counted(articles, 'article')} and {counted(words, 'word')} in {len(periods)} periods by {trend.every}, from "
        f"{periods[0]['label']} to {periods[-1]['label']}."
        + (f" Thin periods were merged: {', '.join(merged)}." if merged else ""),
        _unit_of_evidence(session, trend),
    ]
    if trend.controls or trend.b:
        held = joined(trend.controls.split(", ")) or "nothing"
        lines.append(f"Held equal: {held}. {trend.controls_note}".strip())
    left_out = {
        f"{counted(trend.undated, 'article')} without a usable date": trend.undated,
        "boilerplate": not trend.settings["keep_boilerplate"],
        "text inside quotation marks": trend.settings["voice"] == "own",
        "text outside quotation marks": trend.settings["voice"] == "quoted",
        f"reprints ({trend.repeated_share:.0%} of words)": True,
    }
    return [*lines, f"Left out: {joined([what for what, holds in left_out.items() if holds])}."]


def _unit_of_evidence(session: Session, trend: Trend) -> str:
    if (field := trend.group_by) is None:
        return (
            "The unit of evidence is the article, so findings are about these writers, not others like them. "
            "A change in the mix of sources does not count."
        )
    groups = session.value("select count(distinct group_name) from designs where run_id = ?", trend.run_id)
    if trend.takes_turns:
        how = f"They follow one another, so a change of {field} cannot be told from a change of the times"
    else:
        how = "Each is compared with itself, so a change in who is in the corpus does not count"
    return f"The unit of evidence is the {field} ({groups:,} of them). {how}."


def trend_summary(session: Session, result: Result) -> list[str]:
    trend = find_trend(session, result.name)
    return [verdict(session, trend), *what_was_used(session, trend), *([] if trend.b else [CAVEAT])]


def trend_sections(session: Session, result: Result) -> Iterator[Section]:
    trend = find_trend(session, result.name)
    if trend.b:
        yield _polarization(session, trend)
    elif leading := session.column(
        "select word from changes where trend = ? and rank <= 4 order by rank", trend.name
    ):
        query = f"""select rank, word, pattern, since as "from", until, collocates_before as "near it before",
                           collocates_after as "near it after", c.q
                    from {LABELLED} c join (select trend, word, collocates_before, collocates_after from changed_words)
                    using (trend, word) where trend = ? and rank <= 30 order by rank"""
        yield Section(
            "From what to what",
            [
                "Each figure follows a word's use along the direction of its change, and below that its frequency."
            ],
            [Picture("course", {"trend": trend.name, "words": [word]}) for word in leading],
            {"The leading changes": session.listing(query, trend.name)},
        )
    periods = """select label as period, p.articles, words, count(word) as "changes that begin"
                 from trend_periods p left join (from changes where rank is not null) c
                     on c.trend = p.trend and c.turning_point = p.period
                 where p.trend = ? group by p.period, label, p.articles, words order by p.period"""
    if not trend.b:
        yield Section("Periods", tables={"Each period": session.listing(periods, trend.name)})


def _polarization(session: Session, trend: Trend) -> Section:
    values = """select label as period, format('{:.4f}', value) as polarisation,
                       format('{:.4f} to {:.4f}', low, high) as "95% band", articles, groups_a, groups_b
                from polarization join trend_periods using (trend, period)
                where trend = ? order by polarization.period"""
    carriers = f"""select label as period, string_agg(term, ', ' order by rank) filter (side = 'a') as "more in A",
                          string_agg(term, ', ' order by rank) filter (side = 'b') as "more in B"
                   from polarizing_terms t join trend_periods using (trend, period)
                   where trend = ? and rank <= {CARRIERS} group by t.period, label order by t.period"""
    text = (
        "Polarisation is the chance of guessing the side from a single word or pair of words. It is 0.5 when the sides "
        "talk alike, however little text a period has."
    )
    tables = {
        "Each period": session.listing(values, trend.name),
        "The terms that add most, which are not tested one by one": session.listing(carriers, trend.name),
    }
    return Section(
        "Polarisation", [text], [Picture("polarization", {"trend": trend.name})], tables, beside_list=True
    )


def in_brief(session: Session, name: str) -> list[str]:
    """The verdict of a trend without sides, and its first changes."""
    trend = find_trend(session, name)
    return [
        f"Trend {name}, of {followed(trend)}",
        *paragraphs(verdict(session, trend), _unit_of_evidence(session, trend)),
        *_table(session, name, f"rank <= {FEW} order by rank"),
    ]


def summary(session: Session, name: str) -> list[str]:
    """What `trend` prints."""
    trend = find_trend(session, name)
    lines = [f"Trend {name}, of {followed(trend)}"]
    lines += paragraphs(*what_was_used(session, trend), "", verdict(session, trend))
    if trend.b:
        lines += section_lines(_polarization(session, trend))
    else:
        top = _table(session, name, f"rank <= {TOP} order by rank")
        lines += top
        if more := session.value("select count(*) from changes where trend = ? and rank > ?", name, TOP):
            lines.append(f"… and {more:,} more in `changed_words`.")
        others = f"kind = 'word' and not is_finding(q) order by score desc, word limit {FEW}"
        if not session.value("select count(*) from changes where trend = ? and rank = ?", name, FEW) and (
            leading := _table(session, name, others)
        ):
            lines += ["", "Leading, but NOT established (chance alone gives such words):", *leading[1:]]
        lines += paragraphs(CAVEAT) if top else []
    figure = "polarization" if trend.b else "course --words WORD"
    return lines + paragraphs(
        "",
        f"Next, with --trend {name}: lexhouse explain WORD, lexhouse plot {figure} -o f.png, lexhouse report",
    )


def _table(session: Session, name: str, which: str) -> list[str]:
    """Two lines for each word, so that its collocates fit a narrow terminal."""
    words = session.records(
        f"""with near as (
                select word, string_agg(collocate, ', ' order by rank) filter (stage = 'before') as before,
                       string_agg(collocate, ', ' order by rank) filter (stage = 'after') as after
                from change_collocates where trend = $1 and rank <= 3 group by all
            )
            from {LABELLED} left join near using (word) where trend = $1 and {which}""",
        name,
    )
    rows = [
        (
            *(row["rank"], row["word"], when(row), row["pattern"], row["effect"], row["q"]),
            f"{row['groups_agreeing']}/{row['groups']}",
        )
        for row in words
    ]
    header, rule, *lines = layout(
        ["rank", "word", "new use", "pattern", "effect", "q", "agree"], rows, ["agree"]
    )
    near = (
        "; ".join(f"{stage}: {row[stage]}" for stage in ("before", "after") if row[stage]) for row in words
    )
    notes = (each and f"near it {each}" for each in near)
    return ["", header, rule, *with_notes(lines, notes)] if words else []


def _printed(session: Session, rows: DataFrame) -> list[str]:
    return summary(session, rows.attrs["name"])


PRINTED = {"trend": _printed}
