"""Turning articles into form ids, and noting the forms and lemmas that are new."""

from collections.abc import Sequence
from itertools import chain, count
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from ..warehouse.session import Session
from ..warehouse.tokens import GLUED, NEW_LINE, SPACE, offsets
from .lemmas import Form, Token, analyse
from .tokenizer import normalised, split_chunk

# Per token its form id and spacing, and per text its number of tokens.
Encoded = tuple[NDArray[np.int32], NDArray[np.int8], NDArray[np.int64]]
MAX_CACHED = 1_500_000
# Replacing these first takes half the time of Arrow's Unicode-aware split.
OTHER_SPACES = r"[\x1c-\x1f\x85\xa0\x{1680}\x{2000}-\x{200a}\x{2028}\x{2029}\x{202f}\x{205f}\x{3000}]"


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
        self._chunks: dict[str, tuple[int, ...]] = {}
        self._tokens: dict[Token, int] = {}
        self._new: dict[int, Form] = {}

    def encode(self, texts: Sequence[str]) -> Encoded:
        """Tokenise NFC texts. Arrow cuts them at spaces, so Python sees each distinct chunk only once."""
        lines = pc.split_pattern(pa.array(texts, pa.large_string()), "\n")
        pieces = pc.ascii_split_whitespace(pc.replace_substring_regex(lines.flatten(), OTHER_SPACES, " "))
        chunks = pc.dictionary_encode(pieces.flatten())
        cached = self._chunks.get
        known = [cached(chunk) or self._encode_chunk(chunk) for chunk in chunks.dictionary.to_pylist()]
        bounds = offsets(np.fromiter(map(len, known), np.int32, len(known))).astype(np.int32)
        flat = np.fromiter(chain.from_iterable(known), np.int32, bounds[-1])
        spread = pa.ListArray.from_arrays(bounds, flat).take(chunks.indices)
        forms, chunk_starts = spread.flatten().to_numpy(), spread.offsets.to_numpy()
        line_starts = chunk_starts[pieces.offsets.to_numpy()]
        spacing = np.full(len(forms) + 1, GLUED, np.int8)
        spacing[chunk_starts], spacing[line_starts] = SPACE, NEW_LINE
        return forms, spacing[:-1], np.diff(line_starts[lines.offsets.to_numpy()])

    def encode_tagged(self, texts: Sequence[Sequence[Token]]) -> Encoded:
        cached = self._tokens.get
        codes = np.array([cached(t) or self._encode_token(t) for text in texts for t in text], np.int64)
        lengths = np.fromiter(map(len, texts), np.int64, len(texts))
        spacing = (codes & 3).astype(np.int8)
        spacing[offsets(lengths)[:-1][lengths > 0]] = NEW_LINE
        return (codes >> 2).astype(np.int32), spacing, lengths

    def _encode_chunk(self, chunk: str) -> tuple[int, ...]:
        ids = self._chunks[chunk] = tuple(map(self._plain_id, split_chunk(chunk, self.lang)))
        return ids

    def _plain_id(self, spelling: str) -> int:
        if spelling not in self._plain:
            self._plain[spelling] = self._add(analyse(Token(spelling), self.lang))
        return self._plain[spelling]

    def _encode_token(self, token: Token) -> int:
        """The form id and the spacing in one number."""
        form = analyse(token, self.lang)
        key = (form.form, form.lemma, form.pos, form.tag)
        if form.is_tagged and key not in self._tagged:
            self._tagged[key] = self._add(form)
        form_id = self._tagged[key] if form.is_tagged else self._plain_id(token.form)
        self._tokens[token] = form_id << 2 | token.spacing
        return self._tokens[token]

    def _add(self, form: Form) -> int:
        form_id = next(self._ids.forms)
        self._new[form_id] = form
        return form_id

    def take_new(self) -> dict[str, dict[str, list[Any]]]:
        """The columns to add to `lemmas` and `forms`, for what was met since the last call."""
        for cache in (self._chunks, self._tokens):
            if len(cache) > MAX_CACHED:
                cache.clear()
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
