"""The pooled space: one skip-gram space of all the articles, blind to their sides, stored once and reused."""

import hashlib
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from lexhouse.analysis.spaces import skipgram
from lexhouse.runtime.arrays import row_lengths
from lexhouse.runtime.lanes import padded
from lexhouse.schema.parts.comparisons import POOLED_SPACE
from lexhouse.settings import SkipGram
from lexhouse.warehouse import results, runs
from lexhouse.warehouse.session import Session
from lexhouse.warehouse.space_writer import as_lists
from lexhouse.warehouse.text import Text

HALF_WEIGHT = 0.005  # the share of tokens at which a context word counts half


@dataclass
class PooledSpace:
    """`vectors` has a unit row for each word of the text, or zeros if it is too rare."""

    name: str
    seed: int
    vocabulary: list[str]
    vectors: NDArray[np.float32]

    def store(self, session: Session) -> int:
        """Returns the id of its run, which whatever is built on it must name among its parents."""
        run = runs.Run("compare", POOLED_SPACE, self.name, {"seed": self.seed})
        if stored := run.twin(session):
            return stored.run_id
        known = np.flatnonzero(self.vectors.any(1))
        words = np.array(self.vocabulary, object)[known]
        parts = (pa.table(columns | {"word": words[part]}) for part, columns in as_lists(self.vectors[known]))
        return run.store(session, (("pooled_vectors", part) for part in parts)).run_id


def read_pooled(session: Session, text: Text, seed: int) -> PooledSpace | None:
    """The stored space of exactly this text, if there is one."""
    if not results.find(session, POOLED_SPACE, name := _name(text, seed)):
        return None
    table = session.arrow("select word, vector from pooled_vectors where pooled_space = ?", name)
    vectors = table["vector"].combine_chunks().flatten().to_numpy().reshape(-1, SkipGram.dimensions)
    return PooledSpace(name, seed, text.vocabulary, _by_word(text, table["word"].to_pylist(), vectors))


def train_pooled(text: Text, seed: int) -> PooledSpace:
    """3 epochs, or up to 15 on a small corpus. The seed fixes it, on any number of threads."""
    words, vectors = [], np.zeros((0, SkipGram.dimensions), np.float32)
    if np.count_nonzero(text.counts >= SkipGram.min_count) > 1:
        settings = SkipGram(epochs=int(np.clip(20_000_000 // len(text.words), 3, 15)), seed=seed)
        space = skipgram.train(text, np.arange(len(text)), settings, label="Pooling", is_repeatable=True)
        words, vectors = space.words, space.vectors
        vectors /= row_lengths(vectors)[:, None]
    return PooledSpace(_name(text, seed), seed, text.vocabulary, _by_word(text, words, vectors))


def context_vectors(text: Text, pooled: PooledSpace) -> NDArray[np.float32]:
    """A (vocabulary, dimensions) matrix of what each word adds to the contexts that it is in.

    The pooled vectors are centred, and weighted by 0.005 / (0.005 + the word's share of tokens), after Arora, Liang
    and Ma (2017). Rare words, numbers and single letters get zeros.
    """
    vectors, known = padded(*pooled.vectors.shape), np.flatnonzero(pooled.vectors.any(1))
    counts, unit = text.counts[known], pooled.vectors[known]
    weight = HALF_WEIGHT / (HALF_WEIGHT + counts / max(int(counts.sum()), 1)) * text.is_lexical[known]
    mass = weight * counts
    unit -= np.einsum("i,ij->j", mass / max(mass.sum(), 1e-30), unit)
    unit *= weight[:, None]
    vectors[known] = unit
    return vectors


def _by_word(text: Text, words: list[str], vectors: NDArray[np.float32]) -> NDArray[np.float32]:
    spread = np.zeros((len(text.vocabulary), SkipGram.dimensions), np.float32)
    spread[pd.Index(text.vocabulary).get_indexer(pd.Index(words))] = vectors
    return spread


def _name(text: Text, seed: int) -> str:
    digest = hashlib.sha256(repr((POOLED_SPACE.version, seed, text.vocabulary)).encode())
    for array in (text.words, text.starts):
        digest.update(array.data)
    return digest.hexdigest()[:16]
