"""For every word, whether its use changed over the periods, when and by how much. See docs/time.md."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from lexhouse.analysis.design.contexts import Usage
from lexhouse.analysis.design.corrections import q_values
from lexhouse.analysis.design.relabelling import PooledNull
from lexhouse.analysis.design.sample import Prepared
from lexhouse.analysis.time.course import Course, all_stretches, best_stretch, course
from lexhouse.analysis.time.drift import shared_directions, usual_effects
from lexhouse.analysis.time.panel import Panel, panel_of
from lexhouse.analysis.time.scan import UNTESTED, scan
from lexhouse.analysis.time.uses import Uses, uses_of
from lexhouse.runtime.jobs import run_jobs
from lexhouse.runtime.progress import progress
from lexhouse.settings import MAX_Q, MIN_ARTICLES

TESTED_PERIODS = 16  # more are joined for the test, though not for the turning point
NULL_SIZE, FEWEST, MOST = 1_500_000, 100, 2000  # statistics wanted in the null; limits on the relabellings
BEYOND = 2  # times the median word's effect
WORDS_PER_JOB = 2500


class Tested(NamedTuple):
    """`stretch` is the best of `all_stretches`. `highest` has the best statistic, and that of each relabelling."""

    word: int
    stretch: int
    course: Course
    highest: NDArray[np.float32]


@dataclass
class Test:
    """All that a job needs; call it with some words. `coarse` is the panel with at most 16 periods."""

    uses: Uses
    panel: Panel
    coarse: Panel
    periods: int
    drift: NDArray[np.float32]
    draws: NDArray[np.float32]

    def __call__(self, words: NDArray[np.int64]) -> list[Tested]:
        by_block, stretches = self.panel.by_block, all_stretches(self.periods)
        tried = all_stretches(min(self.periods, TESTED_PERIODS))
        tried = tried[(tried[:, 1] == tried.max()) | (tried[:, 1] == tried[:, 0] + 1)]  # steps and bursts

        def test(usage: Usage) -> Tested | None:
            cells = joined = self.panel.cells(usage, self.drift)
            if (statistics := scan(cells, by_block, stretches)[0][0]).max() == UNTESTED:
                return None
            if self.periods > TESTED_PERIODS:
                joined = self.coarse.cells(usage, self.drift)
            highest = scan(joined, by_block, tried, self.draws)[0].max(1).astype(np.float32)
            if highest[0] == UNTESTED:
                return None
            first, end = stretches[best := best_stretch(statistics, stretches)]
            return Tested(usage.word, best, course(cells, by_block, first, end, self.periods), highest)

        return list(filter(None, self.uses.for_each(words, test, "Testing words")))


def find_changes(
    prepared: Prepared, periods: NDArray[np.int64], takes_turns: bool = False,
    only: NDArray[np.bool_] | None = None, scheduler: str | None = None,
) -> tuple[pd.DataFrame, NDArray[np.float64]]:  # fmt: skip
    """A row of `changes` for each word that can be tested, and the (words, periods, 3) distances of `Course`.

    The word is its id, and `first` and `end` are the periods of its new use. `periods` has each article's, from 0.
    `only` restricts the test, and so the correction for testing many, to some of the vocabulary.
    """
    text, uses, count = prepared.text, uses_of(prepared), int(periods.max()) + 1
    is_candidate = text.is_lexical & (prepared.contexts.counts >= 2 * MIN_ARTICLES)
    words = np.flatnonzero(is_candidate if only is None else is_candidate & only)
    controls, content = [each.codes[0] for each in prepared.controls.held], is_candidate & text.is_content
    panel, coarse = (
        panel_of(prepared.design, own, takes_turns, controls)
        for own in (periods, periods * min(count, TESTED_PERIODS) // count)
    )
    drift = shared_directions(uses, panel, count, np.flatnonzero(content))
    relabellings = int(np.clip(NULL_SIZE // max(len(words), 1), FEWEST, MOST))
    draws = np.random.default_rng(prepared.seed).random((relabellings, 1021), np.float32)
    tested = _in_jobs(Test(uses, panel, coarse, count, drift, draws), words, scheduler)

    table = pd.DataFrame([each.course[:-1] for each in tested], columns=Course._fields[:-1])
    table = table.astype({name: Course.__annotations__[name] for name in table})
    table["word"], stretch = np.array([each[:2] for each in tested], int).reshape(-1, 2).T
    table["drift"] = usual_effects(uses, panel, count, np.flatnonzero(content), drift)[stretch]
    highest = np.array([each.highest for each in tested], np.float32).reshape(-1, 1 + relabellings)
    distances = np.reshape([each.course.distances for each in tested], (-1, count, 3))
    return _ranked(table, highest, prepared), distances


def _in_jobs(test: Test, words: NDArray[np.int64], scheduler: str | None) -> list[Tested]:
    """A word's test needs all the periods, so the jobs share out the words."""
    parts, tested = len(words) // WORDS_PER_JOB + 1, []
    jobs = ((len(some), (some,)) for some in (words[part::parts] for part in range(parts)))
    with progress("Testing words", len(words)) as advance:
        for size, found in run_jobs(test, jobs, scheduler, 2**28):
            tested += found
            advance(size)
    return sorted(tested, key=lambda each: each.word)


def _ranked(table: pd.DataFrame, highest: NDArray[Any], prepared: Prepared) -> pd.DataFrame:
    """Add z, the score, p, Benjamini and Hochberg's q, the kind and the rank."""
    text, words, null = prepared.text, table["word"].to_numpy(), PooledNull()
    table["z"] = null.standardise(highest, highest > UNTESTED)
    beyond = (1 - BEYOND * table["drift"] / table["effect"]).where(table["effect"] > 0, 0).clip(0)
    table["score"] = score = np.minimum(table["z"], table["z"] * beyond).to_numpy()
    table["p"] = null.p_values(score)
    table["q"] = q_values(table["p"])
    table["kind"] = np.select([~text.is_content[words], text.is_name[words]], ["function", "name"], "word")
    listed = table[(table["kind"] == "word") & (table["q"] < MAX_Q)]
    table["rank"] = listed["score"].rank(method="first", ascending=False).astype("Int64")
    return table
