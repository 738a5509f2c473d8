"""Words that users type or list, cut as the corpus's own text is."""

from pathlib import Path

from lexhouse.etl.text.tokenizer import is_punctuation, split_text
from lexhouse.warehouse.session import Session


def main_language(session: Session, subcorpus: str | None = None) -> str:
    query = "select mode(lang) from articles semi join members(?) using (article_id)"
    return session.value(query, subcorpus) or "en"


def terms(session: Session, query: str) -> list[str]:
    """The query's tokens as typed, without punctuation."""
    return [term for term in split_text(query, main_language(session)) if not is_punctuation(term)]


def listed_phrases(session: Session, file: Path | str | None) -> list[list[str]]:
    """The expressions in a file, each as its words; none without a file."""
    if file is None:
        return []
    from lexhouse.etl.readers.lists import read_phrases

    return read_phrases(Path(file), main_language(session))
