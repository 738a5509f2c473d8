"""Keeping codes on their words when articles are deleted and loaded again, under other ids or cut into other tokens.

An anchor names the article by what a reload keeps, and quotes the passage without its spaces.
"""

import json
import re
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from itertools import accumulate

from lexhouse.runtime.messages import counted, note
from lexhouse.warehouse.session import Session

CONTEXT = 5  # tokens each side


@dataclass(frozen=True)
class Anchor:
    """The coded words are `before + words + after`'s middle, in its `nth` of `times` occurrences in the article."""

    source: str
    external_id: str | None
    digest: int
    meta: str
    before: str
    words: str
    after: str
    nth: int
    times: int


@dataclass(frozen=True)
class Tokens:
    """An article's tokens, and what names it."""

    source: str
    external_id: str | None
    digest: int
    meta: str
    forms: list[str]
    spacing: list[int]

    @cached_property
    def _starts(self) -> list[int]:
        return [0, *accumulate(map(len, self.forms))]

    def _offsets(self, passage: str) -> list[int]:
        return [found.start() for found in re.finditer(f"(?={re.escape(passage)})", "".join(self.forms))]

    def keyword(self, position: int, length: int) -> str:
        places = range(position, position + length)
        return "".join(" " + self.forms[at] if self.spacing[at] else self.forms[at] for at in places).strip()

    def anchor(self, position: int, length: int) -> str:
        """The anchor of these tokens, as JSON."""
        first, end = max(position - CONTEXT, 0), position + length
        parts = self.forms[first:position], self.forms[position:end], self.forms[end : end + CONTEXT]
        before, words, after = map("".join, parts)
        offsets = self._offsets(before + words + after)
        nth = offsets.index(self._starts[first])
        own = Anchor(
            self.source, self.external_id, self.digest, self.meta, before, words, after, nth, len(offsets)
        )
        return json.dumps(asdict(own), ensure_ascii=False)

    def place(self, anchor: Anchor) -> tuple[int, int] | None:
        """The position and length of the anchor's words. None if they are gone, or could be in two places."""
        offsets = self._offsets(anchor.before + anchor.words + anchor.after)
        if len(offsets) != anchor.times or (anchor.times > 1 and anchor.digest != self.digest):
            return None
        start = offsets[anchor.nth] + len(anchor.before)
        end = start + len(anchor.words)
        if start not in self._starts or end not in self._starts:
            return None
        return self._starts.index(start), self._starts.index(end) - self._starts.index(start)


def read_tokens(session: Session, article_ids: Sequence[int]) -> dict[int, Tokens]:
    """Those of the articles that exist, by id."""
    rows = session.rows(
        """with cut as (
               select article_id, list(form order by position), list(spacing order by position)
               from tokens join forms using (form_id) where article_id in (select unnest(?::bigint[])) group by all
           )
           select article_id, source, external_id, digest, md5(meta::varchar), cut.* exclude (article_id)
           from cut join articles using (article_id)""",
        sorted(set(article_ids)),
    )
    return {article_id: Tokens(*rest) for article_id, *rest in rows}


def detach(session: Session, article_ids: Sequence[int]) -> None:
    """Take the codes off articles that are about to be deleted, with a fresh anchor: a source may have been renamed."""
    coded = session.rows(
        """select distinct article_id, position, coalesce(length, 1) from codes
           where article_id in (select unnest(?::integer[]))""",
        list(article_ids),
    )
    articles = read_tokens(session, [row[0] for row in coded]) if coded else {}
    for article_id, position, length in coded:
        article = articles.get(article_id)
        is_there = article and 0 <= position <= len(article.forms) - length
        session.execute(
            """update codes set anchor = ?, article_id = null, position = null
               where article_id = ? and position = ? and coalesce(length, 1) = ?""",
            article.anchor(position, length) if article and is_there else None,
            article_id,
            position,
            length,
        )


def reattach(session: Session) -> None:
    """Put each code that has lost its article back on its words, if exactly one article is the same one and has them.

    The same article is of the same source, and has the same id or, where an id is lacking, the same text.
    """
    session.execute(
        """update codes c set article_id = null, position = null
           where article_id is not null and not exists (
               from articles a where a.article_id = c.article_id
               and a.digest = coalesce((c.anchor ->> 'digest')::bigint, a.digest))"""
    )
    if not session.value("select count(*) from codes where article_id is null"):
        return
    candidates = session.rows(
        """with lost as (
               select distinct anchor, coalesce(s.source, anchor ->> 'source') as source,
                      anchor ->> 'external_id' as external_id, (anchor ->> 'digest')::bigint as digest
               from codes left join source_aliases s on s.alias = (anchor ->> 'source') where article_id is null
           ),
           same as (
               select anchor, article_id, l.digest from lost l join articles using (source, external_id)
               union select anchor, article_id, l.digest from lost l join articles a using (source, digest)
               where l.external_id is null or a.external_id is null
           ),
           best as (
               select anchor, article_id from same join articles a using (article_id)
               qualify 1 = rank() over (partition by anchor order by a.digest = same.digest desc,
                                        md5(meta::varchar) = (anchor ->> 'meta') desc)
           )
           select anchor, min(article_id) from best group by all having count(*) = 1"""
    )
    articles = read_tokens(session, [article_id for _, article_id in candidates])
    for anchor, article_id in candidates:
        if article_id in articles and (place := articles[article_id].place(Anchor(**json.loads(anchor)))):
            session.execute(
                """update codes set article_id = ?, position = ?, length = ?, anchor = ?
                   where article_id is null and anchor = ?""",
                article_id,
                *place,
                articles[article_id].anchor(*place),
                anchor,
            )
    if left := session.value("select count(*) from codes where article_id is null"):
        note(
            f"The words of {counted(left, 'code')} are not in the warehouse. Such codes are kept without an "
            "article, and return to their words when those are loaded again."
        )
