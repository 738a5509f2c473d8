"""For every word, whether its use changed over the periods, when and by how much. See docs/time.md."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.stats import false_discovery_control

from lexhouse.analysis.design.contexts import Contexts, Usage
from lexhouse.analysis.design.relabelling import PooledNull
from lexhouse.analysis.design.sample import Prepared
from lexhouse.analysis.time.course import Course, all_stretches, best_stretch, course, patterns
from lexhouse.analysis.time.panel import Panel, panel_of
from lexhouse.analysis.time.scan import UNTESTED, scan
from lexhouse.runtime.jobs import run_jobs
from lexhouse.runtime.progress import progress
from lexhouse.settings import MAX_Q, MIN_ARTICLES
from lexhouse.warehouse.article_terms import article_terms

TESTED_PERIODS = 16  # more are joined for the test, though not for the turning point
NULL_SIZE, FEWEST, MOST = (
    1_500_000,
    100,
    2000,
)  # statistics wanted in the null, and limits on the relabellings
DIRECTIONS, SAMPLED = 2, 600  # of the shared drift; and the words that measure what is left of it
BEYOND = 2  # times the median word's effect
WORDS_PER_JOB = 2000
NO_DRAWS = np.zeros((0, 1), np.float32)
COLUMNS = ("word", "stretch", *Course._fields[:-1])


@dataclass
class Test:
    """All that a job needs. `coarse` has at most 16 periods, and `drift` is (directions, dimensions)."""

    contexts: Contexts
    panel: Panel
    coarse: Panel
    periods: int
    drift: NDArray[np.float32]
    draws: NDArray[np.float32]

    def __call__(self, words: NDArray[np.int64]) -> list[tuple[tuple[Any, ...], NDArray[Any], NDArray[Any]]]:
        """For each word that can be tested: its row, its distances, and its highest statistic in each relabelling."""
        by_block, stretches = self.panel.by_block, all_stretches(self.periods)
        tried = all_stretches(int(self.coarse.periods.max()) + 1)
        tried = tried[(tried[:, 1] == tried.max()) | (tried[:, 1] == tried[:, 0] + 1)]

        def one(usage: Usage) -> tuple[tuple[Any, ...], NDArray[Any], NDArray[Any]] | None:
            cells = joined = self.panel.cells(usage).without(self.drift)
            statistics = scan(cells, by_block, stretches, NO_DRAWS)[0][0]
            if statistics.max() == UNTESTED:
                return None
            if self.coarse is not self.panel:
                joined = self.coarse.cells(usage).without(self.drift)
            highest = scan(joined, by_block, tried, self.draws)[0].max(1).astype(np.float32)
            if highest[0] == UNTESTED:
                return None
            first, end = stretches[best := best_stretch(statistics, stretches)]
            found = course(cells, by_block, first, end, self.periods)
            return (usage.word, best, *found[:-1]), found.distances, highest

        return list(filter(None, self.contexts.for_each(words, one, "Testing words")))


def find_changes(
    prepared: Prepared, periods: NDArray[np.int64], takes_turns: bool = False,
    only: NDArray[np.bool_] | None = None, scheduler: str | None = None,
) -> tuple[pd.DataFrame, NDArray[np.float64]]:  # fmt: skip
    """A row of `changes` for each word that can be tested, and the (words, periods, 3) distances of `Course`.

    The word is its id, and `first` and `end` are the periods of its new use. `periods` has each article's, from 0.
    `only` restricts the test, and so the correction for testing many, to some of the vocabulary.
    """
    text, contexts, count = prepared.text, prepared.contexts, int(periods.max()) + 1
    is_candidate = text.is_lexical & (contexts.counts >= 2 * MIN_ARTICLES)
    words = np.flatnonzero(is_candidate if only is None else is_candidate & only)
    controls = [each.codes[0] for each in prepared.controls.held]
    panel = coarse = panel_of(prepared.design, periods, takes_turns, controls)
    if count > TESTED_PERIODS:
        coarse = panel_of(prepared.design, periods * TESTED_PERIODS // count, takes_turns, controls)
    drift = _shared_directions(contexts, panel, count)
    relabellings = int(np.clip(NULL_SIZE // max(len(words), 1), FEWEST, MOST))
    draws = np.random.default_rng(prepared.seed).random((relabellings, 1021), np.float32)
    test, parts = (
        Test(contexts, panel, coarse, count, drift, draws),
        len(words) // WORDS_PER_JOB + 1,
    )
    jobs, tested = ((words[part::parts], (words[part::parts],)) for part in range(parts)), []
    with progress("Testing words", len(words)) as advance:
        for some, found in run_jobs(test, jobs, scheduler, 2**28):
            tested += found
            advance(len(some))
    tested.sort(key=lambda each: each[0])
    table = pd.DataFrame([row for row, _, _ in tested], columns=COLUMNS, dtype=float)
    table = table.astype(dict.fromkeys(["word", "stretch", "groups", "groups_agreeing"], int))
    stretch = table.pop("stretch").to_numpy()
    usual = _usual_change(test, np.flatnonzero(is_candidate & text.is_content))
    table[["first", "end"]], table["drift"] = all_stretches(count)[stretch], usual[stretch]
    table["pattern"] = patterns(table["first"].to_numpy(), table["end"].to_numpy(), count)
    highest = np.array([each for _, _, each in tested]).reshape(-1, 1 + relabellings).T
    return _ranked(table, highest, prepared), np.array([each for _, each, _ in tested]).reshape(-1, count, 3)


def _shared_directions(contexts: Contexts, panel: Panel, periods: int) -> NDArray[np.float32]:
    """The main directions in which the periods' texts differ as wholes, and so the contexts of every word."""
    counts = article_terms(contexts.words, contexts.starts, len(contexts.counts))
    articles = np.flatnonzero(lengths := counts.sum(1)).astype(np.int32)
    rows = ((counts @ contexts.vectors)[articles] / lengths[articles, None]).astype(np.float32)
    cells, sums = (
        panel.cells(Usage(-1, rows, articles, articles.astype(np.uint32), articles)),
        np.zeros((periods, rows.shape[1])),
    )
    np.add.at(sums, cells.periods, cells.deviations * cells.weights[:, None])
    sums /= np.sqrt(np.maximum(np.bincount(cells.periods, cells.weights, periods), 1))[:, None]
    return np.linalg.svd(sums, full_matrices=False)[2][:DIRECTIONS].astype(np.float32)


def _usual_change(test: Test, words: NDArray[np.int64]) -> NDArray[np.float64]:
    """Over a sample of the words: the median effect of each of `all_stretches`, or 0 if that is less."""
    stretches, step = all_stretches(test.periods), len(words) // SAMPLED + 1

    def effects_of(usage: Usage) -> NDArray[np.float64]:
        return scan(test.panel.cells(usage).without(test.drift), test.panel.by_block, stretches, NO_DRAWS)[1]

    effects = test.contexts.for_each(words[step // 2 :: step], effects_of, "Measuring the drift")
    medians = np.ma.median(np.ma.masked_equal(np.reshape(effects, (-1, len(stretches))), UNTESTED), 0)
    return np.asarray(medians.filled(0).clip(0))


def _ranked(table: pd.DataFrame, highest: NDArray[np.float32], prepared: Prepared) -> pd.DataFrame:
    """Add z, the score, p, Benjamini and Hochberg's q, the kind and the rank."""
    text, words, null = prepared.text, table["word"].to_numpy(), PooledNull()
    table["z"] = null.standardise(highest.astype(float), highest > UNTESTED)
    beyond = (1 - BEYOND * table["drift"] / table["effect"]).where(table["effect"] > 0, 0).clip(0)
    table["score"] = score = np.minimum(table["z"], table["z"] * beyond).to_numpy()
    # A relabelled statistic is part of the spread that it is divided by. The real one is put on the same footing.
    table["p"] = null.p_values(score / np.sqrt(1 + score**2 / np.maximum((highest[1:] > UNTESTED).sum(0), 1)))
    table["q"] = false_discovery_control(table["p"])
    table["kind"] = np.select([~text.is_content[words], text.is_name[words]], ["function", "name"], "word")
    listed = table[(table["kind"] == "word") & (table["q"] < MAX_Q)]
    table["rank"] = listed["score"].rank(method="first", ascending=False).astype("Int64")
    return table
