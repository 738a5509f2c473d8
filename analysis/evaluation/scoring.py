"""The Rubenstein-Goodenough test: correlation with human scores, as the rarest words are omitted."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from lexhouse.analysis.evaluation.similarity import SimilarityTest, cosines
from lexhouse.errors import LexhouseError
from lexhouse.schema.parts.spaces import EVALUATION
from lexhouse.warehouse import runs
from lexhouse.warehouse.database import Database
from lexhouse.warehouse.inputs import Inputs
from lexhouse.warehouse.records import find_space
from lexhouse.warehouse.spaces import read_space
from lexhouse.warehouse.spelling import spellings

MIN_PAIRS, LAST_STEP = 4, 10
RESAMPLES = 1000
Doubles = NDArray[np.float64]


def evaluate(
    database: Database, spaces: Sequence[str], tests: Sequence[SimilarityTest], separate_units: bool
) -> list[int]:
    """Score stored spaces; if none is named, all but the comparisons'. Returns a run id per test."""
    found = {}
    with database.read() as session:
        # A comparison's spaces know few words, and would leave few pairs for all to be scored on.
        names = list(dict.fromkeys(spaces)) or session.column(
            """select space from spaces join runs using (run_id) where has_vectors
               qualify rank() over (order by command = 'compare') = 1 order by run_id"""
        )
        for about in [find_space(session, name) for name in names or [None]]:
            tries = spellings(session, [word for test in tests for word in test.words], about.unit)
            space = read_space(session, about.name, [each for word in tries.values() for each in word])
            found[about.name] = cosines(space, tests, tries)
    return score_and_store(database, "evaluate", found, tests, separate_units)


def score_and_store(
    database: Database,
    command: str,
    found: Mapping[str, pd.DataFrame],
    tests: Sequence[SimilarityTest],
    separate_units: bool = False,
) -> list[int]:
    """`found` holds each space's cosines. Returns a run id per test, and with `separate_units` per unit too."""
    if separate_units:
        with database.read() as session:
            query = (
                "select list(space order by run_id) from spaces where space in ? group by unit order by unit"
            )
            groups = [{name: found[name] for name in names} for names in session.column(query, list(found))]
        return [run_id for group in groups for run_id in score_and_store(database, command, group, tests)]

    def score(test: SimilarityTest, _: None) -> runs.Rows:
        pairs = pd.DataFrame(test.pairs, columns=["word_1", "word_2", "human"])
        scores = {space: pairs.merge(table, how="left") for space, table in found.items()}
        return {
            "pair_scores": pd.concat(
                each.assign(space=space, test=test.name) for space, each in scores.items()
            ),
            "evaluations": series(scores, test.name, test.left_out).assign(test=test.name),
        }

    with database.read() as session:
        inputs = Inputs(parents=session.column("select run_id from spaces where space in ?", list(found)))
    run_ids = []
    for test in tests:
        name = f"{test.name} ({test.digest[:6]}) on {', '.join(sorted(found))}"
        settings = {"test": test.name, "spaces": sorted(found)}
        run = runs.Run(command, EVALUATION, name, settings | dict(test.given), inputs=inputs, renew=True)
        run_ids.append(runs.make(database, run, lambda _: None, partial(score, test)).run_id)
    return run_ids


def series(scores: Mapping[str, pd.DataFrame], test: str, left_out: int = 0) -> pd.DataFrame:
    """The rows of `evaluations`, on the pairs that every space has and in one order of omission."""
    tables = list(scores.values())
    human, model = tables[0]["human"].to_numpy(), np.column_stack([table["cosine"] for table in tables])
    is_shared = ~np.isnan(model).any(1)
    if is_shared.sum() < MIN_PAIRS:
        covered = ", ".join(
            f"{space} has {table['cosine'].count()}" for space, table in list(scores.items())[:8]
        )
        raise LexhouseError(
            f"Only {is_shared.sum()} of the {len(human)} pairs of {test} can be scored ({covered}), and at least "
            f"{MIN_PAIRS} are needed. Name only the spaces that have more, or use a test in the corpus's language."
        )
    words = tables[0][["word_1", "word_2"]].to_numpy()
    counts = np.mean([table[["n_1", "n_2"]].fillna(0).to_numpy(float) for table in tables], axis=0)
    steps = []
    for kept in omissions(words, counts, is_shared):
        step = correlations(human[kept], model[kept])
        steps.append(
            pd.DataFrame(
                step
                | {"space": list(scores), "omitted": left_out + len(human) - len(kept), "pairs": len(kept)}
            )
        )
    return pd.concat(steps)


def omissions(words: NDArray[Any], counts: Doubles, is_kept: NDArray[np.bool_]) -> Iterator[NDArray[np.intp]]:
    """The pairs left at each step. The rarest word goes with all its pairs, while 10 or more would remain."""
    yield np.flatnonzero(is_kept)
    for _, word in sorted(set(zip(counts[is_kept].ravel(), words[is_kept].ravel(), strict=True))):
        left = is_kept & (words != word).all(1)
        if left.sum() < LAST_STEP:
            return
        if left.sum() < is_kept.sum():
            yield np.flatnonzero(is_kept := left)


def correlations(human: Doubles, model: Doubles) -> dict[str, Any]:
    """Pearson and Spearman for each column of `model`, with 95% intervals by Fisher's z.

    Spearman's error is Bonett and Wright's. A space is tied with the best unless a paired bootstrap's 95%
    interval of their difference lies above 0. A constant column has no correlation.
    """
    n = len(human)
    ranks = pd.DataFrame(np.column_stack([human, model])).rank().to_numpy()
    once = np.ones((1, n))
    pearson, spearman = _weighted(once, human, model)[0], _weighted(once, ranks[:, 0], ranks[:, 1:])[0]
    result: dict[str, Any] = {"pearson": pearson, "spearman": spearman}
    for prefix, r, variance in (("ci", pearson, 1), ("spearman", spearman, 1 + spearman**2 / 2)):
        centre, margin = np.arctanh(r.clip(-1 + 1e-15, 1 - 1e-15)), 1.959964 * np.sqrt(variance / (n - 3))
        result |= {f"{prefix}_low": np.tanh(centre - margin), f"{prefix}_high": np.tanh(centre + margin)}
    best = np.nan_to_num(pearson, nan=-2).argmax()
    is_tied = ~np.isnan(pearson)
    if model.shape[1] > 1:
        draws = np.random.default_rng(n).integers(n, size=(RESAMPLES, n)) + n * np.arange(RESAMPLES)[:, None]
        resampled = _weighted(
            np.bincount(draws.ravel(), minlength=draws.size).reshape(-1, n).astype(float), human, model
        )
        is_tied &= np.mean(~(resampled[:, [best]] > resampled), axis=0) >= 0.025
    return result | {"is_best": pearson == pearson[best], "is_tied": is_tied}


def _weighted(weights: Doubles, x: Doubles, columns: Doubles) -> Doubles:
    """Pearson r of x with each column, once for each row of weights that sum to n."""
    x, y, n = (x - x.mean())[:, None], columns - columns.mean(0), len(x)
    sum_x, sum_y = weights @ x, weights @ y
    spread_x, spread_y = weights @ x**2 - sum_x**2 / n, weights @ y**2 - sum_y**2 / n
    spread = np.where((spread_x > 1e-13) & (spread_y > 1e-13), spread_x * spread_y, np.nan)
    return ((weights @ (x * y) - sum_x * sum_y / n) / np.sqrt(spread)).clip(-1, 1)
