"""One article in full, and what it takes to cite any."""

import json
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from itertools import groupby
from typing import Any, NamedTuple

from lexhouse.errors import LexhouseError
from lexhouse.warehouse.session import Session

# The date, no more exactly than it is known.
DATE_TEXT = (
    "left(published::varchar, case published_precision when 'year' then 4 when 'month' then 7 else 10 end)"
)
PERSON_FIELDS = ("speaker", "author", "byline")


@dataclass(frozen=True)
class Citation:
    """`people` has the speaker or author, and the values of the fields that comparisons group by."""

    article_id: int
    source: str
    people: list[str]
    date: str | None
    title: str | None
    external_id: str | None
    url: str | None

    @property
    def origin(self) -> str:
        return ", ".join(filter(None, [self.source, *self.people, self.date]))

    @property
    def identifier(self) -> str:
        """The id by which others can find the article, failing that the warehouse's own."""
        return self.external_id or self.url or f"article {self.article_id}"

    def __str__(self) -> str:
        parts = [self.origin, self.title and f"“{self.title}”", self.identifier, self.url]
        return ". ".join(dict.fromkeys(filter(None, parts)))


class Stretch(NamedTuple):
    """Neighbouring tokens that are shown alike, with the space before them."""

    space: str
    text: str
    is_hit: bool
    is_boilerplate: bool


@dataclass(frozen=True)
class Article:
    """`title` is empty if its tokens are not counted. The citation has it then."""

    citation: Citation
    fields: dict[str, Any]
    title: list[Stretch]
    paragraphs: list[list[Stretch]]


def citations(session: Session, article_ids: Iterable[int]) -> dict[int, Citation]:
    """Of those articles that still exist, by id."""
    grouped_by = session.column(
        "select distinct settings ->> 'group_by' from runs where not is_dropped order by 1"
    )
    found = {}
    for article_id, source, date, title, external_id, meta in session.rows(
        f"""select article_id, source, {DATE_TEXT}, title, external_id, meta from articles
            where article_id in (select unnest(?::integer[]))""",
        sorted(set(article_ids)),
    ):
        fields = {name.lower(): str(value) for name, value in json.loads(meta or "{}").items() if value}
        naming = [*PERSON_FIELDS, *(name.lower() for name in grouped_by if name)]
        people = [fields[name] for name in naming if fields.get(name) not in (None, source, date)]
        links = [fields.get("url"), fields.get("link"), external_id]
        url = next((each for each in links if each and each.startswith(("http://", "https://"))), None)
        found[article_id] = Citation(
            article_id, source, list(dict.fromkeys(people)), date, title, external_id, url
        )
    return found


def find_article(session: Session, typed: str) -> int:
    """The article with this `article_id`, or else with this id from its file."""
    typed = typed.strip()
    named = session.rows("select article_id, source from articles where external_id = ? order by 1", typed)
    if typed.isascii() and typed.isdigit() and len(typed) < 10:
        for own in session.column("select article_id from articles where article_id = ?", int(typed)):
            if others := [str(each) for each, _ in named if each != own]:
                session.note_once(
                    f'This is article {own}. "{typed}" is also the id in the file of article {others[0]}.'
                )
            return int(own)
    if len(named) > 1:
        choices = ", ".join(f"{each} ({source})" for each, source in named[:10])
        raise LexhouseError(f'Several articles have the id "{typed}". Name one by its article_id: {choices}.')
    if not named:
        raise LexhouseError(
            f'There is no article "{typed}". Give an article_id, as `kwic` prints it, or the id in your file.'
        )
    return int(named[0][0])


def read_article(session: Session, article_id: int, hits: Collection[int] = ()) -> Article:
    """The article as its tokens spell it, with those at the positions `hits` marked."""
    ((meta, title_tokens),) = session.rows(
        "select meta, title_tokens from articles where article_id = ?", article_id
    )
    spans = "select first_position, last_position from boilerplate_spans where article_id = ?"
    boilerplate = {at for first, last in session.rows(spans, article_id) for at in range(first, last + 1)}
    lines: list[list[Stretch]] = [[]]  # the title comes first
    for position, form, spacing in session.rows(
        "select position, form, spacing from tokens join forms using (form_id) where article_id = ? order by 1",
        article_id,
    ):
        if position == title_tokens or (position > title_tokens and spacing == 2):
            lines.append([])
        space = " " if spacing and lines[-1] else ""
        lines[-1].append(Stretch(space, form, position in hits, position in boilerplate))
    title, *paragraphs = map(_merged, lines)
    return Article(citations(session, [article_id])[article_id], json.loads(meta or "{}"), title, paragraphs)


def _merged(tokens: list[Stretch]) -> list[Stretch]:
    return [
        Stretch(first.space, first.text + "".join(each.space + each.text for each in rest), *looks)
        for looks, (first, *rest) in groupby(tokens, lambda each: (each.is_hit, each.is_boilerplate))
    ]


def versions(session: Session, article_id: int) -> list[tuple[int, float]]:
    """The articles that are aligned with this one, with their similarity, the closest first."""
    return session.rows(
        """select article_id, max(similarity) from alignments
           join articles on article_id = case when article_a = $1 then article_b else article_a end
           where $1 in (article_a, article_b) group by all order by 2 desc, 1""",
        article_id,
    )


def same_words(session: Session, article_id: int, hit: range, other_id: int) -> set[int]:
    """The positions at which the other article has the words of this one's hit."""
    query = "select word from tokens join forms using (form_id) where article_id = ? order by position"
    wanted, words = session.column(query, article_id)[hit.start : hit.stop], session.column(query, other_id)
    starts = [at for at in range(len(words)) if words[at : at + len(wanted)] == wanted]
    return {start + step for start in starts for step in range(len(wanted))}
