"""What a page says of the corpus, and of the articles behind a result."""

from collections.abc import Sequence
from pathlib import PurePath
from typing import Any

from lexhouse.report.sentences import joined
from lexhouse.runtime.messages import counted
from lexhouse.warehouse.queries.articles import DATE_TEXT
from lexhouse.warehouse.session import Session

NAMED = 3  # sources or files; more are only counted
_EXTENT = f"""count(*) as articles, list(distinct source order by source) as sources, min({DATE_TEXT}) as first,
              max({DATE_TEXT}) as last, count(*) - count(published) as undated,
              quantile_disc(year(published), [0, 0.005, 0.995, 1]) as years"""


def about_corpus(session: Session) -> str:
    """Its size, languages, sources and dates, and the files that it came from, without their folders."""
    from babel import Locale

    (whole,) = session.records(
        f"select {_EXTENT}, sum(n_words)::bigint as words, list(distinct lang order by lang) as langs from articles"
    )
    if not whole["articles"]:
        return "The warehouse has no articles."
    paths = session.column(
        """select distinct unnest(try_cast(settings -> 'files' as varchar[])) from runs
           where run_id in (select run_id from articles)"""
    )
    files = sorted({PurePath(each).name for each in paths})
    languages = _few([Locale("en").languages.get(each, each) for each in whole["langs"]], "language")
    return (
        f"The corpus has {counted(whole['articles'], 'article')} and {counted(whole['words'], 'word')} in "
        f"{languages}, {_origin(whole)}." + (f" It was loaded from {_few(files, 'file')}." if files else "")
    )


def origins(session: Session, run_id: int, named: list[str]) -> dict[str | None, str]:
    """By side, the sources and dates of a result's articles. A lone source goes unsaid if it is `named` already."""
    if len(sources := session.column("select distinct source from articles limit 2")) == 1:
        named = sources
    query = f"""select side, {_EXTENT} from designs join articles using (article_id)
                where designs.run_id = ? group by side"""
    return {row["side"]: _origin(row, named) for row in session.records(query, run_id)}


def conditions(session: Session, names: list[str | None]) -> list[str]:
    """A sentence for each of these subcorpora that is a saved condition."""
    saved = dict(session.rows("select subcorpus, condition from subcorpora"))
    return [
        f"“{name}” is the articles where `{saved[name]}`." for name in dict.fromkeys(names) if name in saved
    ]


def _origin(extent: dict[str, Any], named: Sequence[str] = ()) -> str:
    first, last, undated = extent["first"], extent["last"], extent["undated"]
    dates = "undated" if first is None else f"dated {first}" if first == last else f"dated {first} to {last}"
    remarks = [f"{undated:,} undated"] if first and undated else []
    earliest, low, high, latest = extent["years"] or (0, 0, 0, 0)
    if latest - earliest > 2 * (high - low + 1):  # a few stray dates would give a false picture
        remarks.insert(0, f"99% in {low}" + (f" to {high}" if high > low else ""))
    if remarks:
        dates += f" ({'; '.join(remarks)})"
    sources = extent["sources"]
    if len(sources) == 1 and sources[0] in named:
        return dates
    noun = "" if len(sources) > NAMED else "the sources " if sources[1:] else "the source "
    return f"from {noun}{_few(sources, 'source')}, {dates}"


def _few(names: list[str], noun: str) -> str:
    return joined(names) if len(names) <= NAMED else counted(len(names), noun)
