"""Loading files, in one transaction: which articles are new, and what to tell the user."""

import hashlib
import json
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from functools import partial
from pathlib import Path

import pandas as pd

from ..warehouse import subcorpora
from ..warehouse.database import Database
from ..warehouse.errors import LexhouseError
from ..warehouse.progress import counted, note, progress
from ..warehouse.removal import delete_articles
from ..warehouse.runs import Run, next_id
from ..warehouse.session import Session
from ..warehouse.settings import Loading
from . import boilerplate, languages, sources
from .article_writer import ArticleWriter, meta_json
from .readers.articles import Article, ArticleReader
from .readers.files import find_files
from .readers.rows import Row
from .tagger import Tagger

OUTCOMES = ["added", "already_there", "replaced", "empty", "undated", "rejected"]


def load(database: Database, paths: Sequence[str | Path], options: Loading) -> pd.DataFrame:
    """One row per file, or per folder of text files, with what became of its articles."""
    try:
        files, strangers = find_files(paths)
        if strangers:
            note(
                f"Skipping {counted(len(strangers), 'file')} of no known format: {', '.join(strangers[:5])}."
            )
        if not files:
            raise LexhouseError("There is no file to load.")
        groups: dict[str, list[ArticleReader]] = defaultdict(list)
        for file in files:
            reader = ArticleReader(file, options)
            groups[str(file.folder if reader.format == "text" and file.folder else id(file))].append(reader)
        for readers in groups.values():
            _settle_language(readers)
        tagger = Tagger(options.tagger) if options.tagger else None
        run = Run("load", {"files": [_label(readers) for readers in groups.values()]} | asdict(options))
        database.create()
        with database.write() as session:
            loader = _Loader(session, options, tagger)
            with progress("Loading", sum(file.size for file in files)) as advance:
                summary = []
                for readers in groups.values():
                    loader.counts = Counter()
                    for reader in readers:
                        for share in loader.read(reader):
                            advance(share * reader.file.size)
                    loader.describe(readers)
                    summary.append(
                        {"file": _label(readers)} | {name: loader.counts[name] for name in OUTCOMES}
                    )
            loader.finish(run)
    except LexhouseError as error:
        raise LexhouseError(f"{error}\nNothing was loaded.") from error
    return pd.DataFrame(summary)


def _label(readers: Sequence[ArticleReader]) -> str:
    file = readers[0].file
    return file.folder if readers[0].format == "text" and file.folder else file.name


def _settle_language(readers: Sequence[ArticleReader]) -> None:
    texts = [text for reader in readers[:: 1 + len(readers) // 100] for text in reader.sample()]
    try:
        lang = languages.identify(texts, readers[0].lang) if texts else readers[0].lang
    except LexhouseError as error:
        raise LexhouseError(f"{_label(readers)}: {error}") from error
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
        self.said: set[str] = set()
        # Per source and id: each version's digest, with its article id and a hash of its fields.
        self.by_id: dict[tuple[str, str], dict[int, tuple[int, int]]] = defaultdict(dict)
        # Per source and digest: the hashes of the fields that it has come with; 0 if it is from an earlier load.
        self.by_text: dict[tuple[str, int], set[int]] = defaultdict(set)
        known = "select source, external_id, digest, article_id, meta from articles"
        for source, external_id, digest, article_id, meta in session.rows(known):
            self.by_text[source, digest] |= {0, hash(meta)}
            if external_id is not None:
                self.by_id[source, external_id][digest] = article_id, hash(meta)

    def read(self, reader: ArticleReader) -> Iterator[float]:
        """Load one file, yielding the shares of it that get done."""
        done = 0.0
        for number, article in enumerate(reader.articles(partial(self._reject, reader)), 1):
            self._consider(article)
            if number % 200 == 0:
                yield -done + (done := reader.file.done())
        yield 1 - done

    def _reject(self, reader: ArticleReader, row: Row, cause: str) -> None:
        if not self.options.skip_bad_rows:
            raise LexhouseError(
                f"{reader.file.name}, row {row.number}: {cause} "
                "--skip-bad-rows would set such rows aside and load the rest."
            )
        self.counts["rejected"] += 1
        content = json.dumps(row.fields, ensure_ascii=False, default=str)[:1_000_000]
        values = (
            reader.file.name,
            row.number,
            *(text.encode(errors="replace").decode() for text in (cause, content)),
        )
        self.session.execute(
            "delete from rejected_rows where (file, row_number, cause, content) = (?, ?, ?, ?)", *values
        )
        self.session.execute("insert into rejected_rows values (?, ?, ?, ?, ?)", self.run_id, *values)

    def _consider(self, article: Article) -> None:
        if not article.title and not article.text:
            self.counts["empty"] += 1
            return
        article.source = self.aliases.get(article.source, article.source)
        content = f"{article.published}{article.precision}\0{article.title or ''}\0{article.text or ''}"
        digest = int.from_bytes(hashlib.sha256(content.encode()).digest()[:8], signed=True)
        fields = hash(meta_json(article))
        same_text = self.by_text[article.source, digest]
        versions = self.by_id[article.source, article.external_id] if article.external_id else {}
        outcome = "added"
        if versions:
            other_fields = digest in versions and versions[digest][1] != fields
            is_earlier = any(article_id < self.first_id for article_id, _ in versions.values())
            if not is_earlier and digest not in versions:
                self.counts["shared_id"] += 1
            elif (
                is_earlier
                and self.options.on_changed == "replace"
                and (other_fields or digest not in versions)
            ):
                self.replaced += [article_id for article_id, _ in versions.values()]
                versions.clear()
                outcome = "replaced"
            elif digest in versions:
                outcome = "already_there"
                self.counts["other_fields"] += other_fields
            elif self.options.on_changed == "stop":
                raise LexhouseError(
                    f'{article.file}, row {article.row}: "{article.source}" already has the id '
                    f'"{article.external_id}", with another text, title or date. Pass --on-changed replace, '
                    "keep (the old one) or add (both), or --id-column none if these are not ids."
                )
            elif self.options.on_changed == "keep":
                outcome = "already_there"
                self.counts["kept_old"] += 1
            else:
                self.counts["shared_id"] += 1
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

    def describe(self, readers: Sequence[ArticleReader]) -> None:
        """Say what was taken for what, once for files that are alike."""
        first, label = readers[0], _label(readers)
        layout = {"text": "one article a file", "lines": "one article a line"}.get(first.format or "")
        taken = [f'{role} from "{name}"' for role, name in first.roles.items()]
        taken = [layout] if layout and len(taken) <= 2 else taken
        if first.lang:
            taken.append(f"language {first.lang}" + (" (detected)" if not self.options.lang else ""))
        taken += sorted(
            {f"encoding {r.file.encoding}" for r in readers if r.file.encoding not in (None, "utf_8")}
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

    def finish(self, run: Run) -> None:
        self.writer.flush()
        delete_articles(self.session, self.replaced)
        if self.touched or self.session.value(
            "select count(*) from rejected_rows where run_id = ?", self.run_id
        ):
            boilerplate.refresh(self.session, sorted(self.touched))
            subcorpora.refresh(self.session)
            sources.note_lookalikes(self.session, self.touched)
            run.record(self.session)
        articles, tokens = self.session.rows("select count(*), coalesce(sum(n_tokens), 0) from articles")[0]
        note(f"The warehouse holds {counted(articles, 'article')} and {counted(tokens, 'token')}.")
