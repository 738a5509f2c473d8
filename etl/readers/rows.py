"""What every reader yields, and the limits that all of them keep."""

from dataclasses import dataclass
from typing import Any

from lexhouse.etl.text.tagged_text import TaggedText

MAX_ARTICLE = 32_000_000  # characters, after decompression
MAX_TOKENS = MAX_ARTICLE // 4  # in an article that comes tokenised
MAX_TOKEN = 10_000  # characters without a space
MAX_NESTING = 50
TOO_LONG = f"it is over the limit of {MAX_ARTICLE:,} characters for one article."


@dataclass
class Row:
    """One record. If it could not be read, `fault` says why and `fields` holds what there was."""

    number: int
    fields: dict[str, Any]
    tagged: TaggedText | None = None
    fault: str | None = None
