"""Writing articles and their tokens, a batch at a time."""

from collections import defaultdict, deque
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

import numpy as np
import pyarrow as pa
from numba import njit
from numpy.typing import NDArray

from lexhouse.errors import LexhouseError
from lexhouse.etl.article import Article
from lexhouse.etl.recent_tokens import RecentTokens
from lexhouse.etl.text.lexicon import Encoded, Ids, Lexicon
from lexhouse.etl.text.tagged_text import TaggedText
from lexhouse.etl.text.tagger import Tagger
from lexhouse.runtime.arrays import offsets
from lexhouse.runtime.resources import limits
from lexhouse.warehouse.removal import next_article_id
from lexhouse.warehouse.session import Session
from lexhouse.warehouse.tokens import Tokens

BATCH = 8_000_000  # characters
# Per language, and whether they come tagged: each article with its id.
Batches = dict[tuple[str, bool], list[tuple[int, Article]]]


class ArticleWriter:
    """While a batch is read, the one before is encoded and the one before that written, each on its own thread.

    So `flush` before using the session.
    """

    def __init__(self, session: Session, run_id: int, tagger: Tagger | None) -> None:
        self._session, self._run_id, self._tagger = session, run_id, tagger
        self._lexicons: dict[str, Lexicon] = {}
        self._ids = Ids(session)
        self._waiting: Batches = defaultdict(list)
        self._characters = 0
        self._batch = min(BATCH, limits().memory // 100) // (20 if tagger else 1)
        self.next_id = next_article_id(session)
        self._encoder, self._writer = ThreadPoolExecutor(1), ThreadPoolExecutor(1)
        self._under_way: deque[Future[None]] = deque()
        (self._signs,) = session.arrays("select form_id from forms where is_punctuation")
        self.recent = RecentTokens()

    def close(self) -> None:
        self._encoder.shutdown(cancel_futures=True)
        self._writer.shutdown(cancel_futures=True)

    def add(self, article: Article) -> int:
        self._waiting[article.lang, article.tagged is not None].append((self.next_id, article))
        self.next_id += 1
        self._characters += len(article.text or "") + len(article.title or "") + 200
        if self._characters > self._batch:
            self.flush(wait=limits().threads == 1)
        return self.next_id - 1

    def flush(self, wait: bool = True) -> None:
        for (lang, _), batch in self._waiting.items():
            if lang not in self._lexicons:
                self._wait()
                self._lexicons[lang] = Lexicon(self._session, lang, self._ids)
            ids, articles = zip(*batch, strict=True)
            self._wait(leaving=2)
            encoding = self._encoder.submit(self._encode, lang, articles)
            self._under_way.append(
                self._writer.submit(self._write, np.array(ids, np.int32), articles, encoding)
            )
        self._waiting.clear()
        self._characters = 0
        if wait:
            self._wait()

    def _wait(self, leaving: int = 0) -> None:
        while len(self._under_way) > leaving:
            self._under_way.popleft().result()

    def _encode(self, lang: str, articles: Sequence[Article]) -> tuple[Encoded, dict[str, pa.Table]]:
        return self._tokens(self._lexicons[lang], articles), self._lexicons[lang].take_new()

    def _tokens(self, lexicon: Lexicon, articles: Sequence[Article]) -> Encoded:
        """Each article's title and then its body, as two texts."""
        if articles[0].tagged is not None:
            # A tagged file's title has no tags, and is often repeated in the body: it is stored, not counted.
            empty = TaggedText()
            parts = [part for each in articles for part in (empty, each.tagged or empty)]
            return lexicon.encode_tagged(parts)
        if self._tagger is None:
            return lexicon.encode([text for each in articles for text in each.utf8])
        if self._tagger.lang not in (lexicon.lang, "xx"):
            raise LexhouseError(
                f'{articles[0].file}, row {articles[0].row}: the text is in "{lexicon.lang}", '
                f'and the tagger is for "{self._tagger.lang}".'
            )
        return lexicon.encode_tagged(
            self._tagger.tag([text or "" for each in articles for text in (each.title, each.text)])
        )

    def _write(
        self,
        ids: np.ndarray,
        articles: Sequence[Article],
        encoding: Future[tuple[Encoded, dict[str, pa.Table]]],
    ) -> None:
        (forms, spacing, parts), new = encoding.result()
        for table, rows in new.items():
            self._session.insert(table, rows, lang=articles[0].lang)
        if "forms" in new:
            signs = new["forms"]["form_id"].filter(new["forms"]["is_punctuation"])
            self._signs = np.append(self._signs, signs.to_numpy())
        lengths = parts[::2] + parts[1::2]
        words = self._write_tokens(ids, lengths, forms, spacing)
        self.recent.add(
            Tokens(ids, offsets(lengths), parts[::2].astype(np.int32), forms, spacing.view(np.int8))
        )
        columns = {
            name: pa.array([getattr(each, name) for each in articles], pa.large_string())
            for name in ("source", "external_id", "title", "lang")
        } | {
            "text": _texts([each.utf8[1] for each in articles]),
            "article_id": ids,
            "published": pa.array([each.published for each in articles], pa.date32()),
            "published_precision": pa.array([each.precision for each in articles], pa.string()),
            "meta": [each.meta_json for each in articles],
            "title_tokens": parts[::2],
            "n_tokens": lengths,
            "n_words": words,
            "digest": [each.digest for each in articles],
        }
        self._session.insert("articles", pa.table(columns), run_id=self._run_id)

    def _write_tokens(
        self,
        ids: NDArray[np.int32],
        lengths: NDArray[np.int64],
        forms: NDArray[np.int32],
        spacing: NDArray[np.uint8],
    ) -> NDArray[np.int32]:
        """Returns each article's number of words."""
        is_word = np.ones(max(forms.max(initial=0), self._signs.max(initial=0)) + 1, np.uint8)
        is_word[self._signs] = 0
        article_ids, positions, word_positions, has_one, words = _positions(ids, forms, lengths, is_word)
        tokens = {
            "article_id": article_ids,
            "position": positions,
            "word_position": pa.Array.from_buffers(
                pa.int32(), len(forms), [_validity(has_one), pa.py_buffer(word_positions)]
            ),
            "form_id": forms,
            "spacing": spacing.astype(np.int16),
        }
        self._session.insert("tokens", pa.table(tokens))
        return words


def _validity(is_valid: NDArray[Any]) -> pa.Buffer:
    return pa.py_buffer(np.packbits(is_valid, bitorder="little"))


def _texts(texts: Sequence[bytes]) -> pa.Array:
    """From UTF-8, in one copy. An empty text is null."""
    lengths = np.fromiter(map(len, texts), np.int64, len(texts))
    buffers = [_validity(lengths > 0), pa.py_buffer(offsets(lengths)), pa.py_buffer(b"".join(texts))]
    return pa.Array.from_buffers(pa.large_string(), len(texts), buffers)


@njit(cache=True, nogil=True)
def _positions(
    ids: NDArray[np.int32], forms: NDArray[np.int32], lengths: NDArray[np.int64], is_word: NDArray[np.uint8]
) -> tuple[NDArray[np.int32], NDArray[np.int32], NDArray[np.int32], NDArray[np.uint8], NDArray[np.int32]]:
    """Per token its article, its position, the words before it, and whether it is one; and per article its words."""
    articles, positions, before = np.empty_like(forms), np.empty_like(forms), np.empty_like(forms)
    own, words, at = np.empty(len(forms), np.uint8), np.empty(len(lengths), np.int32), np.uint64(0)
    for article in range(len(lengths)):
        seen, article_id = 0, ids[article]
        for position in range(lengths[article]):
            counts = is_word[np.uint32(forms[at])]
            articles[at], positions[at], before[at], own[at] = article_id, position, seen, counts
            seen += counts
            at += np.uint64(1)
        words[article] = seen
    return articles, positions, before, own, words
