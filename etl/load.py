"""Loading files, in one transaction: which articles are new, and what to tell the user."""

import hashlib
import json
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import asdict
from functools import partial
from itertools import takewhile
from pathlib import Path

import pandas as pd

from lexhouse.errors import LexhouseError
from lexhouse.etl import marks, sources
from lexhouse.etl.article_writer import ArticleWriter
from lexhouse.etl.options import Loading
from lexhouse.etl.readers.articles import Article, ArticleReader, article_readers
from lexhouse.etl.readers.rows import Row
from lexhouse.etl.text import languages
from lexhouse.etl.text.tagger import Tagger
from lexhouse.runtime.messages import counted, note
from lexhouse.runtime.progress import progress
from lexhouse.warehouse import subcorpora
from lexhouse.warehouse.database import Database
from lexhouse.warehouse.removal import delete_articles
from lexhouse.warehouse.runs import next_id, record
from lexhouse.warehouse.session import Session

OUTCOMES = ["added", "already_there", "replaced", "empty", "undated", "rejected"]
Versions = dict[int, tuple[int, int]]  # per digest: the article id, and a hash of its fields


def load(database: Database, paths: Sequence[str | Path], options: Loading) -> pd.DataFrame:
    """One row per file, or per folder of text files, with what became of its articles."""
    try:
        groups = _groups(article_readers(paths, options))
        for readers in groups:
            settle_language(readers)
        tagger = Tagger(options.tagger) if options.tagger else None
        settings, started = {"files": [readers[0].label for readers in groups]} | asdict(options), time.time()
        database.create()
        with database.write() as session:
            session.expect_bulk()
            loader = _Loader(session, options, tagger)
            with closing(loader.writer):
                with progress(
                    "Loading", sum(each.file.size for group in groups for each in group)
                ) as advance:
                    summary = [loader.read(readers, advance) for readers in groups]
                loader.finish(settings, started)
    except LexhouseError as error:
        raise LexhouseError(f"{error}\nNothing was loaded.") from error
    return pd.DataFrame(summary)


def _groups(readers: Sequence[ArticleReader]) -> list[list[ArticleReader]]:
    """Each file by itself, except that a folder's text files of one source go together."""
    groups: dict[object, list[ArticleReader]] = defaultdict(list)
    for reader in readers:
        groups[(reader.origin, reader.label) if reader.is_in_folder else reader].append(reader)
    return list(groups.values())


def settle_language(readers: Sequence[ArticleReader]) -> None:
    texts = [text for reader in readers[:: 1 + len(readers) // 100] for text in reader.sample()]
    try:
        lang = languages.identify(texts, readers[0].lang) if texts else readers[0].lang
    except LexhouseError as error:
        raise LexhouseError(f"{readers[0].label}: {error}") from error
    for reader in readers:
        reader.lang = lang


class _Loader:
    def __init__(self, session: Session, options: Loading, tagger: Tagger | None) -> None:
        self.session, self.options = session, options
        self.run_id = next_id(session)
        self.writer = ArticleWriter(session, self.run_id, tagger)
        self.first_id = self.writer.next_id
        self.aliases = dict(session.rows("select alias, source from source_aliases"))
        self.counts: Counter[str] = Counter()
        self.languages: Counter[str] = Counter()
        self.touched: set[str] = set()
        self.replaced: list[int] = []
        self.seen: set[int] = set()  # articles of earlier loads that this one has met again
        self.rejected: list[tuple[str, int, str, str]] = []
        self.named: dict[str, ArticleReader] = {}  # the first file that gave each source its name
        self.said: set[str] = set()
        self.by_id: dict[tuple[str, str], Versions] = defaultdict(dict)
        # Per source and digest: the hashes of the fields that it has come with, and 0 if loaded earlier.
        self.by_text: dict[tuple[str, int], set[int]] = defaultdict(set)
        known = "select source, external_id, digest, article_id, meta from articles"
        for source, external_id, digest, article_id, meta in session.rows(known):
            self.by_text[source, digest] |= {0, hash(meta)}
            if external_id is not None:
                self.by_id[source, external_id][digest] = article_id, hash(meta)

    def read(self, readers: Sequence[ArticleReader], advance: Callable[[float], None]) -> dict[str, object]:
        """Load one group of files, and count what became of its articles."""
        self.counts = Counter()
        for reader in readers:
            size, done = reader.file.size, 0.0
            for number, article in enumerate(reader.articles(partial(self._reject, reader)), 1):
                self._consider(article)
                if number % 200 == 0:
                    before, done = done, reader.file.done()
                    advance((done - before) * size)
            advance((1 - done) * size)
            if reader.uses_default_source:
                self._claim_name(reader)
        self._describe(readers)
        return {"file": readers[0].label} | {name: self.counts[name] for name in OUTCOMES}

    def _claim_name(self, reader: ArticleReader) -> None:
        """cnn/articles.csv and fox/articles.csv must not become one source."""
        earlier = self.named.setdefault(reader.default_source, reader)
        if earlier.origin != reader.origin:
            raise LexhouseError(
                f"{earlier.file.location} and {reader.file.location} name no source, and both would become "
                f'"{reader.default_source}". Load each with its own --source, or both with one.'
            )

    def _reject(self, reader: ArticleReader, row: Row, cause: str) -> None:
        if not self.options.skip_bad_rows:
            raise LexhouseError(
                f"{reader.file.name}, row {row.number}: {cause} "
                "--skip-bad-rows would set such rows aside and load the rest."
            )
        self.counts["rejected"] += 1
        content = json.dumps(row.fields, ensure_ascii=False, default=str)[:1_000_000]
        cause, content = (text.encode(errors="replace").decode() for text in (cause, content))
        self.rejected.append((reader.file.name, row.number, cause, content))
        if len(self.rejected) >= 1000:
            self._store_rejected()

    def _store_rejected(self) -> None:
        if self.rejected:
            self.writer.flush()
            columns = map(list, zip(*self.rejected, strict=True))
            rows = dict(zip(("file", "row_number", "cause", "content"), columns, strict=True))
            self.session.insert("rejected_rows", rows, run_id=self.run_id)
            self.rejected.clear()

    def _consider(self, article: Article) -> None:
        if not article.title and not article.text:
            self.counts["empty"] += 1
            return
        article.source = self.aliases.get(article.source, article.source)
        content = b"\0".join([f"{article.published}{article.precision}".encode(), *article.utf8])
        digest = int.from_bytes(hashlib.sha256(content).digest()[:8], signed=True)
        fields = hash(article.meta_json)
        same_text = self.by_text[article.source, digest]
        versions = self.by_id[article.source, article.external_id] if article.external_id else {}
        outcome = "added"
        if versions:
            outcome = self._known_id(article, versions, digest, fields)
        elif not article.external_id and not same_text.isdisjoint((0, fields)):
            outcome = "already_there"
            self.counts["other_fields"] += fields not in same_text
        self.counts[outcome] += 1
        if outcome != "already_there":
            self.counts["copies"] += 0 in same_text and outcome == "added"
            versions[digest] = self.writer.add(article, digest), fields
            same_text.add(fields)
            self.counts["undated"] += article.published is None
            self.languages[article.lang] += 1
            self.touched.add(article.source)

    def _known_id(self, article: Article, versions: Versions, digest: int, fields: int) -> str:
        """What becomes of an article whose id its source already has."""
        policy = self.options.on_changed
        if digest in versions:
            number, old_fields = versions[digest]
            if fields == old_fields or policy != "replace" or number >= self.first_id or number in self.seen:
                self.seen.add(number)
                self.counts["other_fields"] += fields != old_fields
                return "already_there"
            self.replaced.append(versions.pop(digest)[0])
            return "replaced"
        # Versions are in the order of their loads, so that one id on every row is not searched each time.
        earlier = dict(takewhile(lambda version: version[1][0] < self.first_id, versions.items()))
        # Where rows share an id, those that this load has brought again unchanged must stay.
        outdated = [each for each, (number, _) in earlier.items() if number not in self.seen]
        if outdated and policy == "replace":
            self.replaced += [versions.pop(each)[0] for each in outdated]
            return "replaced"
        if earlier and policy == "stop":
            raise LexhouseError(
                f'{article.file}, row {article.row}: "{article.source}" already has the id '
                f'"{article.external_id}", with another text, title or date. Pass --on-changed replace, '
                "keep (the old one) or add (both), or --id-column none if these are not ids."
            )
        if earlier and policy == "keep":
            self.counts["kept_old"] += 1
            return "already_there"
        self.counts["shared_id"] += 1
        return "added"

    def _describe(self, readers: Sequence[ArticleReader]) -> None:
        """Say what was taken for what, once for files that are alike."""
        first, label = readers[0], readers[0].label
        layout = {"text": "one article a file", "lines": "one article a line"}.get(first.format.name)
        taken = [f'{role} from "{name}"' for role, name in first.roles.items()]
        if first.format.has_roles:
            taken = [layout or f"read as {first.format.name}"]
        if first.uses_default_source:
            taken.append(f"source from the {'folder' if first.is_in_folder else 'file'}'s name")
        if first.lang:
            taken.append(f"language {first.lang}" + (" (detected)" if not self.options.lang else ""))
        taken += sorted(
            {
                f"encoding {r.file.encoding}"
                for r in readers
                if r.file.encoding not in (None, "utf-8", "utf-8-sig")
            }
        )
        if (choices := ", ".join(taken)) not in self.said and taken:
            self.said.add(choices)
            note(f"{label}: {choices}.")
        self.languages.pop(first.lang or "", None)
        for lang, number in self.languages.items():
            note(f'{label}: {counted(number, "article")} loaded in the language "{lang}".')
        self.languages.clear()
        for count, message in {
            "other_fields": "already there with other fields; the earlier fields were kept",
            "kept_old": "with a known id and new text; the old text was kept",
            "shared_id": "added beside another text with the same id",
            "copies": "added under a new id, with the text of one loaded earlier",
            "rejected": "set aside in the table rejected_rows",
        }.items():
            if self.counts[count]:
                note(f"{label}: {counted(self.counts[count], 'row')} {message}.")

    def finish(self, settings: dict[str, object], started: float) -> None:
        self.writer.flush()
        delete_articles(self.session, self.replaced)
        self._store_rejected()
        rejected = self.session.value("select count(*) from rejected_rows where run_id = ?", self.run_id)
        if rejected:
            self.session.execute(
                """delete from rejected_rows where run_id < ? and (file, row_number, content) in (
                       select (file, row_number, content) from rejected_rows where run_id = ?)""",
                self.run_id,
                self.run_id,
            )
        if self.touched or rejected:
            marks.refresh(self.session, sorted(self.touched))
            subcorpora.refresh(self.session)
            sources.note_lookalikes(self.session, self.touched)
            record(self.session, "load", settings, started)
        articles, tokens = self.session.rows("select count(*), coalesce(sum(n_tokens), 0) from articles")[0]
        note(f"The warehouse holds {counted(articles, 'article')} and {counted(tokens, 'token')}.")
