"""What every reader yields, and the limits that all of them keep."""

from dataclasses import dataclass
from typing import Any

from ..lemmas import Token

MAX_ARTICLE = 32_000_000  # characters, after decompression
MAX_TOKEN = 10_000  # characters without a space
MAX_NESTING = 50
TOO_LONG = f"it is over the limit of {MAX_ARTICLE:,} characters for one article."


@dataclass
class Row:
    """One record. If it could not be read, `fault` says why and `fields` holds what there was."""

    number: int
    fields: dict[str, Any]
    tokens: list[Token] | None = None
    fault: str | None = None
