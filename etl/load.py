"""Loading files, in one transaction, and what to tell the user about them."""

import hashlib
import json
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import asdict
from functools import cache, partial
from itertools import chain, islice
from pathlib import Path

import pandas as pd

from lexhouse.errors import LexhouseError
from lexhouse.etl import marks, sources
from lexhouse.etl.article import Article
from lexhouse.etl.article_writer import ArticleWriter
from lexhouse.etl.known_articles import KnownArticles
from lexhouse.etl.options import Loading
from lexhouse.etl.readers import frames
from lexhouse.etl.readers.articles import HEAD_ROWS, ArticleReader, article_readers, settle
from lexhouse.etl.readers.files import find_files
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

Input = str | Path | pd.DataFrame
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


def load(database: Database, paths: Sequence[Input], options: Loading) -> pd.DataFrame:
    """One row per file, or per folder of documents, with what became of its articles."""
    with _nothing_loaded():
        groups = _groups(paths, options)
        tagger = Tagger(options.tagger) if options.tagger else None
        settings, started = {"files": [readers[0].label for readers in groups]} | asdict(options), time.time()
        settings["paths"] = [frames.NAME if isinstance(each, pd.DataFrame) else str(each) for each in paths]
        database.create()
        with database.write() as session:
            session.expect_bulk()
            loader = _Loader(session, options, tagger)
            with closing(loader.writer):
                with progress("Loading", sum(each.file.size for each in chain(*groups))) as advance:
                    summary = [loader.read(readers, advance) for readers in groups]
            if self.options.metadata:
                self._checksum(find_files([self.options.metadata], self.options)[0].path)
            settings |= {"checksums": self.checksums, "named_by_file": sorted(self.names.claimed)}
            record(self.session, "load", settings, started)
        articles, tokens = self.session.rows("select count(*), coalesce(sum(n_tokens), 0) from articles")[0]
        note(f"The warehouse holds {counted(articles, 'article')} and {counted(tokens, 'token')}.")
