"""`explain`: the frames of all that has been computed for one word."""

from typing import Any

from lexhouse.errors import LexhouseError, unknown
from lexhouse.report.sections import gather
from lexhouse.runtime.messages import note
from lexhouse.schema.parts.comparisons import COMPARISON
from lexhouse.schema.parts.time import TREND
from lexhouse.settings import MIN_ARTICLES
from lexhouse.warehouse import results
from lexhouse.warehouse.queries.words import in_comparison
from lexhouse.warehouse.records import find_comparison
from lexhouse.warehouse.session import Session, wants_listings
from lexhouse.warehouse.spelling import find_word, spellings
from lexhouse.warehouse.trends import Trend, find_trend

Parts = dict[str, Any]  # data frames by name, or under `as_listings` listings


def explain(session: Session, typed: str, comparison: str | None, trend: str | None) -> Parts:
    """Of what is named. Otherwise of the only comparison, and of the only trend if it has the word."""
    comparisons, trends = (results.live(session, "kind = ?", kind.name) for kind in (COMPARISON, TREND))
    parts: Parts = {}
    if comparison is not None or (trend is None and (comparisons or not trends)):
        record = find_comparison(session, comparison)
        word = find_word(session, typed, record)
        parts = in_comparison(session, record, word) | _frames("about_words", session, record, word)
    if trend is not None or not parts:
        return parts | _in_trend(session, typed, find_trend(session, trend))
    if len(trends) > 1:
        note(f"For its course over time, add --trend with one of: {', '.join(each.name for each in trends)}.")
    try:
        return parts | (_in_trend(session, typed, find_trend(session, None)) if len(trends) == 1 else {})
    except LexhouseError:  # the trend is of other articles, in which the word is rare
        return parts


def _frames(hook: str, session: Session, result: results.Result, word: str) -> Parts:
    """The first table of each section that is a part. What prints the word has the whole sections instead."""
    if wants_listings():
        return {}
    import pandas as pd

    sections = gather(hook, session, result, [word])
    firsts = {
        each.part: next(iter(each.tables.values())) for _, each in sections if each.part and each.tables
    }
    return {part: pd.DataFrame(rows, columns=columns) for part, (columns, rows) in firsts.items()}


def _in_trend(session: Session, typed: str, trend: Trend) -> Parts:
    word, one = followed_word(session, typed, trend), "where trend = $1 and word = $2"
    queries = {
        "change": f"from changes {one}",
        "course": f"from trajectories {one} order by period",
        "change_collocates": f"from change_collocates {one} order by stage desc, rank",
        "change_lines": "from change_lines($1, [$2])",
    }
    names = ["course"] if trend.b else queries
    frames = {name: session.part(queries[name], trend.name, word) for name in names}
    return frames | _frames("about_words_in_trend", session, trend, word)


def followed_word(session: Session, typed: str, trend: Trend) -> str:
    """The word as the trend has it."""
    query = "select distinct word from trajectories where trend = ?"
    for unit in dict.fromkeys([None, trend.unit]):  # looking for lemmas reads the tokens, so it comes last
        tries = spellings(session, [typed], unit)[typed]
        if present := session.column(f"{query} and word in ?", trend.name, tries):
            return str(min(present, key=tries.index))
    near = session.column(
        f"{query} order by jaro_winkler_similarity(word, ?) desc limit 30", trend.name, tries[1]
    )
    which = "listed with --words" if trend.settings["words"] else f"with {2 * MIN_ARTICLES} occurrences"
    raise unknown("word", typed, near, f" among those {which} in the {trend}")
