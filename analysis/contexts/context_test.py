"""The context test: for every word, whether its contexts differ between two sides. See docs/methods.md."""

import threading
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from numba import njit
from numpy.typing import NDArray
from scipy.stats import false_discovery_control
from threadpoolctl import threadpool_limits

from lexhouse.analysis.contexts import collocates
from lexhouse.analysis.contexts.reprints import find_reprints
from lexhouse.analysis.contexts.two_sample import p_values
from lexhouse.analysis.contexts.usage import MIN_ARTICLES, WINDOW, Contexts, Evidence, Usage
from lexhouse.analysis.design.table import Design
from lexhouse.analysis.spaces.occurrences import Block, by_word
from lexhouse.runtime.progress import progress
from lexhouse.runtime.resources import in_parallel
from lexhouse.settings import MAX_Q
from lexhouse.warehouse.text import Text

MIN_EFFECT = 0.0075


@dataclass
class Details:
    """Words, collocates and sources are ids, -1 for none; places are indices into the text's words."""

    causes: list[tuple[int, ...]] = field(default_factory=list)  # the phrase's word, place and side; a source
    collocates: list[NDArray[np.int64]] = field(default_factory=list)  # word, side, rank, collocate, a, b
    typical: list[tuple[int, int, int, int]] = field(default_factory=list)  # word, side, rank, place


def prepare(text: Text, vectors: NDArray[np.float32]) -> Contexts:
    """Set reprints aside."""
    is_repeated = find_reprints(text).is_repeated
    words, counts = _without(text.words, is_repeated, len(text.vocabulary))
    return Contexts(words, counts, vectors, np.count_nonzero(is_repeated) / max(1, len(words)))


def compare_contexts(
    text: Text, contexts: Contexts, sides: Design, *, explain: bool = True
) -> tuple[pd.DataFrame, Details]:
    """One row per tested word, and with `explain` the details of each, in the same order."""
    candidates = text.is_lexical & (contexts.counts >= 2 * MIN_ARTICLES)
    counts = contexts.counts[: np.flatnonzero(candidates).max(initial=-1) + 1]
    general, own = general_difference(text, contexts, sides), threading.local()

    def describe(word: int, usage: Usage, evidence: Evidence, details: Details) -> None:
        if not hasattr(own, "scratch"):
            own.scratch = np.zeros((3 * len(text.vocabulary), 3), np.int32)
        where = contexts.words, text.starts, usage.places, usage.owners
        listed, phrase = collocates.distinctive(*where, sides.in_b, text.is_content, WINDOW, own.scratch)
        source = usage.decisive_source(evidence.effect, evidence.z) if evidence.z > 1 else -1
        details.causes.append((*phrase, source))
        details.collocates.append(np.column_stack([np.full(len(listed), word), listed]))
        details.typical += [(word, *place) for place in usage.typical_places()]

    def test_block(block: Block) -> tuple[dict[int, Evidence], Details, int]:
        first, bounds, places, owners = block
        found, details = {}, Details()
        for word in (first + np.flatnonzero(candidates[first : first + len(bounds) - 1])).tolist():
            part = slice(bounds[word - first], bounds[word - first + 1])
            usage = Usage(text, contexts, sides, places[part], owners[part])
            if evidence := usage.test(general):
                found[word] = evidence
                if explain:
                    describe(word, usage, evidence, details)
        return found, details, len(places)

    tested, result = {}, Details()
    with threadpool_limits(1), progress("Testing words", counts.sum()) as advance:
        for found, details, done in in_parallel(test_block, by_word(contexts.words, text.starts, counts)):
            tested.update(found)
            result.causes += details.causes
            result.collocates += details.collocates
            result.typical += details.typical
            advance(done)
    return _ranked(tested, text), result


def general_difference(text: Text, contexts: Contexts, sides: Design) -> NDArray[np.float32]:
    """The unit direction in which the sides' texts differ as wholes, and so the contexts of every word."""
    n_b = text.counts_in(np.flatnonzero(sides.in_b))
    n_a = text.counts - n_b
    gap = np.einsum("i,ij->j", n_a / max(n_a.sum(), 1) - n_b / max(n_b.sum(), 1), contexts.vectors)
    return (gap / max(np.linalg.norm(gap), 1e-30)).astype(np.float32)


def _ranked(tested: dict[int, Evidence], text: Text) -> pd.DataFrame:
    """Add p, Benjamini-Hochberg's q, the kind, and the rank: by the own effect over the standard error."""
    table = pd.DataFrame(list(tested.values()), columns=Evidence._fields).astype(Evidence.__annotations__)
    table["word"] = words = np.array(list(tested), np.int64)
    table["p"] = p_values(*(table[name].to_numpy() for name in ("z", "skewness", "units_a", "units_b")))
    table["q"] = false_discovery_control(table["p"])
    table["kind"] = np.select([~text.is_content[words], text.is_name[words]], ["function", "name"], "word")
    listed = table[(table["kind"] == "word") & (table["q"] < MAX_Q) & (table["own_effect"] > MIN_EFFECT)]
    own_z = listed["z"] * listed["own_effect"] / listed["effect"]
    table["rank"] = own_z.rank(method="first", ascending=False).astype("Int64")
    return table


@njit(cache=True, nogil=True)
def _without(
    words: NDArray[np.int32], is_gone: NDArray[np.bool_], size: int
) -> tuple[NDArray[np.int32], NDArray[np.int64]]:
    left, counts = np.empty(len(words), np.int32), np.zeros(size, np.int64)
    for at in range(len(words)):
        left[at] = -1 if is_gone[at] else words[at]
        counts[words[at]] += not is_gone[at]
    return left, counts
