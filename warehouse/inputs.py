"""What a result depends on, and whether that has changed."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from lexhouse.warehouse.session import Session


@dataclass(frozen=True)
class Inputs:
    """The articles of `subcorpora` (None is the whole corpus), the runs in `parents`, and what else was read."""

    subcorpora: Sequence[str | None] = ()
    parents: Sequence[int] = ()
    boilerplate: bool = False
    lemmas: bool = False
    classes: bool = False
    fields: Sequence[str] = ()
    dates: bool = False

    @classmethod
    def from_json(cls, text: str) -> Self:
        stored = json.loads(text)
        if field := stored.pop("field", None):  # as format 1 has it
            stored["fields"] = [field]
        return cls(**stored)

    def fingerprint(self, session: Session) -> str:
        """A hash of all but the parents."""

        def digest(columns: str, rows: str, *values: str | None) -> list[tuple[int, int]]:
            return session.rows(
                f"select count(*), sum(md5_number_lower(concat_ws(' ', {columns}))) from {rows}", *values
            )

        parts, inside = [], "semi join members(?) using (article_id)"
        for name in self.subcorpora:
            dates = ", published, published_precision" if self.dates else ""
            parts.append(digest(f"article_id, digest, run_id{dates}", f"articles {inside}", name))
            if self.boilerplate:
                parts.append(
                    digest("article_id, first_position, last_position", f"boilerplate_spans {inside}", name)
                )
            for field in self.fields:
                parts.append(
                    digest("article_id, value", f"article_fields {inside} where field = ?", name, field)
                )
        if self.lemmas:
            parts.append(digest("lang, form, lemma", "lemma_overrides"))
        if self.classes:
            parts.append(digest("lang, word, is_open_class", "class_overrides"))
        return hashlib.sha256(repr(parts).encode()).hexdigest()[:20]

    def have_changed(self, session: Session, fingerprint: str | None, known: dict[str, str]) -> bool:
        """`known` keeps the fingerprints already taken: the spaces of a grid share theirs."""
        query = "select count(*) from runs where run_id in ? and is_stale"
        if self.parents and session.value(query, list(self.parents)):
            return True
        if fingerprint is not None and repr(self) not in known:
            known[repr(self)] = self.fingerprint(session)
        return fingerprint not in (None, known.get(repr(self)))
