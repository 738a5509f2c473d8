"""Which expressions could stand for each other. Nothing here looks at the sides."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from numba import njit
from numpy.typing import NDArray
from scipy.sparse import csr_array
from threadpoolctl import threadpool_limits

from lexhouse.analysis.design.sample import Prepared
from lexhouse.analysis.wording.endings import Endings
from lexhouse.analysis.wording.expressions import Expressions
from lexhouse.analysis.wording.profiles import profiles_of
from lexhouse.runtime.resources import in_parallel

LOOSEST = 0.3  # the cohesion that a run of words needs
NEAREST_WORDS, NEAREST_RUNS, CROWD = 12, 8, 9
LEAST_MARGIN, LEAST_OVERLAP, RIVALLING = 0.0, 0.3, 0.1
LEAST_LIKENESS, MOST_CONTRAST = 0.8, 0.4
DOUBTFUL_LIKENESS, DOUBTFUL_CONTRAST = -1.5, 1.1
LOOSE_MARGIN = 0.4  # a run's vector is inferred, and resembles anything on its topic
FEW_WORDS = 1000  # with fewer, a space knows only topics, so a pair must stand beside the same content words
CLOSE, FAR = 2, 40  # words between two expressions
BLOCK = 250
Run = tuple[int, ...]


def find_alternatives(
    prepared: Prepared, expressions: Expressions, goes_on: NDArray[np.bool_], endings: Endings
) -> pd.DataFrame:
    """Pairs of expressions, `one` and `other`, with their `likeness`: how much they behave like alternatives.

    Near neighbours in a space are also opposites, members of one list, and words of one topic. So likeness weighs:

    - margin: how far their cosine exceeds that of each one's crowd of neighbours, as a share of the way to 1.
    - detour: by how much each has a better partner, in cosine plus a quarter of the overlap of adjacent words.
    - rivals: the log number of partners that are nearly as good as the best, which is large for months or names.
    - contrast: the log rate at which the parts that differ stand 1 or 2 words apart, as in "left and right",
      over the rate farther apart (after Lin et al. 2003).
    - A penalty for two names, and for runs of words that have no word in common.

    Pairs that differ in the same words, in whatever frame, have the same `core`. Two plain words that fall somewhat
    short are kept too, as `is_doubtful`.
    """
    text = prepared.text
    lengths = expressions.lengths
    chosen = np.flatnonzero((lengths == 1) | ((expressions.cohesion >= LOOSEST) & ~expressions.is_fragment))
    if np.count_nonzero(lengths == 1) <= 2 * NEAREST_WORDS:
        return pd.DataFrame(columns=["one", "other"])
    profiles, runs = (
        profiles_of(prepared, expressions, goes_on, chosen),
        [expressions.words[at] for at in chosen],
    )
    pairs = _neighbours(profiles.meanings, runs)
    before, after = (_products(each, pairs) for each in (profiles.before, profiles.after))
    before = np.maximum(before, _products(profiles.before_article, pairs))
    pairs["fit"] = pairs["cosine"] + (before + after) / 4
    pairs = pairs[np.minimum(before, after) >= LEAST_OVERLAP]
    if np.count_nonzero(lengths == 1) < FEW_WORDS:
        is_content = np.append(text.is_content, False)
        shared = [
            _products(csr_array(rows * is_content), pairs) for rows in (profiles.before, profiles.after)
        ]
        pairs = pairs[shared[0] + shared[1] >= LEAST_OVERLAP]

    parts = [differing(runs[one], runs[other]) for one, other in pairs[["one", "other"]].to_numpy().tolist()]
    are_distinct = [
        bool(x and y)
        and not any(endings.are_forms(text.vocabulary[a], text.vocabulary[b]) for a in x for b in y)
        for x, y in parts
    ]
    pairs = pairs[np.array(are_distinct, bool)].copy()
    if pairs.empty:
        return pairs
    parts = [each for each, is_kept in zip(parts, are_distinct, strict=True) if is_kept]
    ends, fits = pairs[["one", "other"]].to_numpy(), pairs["fit"].to_numpy()[:, None]
    best = np.zeros(len(runs))
    np.maximum.at(best, ends, fits)
    rivals = np.bincount(ends[fits > best[ends] - RIVALLING], minlength=len(runs))
    pairs["detour"], pairs["rivals"] = (best[ends] - fits).mean(1), np.log(rivals[ends]).mean(1)

    ends, id_of = chosen[ends], {run: at for at, run in enumerate(expressions.words)}
    cores = np.array([[id_of.get(x, -1), id_of.get(y, -1)] for x, y in parts], np.int64).reshape(-1, 2)
    cores = np.where((cores < 0).any(1, keepdims=True), ends, cores)
    keys, core_of = np.unique(np.sort(cores, 1) @ [len(expressions), 1], return_inverse=True)
    distinct = np.column_stack(np.divmod(keys, len(expressions)))
    close, far = (
        each[core_of] for each in _meetings(distinct, expressions.bounds, expressions.places, lengths)
    )
    pairs["contrast"] = np.log((close + 1) / (far * CLOSE / (FAR - CLOSE) + 1))
    pairs["names"] = [all(text.is_name[word] for word in x + y) for x, y in parts]
    is_bare = np.array([len(x) for x, _ in parts]) == lengths[ends[:, 0]]
    pairs["loose"] = is_bare * (lengths[ends] > 1).sum(1)
    pairs["likeness"] = (
        5 * pairs["margin"].clip(upper=0.6) - 8 * pairs["detour"] - 0.5 * pairs["rivals"]
        - pairs["contrast"].clip(lower=-0.5) - pairs["names"] - 0.4 * pairs["loose"]
    )  # fmt: skip
    pairs["core"] = keys[core_of]
    is_plausible = (pairs["likeness"] >= LEAST_LIKENESS) & (pairs["contrast"] < MOST_CONTRAST)
    is_plausible &= (pairs["loose"] == 0) | (pairs["margin"] >= LOOSE_MARGIN)
    is_possible = (pairs["likeness"] >= DOUBTFUL_LIKENESS) & (pairs["contrast"] < DOUBTFUL_CONTRAST)
    is_plain = np.array([len(run) == 1 and text.vocabulary[run[0]].isalpha() for run in expressions.words])
    is_possible &= is_plain[ends].all(1) & ~pairs["names"]
    pairs = pairs.assign(one=ends[:, 0], other=ends[:, 1], is_doubtful=~is_plausible)
    return pairs[is_plausible | is_possible]


def differing(one: Run, other: Run) -> tuple[Run, Run]:
    """What is left of two runs of words without the start and the end that they share."""
    while one and other and one[0] == other[0]:
        one, other = one[1:], other[1:]
    while one and other and one[-1] == other[-1]:
        one, other = one[:-1], other[:-1]
    return one, other


def _neighbours(meanings: NDArray[np.float32], runs: Sequence[Run]) -> pd.DataFrame:
    """one, other, cosine and margin, for each expression with its nearest words and its nearest runs of words.

    The single words come first in `runs`. A crowd is of single words, since there are many runs about one thing.
    """
    single = {run[0]: at for at, run in enumerate(runs) if len(run) == 1}

    def nearest_to(first: int) -> tuple[NDArray[np.int64], NDArray[np.float32]]:
        cosines = meanings[first : first + BLOCK] @ meanings.T
        for at, row in enumerate(cosines, first):
            row[[at, *(single[word] for word in runs[at] if word in single)]] = -1
        words, others = (
            _highest(cosines, 0, len(single), NEAREST_WORDS),
            _highest(cosines, len(single), len(runs), NEAREST_RUNS),
        )
        nearest = np.hstack([words, others])
        return nearest, np.take_along_axis(cosines, nearest, 1)

    with threadpool_limits(1):
        blocks = list(in_parallel(nearest_to, range(0, len(runs), BLOCK)))
    nearest, cosines = map(np.vstack, zip(*blocks, strict=True))
    ends = np.column_stack([np.repeat(np.arange(len(runs)), nearest.shape[1]), nearest.ravel()])
    crowd = cosines[:, NEAREST_WORDS - CROWD : NEAREST_WORDS].mean(1)[ends].mean(1)
    pairs = pd.DataFrame({"one": ends.min(1), "other": ends.max(1), "cosine": cosines.ravel()})
    pairs["margin"] = (pairs["cosine"] - crowd) / np.maximum(1 - crowd, 1e-6)
    return pairs[pairs["margin"] >= LEAST_MARGIN].drop_duplicates(["one", "other"])


def _products(rows: csr_array, pairs: pd.DataFrame) -> NDArray[np.float64]:
    return _row_products(
        rows.indptr, rows.indices, rows.data, pairs[["one", "other"]].to_numpy(), rows.shape[1]
    )


@njit(cache=True, nogil=True)
def _row_products(
    starts: NDArray[np.integer],
    columns: NDArray[np.integer],
    values: NDArray[np.float32],
    pairs: NDArray[np.int64],
    width: int,
) -> NDArray[np.float64]:
    products, dense = np.zeros(len(pairs)), np.zeros(width, np.float32)
    for pair in range(len(pairs)):
        one, other, product = pairs[pair, 0], pairs[pair, 1], 0.0
        for cell in range(starts[one], starts[one + 1]):
            dense[columns[cell]] = values[cell]
        for cell in range(starts[other], starts[other + 1]):
            product += dense[columns[cell]] * values[cell]
        for cell in range(starts[one], starts[one + 1]):
            dense[columns[cell]] = 0
        products[pair] = product
    return products


@njit(cache=True, nogil=True)
def _highest(values: NDArray[np.float32], first: int, end: int, k: int) -> NDArray[np.int64]:
    """Per row, the k columns from `first` up to `end` that have the highest values, best first."""
    k = min(k, end - first)
    best = np.zeros((len(values), k), np.int64)
    for row in range(len(values)):
        kept = np.full(k, -np.inf, np.float32)
        for column in range(first, end):
            if values[row, column] > kept[-1]:
                at = k - 1
                while at and kept[at - 1] < values[row, column]:
                    kept[at], best[row, at] = kept[at - 1], best[row, at - 1]
                    at -= 1
                kept[at], best[row, at] = values[row, column], column
    return best


@njit(cache=True, nogil=True)
def _meetings(
    pairs: NDArray[np.int64], bounds: NDArray[np.int64], places: NDArray[np.int32], lengths: NDArray[np.int64]
) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Per pair of expressions, how often 1 or 2 words stand between them, and how often 3 to 40."""
    close, far = np.zeros(len(pairs), np.int64), np.zeros(len(pairs), np.int64)
    for pair, (one, other) in enumerate(pairs):
        first, end = bounds[other], bounds[other + 1]
        for at in places[bounds[one] : bounds[one + 1]]:
            while first < end and places[first] + lengths[other] + FAR < at:
                first += 1
            for i in range(first, end):
                between = max(places[i] - at - lengths[one], at - places[i] - lengths[other])
                if between > FAR:
                    break
                close[pair] += 0 < between <= CLOSE
                far[pair] += between > CLOSE
    return close, far
