"""Which field of a row is the text, the title, the source, the date, the id and the language."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache

from lexhouse.errors import LexhouseError, unknown
from lexhouse.etl.readers.rows import Row
from lexhouse.settings import Loading

# In order of preference, without case, accents, spaces or underscores.
USUAL_NAMES = {
    "text": "text body content fulltext articletext articlebody bodytext maintext testo corpo contenuto obsah "
    "textclanku testoarticolo article articolo clanek",
    "title": "title headline webtitle titolo titulek nadpis nazev titul heading",
    "source": "source outlet newspaper publication publisher sourcename fonte testata giornale quotidiano "
    "zdroj noviny denik medium site domain",
    "date": "date published pubdate publishedat publishdate publisheddate publicationdate datepublished "
    "datepublish webpublicationdate data datapubblicazione datadipubblicazione datum datumvydani "
    "datumpublikace datetime timestamp createdat year anno rok",
    "id": "id externalid articleid docid documentid uuid",
    "lang": "lang language lingua jazyk",
}
YEAR_NAMES = ("year", "anno", "rok")
PROSE = 6  # words that a cell of prose has at least


@lru_cache(10_000)
def folded(name: str) -> str:
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKD", name).casefold())


def prose_words(value: object) -> int:
    """The words in a cell, or 0 if it is a label, a list of keywords or a structure."""
    words = value.split() if isinstance(value, str) and not value.startswith(("{'", '{"', "['", '["')) else []
    return len(words) if len(words) >= max(PROSE, 3 * sum(word[-1] in ",;|" for word in words[:90])) else 0


class Columns:
    """Finds the roles by the options, then by the usual names, and checks the text against the content."""

    def __init__(self, options: Loading, has_roles: bool = False) -> None:
        self.given = {role: getattr(options, f"{role}_column", None) for role in USUAL_NAMES}
        taken = {folded(name) for name in self.given.values() if name}
        self._wanted = {
            role: [folded(given)]
            if (given := self.given[role])
            else [name for name in (role if has_roles else usual).split() if name not in taken]
            for role, usual in USUAL_NAMES.items()
        }
        self.roles = lru_cache(1000)(self._roles)

    def _roles(self, names: tuple[str, ...]) -> dict[str, str]:
        """The field that plays each role, for the roles that some field plays."""
        found = {role: self.candidates(role, names) for role in USUAL_NAMES}
        return {role: candidates[0] for role, candidates in found.items() if candidates}

    def candidates(self, role: str, names: Iterable[str]) -> list[str]:
        by_folded = {folded(name): name for name in reversed(list(names)) if len(name) < 200}
        return [by_folded[name] for name in self._wanted[role] if name in by_folded]

    def fit(self, row: Sequence[str]) -> int:
        """How many of a row's cells name a role."""
        return len(self._roles(tuple(row)))

    def check(self, head: Sequence[Row], file: str) -> None:
        """Refuse options that name no column of these first rows."""
        names = tuple(dict.fromkeys(name for row in head for name in row.fields))
        for role, given in self.given.items():
            if given and given != "none" and role not in self.roles(names):
                raise unknown("column", given, names, f" in {file}")

    def settle_text(self, head: Sequence[Row], file: str) -> None:
        """Make the column of long prose the text, or ask if the names and the content disagree."""
        names = tuple(dict.fromkeys(name for row in head for name in row.fields))
        roles = self.roles(names)
        text, words = roles.get("text", ""), Counter[str]()
        for row in head[:: 1 + len(head) // 50]:
            for name, value in row.fields.items():
                if name == text or not (name in roles.values() or re.search("html|raw", name, re.I)):
                    words[name] += prose_words(value)
        own = words.pop(text, 0)
        (longest, most), (second, fewer) = [*words.most_common(2), ("", 0), ("", 0)][:2]
        cells = [row.fields[text] for row in head if row.fields.get(text)]
        is_common = most * 2 >= PROSE * min(len(head), 50) and all(isinstance(cell, str) for cell in cells)
        if is_common and most > 3 * own and not self.given["text"]:
            if cells or most < 2 * fewer:
                raise LexhouseError(
                    f'{file}: the text may be in "{text if cells else second}" or in "{longest}", which holds '
                    "more prose. Name one with --text-column, or none."
                )
            self._wanted["text"].insert(0, folded(longest))
            self.roles.cache_clear()
        elif "text" not in roles and "title" not in roles:
            raise LexhouseError(
                f"{file} has no column for the text or the title; it has: "
                f"{', '.join(name[:30] for name in names[:20])}. Name one with --text-column or --title-column."
            )
