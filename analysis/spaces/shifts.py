"""The paper's measure: how far each word moves when a space trained on A is updated on B."""

from dataclasses import replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import special

from lexhouse.analysis.spaces import skipgram
from lexhouse.settings import SkipGram
from lexhouse.warehouse.spaces import Space
from lexhouse.warehouse.text import Text


def train_and_update(
    text: Text, in_b: NDArray[np.bool_], settings: SkipGram, update_epochs: int
) -> tuple[Space, Space]:
    before = skipgram.train(text, np.flatnonzero(~in_b), settings, label="Training on A")
    onward = replace(settings, epochs=update_epochs)
    return before, skipgram.train(text, np.flatnonzero(in_b), onward, before, "Updating on B")


def shifts(before: Space, after: Space) -> pd.DataFrame:
    """Word, status, shift = ‖after − before‖₂ and cosine_shift. Only words in both sides have the last two."""
    old = len(before.words)
    one, other = before.vectors, after.vectors[:old]
    in_both = after.counts[:old] > before.counts
    cosine = np.einsum("ij,ij->i", one, other) / (np.linalg.norm(one, axis=1) * np.linalg.norm(other, axis=1))
    table = pd.DataFrame(
        {"shift": np.linalg.norm(other - one, axis=1), "cosine_shift": (1 - cosine).clip(0)}, dtype=float
    )
    table = table[in_both].reindex(range(len(after.words)))
    table["status"] = [*np.where(in_both, "both", "only_a").tolist(), *["only_b"] * (len(after.words) - old)]
    return table.assign(word=after.words)


def pearson_p(r: float | None, n: int) -> float | None:
    """The two-sided p of a correlation among n points."""
    return None if r is None or n < 3 else float(special.betainc(n / 2 - 1, 0.5, max(0.0, 1 - r * r)))


def counts(text: Text, in_b: NDArray[np.bool_]) -> pd.DataFrame:
    """The rows of `comparison_counts`."""
    n_b = text.counts_in(np.flatnonzero(in_b))
    return pd.DataFrame(
        {"word": text.vocabulary, "n_a": text.counts - n_b, "n_b": n_b, "is_content": text.is_content}
    )
