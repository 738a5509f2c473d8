"""A text that a file or a tagger has already cut into tokens."""

import re
from array import array
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import accumulate, pairwise

from lexhouse.etl.text.lemmas import Token, main_part
from lexhouse.etl.text.tokenizer import is_punctuation, split_chunk
from lexhouse.etl.text.vocabulary import Vocabulary
from lexhouse.warehouse.tokens import GLUED

_MARK_IN_WORD = re.compile(r"[-‐‑'’&.,:]\w")
_GLUED_RUN = re.compile(re.escape(bytes([GLUED])) + b"+")


@dataclass
class TaggedText:
    """Each token's code in a vocabulary, which texts may share, and what stands before the token."""

    vocabulary: Vocabulary = field(default_factory=Vocabulary)
    codes: "array[int]" = field(default_factory=lambda: array("i"))
    spacing: bytearray = field(default_factory=bytearray)

    @property
    def tokens(self) -> list[Token]:
        return self._tokens(self.codes)

    def _tokens(self, codes: Iterable[int]) -> list[Token]:
        return list(map(self.vocabulary.tokens.__getitem__, codes))

    def add(self, token: Token, spacing: int) -> None:
        self.codes.append(self.vocabulary.code_of(token))
        self.spacing.append(spacing)

    def extend(self, other: "TaggedText", start: int, end: int) -> None:
        """Add the other's tokens from `start` up to `end`. An empty text takes over its vocabulary."""
        if not self.codes:
            self.vocabulary = other.vocabulary
        codes = other.codes[start:end]
        is_shared = self.vocabulary is other.vocabulary
        self.codes.extend(codes if is_shared else map(self.vocabulary.code_of, other._tokens(codes)))
        self.spacing += other.spacing[start:end]

    def written(self) -> str:
        return self.vocabulary.written(self.codes, self.spacing).strip()

    def with_our_tokens(self, lang: str, written: str | None = None) -> "TaggedText":
        """With the pieces of one word, such as well - known or ca n't, joined as queries and plain text have them."""
        if not _MARK_IN_WORD.search(written or self.written()):
            return self
        joined = TaggedText(self.vocabulary, self.codes[:], self.spacing.copy())
        for run in reversed(list(_GLUED_RUN.finditer(self.spacing, 1))):
            first = run.start() - 1
            forms = [token.form for token in self._tokens(self.codes[first : run.end()])]
            if not _MARK_IN_WORD.search(chunk := "".join(forms)):
                continue
            ours = {0, len(chunk), *accumulate(map(len, split_chunk(chunk, lang)))}
            cuts = [at for at, end in enumerate(accumulate(map(len, forms), initial=0), first) if end in ours]
            for start, end in reversed(list(pairwise(cuts))):
                if len(parts := self._tokens(self.codes[start:end])) > 1:
                    words = [part for part in parts if not is_punctuation(part.form)] or parts
                    # A compound is of the class of its last word, and ca n't of its first.
                    main = main_part(words[::-1]) if "-" in chunk else main_part(words)
                    form = "".join(part.form for part in parts)
                    joined.codes[start] = self.vocabulary.code_of(Token(form, None, main.pos, main.tag))
                    del joined.codes[start + 1 : end], joined.spacing[start + 1 : end]
        return joined
