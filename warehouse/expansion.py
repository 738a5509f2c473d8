"""Query expansion: related terms from a space, as a table or a Lucene query."""

from collections.abc import Sequence

import pandas as pd

from .errors import LexhouseError
from .lookup import describe_space, find_word
from .progress import note
from .session import Session


def expand(session: Session, terms: Sequence[str], space: str | None, k: int) -> pd.DataFrame:
    """query, term, weight and forms. A weight is a cosine, and 1 for the query's own word."""
    about = describe_space(session, space)
    if not terms or not 0 <= k <= 1000:
        raise LexhouseError("Give a query with at least one word, and -k from 0 to 1,000.")
    function_words = set(
        session.column(
            "select word from form_words(?, ?) group by all having not bool_or(is_open_class)",
            about["unit"],
            bool(about["keep_case"]),
        )
    )
    rows = []
    for term in dict.fromkeys(terms):
        try:
            word = find_word(session, term, about)
        except LexhouseError as error:
            note(f"{error} It stays as typed.")
            rows.append((term, term, 1.0))
            continue
        near = (
            []
            if word in function_words
            else session.rows("from neighbors(?, ?, ?)", about["space"], word, 2 * k + 20)
        )
        related = [(other, weight) for other, weight in near if weight > 0 and other not in function_words]
        rows += [(term, *each) for each in [(word, 1.0), *related[:k]]]
    forms = {}
    if about["unit"] == "lemma":
        forms = dict(
            session.rows(
                """select w.word, list(distinct x.word order by x.word)
                   from form_words('lemma', ?) w join lexicon x using (form_id)
                   semi join tokens using (form_id) where w.word in ? group by all""",
                about["keep_case"],
                [term for _, term, _ in rows],
            )
        )
    table = pd.DataFrame(rows, columns=["query", "term", "weight"])
    return table.assign(forms=[forms.get(term, [term]) for term in table["term"]])


def lucene(expansion: pd.DataFrame) -> str:
    """Each query word as a group of weighted alternatives; every group is required."""
    groups = []
    for _, terms in expansion.groupby("query", sort=False):
        weights: dict[str, float] = {}
        for forms, weight in zip(terms["forms"], terms["weight"], strict=True):
            for form in forms:
                weights.setdefault(form.replace("\\", "\\\\").replace('"', '\\"').replace("_", " "), weight)
        groups.append(
            " OR ".join(f'"{form}"' + (f"^{w:.2f}" if w != 1 else "") for form, w in weights.items())
        )
    return " AND ".join(f"({group})" for group in groups)
