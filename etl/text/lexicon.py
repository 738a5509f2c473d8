"""Turning articles into form ids, and noting the forms and lemmas that are new."""

from collections.abc import Mapping, Sequence
from itertools import count, groupby
from operator import attrgetter
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
import pyarrow as pa
from numba import njit
from numpy.typing import NDArray

from lexhouse.etl.numbering import numbered
from lexhouse.etl.text.growing import Growing
from lexhouse.etl.text.lemmas import Form, Token, analyse
from lexhouse.etl.text.pieces import END_BYTE, LINE_END, MAX_PIECES, TEXT_END, Pieces
from lexhouse.etl.text.tagged_text import TaggedText
from lexhouse.etl.text.tokenizer import chunks_of, normalised, split_chunk
from lexhouse.etl.text.vocabulary import Vocabulary
from lexhouse.runtime.arrays import offsets
from lexhouse.warehouse.session import Session
from lexhouse.warehouse.tokens import GLUED, NEW_LINE, SPACE

# Per token its form id and spacing, and per text its number of tokens.
Encoded = tuple[NDArray[np.int32], NDArray[np.uint8], NDArray[np.int64]]
_SPACES = b" \t\r\v\f\x1c\x1d\x1e\x1f"
_OTHER_SPACE = -1  # among a chunk's form ids: a space outside ASCII
_GAP = "\t"  # the same among its tokens
_ID, _TEXT, _FLAG = pa.int32(), pa.large_string(), pa.bool_()
_LEMMA_COLUMNS = {"lemma_id": _ID, "lemma": _TEXT, "word": _TEXT}
_FORM_COLUMNS = {"form_id": _ID, "lemma_id": _ID} | {
    name: None if name == "lemma" else _FLAG if kind is bool else _TEXT
    for name, kind in Form.__annotations__.items()
}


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
        self._new_lemmas: list[Any] = []
        self._new_forms: list[Any] = []
        self._forget()

    def _forget(self) -> None:
        self._tokens: dict[Token, int] = {}
        self._vocabularies: WeakKeyDictionary[Vocabulary, Growing] = WeakKeyDictionary()  # form ids, or 0
        # Chunk i has the form ids `_chunk_forms[_chunk_starts[i]:_chunk_starts[i + 1]]`.
        self._chunks, self._chunk_forms, self._chunk_starts = (
            Pieces(_SPACES),
            Growing(np.int32),
            Growing(np.int32, [0]),
        )
        self._spellings, self._spelling_forms = Pieces(b" "), Growing(np.int32)

    def encode(self, texts: Sequence[bytes]) -> Encoded:
        """Tokenise texts in NFC and UTF-8. They are cut at spaces first, and each distinct chunk is tokenised once."""
        chunks, new = self._chunks.split(END_BYTE.join([*texts, b""]))
        self._learn_chunks(new)
        return _spread(chunks, self._chunk_starts.values, self._chunk_forms.values, len(texts))

    def _learn_chunks(self, chunks: list[str]) -> None:
        """Their tokens are numbered as pieces too, which is quicker than looking each up in a large dict."""
        lines = [self._tokenised(chunk) for chunk in chunks]
        numbers, new = self._spellings.split("\n".join([*lines, ""]).encode())
        self._spelling_forms.extend([_OTHER_SPACE if each == _GAP else self._plain_id(each) for each in new])
        ends = np.flatnonzero(numbers == LINE_END) - np.arange(len(chunks))
        self._chunk_starts.extend(ends + len(self._chunk_forms.values))
        self._chunk_forms.extend(self._spelling_forms.values[numbers[numbers >= 0]])

    def _tokenised(self, chunk: str) -> str:
        """The chunk's tokens with spaces between, and _GAP for each space that it held."""
        if chunk.isprintable():  # no space is
            return " ".join(split_chunk(chunk, self.lang))
        return " ".join(each for part in chunks_of(chunk) for each in (_GAP, *split_chunk(part, self.lang)))

    def encode_tagged(self, texts: Sequence[TaggedText]) -> Encoded:
        """Each token of a vocabulary is looked up once, however many texts share it."""
        lengths = np.array([len(text.codes) for text in texts], np.int64)
        forms = [np.zeros(0, np.int32)]
        for vocabulary, sharing in groupby((text for text in texts if text.codes), attrgetter("vocabulary")):
            codes = np.frombuffer(b"".join(text.codes for text in sharing), np.int32)
            forms.append(self._forms_of(vocabulary, codes))
        spacing = np.frombuffer(bytearray().join(text.spacing for text in texts), np.uint8)
        spacing[offsets(lengths)[:-1][lengths > 0]] = NEW_LINE
        return np.concatenate(forms), spacing, lengths

    def _forms_of(self, vocabulary: Vocabulary, codes: NDArray[np.int32]) -> NDArray[np.int32]:
        stored = self._vocabularies.setdefault(vocabulary, Growing(np.int32))
        stored.extend(np.zeros(len(vocabulary.tokens) - len(stored.values), np.int32))
        _, new = numbered(codes[stored.values.take(codes) == 0])
        encode = self._cached_token if vocabulary.is_small else self._encode_token
        stored.values[new] = list(map(encode, map(vocabulary.tokens.__getitem__, new.tolist())))
        return stored.values.take(codes)

    def _cached_token(self, token: Token) -> int:
        return self._tokens.get(token) or self._tokens.setdefault(token, self._encode_token(token))

    def _plain_id(self, spelling: str) -> int:
        if spelling not in self._plain:
            self._plain[spelling] = self._add(analyse(Token(spelling), self.lang))
        return self._plain[spelling]

    def _encode_token(self, token: Token) -> int:
        form = analyse(token, self.lang)
        if not form.is_tagged:
            return self._plain_id(token.form)
        key = (form.form, form.lemma, form.pos, form.tag)
        return self._tagged.get(key) or self._tagged.setdefault(key, self._add(form))

    def _add(self, form: Form) -> int:
        form_id = next(self._ids.forms)
        lemma_id = self._lemmas.get(form.lemma)
        if lemma_id is None:
            lemma_id = self._lemmas[form.lemma] = next(self._ids.lemmas)
            self._new_lemmas += lemma_id, form.lemma, normalised(form.lemma, self.lang)
        self._new_forms += form_id, lemma_id, *form
        return form_id

    def take_new(self) -> dict[str, pa.Table]:
        """The rows to add to `lemmas` and `forms`, for what was met since the last call."""
        if self._chunks.count + len(self._tokens) > MAX_PIECES:
            self._forget()
        new = {
            "lemmas": _table(self._new_lemmas, _LEMMA_COLUMNS),
            "forms": _table(self._new_forms, _FORM_COLUMNS),
        }
        self._new_lemmas, self._new_forms = [], []
        return {name: rows for name, rows in new.items() if len(rows)}


def _table(cells: list[Any], columns: Mapping[str, pa.DataType | None]) -> pa.Table:
    """From the cells of one row after another. A column without a type is left out."""
    places = enumerate(columns.items())
    return pa.table({name: pa.array(cells[at :: len(columns)], kind) for at, (name, kind) in places if kind})


@njit(cache=True, nogil=True)
def _spread(
    chunks: NDArray[np.int32], starts: NDArray[np.int32], chunk_forms: NDArray[np.int32], texts: int
) -> Encoded:
    """Unsigned indices spare numba's check for negative ones."""
    one, size = np.uint64(1), 0
    for chunk in chunks:
        if chunk >= 0:
            size += starts[np.uint64(chunk) + one] - starts[np.uint64(chunk)]
    forms, spacing, lengths = np.empty(size, np.int32), np.empty(size, np.uint8), np.zeros(texts, np.int64)
    n, first, text, before = np.uint64(0), np.uint64(0), 0, NEW_LINE
    for chunk in chunks:
        if chunk < 0:
            before = NEW_LINE
            if chunk == TEXT_END:
                lengths[text] = n - first
                text, first = text + 1, n
            continue
        before = max(before, SPACE)
        at, end = np.uint64(starts[np.uint64(chunk)]), np.uint64(starts[np.uint64(chunk) + one])
        while at < end:
            if chunk_forms[at] == _OTHER_SPACE:
                before = max(before, SPACE)
            else:
                forms[n], spacing[n] = chunk_forms[at], before
                n, before = n + one, GLUED
            at += one
    return forms[:n], spacing[:n], lengths
