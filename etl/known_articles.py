"""What the warehouse already holds, and so whether an article that is read is new, known or a correction."""

import hashlib
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cache, cached_property
from itertools import takewhile
from typing import NamedTuple

from lexhouse.errors import LexhouseError
from lexhouse.etl.article import Article
from lexhouse.etl.article_writer import ArticleWriter
from lexhouse.etl.text.lemmas import analyse
from lexhouse.settings import Loading
from lexhouse.warehouse.session import Session

UTTERANCE = 300  # characters. A longer text that stands twice in a file is a copy, not a repetition.
SAME_FILE = 0.8  # of its first rows are known, if a file under a new name is a new version
# The row numbers that R and pandas save differ from export to export, and say nothing about an article.
_ROW_NUMBER = re.compile(r', "(column_1|unnamed: 0|index|\.\.\.1)": "\d+"')


class Stored(NamedTuple):
    article_id: int
    digest: int
    fields: int  # a hash
    lang: str


class Version(NamedTuple):
    stored: Stored
    run_id: int
    field_names: list[str]


class KnownArticles:
    """Decides what becomes of each article, and hands the new ones to the writer.

    An article with an id is known by that. One without is known by its content and fields: the nth such row of
    a file is the nth such article of the warehouse. So repetitions count, and it makes no difference whether
    two files come in one load or in two.

    Attributes:
        replaced: The ids of the articles that have been superseded, for the caller to delete.
        counts: How often each special case has occurred in the present file.
    """

    def __init__(self, session: Session, options: Loading, writer: ArticleWriter) -> None:
        self._session, self._options, self._writer = session, options, writer
        self._first_id = writer.next_id
        self.replaced: set[int] = set()
        self.counts: Counter[str] = Counter()
        self._met: set[int] = set()  # articles of earlier loads that this one has met again
        self._by_id: dict[tuple[str, str], dict[int, Stored]] = defaultdict(dict)  # then by digest
        self._by_content: dict[tuple[str, int, int], list[Stored]] = defaultdict(list)
        self._earlier: dict[int, Stored] = {}
        self._earlier_digests: set[tuple[str, int]] = set()
        self._occurrences: Counter[tuple[str, int, int]] = Counter()
        self._rows: set[tuple[str, int, int]] = set()
        self._is_version, self._earlier_runs = False, set[int]()
        self._analyse = cache(analyse)
        known = "select source, external_id, article_id, digest, meta, lang from articles order by article_id"
        for source, external_id, article_id, digest, meta, lang in session.rows(known):
            self._earlier[article_id] = stored = Stored(article_id, digest, _fields(meta), lang)
            self._earlier_digests.add((source, digest))
            self._by_content[source, digest, stored.fields].append(stored)
            if external_id:
                self._by_id[source, external_id][digest] = stored

    def holds_most(self, source: str, articles: Sequence[Article]) -> bool:
        """Whether earlier loads gave this source most of these articles."""
        return sum((source, each.digest) in self._earlier_digests for each in articles) * 2 > len(articles)

    def start_file(self, head: Sequence[Article], earlier_runs: set[int]) -> None:
        """Begin a file, given its first articles and the runs that have loaded it under its path or checksum."""
        self._occurrences, self._rows, self._earlier_runs = Counter(), set(), earlier_runs
        head = [each for each in head if not each.external_id and self._earlier]
        known = list(filter(None, (self._by_text.get(_text_key(each)) for each in head)))
        known_fields = {name for versions in known for each in versions[-100:] for name in each.field_names}
        has_other_fields = known_fields != {name for each in head for name in each.meta}
        is_corrected = bool(earlier_runs) or has_other_fields or self._options.on_changed != "stop"
        self._is_version = is_corrected and len(known) >= SAME_FILE * len(head)

    def consider(self, article: Article) -> str:
        """Returns added, replaced or already_there."""
        key = article.source, article.digest, _fields(article.meta_json)
        nth = self._occurrences[key]
        if article.external_id:
            outcome = self._with_id(article, key[2])
        elif not _is_utterance(article) and (*key[:2], hash(article.meta_json)) in self._rows:
            self.counts["twice"] += 1
            return "already_there"
        else:
            self._rows.add((*key[:2], hash(article.meta_json)))
            outcome = self._without_id(article, key[2], self._by_content[key][nth : nth + 1])
        self._occurrences[key] += 1
        if outcome != "already_there":
            self.counts["copies"] += outcome == "added" and key[:2] in self._earlier_digests
            stored = Stored(self._writer.add(article), article.digest, key[2], article.lang)
            self._by_content[key][nth : nth + 1] = [stored]
            if article.external_id:
                versions = self._by_id[article.source, article.external_id]
                versions.pop(article.digest, None)
                versions[article.digest] = stored
        return outcome

    def _with_id(self, article: Article, fields: int) -> str:
        versions = self._by_id[article.source, article.external_id or ""]
        if article.digest in versions:
            return self._met_again(article, versions[article.digest], fields)
        # Versions are in the order of their loads, so that one id on every row is not searched each time.
        earlier = list(takewhile(lambda each: each.article_id < self._first_id, versions.values()))
        # Where rows share an id, those that this load has brought again unchanged must stay.
        outdated = [each for each in earlier if each.article_id not in self._met]
        if (
            earlier
            and self._options.on_changed != "add"
            and (outdated or self._options.on_changed != "replace")
        ):
            what = f'the id "{article.external_id}", with another text, title or date'
            outcome = self._changed(article, outdated, what, ", or --id-column none if these are not ids")
            for each in outdated if outcome == "replaced" else ():
                del versions[each.digest]
            return outcome
        self.counts["shared_id"] += bool(versions)
        return "added"

    def _without_id(self, article: Article, fields: int, same: list[Stored]) -> str:
        if same and same[0].article_id not in self.replaced:
            return self._met_again(article, same[0], fields)
        if (
            self._options.on_changed == "add"
            or not self._earlier
            or not (self._is_version or self._earlier_runs)
        ):
            return "added"
        versions = self._by_text.get(_text_key(article), [])
        while versions and versions[-1].stored.article_id in self._met:
            versions.pop()
        if not versions or not (self._is_version or versions[-1].run_id in self._earlier_runs):
            return "added"
        if versions[-1].stored.digest == article.digest:
            return self._met_again(article, versions[-1].stored, fields)
        if _is_utterance(article) and not self._is_version:
            return "added"
        return self._changed(article, [versions[-1].stored], "this text, with another date", "")

    def _met_again(self, article: Article, stored: Stored, fields: int) -> str:
        """The same content: it replaces what is stored only if asked to, and if it is read differently now."""
        is_first_meeting = stored.article_id < self._first_id and stored.article_id not in self._met
        self._met.add(stored.article_id)
        differs = (fields, article.lang) != (stored.fields, stored.lang)
        if is_first_meeting and self._options.on_changed == "replace":
            if differs or self._is_analysed_otherwise(article, stored.article_id):
                self.replaced.add(stored.article_id)
                return "replaced"
        else:
            self.counts["other_fields"] += differs
        return "already_there"

    def _changed(self, article: Article, outdated: list[Stored], what: str, advice: str) -> str:
        if self._options.on_changed == "stop":
            raise LexhouseError(
                f'{article.file}, row {article.row}: "{article.source}" already has {what}. '
                f"Pass --on-changed replace, keep (the old one) or add (both){advice}."
            )
        if self._options.on_changed == "keep":
            self.counts["kept_old"] += 1
            self._met.update(each.article_id for each in outdated)
            return "already_there"
        self.replaced.update(each.article_id for each in outdated)
        self._met.update(each.article_id for each in outdated)
        return "replaced"

    @cached_property
    def _by_text(self) -> dict[tuple[str, str], list[Version]]:
        """The earlier articles by source and text, whatever their dates and fields, the oldest last."""
        self._writer.flush()
        found = defaultdict(list)
        for article_id, source, text, run_id, names in self._session.rows(
            """select article_id, source, md5(concat(title, chr(10), text)), run_id, json_keys(meta)
               from articles where article_id < ? order by article_id desc""",
            self._first_id,
        ):
            found[source, text].append(Version(self._earlier[article_id], run_id, names or []))
        return found

    def _is_analysed_otherwise(self, article: Article, article_id: int) -> bool:
        """Whether its text, its tagger or its file's own lemmas and tags differ from what is stored."""
        text, tagger, stored = self._analyses[article_id]
        tokens = article.tagged.tokens if article.tagged else []
        forms = [self._analyse(token, article.lang) for token in tokens]
        tags = [f"{each.lemma} {each.pos or ''} {each.tag or ''}" for each in forms if each.is_tagged]
        if article.tagged:
            return (text, stored) != (_text_key(article)[1], _md5("\n".join(tags)) if tags else None)
        return (text, tagger) != (_text_key(article)[1], self._options.tagger)

    @cached_property
    def _analyses(self) -> dict[int, tuple[str, str | None, str | None]]:
        """Per earlier article: a hash of its text, its load's tagger, and a hash of its lemmas and tags."""
        self._writer.flush()
        rows = self._session.rows(
            """with tagged as (
                   select article_id,
                          md5(string_agg(concat(lemma, ' ', pos, ' ', tag), chr(10) order by position)) as tags
                   from tokens join forms using (form_id) join lemmas using (lemma_id)
                   where is_tagged group by article_id
               )
               select article_id, md5(concat(title, chr(10), text)), settings ->> 'tagger', tags
               from articles left join runs using (run_id) left join tagged using (article_id)"""
        )
        return {row[0]: row[1:] for row in rows}


def _is_utterance(article: Article) -> bool:
    return 0 < len(article.text or "") <= UTTERANCE


def _fields(meta: str | None) -> int:
    return hash(_ROW_NUMBER.sub("", ", " + (meta or "{}")[1:-1]).removeprefix(", "))


def _text_key(article: Article) -> tuple[str, str]:
    return article.source, _md5(f"{article.title or ''}\n{article.text or ''}")


def _md5(text: str) -> str:
    return hashlib.md5(text.encode(), usedforsecurity=False).hexdigest()
