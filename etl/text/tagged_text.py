"""A text that a file or a tagger has already cut into tokens."""

import re
from dataclasses import dataclass, field
from itertools import accumulate, pairwise
from operator import itemgetter

from lexhouse.etl.text.lemmas import Token, main_part
from lexhouse.etl.text.tokenizer import is_punctuation, split_chunk
from lexhouse.warehouse.tokens import GLUED, NEW_LINE, SPACE

_BREAKS = {GLUED: "", SPACE: " ", NEW_LINE: "\n"}
_MARK_IN_WORD = re.compile(r"[-‐‑'’&.,:]\w")
_GLUED_RUN = re.compile(re.escape(bytes([GLUED])) + b"+")


@dataclass
class TaggedText:
    tokens: list[Token] = field(default_factory=list)
    spacing: bytearray = field(default_factory=bytearray)  # what stands before each token

    def add(self, token: Token, spacing: int) -> None:
        self.tokens.append(token)
        self.spacing.append(spacing)

    def written(self) -> str:
        parts = [""] * (2 * len(self.tokens))
        parts[::2], parts[1::2] = map(_BREAKS.__getitem__, self.spacing), map(itemgetter(0), self.tokens)
        return "".join(parts).strip()

    def with_our_tokens(self, lang: str, written: str | None = None) -> "TaggedText":
        """With the pieces of one word, such as well - known or ca n't, joined as queries and plain text have them."""
        if not _MARK_IN_WORD.search(written or self.written()):
            return self
        joined = TaggedText(self.tokens.copy(), self.spacing.copy())
        for run in reversed(list(_GLUED_RUN.finditer(self.spacing, 1))):
            first = run.start() - 1
            forms = [token.form for token in self.tokens[first : run.end()]]
            if not _MARK_IN_WORD.search(chunk := "".join(forms)):
                continue
            ours = {0, len(chunk), *accumulate(map(len, split_chunk(chunk, lang)))}
            cuts = [at for at, end in enumerate(accumulate(map(len, forms), initial=0), first) if end in ours]
            for start, end in reversed(list(pairwise(cuts))):
                if len(parts := self.tokens[start:end]) > 1:
                    words = [part for part in parts if not is_punctuation(part.form)] or parts
                    # A compound is of the class of its last word, and ca n't of its first.
                    main = main_part(words[::-1]) if "-" in chunk else main_part(words)
                    form = "".join(part.form for part in parts)
                    joined.tokens[start:end] = [Token(form, None, main.pos, main.tag)]
                    del joined.spacing[start + 1 : end]
        return joined
