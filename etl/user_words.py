"""Words that users type or list, cut as the corpus's own text is."""

import re
from pathlib import Path

from lexhouse.errors import LexhouseError
from lexhouse.etl.text.tokenizer import is_punctuation, split_text
from lexhouse.warehouse.queries.expansion import Term
from lexhouse.warehouse.session import Session

AUTO = "auto"  # as the value of --phrases: find them in the text


def main_language(session: Session, subcorpus: str | None = None) -> str:
    query = "select mode(lang) from articles semi join members(?) using (article_id)"
    return session.value(query, subcorpus) or "en"


def terms(session: Session, query: str) -> list[Term]:
    """What stands between the spaces of a search engine's query, without the punctuation around it."""
    if " NOT " in f" {query} ":
        raise LexhouseError('A query with NOT cannot be expanded. For the word "not", use lower case.')
    lang, found = main_language(session), []
    for alternative, side in enumerate(re.split(r"\s+OR\s+", query), 1):
        for chunk in (chunk for chunk in side.split() if chunk != "AND"):
            tokens = split_text(chunk, lang)
            inside = [at for at, token in enumerate(tokens) if token == "*" or not is_punctuation(token)]
            if inside:
                words = [] if "*" in chunk else [tokens[at] for at in inside]
                found.append(Term(alternative, "".join(tokens[inside[0] : inside[-1] + 1]), tuple(words)))
    return found


def listed_phrases(session: Session, file: Path | str | None) -> list[list[str]]:
    """The expressions in a file, each as its words; none without a file."""
    if file is None:
        return []
    from lexhouse.etl.readers.lists import read_phrases

    return read_phrases(Path(file), main_language(session))
