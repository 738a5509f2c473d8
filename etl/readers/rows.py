"""What every reader yields, and the limits that all of them keep."""

from dataclasses import dataclass
from datetime import date, datetime, time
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


def as_text(value: Any) -> str:
    """A value as it would stand in a CSV file, so that every format gives the same fields."""
    if isinstance(value, str):
        return value
    if value is None or value != value:
        return ""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float) and value.is_integer() and abs(value) < 1e15:
        return str(int(value))
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    if isinstance(value, bytes):
        return value.decode()
    return value.isoformat() if isinstance(value, date) else str(value)
