"""Prose that was broken into lines of a fixed width."""

import re
from itertools import pairwise

WIDEST = 135  # characters in a wrapped line
_HALVES = re.compile(r"\b([^\W\d_]++)([-‐\u00ad])\n([^\W\d_]+)")
_LIST_ITEM = re.compile(r"[-–•*▪]\s|\(?\w{1,2}[.)]\s")


def is_wrapped(text: str) -> bool:
    """Whether most lines are as long as the width allows, and many stop in the middle of a sentence."""
    lines = [line.strip() for line in text.split("\n")]
    width = _width(lines)
    breaks = [(line, below) for line, below in pairwise(lines) if line and below]
    inside = [(line, below) for line, below in breaks if below[0].islower() and line[-1] not in ".!?"]
    return (
        25 <= width <= WIDEST
        and len(inside) >= max(2, 0.3 * len(breaks))
        and sum(_is_full(line, below, width) for line, below in inside) >= 0.8 * len(inside)
        and len(re.findall(r"\w[.!?](?!\w)", text)) * 20 >= len(breaks)
    )


def unwrapped(text: str) -> str:
    """Wrapped prose with a line for each paragraph, heading or list item, and its split words whole."""
    lines = [line.strip() for line in text.split("\n")]
    width = _width(lines)
    text = "\n".join(lines)
    words = set(re.findall(r"\w+(?:-\w+)*", _HALVES.sub(" ", text).lower()))

    def rejoined(split: re.Match[str]) -> str:
        """The hyphen stays before a capital, or where the rest of the text shows a compound."""
        first, mark, second = (part.lower() for part in split.groups())
        are_words = first in words and second in words and min(len(first), len(second)) > 2
        is_compound = f"{first}-{second}" in words or are_words or split[3][0].isupper() > split[1].isupper()
        keeps = is_compound and first + second not in words and mark != "\u00ad"
        return split[1] + (mark if keeps else "") + split[3]

    parts = [lines[0]]
    for line, below in pairwise(lines):
        goes_on = line and below and (below[0].islower() or _is_full(line, below, width))
        if not goes_on or _LIST_ITEM.match(below):
            parts += ["\n", below]
        elif re.search(r"\w[-‐\u00ad]$", line[-2:]):
            parts += ["\n" if line[-2].isalpha() and below[0].isalpha() else "", below]
        else:
            parts += [" ", below]
    return _HALVES.sub(rejoined, "".join(parts))


def _width(lines: list[str]) -> int:
    lengths = sorted(len(line) for line in lines if line)
    return lengths[len(lengths) * 9 // 10] if lengths else 0


def _is_full(line: str, below: str, width: int) -> bool:
    """Whether the next word would hardly have fitted. Type of varying width needs the slack."""
    return len(line) + 1 + len(below.partition(" ")[0]) > 0.85 * width
