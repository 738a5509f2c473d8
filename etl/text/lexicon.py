"""Turning articles into form ids, and noting the forms and lemmas that are new."""

from collections.abc import Sequence
from itertools import chain, count
from typing import Any

import numpy as np
import pandas as pd
from numba import njit
from numpy.typing import NDArray

from lexhouse.etl.text.lemmas import Form, Token, analyse
from lexhouse.etl.text.pieces import END_BYTE, MAX_PIECES, TEXT_END, Pieces
from lexhouse.etl.text.tagged_text import TaggedText
from lexhouse.etl.text.tokenizer import chunks_of, normalised, split_chunk
from lexhouse.runtime.arrays import offsets
from lexhouse.warehouse.session import Session
from lexhouse.warehouse.tokens import GLUED, NEW_LINE, SPACE

# Per token its form id and spacing, and per text its number of tokens.
Encoded = tuple[NDArray[np.int32], NDArray[np.uint8], NDArray[np.int64]]
_SPACES = b" \t\r\v\f\x1c\x1d\x1e\x1f"
_OTHER_SPACE = -1  # among a chunk's form ids: a space outside ASCII


class Ids:
    """The ids that are free, for all languages."""

    def __init__(self, session: Session) -> None:
        self.forms = count(session.value("select coalesce(max(form_id), 0) + 1 from forms"))
        self.lemmas = count(session.value("select coalesce(max(lemma_id), 0) + 1 from lemmas"))


class Lexicon:
    """The forms of one language. It reads the warehouse once, and never writes it."""

    def __init__(self, session: Session, lang: str, ids: Ids) -> None:
        self.lang, self._ids = lang, ids
        rows = session.rows(
            """select form_id, form, lemma, pos, tag, is_tagged from forms join lemmas using (lemma_id)
               where forms.lang = ?""",
            lang,
        )
        self._plain = {row[1]: row[0] for row in rows if not row[5]}
        self._tagged = {row[1:5]: row[0] for row in rows if row[5]}
        self._lemmas = dict(session.rows("select lemma, lemma_id from lemmas where lang = ?", lang))
        self._new: dict[int, Form] = {}
        self._forget()

    def _forget(self) -> None:
        self._tokens: dict[Token, int] = {}
        # Chunk i has the form ids `_chunk_forms[_chunk_starts[i]:_chunk_starts[i + 1]]`.
        self._chunks = Pieces(_SPACES)
        self._chunk_forms, self._chunk_starts = np.zeros(0, np.int32), np.zeros(1, np.int32)

    def encode(self, texts: Sequence[bytes]) -> Encoded:
        """Tokenise texts in NFC and UTF-8. They are cut at spaces first, and each distinct chunk is tokenised once."""
        chunks, new = self._chunks.split(END_BYTE.join([*texts, b""]))
        known = list(map(self._encode_chunk, new))
        ends = self._chunk_starts[-1] + np.cumsum(np.fromiter(map(len, known), np.int32), dtype=np.int32)
        self._chunk_starts = np.append(self._chunk_starts, ends)
        self._chunk_forms = np.append(self._chunk_forms, np.fromiter(chain.from_iterable(known), np.int32))
        return _spread(chunks, self._chunk_starts, self._chunk_forms, len(texts))

    def encode_tagged(self, texts: Sequence[TaggedText]) -> Encoded:
        """A reader gives equal tokens as one object where it can, so each object is looked up once."""
        lengths = np.array([len(text.tokens) for text in texts], np.int64)
        tokens = np.fromiter(chain.from_iterable(text.tokens for text in texts), object, lengths.sum())
        codes, distinct = pd.factorize(np.fromiter(map(id, tokens), np.int64, len(tokens)))
        example = np.empty(len(distinct), np.int64)
        example[codes] = np.arange(len(codes))
        cached = self._tokens.get
        ids = np.array([cached(token) or self._encode_token(token) for token in tokens[example]], np.int32)
        spacing = np.frombuffer(bytearray().join(text.spacing for text in texts), np.uint8)
        spacing[offsets(lengths)[:-1][lengths > 0]] = NEW_LINE
        return ids[codes], spacing, lengths

    def _encode_chunk(self, chunk: str) -> list[int]:
        if chunk.isprintable():  # no space is
            known = self._plain.get
            return [known(each) or self._plain_id(each) for each in split_chunk(chunk, self.lang)]
        parts = (map(self._plain_id, split_chunk(part, self.lang)) for part in chunks_of(chunk))
        return [each for part in parts for each in (_OTHER_SPACE, *part)]

    def _plain_id(self, spelling: str) -> int:
        if spelling not in self._plain:
            self._plain[spelling] = self._add(analyse(Token(spelling), self.lang))
        return self._plain[spelling]

    def _encode_token(self, token: Token) -> int:
        form = analyse(token, self.lang)
        key = (form.form, form.lemma, form.pos, form.tag)
        if form.is_tagged and key not in self._tagged:
            self._tagged[key] = self._add(form)
        form_id = self._tokens[token] = self._tagged[key] if form.is_tagged else self._plain_id(token.form)
        return form_id

    def _add(self, form: Form) -> int:
        form_id = next(self._ids.forms)
        self._new[form_id] = form
        return form_id

    def take_new(self) -> dict[str, dict[str, list[Any]]]:
        """The columns to add to `lemmas` and `forms`, for what was met since the last call."""
        if self._chunks.count + len(self._tokens) > MAX_PIECES:
            self._forget()
        new, self._new = self._new, {}
        if not new:
            return {}
        forms = dict(zip(Form._fields, map(list, zip(*new.values(), strict=True)), strict=True))
        lemmas = forms.pop("lemma")
        fresh = {
            lemma: next(self._ids.lemmas) for lemma in dict.fromkeys(lemmas) if lemma not in self._lemmas
        }
        self._lemmas |= fresh
        words = [normalised(lemma, self.lang) for lemma in fresh]
        return {
            "lemmas": {"lemma_id": list(fresh.values()), "lemma": list(fresh), "word": words},
            "forms": forms | {"form_id": list(new), "lemma_id": [self._lemmas[lemma] for lemma in lemmas]},
        }


@njit(cache=True, nogil=True)
def _spread(
    chunks: NDArray[np.int32], starts: NDArray[np.int32], chunk_forms: NDArray[np.int32], texts: int
) -> Encoded:
    size = 0
    for chunk in chunks:
        if chunk >= 0:
            size += starts[chunk + 1] - starts[chunk]
    forms, spacing, lengths = np.empty(size, np.int32), np.empty(size, np.uint8), np.zeros(texts, np.int64)
    n, text, first, before = 0, 0, 0, NEW_LINE
    for chunk in chunks:
        if chunk < 0:
            before = NEW_LINE
            if chunk == TEXT_END:
                lengths[text] = n - first
                text, first = text + 1, n
            continue
        before = max(before, SPACE)
        for at in range(starts[chunk], starts[chunk + 1]):
            if chunk_forms[at] == _OTHER_SPACE:
                before = max(before, SPACE)
            else:
                forms[n], spacing[n] = chunk_forms[at], before
                n, before = n + 1, GLUED
    return forms[:n], spacing[:n], lengths
