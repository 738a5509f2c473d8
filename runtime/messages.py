"""Notes to the user, which go through the logger `lexhouse`, and how their parts are written."""

import logging
import math
import re

from lexhouse.settings import MAX_Q

_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    """`text` with control characters spelled out, so that a corpus cannot steer the terminal."""
    return (
        text
        if text.replace("\n", "").isprintable()
        else _CONTROL.sub(lambda match: ascii(match[0])[1:-1], text)
    )


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def number_text(value: float) -> str:
    """A number for reading: three decimals, or three significant digits when it is small."""
    if isinstance(value, int) or not math.isfinite(value):
        return str(value)
    if value == 0 or abs(value) >= 0.1:
        return f"{value:.3f}"
    return f"{value:#.3g}" if abs(value) >= 1e-3 else f"{value:.1e}"


def q_text(q: float) -> str:
    """A q-value with as many digits as show its side of the threshold: 0.0496 and 0.0504, never 0.050 for either."""
    if q < 0.001:
        return "< 1e-300" if q < 1e-300 else f"{q:.1e}"
    for digits in range(3, 18):
        if float(text := f"{q:.{digits}f}") != MAX_Q:
            return text
    return str(q)


def is_q(heading: str) -> bool:
    """Whether a column with this heading holds q-values."""
    return heading == "q" or heading.endswith(("_q", " q"))


def note(message: str) -> None:
    """Tell the user something beside the result. As a warning, it reaches stderr even where logging is not set up."""
    logging.getLogger("lexhouse").warning("%s", printable(message))
