"""An article on its way from a file to the warehouse."""

import hashlib
import json
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import Any

from lexhouse.etl.text.tagged_text import TaggedText

_JSON = json.JSONEncoder(ensure_ascii=False, sort_keys=True)


@dataclass
class Article:
    file: str
    row: int
    source: str
    lang: str
    external_id: str | None
    published: date | None
    precision: str | None
    title: str | None
    text: str | None
    meta: dict[str, Any]
    tagged: TaggedText | None
    written: tuple[str, str]  # the title and the text, with any markup that the file has in them
    is_named_by_file: bool  # its source is the name of its file or folder

    @cached_property
    def utf8(self) -> tuple[bytes, bytes]:
        """The title and the text."""
        return (self.title or "").encode(), (self.text or "").encode()

    @cached_property
    def meta_json(self) -> str:
        return _JSON.encode(self.meta)

    @cached_property
    def digest(self) -> int:
        """Of the date, title and text as written, by which a later load knows the article."""
        is_plain = self.written == (self.title or "", self.text or "")
        parts = self.utf8 if is_plain else map(str.encode, self.written)
        content = b"\0".join([f"{self.published}{self.precision}".encode(), *parts])
        return int.from_bytes(hashlib.sha256(content).digest()[:8], signed=True)
