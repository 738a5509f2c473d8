"""Query expansion: related terms from a space, as a table or a Lucene query."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from lexhouse.errors import LexhouseError
from lexhouse.runtime.messages import note
from lexhouse.warehouse.records import StoredSpace, find_space
from lexhouse.warehouse.session import Session
from lexhouse.warehouse.spelling import find_word

if TYPE_CHECKING:
    import pyarrow as pa


class Term(NamedTuple):
    alternative: int  # which side of the query's ORs it is on, from 1
    typed: str
    words: tuple[str, ...]  # two for "nation's", and none if it has a *


def expand(session: Session, terms: Sequence[Term], space: str | None, k: int) -> pa.Table:
    """query, term, weight, forms and alternative. A weight is a cosine, and 1 for the query's own word."""
    about = find_space(session, space)
    if not terms or not 0 <= k <= 1000:
        raise LexhouseError("Give a query with at least one word, and -k from 0 to 1,000.")
    rows: list[tuple[Any, ...]] = [
        (term.typed, *each, term.alternative)
        for term in dict.fromkeys(terms)
        for each in _weighted(session, term, about, k)
    ]
    forms = {}
    if about.unit == "lemma":
        forms = dict(
            session.rows(
                """select w.word, list(distinct x.word order by x.word)
                   from form_words('lemma', ?) w join lexicon x using (form_id)
                   semi join tokens using (form_id) where w.word in ? group by all""",
                about.keep_case,
                [row[1] for row in rows],
            )
        )
    return session.arrow(  # building it in PyArrow would import pandas
        """select unnest($1) as query, unnest($2) as term, unnest($3::double[]) as weight, unnest($5) as forms,
                  unnest($4) as alternative""",
        *map(list, zip(*rows, strict=True)),
        [forms.get(row[1], [row[1]]) for row in rows],
    )


def _weighted(session: Session, term: Term, about: StoredSpace, k: int) -> list[tuple[str, float]]:
    """The term's own word and those related to it. Of several words, such as l'isola, the content words count."""
    found = [] if len(term.words) == 1 else [(term.typed, 1.0)]
    for typed in term.words:
        try:
            word = find_word(session, typed, about)
        except LexhouseError as error:
            if len(term.words) == 1:
                note(f"{error} It stays as typed.")
            continue
        if not _function_words(session, [word], about):
            found += [(word, 1.0), *_related(session, word, about, k)]
        elif len(term.words) == 1:
            found.append((word, 1.0))
    return found or [(term.typed, 1.0)]


def _related(session: Session, word: str, about: StoredSpace, k: int) -> list[tuple[str, float]]:
    """The k nearest content words, with their cosines."""
    near = dict(session.rows("from neighbors(?, ?, ?)", about.name, word, 2 * k + 20))
    function_words = _function_words(session, list(near), about)
    return [(other, weight) for other, weight in near.items() if weight > 0 and other not in function_words][
        :k
    ]


def _function_words(session: Session, words: list[str], about: StoredSpace) -> list[str]:
    """Those that are mostly closed-class. Tokens are counted only for a word whose forms disagree."""
    return session.column(
        """with own as (select * from form_words(?, ?) where word in (select unnest(?::varchar[]))),
           mixed as (from own qualify count(distinct is_open_class) over (partition by word) > 1),
           counts as (select form_id, count(*) as n from tokens semi join mixed using (form_id) group by all)
           select word from own left join counts using (form_id)
           group by all having sum(coalesce(n, 1) * if(is_open_class, 1, -1)) <= 0""",
        about.unit,
        bool(about.keep_case),
        words,
    )
