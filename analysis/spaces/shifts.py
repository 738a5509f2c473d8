"""The paper's measure: how far each word moves when a space trained on A is updated on B."""

from dataclasses import replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import special

from lexhouse.analysis.spaces import skipgram
from lexhouse.schema.parts.spaces import SPACE
from lexhouse.settings import SkipGram
from lexhouse.warehouse import runs
from lexhouse.warehouse.inputs import Inputs
from lexhouse.warehouse.results import Result
from lexhouse.warehouse.session import Session
from lexhouse.warehouse.space_writer import store_space
from lexhouse.warehouse.spaces import Space
from lexhouse.warehouse.text import Text


def train_and_update(
    text: Text, in_a: NDArray[np.bool_], in_b: NDArray[np.bool_], settings: SkipGram, update_epochs: int
) -> tuple[Space, Space]:
    """A space trained on the articles of A, and the same after training on from there on those of B."""
    before = skipgram.train(text, np.flatnonzero(in_a), settings, label="Training on A")
    onward = replace(settings, epochs=update_epochs)
    return before, skipgram.train(text, np.flatnonzero(in_b), onward, before, "Updating on B")


def counts(text: Text, in_a: NDArray[np.bool_], in_b: NDArray[np.bool_]) -> pd.DataFrame:
    """word, n_a, n_b and is_content, for the whole vocabulary."""
    n_a, n_b = (text.counts_in(np.flatnonzero(side)) for side in (in_a, in_b))
    return pd.DataFrame({"word": text.vocabulary, "n_a": n_a, "n_b": n_b, "is_content": text.is_content})


def shifts(before: Space, after: Space, counted: pd.DataFrame) -> pd.DataFrame:
    """Word, status, shift = ‖after − before‖₂ and cosine_shift. Only words in both sides have the last two.

    Also the total and the gap, from the `counts` of the articles that the spaces were trained on.
    """
    old = len(before.words)
    one, other = before.vectors, after.vectors[:old]
    in_both = after.counts[:old] > before.counts
    cosine = np.einsum("ij,ij->i", one, other) / (np.linalg.norm(one, axis=1) * np.linalg.norm(other, axis=1))
    table = pd.DataFrame(
        {"shift": np.linalg.norm(other - one, axis=1), "cosine_shift": (1 - cosine).clip(0)}, dtype=float
    )
    table = table[in_both].reindex(range(len(after.words)))
    table["status"] = [*np.where(in_both, "both", "only_a").tolist(), *["only_b"] * (len(after.words) - old)]
    n = counted.set_index("word")[["n_a", "n_b"]]
    shares = np.log((n.where(n > 0) / n.sum()).loc[after.words].to_numpy(float))
    return table.assign(
        word=after.words, total=n.loc[after.words].sum(axis=1).to_numpy(), gap=shares[:, 0] - shares[:, 1]
    )


def pearson_p(r: float | None, n: int) -> float | None:
    """The two-sided p of a correlation among n points."""
    return None if r is None or n < 3 else float(special.betainc(n / 2 - 1, 0.5, max(0.0, 1 - r * r)))


def space_names(comparison: str) -> tuple[str, str]:
    return f"{comparison}.before", f"{comparison}.after"


def store(session: Session, comparison: Result, spaces: tuple[Space, Space]) -> None:
    """Add the two spaces to a comparison whose `word_shifts` are stored, and the shift's correlations."""
    for name, side, space in zip(space_names(comparison.name), "ab", spaces, strict=True):
        settings = comparison.settings | {"method": "skipgram", "subcorpus": comparison.settings[side]}
        inputs = Inputs(parents=[comparison.run_id])
        store_space(
            session, runs.Run("compare", SPACE, name, settings, inputs=inputs, owner=comparison.run_id), space
        )
    for other in ("total", "gap"):
        query = f"select nullif(corr(shift, {other}), 'nan'), count(shift) from shifts where comparison = ?"
        r, n = session.rows(query, comparison.name)[0]
        row = {"x": "shift", "y": other, "r": r, "p": pearson_p(r, n), "words": n}
        runs.add_rows(session, comparison, {"correlations": [row]})
