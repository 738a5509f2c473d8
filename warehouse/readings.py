"""The questions that only read: corpus statistics, concordances, neighbours and a word's whole story."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from lexhouse.errors import LexhouseError, unknown
from lexhouse.runtime.messages import note
from lexhouse.warehouse import subcorpora
from lexhouse.warehouse.lookup import describe_comparison, describe_space, find_word
from lexhouse.warehouse.session import Session, quoted

if TYPE_CHECKING:
    import pandas as pd
    import pyarrow as pa


def stats(
    session: Session, subcorpus: str | None, comparison: str | None, by: str | None, arrow: bool
) -> pd.DataFrame | pa.Table:
    """The Czech study's corpus table in four variants: for a subcorpus, each side, or each value of `by`."""
    if subcorpus is not None and comparison is not None:
        raise LexhouseError("Give a subcorpus or --comparison, not both.")
    if comparison is not None:
        values: list[Any] = [describe_comparison(session, comparison)["comparison"]]
        chosen = """select article_id, if(side = 'a', a, b) as name
                    from comparison_articles join comparisons using (comparison) where comparison = $1"""
    else:
        values = [subcorpora.resolve_optional(session, subcorpus)]
        chosen = "select article_id, coalesce($1, 'all') as name from members($1::varchar)"
    if by is not None:
        subcorpora.check_field(session, by)
    taken = ("subcorpus", "unit", "open_class", "articles", "tokens", "types", "part")
    label = f", part.value as {quoted(by + '_' * (by.lower() in taken))}" if by else ""
    return session.result(
        f"""with grouped as (
                select article_id, {{'name': name, 'value': value}} as part
                from ({chosen}) left join (from article_fields where field = $2) using (article_id)
            )
            select part.name as subcorpus {label}, * exclude (part) from corpus_table('grouped')
            order by part.name, try_cast(part.value as double), articles desc, part.value, unit, open_class""",
        *values,
        by,
        arrow=arrow,
    )


def kwic(
    session: Session, alternatives: Sequence[Sequence[str]], subcorpus: str | None, *,
    width: int, unit: str, sample: int | None, sort: str | None, seed: int, arrow: bool,
) -> pd.DataFrame | pa.Table:  # fmt: skip
    """Lines for any of the `alternatives`, each a list of words. A sample is the same for the same seed."""
    nearest_first = r"list_reverse(regexp_extract_all(lower(left_context), '[\pL\pN]+'))"
    orders = {
        None: "",
        "left": f"{nearest_first},",
        "right": r"regexp_extract_all(lower(right_context), '[\pL\pN]+'),",
    }
    if sort not in orders:
        raise LexhouseError(f'--sort is left or right, not "{sort}".')
    if not 0 <= width <= 200 or (sample is not None and not 1 <= sample <= 10**9):
        raise LexhouseError("--width must be from 0 to 200, and --sample from 1 to a billion.")
    if not alternatives or not all(alternatives):
        raise LexhouseError("Give a word or a phrase to look for.")
    subcorpus = subcorpora.resolve_optional(session, subcorpus)
    found = " union ".join(f"from occurrences(${4 + at}, $1::varchar, $2)" for at in range(len(alternatives)))
    drawn = f"order by hash(article_id, position, {int(seed)}) limit {int(sample)}" if sample else ""
    lines = session.result(
        f"""with hits as (from ({found}) {drawn})
            select article_id, source, published, left_context, keyword, right_context
            from concordance('hits', $3) join articles using (article_id)
            order by {orders[sort]} article_id, position""",
        subcorpus,
        unit,
        width,
        *map(list, alternatives),
        arrow=arrow,
    )
    if not len(lines):
        known = (
            "select distinct word from form_words(?) order by jaro_winkler_similarity(word, ?) desc limit 30"
        )
        for word in alternatives[0]:
            if "*" not in word and word not in (near := session.column(known, unit, word)):
                note(str(unknown("word", word, near)))
    return lines


def neighbors(
    session: Session, word: str, spaces: Sequence[str], comparison: str | None, k: int, arrow: bool
) -> pd.DataFrame | pa.Table:
    """space, rank, word and similarity. With no space named: the only comparison's two, or the only space."""
    import pyarrow as pa

    if not 1 <= k <= 10**9:
        raise LexhouseError(f"-k must be from 1 to a billion, not {k}.")
    names: list[str | None] = list(spaces)
    only_comparison = (
        "select count(*) = 2 and (select count(*) from comparisons) = 1 from spaces where has_vectors"
    )
    if comparison is not None or (not names and session.value(only_comparison)):
        about = describe_comparison(session, comparison)
        names += [about["space_before"], about["space_after"]]
    tables, errors = [], []
    for space in [describe_space(session, name) for name in dict.fromkeys(names or [None])]:
        try:
            tables.append(_neighbors(session, space["space"], find_word(session, word, space), k))
        except LexhouseError as error:
            errors.append(error)
    if not tables:
        raise errors[0]
    for missing in errors:
        note(str(missing))
    return pa.concat_tables(tables) if arrow else pa.concat_tables(tables).to_pandas()


def _neighbors(session: Session, space: str, word: str, k: int) -> pa.Table:
    near = session.arrow(
        """select $1 as space, row_number() over (order by similarity desc, word) as rank, *
           from neighbors($1, $2, $3) order by rank""",
        space,
        word,
        k,
    )
    if not len(near):
        note(f'"{word}" has no neighbours in "{space}": it shares no context with another word.')
    return near


def explain(session: Session, typed: str, comparison: str | None) -> dict[str, pd.DataFrame]:
    """overview, collocates, neighbors, lines and stories."""
    about = describe_comparison(session, comparison)
    name, word = about["comparison"], find_word(session, typed, about)
    one = "where comparison = $1 and word = $2"
    tables = {
        "overview": session.frame(
            f"""select k.*, d.* exclude (comparison, word), s.status, s.shift, s.gap, s.is_hotspot
                from keyness k left join differences d using (comparison, word)
                left join shifts s using (comparison, word) {one}""",
            name,
            word,
        ),
        "collocates": session.frame(
            f"select * exclude (comparison, word) from distinctive_collocates {one} order by side, rank",
            name,
            word,
        ),
        "neighbors": session.frame(
            """select stage, row_number() over (partition by stage order by similarity desc, word) as rank,
                      word, similarity
               from (select 'before' as stage, * from neighbors($1, $3, 5)
                     union all select 'after', * from neighbors($2, $3, 5))
               order by stage desc, rank""",
            about["space_before"],
            about["space_after"],
            word,
        ),
        "lines": session.frame("select * exclude (word) from typical_lines($1, [$2])", name, word),
        "stories": session.frame("from aligned_lines($1, $2, 3)", name, word),
    }
    if tables["lines"].empty:  # too rare to be tested, so any lines will do
        tables["lines"] = session.frame(
            """with hits as (
                   select *, row_number() over (partition by side order by hash(article_id, position)) as rank
                   from comparison_hits($1, $2) qualify rank <= 5
               )
               select side, rank, article_id, source, published, left_context, keyword, right_context
               from hits join concordance('hits', 12) using (article_id, position)
               join articles using (article_id) order by side, rank""",
            name,
            word,
        )
    return tables


def distances(session: Session, typed: Sequence[str], comparison: str | None) -> pd.DataFrame:
    """The pairs that changed most come first."""
    about = describe_comparison(session, comparison)
    order = "order by abs(normalised_difference) desc, word_1, word_2"
    if not typed:
        return session.frame(f"from word_distances where comparison = ? {order}", about["comparison"])
    words = list(dict.fromkeys(find_word(session, word, about) for word in typed))
    placed = session.column(
        "select word from shifts where comparison = ? and word in ? and status = 'both'",
        about["comparison"],
        words,
    )
    if missing := [word for word in words if word not in placed]:
        note(f"Too rare on one side to have a vector before and after: {', '.join(missing)}.")
    if len(placed) < 2:
        raise LexhouseError("Distances take at least two words that both sides use.")
    return session.frame(f"from distances(?, ?) {order}", about["comparison"], words)
