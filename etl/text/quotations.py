"""Finding the text inside quotation marks. docs/voice.md states the rules in words.

A mark opens or closes by its place between spaces and punctuation, and only failing that by its shape, since
“ opens in English and closes in Czech, and » does the opposite of what it does in Italian.
"""

import numpy as np
import pyarrow as pa
from numba import njit
from numpy.typing import NDArray

from lexhouse.etl.token_pass import Finder, form_bits, span_rows, token_bits
from lexhouse.warehouse.session import Session
from lexhouse.warehouse.tokens import GLUED, NEW_LINE, Tokens

TABLE = "quoted_spans"
# In tokens, how far a mark may be from its partner: any mark, a single one, and one that may be an apostrophe.
LONGEST, LONGEST_SINGLE, LONGEST_DOUBTFUL = 1000, 300, 10
LONGEST_UNCLOSED = (
    150  # tokens; in a longer paragraph, a quotation that is never closed ends with its sentence
)
DEEPEST = 16  # quotations that can be open at once

# What a form can be, as bits, and the pattern that it then matches.
DOUBLE, SINGLE, ANGLE, HALF, LOW, LEFT, RIGHT, LEADS, TRAILS, STOP, COLON, RUNS_ON, CLIPPED, TAKES_MARK = (
    1 << bit for bit in range(14)
)
_OF_WORDS = {
    LEADS: "['’]$",  # l'
    RUNS_ON: r"^\p{Ll}",
    CLIPPED: r"(?i)^(\d\ds?|em|till?|tis|twas|cause|bout|n|ndr\w+|st[aeio])$",  # '90s, 'em, 'ndrangheta
    TAKES_MARK: r"(?i)(\d|s|in)$",  # 12", workers', nothin'
}
_OF_SIGNS = {
    DOUBLE: r"""^(["“”„‟″＂]|''|``|,,)$""",
    SINGLE: r"^['‘’‚‛`‹›]$",
    ANGLE: r"^([«»]|<<|>>)$",
    HALF: r"^['‘’`,<>]$",  # typed twice for a double mark
    LOW: r"^([„‚,]|,,)$",
    LEFT: r"^[“‟‘‛«‹`<]+$",
    RIGHT: r"^[”″’»›>]+$",
    LEADS: r"^[\p{Pd}(\[{/¿¡]+$",  # can be glued to the front of an opening mark
    TRAILS: r"^[\p{Pd})\]}/,.;:!?]+$",  # can be glued to the back of a closing mark
    STOP: r"^[.!?]+$",
    COLON: r"^:$",
}
FAMILY = DOUBLE | SINGLE | ANGLE
OPENS, EITHER, CLOSES = 1, 0, -1
Bits = NDArray[np.uint16]
Spacing = NDArray[np.int8]
Places = NDArray[np.int64]


def finder(session: Session) -> Finder:
    """What finds the rows of `quoted_spans`. An article's spans depend on no other article."""
    bits = form_bits(session, _OF_WORDS, _OF_SIGNS)
    return lambda tokens, _: _spans(tokens, token_bits(bits, tokens.forms))


def _spans(tokens: Tokens, bits: Bits) -> pa.Table:
    """The outermost quotations, with their marks. A title and its body are separate texts."""
    edges = np.unique(np.concatenate([tokens.starts, tokens.starts[:-1] + tokens.title_tokens]))
    return span_rows(tokens, *_outermost(bits, tokens.spacing, edges))


@njit(cache=True, nogil=True)
def _outermost(bits: Bits, spacing: Spacing, edges: Places) -> tuple[Places, Places]:
    """The starts and ends of the quotations in the texts between `edges`. Those that overlap are one."""
    firsts, lasts, n = np.empty(len(bits), np.int64), np.empty(len(bits), np.int64), 0
    for text in range(len(edges) - 1):
        start, stop = edges[text], edges[text + 1]
        ends = np.zeros(stop - start, np.int32)
        _pair_marks(bits[start:stop], spacing[start:stop], ends)
        for at, end in enumerate(ends):
            if end <= 0:
                continue
            if n and start + at < lasts[n - 1]:
                lasts[n - 1] = max(lasts[n - 1], start + end)
            else:
                firsts[n], lasts[n] = start + at, start + end
                n += 1
    return firsts[:n], lasts[:n]


@njit(cache=True, nogil=True)
def _pair_marks(bits: Bits, spacing: Spacing, ends: NDArray[np.int32]) -> None:
    """At each opening mark of one text, set `ends` to the end of its quotation, be it nested or not."""
    # A stack of the quotations that are open. Item 0 is a stand-in for none.
    places, families, top = np.full(DEEPEST + 1, -1), np.full(DEEPEST + 1, 0), 0
    has_low, after = False, 0
    doubted, doubted_family = -1, 0  # the quotation last closed by what may be an apostrophe or an inch sign
    for at in range(len(bits)):
        if not bits[at] & (FAMILY | HALF) or at < after:
            continue
        family, after = bits[at] & FAMILY, at + 1
        is_twice = (
            bits[at] & HALF and after < len(bits) and bits[after] == bits[at] and spacing[after] == GLUED
        )
        if is_twice and not (family == SINGLE and families[top] == SINGLE):
            family, after = DOUBLE if bits[at] & (SINGLE | LOW) else ANGLE, at + 2
        if not family:
            continue
        while top == DEEPEST or (top and at - places[top] > _reach(bits, places[top], families[top])):
            ends[places[top]] = _unclosed_end(bits, spacing, places[top], families[top])
            top -= 1
        depth = top
        while depth and families[depth] != family:
            depth = 0 if family == SINGLE else depth - 1
        role = _role(bits, spacing, at, after, family, places[depth], has_low)
        is_doubtful = role == CLOSES and _may_be_no_quote(bits, spacing, at, after)
        if is_doubtful and depth and _reach(bits, places[depth], family) == LONGEST_DOUBTFUL:
            continue
        if role == CLOSES and not depth and not (family | families[top]) & SINGLE and not is_doubtful:
            depth = top  # opened with « and closed with ”
        partner = places[depth]
        paragraph_end = _paragraph_end(bits, spacing, partner, at + 1) if depth else at + 1

        if role == OPENS:
            if paragraph_end <= at:  # a quotation of an earlier paragraph is reopened, or was never closed
                is_reopened = spacing[at] == NEW_LINE
                ends[partner] = (
                    paragraph_end if is_reopened else _unclosed_end(bits, spacing, partner, family)
                )
                top = depth - 1
            top += 1
            places[top], families[top] = at, family
            has_low |= bits[at] & LOW > 0
            doubted = -1 if family == doubted_family else doubted
        elif role == CLOSES and depth and (family != SINGLE or paragraph_end > at or bits[partner] & LOW):
            ends[partner], top = after, depth - 1
            doubted, doubted_family = partner if is_doubtful else -1, family
        elif role == CLOSES and doubted >= 0 and family == doubted_family and not is_doubtful:
            if at - doubted <= LONGEST_SINGLE and _paragraph_end(bits, spacing, doubted, at) == at:
                ends[doubted] = after
            doubted = -1
    for depth in range(1, top + 1):
        ends[places[depth]] = _unclosed_end(bits, spacing, places[depth], families[depth])


@njit(cache=True, nogil=True)
def _place(bits: Bits, spacing: Spacing, at: int, after: int) -> int:
    """OPENS if the mark leans on what follows, CLOSES if on what precedes, else EITHER.

    Marks that are glued together, as in ’”, lean the same way.
    """
    while at > 0 and spacing[at] == GLUED and bits[at - 1] & FAMILY:
        at -= 1
    while after < len(bits) and spacing[after] == GLUED and bits[after] & FAMILY:
        after += 1
    is_first, is_last = at == 0 or spacing[at] == NEW_LINE, after == len(bits) or spacing[after] == NEW_LINE
    if is_first != is_last:
        return OPENS if is_first else CLOSES
    # A space says more than punctuation does: “—and so”, “and so—” he said.
    free_before = 2 if spacing[at] != GLUED else 1 if bits[at - 1] & (LEADS | COLON) else 0
    free_after = 2 if is_last or spacing[after] != GLUED else 1 if bits[after] & TRAILS else 0
    # In text that was split into tokens, a closing mark has a space before it and can have a comma behind.
    if free_before == free_after or (free_before == 2 and free_after == 1):
        return EITHER
    return OPENS if free_before > free_after else CLOSES


@njit(cache=True, nogil=True)
def _role(bits: Bits, spacing: Spacing, at: int, after: int, family: int, partner: int, has_low: bool) -> int:
    """OPENS, CLOSES, or EITHER for an apostrophe. `partner` is the open mark of this family, or -1."""
    own, place = bits[at], _place(bits, spacing, at, after)
    if own & LOW:
        return (
            OPENS
            if place == OPENS or (own & FAMILY and (spacing[at] != GLUED or bits[at - 1] & LOW))
            else EITHER
        )
    if partner >= 0 and bits[partner] & LOW and own & LEFT:
        return CLOSES
    if place != EITHER:
        return place
    if family == ANGLE:
        return CLOSES if partner >= 0 and bits[partner] != own else OPENS
    if own & LEFT:
        return CLOSES if has_low else OPENS
    if own & RIGHT or family == SINGLE:
        return CLOSES
    return CLOSES if partner >= 0 and not bits[at - 1] & COLON else OPENS


@njit(cache=True, nogil=True)
def _may_be_no_quote(bits: Bits, spacing: Spacing, at: int, after: int) -> bool:
    """Whether a closing mark may be the end of a word, as in workers' rights or a 12" record."""
    if at == 0 or spacing[at] != GLUED or not bits[at - 1] & TAKES_MARK:
        return False
    return after < len(bits) and spacing[after] != NEW_LINE and not bits[after] & (TRAILS | FAMILY)


@njit(cache=True, nogil=True)
def _reach(bits: Bits, place: int, family: int) -> int:
    """How many tokens after this opening mark its partner may come."""
    if family != SINGLE:
        return LONGEST
    return LONGEST_DOUBTFUL if bits[place] & RIGHT or bits[place + 1] & CLIPPED else LONGEST_SINGLE


@njit(cache=True, nogil=True)
def _paragraph_end(bits: Bits, spacing: Spacing, place: int, limit: int) -> int:
    """The end of the paragraph that holds `place`, or `limit` if that comes first.

    A line that starts in lower case goes on with the last: verse, or text wrapped at a margin.
    """
    for at in range(place + 1, limit):
        if spacing[at] == NEW_LINE and not bits[at] & RUNS_ON:
            return at
    return limit


@njit(cache=True, nogil=True)
def _unclosed_end(bits: Bits, spacing: Spacing, place: int, family: int) -> int:
    """Where a quotation without a closing mark is taken to end; 0 if its mark was more likely something else."""
    if family == SINGLE or not (bits[place] & LOW or _place(bits, spacing, place, place + 1) == OPENS):
        return 0
    end = _paragraph_end(bits, spacing, place, min(place + LONGEST_UNCLOSED, len(bits)))
    for at in range(place + 2, end):
        if bits[at] & family:
            return at
    if end == place + LONGEST_UNCLOSED:
        for at in range(place + 2, end):
            if bits[at] & STOP:
                return at + 1
    return end
