"""Articles cut into lines and sentences, with the shape of each."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numba import njit
from numpy.typing import NDArray

from lexhouse.etl.token_pass import form_bits, per_form, token_bits
from lexhouse.runtime.arrays import offsets, ranges
from lexhouse.warehouse.session import Session
from lexhouse.warehouse.tokens import GLUED, NEW_LINE, Tokens

Ints = NDArray[np.int64]
Flags = NDArray[np.bool_]
Keys = NDArray[np.uint64]

# What a form can be, as bits, and the pattern that it then matches.
WORD, HAS_LOWER, STARTS_LOWER, NUMBER, INITIAL, HANDLE, LINK = (1 << bit for bit in range(7))
STOP, PAUSE, CLOSER, SEPARATOR, DASH, BULLET, BAR, EQUALS = (1 << bit for bit in range(7, 15))
_OF_WORDS = {
    WORD: r"^[^\d#]",
    HAS_LOWER: r"\p{Ll}",
    STARTS_LOWER: r"^\p{Ll}",
    NUMBER: r"^\d",
    INITIAL: r"^\p{Lu}$",
    PAUSE: r"\.$",  # U.S.
    HANDLE: "^@",
    LINK: "./",
}
_OF_SIGNS = {
    STOP: r"^[.!?…。！？।]+$",
    PAUSE: r"[.!?…。！？।:;,—–]$|^-+$",  # can end a line of prose or verse
    CLOSER: r"""^[\p{Pe}\p{Pi}\p{Pf}"']$""",
    SEPARATOR: r"^[\p{Pd}|/•·:()\[\]]+$",
    DASH: r"^\p{Pd}+$",
    BULLET: r"^[\p{Pd}\p{So}•·‣◦*>+]+$",
    BAR: "^[|©]$",
    EQUALS: "^=$",
}
_SPELLING = """case when form[1] between '0' and '9' or form like '_%/%' then '*'
                    when form like '@_%' then '@*' else coalesce(form, '') end"""


@dataclass
class Shapes:
    """Item i describes form i."""

    spelling: pa.Array  # the form, but * for any number or link and @* for any handle
    key: Keys  # a hash of the spelling
    bits: NDArray[np.uint16]


def read_shapes(session: Session) -> Shapes:
    spelling, key = per_form(session, f"{_SPELLING} as spelling, hash(spelling)").columns
    return Shapes(spelling.chunk(0), np.array(key), form_bits(session, _OF_WORDS, _OF_SIGNS))


class Layout:
    """The sentences of some articles. Each array has one item per sentence, unless it says otherwise.

    A sentence never crosses a line break. A body without line breaks has a line for each sentence.
    """

    def __init__(self, tokens: Tokens, parts: Ints, shapes: Shapes) -> None:
        self.tokens, self.shapes = tokens, shapes
        self.bits = token_bits(shapes.bits, tokens.forms)  # per token
        self.first = _sentence_starts(self.bits, tokens.spacing)
        self.end = np.append(self.first[1:], len(self.bits))
        self.length = self.end - self.first
        self.n_words, self.any_bits, self.is_closed = _describe(
            self.bits, tokens.spacing, self.first, self.end
        )
        self.article = np.searchsorted(tokens.starts, self.first, "right") - 1
        self.is_body = self.first >= (tokens.starts[:-1] + tokens.title_tokens)[self.article]
        self.part = parts[self.article]
        self.part_size = np.bincount(parts)[self.part]  # in articles

        opens_line = tokens.spacing[self.first] == NEW_LINE
        self.body_lines = np.bincount(self.article, opens_line & self.is_body)[self.article]
        self.opens_line = opens_line | (self.is_body & (self.body_lines == 1))
        self.line = np.cumsum(self.opens_line) - 1
        # Line i is the sentences from line_starts[i] up to line_starts[i + 1].
        self.line_starts = offsets(np.bincount(self.line))
        self.line_first, self.line_last = self.line_starts[self.line], self.line_starts[self.line + 1] - 1

    def starts_with(self, bits: int) -> Flags:
        return self.bits[self.first] & bits > 0

    def share_of_lines(self, is_chosen: Flags, groups: Ints) -> NDArray[np.float64]:
        """The share of the body lines of each sentence's group whose last sentence is chosen."""
        counted = self.opens_line & self.is_body
        chosen = np.bincount(groups, counted & is_chosen[self.line_last])
        return (chosen / np.maximum(np.bincount(groups, counted), 1))[groups]

    def spelled(self, first: Ints, end: Ints) -> pa.Array:
        """Each stretch of tokens as its spellings with spaces between."""
        spellings = self.shapes.spelling.take(self.tokens.forms[ranges(first, end - first)])
        return pc.binary_join(pa.LargeListArray.from_arrays(offsets(end - first), spellings), " ")

    def sentence_of(self, places: Ints) -> Ints:
        return np.searchsorted(self.first, places, "right") - 1


@njit(cache=True, nogil=True)
def _sentence_starts(bits: NDArray[np.uint16], spacing: NDArray[np.int8]) -> Ints:
    """Where a line starts, where a word follows a full stop, and where a post is signed: "— Name (@handle)"."""
    starts, n, has_stopped, dash = np.empty(len(bits), np.int64), 0, False, -1
    for at in range(len(bits)):
        own = bits[at]
        if spacing[at] == NEW_LINE or at == 0:
            starts[n], n, has_stopped = at, n + 1, False
        elif has_stopped and spacing[at] != GLUED:
            is_glued_to_next = at + 1 < len(bits) and spacing[at + 1] == GLUED
            if own & CLOSER and not is_glued_to_next:
                continue
            if not own & (STARTS_LOWER | NUMBER | STOP):
                starts[n], n = at, n + 1
            has_stopped = False
        if own & (STOP | DASH | HANDLE):
            if own & STOP:
                has_stopped = at > 0 and not bits[at - 1] & INITIAL
            elif own & DASH:
                dash = at
            elif dash > max(starts[n - 1], at - 10) and bits[at - 1] & SEPARATOR:
                starts[n], n = dash, n + 1
    return starts[:n]


@njit(cache=True, nogil=True)
def _describe(
    bits: NDArray[np.uint16], spacing: NDArray[np.int8], first: Ints, end: Ints
) -> tuple[Ints, Ints, Flags]:
    """Per sentence: its number of words, the bits that any of its tokens has, and whether punctuation closes it.

    Closing quotes, brackets and a footnote's number may follow the punctuation.
    """
    n_words, any_bits = np.empty(len(first), np.int64), np.empty(len(first), np.int64)
    is_closed = np.empty(len(first), np.bool_)
    for each in range(len(first)):
        words, seen = 0, 0
        for own in bits[first[each] : end[each]]:
            words += own & WORD
            seen |= own
        last = end[each] - 1
        while last > first[each] and not bits[last] & (PAUSE | WORD):
            if spacing[last] != GLUED and not bits[last] & CLOSER:
                break
            last -= 1
        n_words[each], any_bits[each], is_closed[each] = words, seen, bits[last] & PAUSE > 0
    return n_words, any_bits, is_closed
