"""Words and phrases in their lines."""

from __future__ import annotations

from typing import TYPE_CHECKING

from lexhouse.errors import LexhouseError, unknown
from lexhouse.runtime.messages import note
from lexhouse.warehouse import subcorpora
from lexhouse.warehouse.session import Listing, Session, literal

if TYPE_CHECKING:
    import pandas as pd
    import pyarrow as pa

# What `order by` starts with, per way of sorting lines: the nearest word on that side comes first.
ORDERS = {
    None: "",
    "left": r"list_reverse(regexp_extract_all(lower(left_context), '[\pL\pN]+')),",
    "right": r"regexp_extract_all(lower(right_context), '[\pL\pN]+'),",
}


def drawn(sample: int | None, seed: int) -> str:
    """The clause that keeps a sample of hits, which is the same for the same seed."""
    return f"order by hash(article_id, position, {int(seed)}) limit {int(sample)}" if sample else ""


def hits(
    session: Session, query: str, subcorpus: str | None = None, unit: str = "form", voice: str = "all"
) -> str:
    """SQL to put after `from`: one row (article_id, position, length, first_word, last_word) per match of `query`.

    A query is a word or phrase; * is any letters, and OR joins alternatives. What is not understood is refused here.
    """
    subcorpus = subcorpora.resolve_optional(session, subcorpus)
    if problem := session.value("select search_problem(?, null, ?, ?)", query, unit, voice):
        raise LexhouseError(problem)
    arguments = (query.replace("\0", " "), subcorpus, unit, voice)
    return f"unchecked_hits({', '.join('null' if each is None else literal(each) for each in arguments)})"


def unknown_words(session: Session, query: str, unit: str = "form") -> list[str]:
    """To explain a query without hits: a sentence for each word that the corpus lacks, with the nearest that it has."""
    known = "select distinct word from form_words(?) order by jaro_winkler_similarity(word, ?) desc limit 30"
    return [
        str(unknown("word", word, near))
        for word in session.value("select min(_terms) from query_terms(?)", query) or ()
        if "*" not in word and word not in (near := session.column(known, unit, word))
    ]


def note_unknown_words(session: Session, query: str, unit: str = "form") -> None:
    for sentence in unknown_words(session, query, unit):
        note(sentence)


def kwic(
    session: Session, query: str, subcorpus: str | None, *,
    width: int, unit: str, voice: str, sample: int | None, sort: str | None, seed: int, arrow: bool,
) -> pd.DataFrame | pa.Table:  # fmt: skip
    """The lines of a query's hits."""
    if sort not in ORDERS:
        raise LexhouseError(f'--sort is left or right, not "{sort}".')
    if not 0 <= width <= 200 or (sample is not None and not 1 <= sample <= 10**9):
        raise LexhouseError("--width must be from 0 to 200, and --sample from 1 to a billion.")
    found = hits(session, query, subcorpus, unit, voice)
    lines = session.result(
        f"""with hits as (select article_id, position, length from {found} {drawn(sample, seed)})
            select article_id, source, published, left_context, keyword, right_context, position, title
            from concordance('hits', ?) join articles using (article_id)
            order by {ORDERS[sort]} article_id, position""",
        width,
        arrow=arrow,
    )
    if not (lines.rows if isinstance(lines, Listing) else len(lines)):
        note_unknown_words(session, query, unit)
    return lines
