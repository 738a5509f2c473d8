"""Loading files, in one transaction, and what to tell the user about them."""

from __future__ import annotations

import json
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import asdict
from functools import cache, partial
from itertools import chain, islice
from pathlib import Path
from typing import Any

import pandas as pd

from lexhouse.errors import LexhouseError
from lexhouse.etl import marks, sources
from lexhouse.etl.article import Article
from lexhouse.etl.article_writer import ArticleWriter
from lexhouse.etl.known_articles import KnownArticles
from lexhouse.etl.readers import frames
from lexhouse.etl.readers.articles import HEAD_ROWS, ArticleReader, article_readers, settle
from lexhouse.etl.readers.files import find_files
from lexhouse.etl.readers.rows import Row
from lexhouse.etl.text import languages
from lexhouse.etl.text.tagger import Tagger
from lexhouse.runtime.checksums import checksums
from lexhouse.runtime.messages import counted, note
from lexhouse.runtime.progress import progress
from lexhouse.settings import Loading, listed
from lexhouse.warehouse import subcorpora
from lexhouse.warehouse.database import Database
from lexhouse.warehouse.removal import delete_articles
from lexhouse.warehouse.runs import next_id, record
from lexhouse.warehouse.session import Session

type Input = str | Path | pd.DataFrame
PREVIEW_ARTICLES, PREVIEW_FILES = 3, 10
OUTCOMES = ["added", "already_there", "replaced", "empty", "undated", "rejected"]
_SPECIAL_CASES = {
    "other_fields": "already there with other fields or in another language; --on-changed replace would correct that",
    "kept_old": "known with another text or date; the old one was kept",
    "shared_id": "added beside another text with the same id",
    "copies": "added with the text of one loaded earlier, under another id or with other fields",
    "twice": "left out as the copy of an earlier row",
    "rejected": "set aside in the table rejected_rows",
}


def inputs_of(given: Sequence[Any]) -> list[Input]:
    """Paths and data frames, out of those and lists of them."""
    found = [one for each in given for one in ([each] if frames.is_frame(each) else listed(each))]
    return [each if frames.is_frame(each) else Path(each) for each in found]


def load(database: Database, paths: Sequence[Input], options: Loading) -> pd.DataFrame:
    """One row per file, or per folder of documents, with what became of its articles."""
    started = time.time()
    with _nothing_loaded():
        groups = _groups(paths, options)
        tagger = Tagger(options.tagger) if options.tagger else None
        settings = {"files": [readers[0].label for readers in groups]} | asdict(options)
        settings["paths"] = [frames.NAME if frames.is_frame(each) else str(each) for each in paths]
        database.create()
        with database.write() as session:
            session.expect_bulk()
            loader = _Loader(session, options, tagger)
            with closing(loader.writer):
                with progress("Loading", sum(each.file.size for each in chain(*groups))) as advance:
                    summary = [loader.read(readers, advance) for readers in groups]
                loader.finish(settings, started)
    return pd.DataFrame(summary)


def preview(paths: Sequence[Input], options: Loading) -> pd.DataFrame:
    """The first articles of the first files, as `load` would store them. It opens no warehouse."""
    shown = []
    for readers in _groups(paths, options)[:PREVIEW_FILES]:
        articles = chain.from_iterable(each.articles(partial(_stop_at, each)) for each in readers)
        first = list(islice((each for each in articles if each.title or each.text), PREVIEW_ARTICLES))
        note(f"{readers[0].label}: {_choices(readers, any(each.is_named_by_file for each in first))}.")
        shown += first
    note("This was a dry run: nothing was loaded.")
    columns = ["file", "source", "external_id", "published", "lang", "title", "text", "meta_json"]
    frame = pd.DataFrame([[getattr(each, name) for name in columns] for each in shown], columns=columns)
    return frame.rename(columns={"meta_json": "meta"})


@contextmanager
def _nothing_loaded() -> Iterator[None]:
    try:
        yield
    except LexhouseError as error:
        raise LexhouseError(f"{error}\nNothing was loaded.") from error


def _groups(paths: Sequence[Input], options: Loading) -> list[list[ArticleReader]]:
    """Each file's reader by itself, except that a folder's documents of one source go together, as do its exports."""
    groups: dict[object, list[ArticleReader]] = defaultdict(list)
    for reader in article_readers(paths, options):
        if reader.is_in_folder:
            groups[reader.origin, reader.label].append(reader)
        else:
            is_export = reader.format.has_roles and reader.file.folder
            groups[(reader.format.name, reader.label) if is_export else reader].append(reader)
    if not groups:
        raise LexhouseError("There is no file to load.")
    for readers in groups.values():
        settle(readers)
    return list(groups.values())


def _choices(readers: Sequence[ArticleReader], is_named_by_file: bool) -> str:
    """What was taken for what."""
    first, lang = readers[0], readers[0].languages.usual
    taken = [f'{role} from "{name}"' for role, name in first.roles.items()]
    if first.format.has_roles:
        layouts = {"text": "one article a file", "lines": "one article a line"}
        taken = sorted({layouts.get(each.format.name, f"read as {each.format.name}") for each in readers})
    taken += sorted({remark for each in readers for remark in each.file.remarks})
    if is_named_by_file:
        taken.append(f"source from the {'folder' if first.is_in_folder else 'file'}'s name")
    is_detected = not first.options.lang and "lang" not in first.roles
    taken.append(f"language {lang}" + (" (detected)" if is_detected else ""))
    if not languages.has_dictionary(lang):
        taken.append("for which we have no lemmas")
    encodings = {each.file.encoding for each in readers} - {None, "utf-8", "utf-8-sig"}
    return ", ".join(taken + sorted(f"encoding {each}" for each in encodings))


def _stop_at(reader: ArticleReader, row: Row, cause: str) -> None:
    if not reader.options.skip_bad_rows:
        raise LexhouseError(
            f"{reader.file.name}, row {row.number}: {cause} "
            "--skip-bad-rows would set such rows aside and load the rest."
        )


class _Loader:
    def __init__(self, session: Session, options: Loading, tagger: Tagger | None) -> None:
        self.session, self.options = session, options
        self.run_id = next_id(session)
        self.writer = ArticleWriter(session, self.run_id, tagger)
        self.known = KnownArticles(session, options, self.writer)
        self.names = sources.SourceNames(session, is_correcting=options.on_changed == "replace")
        self.counts = self.known.counts
        self.languages: Counter[str] = Counter()
        self.touched: set[str] = set()
        self.rejected: list[tuple[str, int, str, str]] = []
        self.said: set[str] = set()
        self.checksums: dict[str, str] = {}
        self.runs_of: dict[str, set[int]] = defaultdict(set)  # by a file's path, and by its checksum
        for run_id, written in session.rows("select run_id, settings from runs where command = 'load'"):
            settings = json.loads(written)
            for key in (
                chain(*settings["checksums"].items()) if "checksums" in settings else settings["files"]
            ):
                self.runs_of[key].add(run_id)

    def read(self, readers: Sequence[ArticleReader], advance: Callable[[float], None]) -> dict[str, object]:
        """Load one group of files, and count what became of its articles."""
        self.counts.clear()
        for reader in readers:
            size, done = reader.file.size, 0.0
            for number, article in enumerate(self._articles(reader), 1):
                outcome = self.known.consider(article)
                self.counts[outcome] += 1
                if outcome != "already_there":
                    self.counts["undated"] += article.published is None
                    self.languages[article.lang] += 1
                    self.touched.add(article.source)
                if number % 200 == 0:
                    before, done = done, reader.file.done()
                    advance((done - before) * size)
            advance((1 - done) * size)
        self._describe(readers)
        return {"file": readers[0].label} | {name: self.counts[name] for name in OUTCOMES}

    def _articles(self, reader: ArticleReader) -> Iterator[Article]:
        """Those that are not empty, each under its source's name in the warehouse."""
        path = str(reader.file.path)
        is_frame = isinstance(reader.file, frames.FrameFile)
        keys = [] if is_frame else [path, reader.label, self._checksum(reader.file.path)]
        for companion in reader.format.companions(reader.file) if reader.format.companions else ():
            self._checksum(companion.path)
        articles = filter(self._has_text, reader.articles(partial(self._reject, reader)))
        head = list(islice(articles, HEAD_ROWS))
        holds_it = partial(self.known.holds_most, articles=head)
        file_source = cache(partial(self.names.of_file, reader.default_source, reader.origin, path, holds_it))

        def named(article: Article) -> Article:
            if article.is_named_by_file:
                self.counts["named_by_file"] += 1
                article.source = file_source()
            elif not self.options.source:
                article.source = self.names.of_column(article.source)
            return article

        self.known.start_file(list(map(named, head)), {run for key in keys for run in self.runs_of[key]})
        return chain(head, map(named, articles))

    def _has_text(self, article: Article) -> bool:
        self.counts["empty"] += not (article.title or article.text)
        return bool(article.title or article.text)

    def _checksum(self, path: Path) -> str:
        if str(path) not in self.checksums:
            (self.checksums[str(path)],) = checksums(path).values()
        return self.checksums[str(path)]

    def _reject(self, reader: ArticleReader, row: Row, cause: str) -> None:
        _stop_at(reader, row, cause)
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

    def _describe(self, readers: Sequence[ArticleReader]) -> None:
        """Say what was taken for what, once for files that are alike, and what was special."""
        label, choices = readers[0].label, _choices(readers, self.counts["named_by_file"] > 0)
        if choices not in self.said:
            self.said.add(choices)
            note(f"{label}: {choices}.")
        self.languages.pop(readers[0].languages.usual, None)
        for lang, number in self.languages.most_common():
            note(f'{label}: {counted(number, "article")} loaded in the language "{lang}".')
        self.languages.clear()
        for case, message in _SPECIAL_CASES.items():
            if self.counts[case]:
                note(f"{label}: {counted(self.counts[case], 'row')} {message}.")

    def finish(self, settings: dict[str, Any], started: float) -> None:
        self.writer.flush()
        delete_articles(self.session, sorted(self.known.replaced))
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
            marks.refresh(self.session, sorted(self.touched), self.writer.recent.read)
            subcorpora.refresh(self.session)
            sources.note_lookalikes(self.session, self.touched)
            if self.options.metadata:
                self._checksum(find_files([self.options.metadata], self.options)[0].path)
            settings |= {"checksums": self.checksums, "named_by_file": sorted(self.names.claimed)}
            record(self.session, "load", settings, started)
        articles, tokens = self.session.rows("select count(*), coalesce(sum(n_tokens), 0) from articles")[0]
        note(f"The warehouse holds {counted(articles, 'article')} and {counted(tokens, 'token')}.")
