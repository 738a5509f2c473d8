"""Which field of a row is the text, the title, the source, the date, the id and the language."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

from lexhouse.errors import LexhouseError, unknown
from lexhouse.etl.options import Loading

# In order of preference, without case, accents, spaces or underscores.
USUAL_NAMES = {
    "text": "text body content fulltext articletext articlebody maintext testo corpo contenuto obsah "
    "textclanku testoarticolo article articolo clanek",
    "title": "title headline titolo titulek nadpis nazev titul heading",
    "source": "source outlet newspaper publication publisher sourcename fonte testata giornale quotidiano "
    "zdroj noviny denik medium site domain",
    "date": "date published pubdate publishedat publishdate publisheddate publicationdate datepublished "
    "datepublish data datapubblicazione datadipubblicazione datum datumvydani datumpublikace datetime "
    "timestamp createdat year anno rok",
    "id": "id externalid articleid docid documentid uuid",
    "lang": "lang language lingua jazyk",
}


def folded(name: str) -> str:
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKD", name).casefold())


class Columns:
    def __init__(self, options: Loading, has_roles: bool = False) -> None:
        self._given = {role: getattr(options, f"{role}_column", None) for role in USUAL_NAMES}
        taken = {folded(name) for name in self._given.values() if name}
        self._wanted = {
            role: [folded(given)]
            if (given := self._given[role])
            else [n for n in (role if has_roles else usual).split() if n not in taken]
            for role, usual in USUAL_NAMES.items()
        }

    def roles(self, names: Iterable[str]) -> dict[str, str]:
        """The field that plays each role, for the roles that some field plays."""
        by_folded = {folded(name): name for name in reversed(list(names))}
        found = {
            role: next((by_folded[name] for name in wanted if name in by_folded), None)
            for role, wanted in self._wanted.items()
        }
        return {role: name for role, name in found.items() if name is not None}

    def fit(self, row: Sequence[str]) -> int:
        """How much a row looks like the header."""
        roles = self.roles(cell for cell in row if len(cell) < 200)
        return len(roles) if "text" in roles or "title" in roles else 0

    def check(self, names: Sequence[str], file: str, needs_text: bool) -> None:
        roles = self.roles(names)
        for role, given in self._given.items():
            if given and given != "none" and role not in roles:
                raise unknown("column", given, names, f" in {file}")
        if needs_text and "text" not in roles and "title" not in roles:
            shown = ", ".join(name[:30] for name in names[:20])
            raise LexhouseError(
                f"{file} has no column for the text or the title; it has: {shown}. "
                "Name one with --text-column or --title-column."
            )
