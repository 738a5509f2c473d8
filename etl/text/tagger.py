"""Lemmas and tags in context, from spaCy."""

from collections.abc import Sequence

from lexhouse.errors import LexhouseError
from lexhouse.etl.text.lemmas import Token
from lexhouse.etl.text.tagged_text import TaggedText
from lexhouse.warehouse.tokens import GLUED, NEW_LINE, SPACE


class Tagger:
    def __init__(self, name: str) -> None:
        kind, _, model = name.partition(":")
        if kind != "spacy" or not model:
            raise LexhouseError(f'--tagger is spacy:MODEL, such as spacy:it_core_news_sm, not "{name}".')
        try:
            import spacy
        except ImportError:
            raise LexhouseError(
                '--tagger needs spaCy. In the lexhouse folder: pip install ".[spacy]"'
            ) from None
        try:
            self._pipeline = spacy.load(model, exclude=["parser", "ner"])
        except OSError:
            raise LexhouseError(
                f'spaCy has no model "{model}". Try: python -m spacy download {model}'
            ) from None
        except (ValueError, ImportError, AttributeError, TypeError) as error:
            raise LexhouseError(f'spaCy cannot load "{model}" as a model: {error}') from error
        self.lang = self._pipeline.lang or "xx"

    def tag(self, texts: Sequence[str]) -> list[TaggedText]:
        """Line by line, which keeps the line breaks and stays far under spaCy's limit on length."""
        tagged = [TaggedText() for _ in texts]
        lines = ((line, at) for at, text in enumerate(texts) for line in text.split("\n") if line.strip())
        self._pipeline.max_length = max([self._pipeline.max_length, *map(len, texts)])
        for document, at in self._pipeline.pipe(lines, as_tuples=True):
            spacing = NEW_LINE
            for word in document:
                if word.is_space:
                    spacing = max(spacing, SPACE)
                    continue
                described = word.lemma_ or None, word.pos_ or None, word.tag_ or None
                tagged[at].add(Token(word.text, *described), spacing)
                spacing = SPACE if word.whitespace_ else GLUED
        return [each.with_our_tokens(self.lang) for each in tagged]
