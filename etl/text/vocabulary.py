"""Tagged tokens by number, so that a text is an array and Python sees each distinct token only once."""

from array import array
from itertools import accumulate

import numpy as np
from numba import njit
from numpy.typing import NDArray

from lexhouse.etl.text.growing import Growing
from lexhouse.etl.text.lemmas import Token
from lexhouse.warehouse.tokens import GLUED, NEW_LINE


class Vocabulary:
    """A list of tokens that only grows. A token's code is its place in it.

    Attributes:
        is_small: Whether it serves one text, so that most of its tokens are in other vocabularies too.
    """

    def __init__(self, is_small: bool = True) -> None:
        self.tokens: list[Token] = []
        self.is_small = is_small
        self._codes: dict[Token, int] = {}
        # The form of token i is `_forms[_starts[i]:_starts[i + 1]]`, in UTF-8.
        self._forms, self._starts = Growing(np.uint8), Growing(np.int64, [0])

    def code_of(self, token: Token) -> int:
        """Adds the token, unless an earlier call has."""
        code = self._codes.setdefault(token, len(self.tokens))
        if code == len(self.tokens):
            self.tokens.append(token)
        return code

    def written(self, codes: "array[int]", spacing: bytearray) -> str:
        """The forms of these tokens, each after the space or line break that its spacing asks for."""
        if new := [token.form.encode() for token in self.tokens[len(self._starts.values) - 1 :]]:
            self._starts.extend(list(accumulate(map(len, new), initial=len(self._forms.values)))[1:])
            self._forms.extend(np.frombuffer(b"".join(new), np.uint8))
        text = _joined(np.array(codes, np.int32), bytes(spacing), self._forms.values, self._starts.values)
        return str(text.data, "utf-8")


@njit(cache=True)
def _joined(
    codes: NDArray[np.int32], spacing: bytes, forms: NDArray[np.uint8], starts: NDArray[np.int64]
) -> NDArray[np.uint8]:
    """The first loop also fetches each form's first byte, so that the cache misses overlap."""
    size, firsts = len(codes), np.empty(len(codes), np.uint8)
    for at, code in enumerate(codes):
        size += starts[code + 1] - starts[code]
        firsts[at] = forms[starts[code]] if starts[code] < len(forms) else 0
    text, n = np.empty(size + 1, np.uint8), np.uint64(0)
    for at, code in enumerate(codes):
        text[n] = ord("\n") if spacing[at] == NEW_LINE else ord(" ")
        n += np.uint64(spacing[at] != GLUED)
        start, length = np.uint64(starts[code]), np.uint64(starts[code + 1] - starts[code])
        text[n] = firsts[at]
        for step in range(np.uint64(1), length):
            text[n + step] = forms[start + step]
        n += length
    return text[:n]
