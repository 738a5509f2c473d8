"""A text that a file or a tagger has already cut into tokens."""

from dataclasses import dataclass, field
from operator import itemgetter

from lexhouse.etl.text.lemmas import Token
from lexhouse.warehouse.tokens import GLUED, NEW_LINE, SPACE

_BREAKS = {GLUED: "", SPACE: " ", NEW_LINE: "\n"}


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
