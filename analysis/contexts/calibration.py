"""False alarms and power on a comparison's own articles: placebos, as they are and with planted changes."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import cycle, pairwise
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.metrics import average_precision_score

from lexhouse.analysis.contexts import context_test
from lexhouse.analysis.contexts.keywords import compare_frequencies
from lexhouse.analysis.design.sample import Sample, prepare, stored_sample
from lexhouse.analysis.design.table import Design
from lexhouse.analysis.design.units import units_of
from lexhouse.analysis.spaces import shifts
from lexhouse.errors import LexhouseError
from lexhouse.runtime.jobs import run_jobs
from lexhouse.runtime.progress import progress
from lexhouse.runtime.resources import limited
from lexhouse.schema.parts.checks import CALIBRATION
from lexhouse.settings import MAX_Q, Calibration, SkipGram, take
from lexhouse.warehouse import runs
from lexhouse.warehouse.database import Database, in_memory
from lexhouse.warehouse.inputs import Inputs
from lexhouse.warehouse.records import find_comparison
from lexhouse.warehouse.text import Text

SIZES = (0.15, 0.3, 0.5)
BANDS = (0, 50, 150, 600)  # occurrences on the side that has fewer
PER_BAND, MIN_OCCURRENCES = 80, 20


def calibrate(
    database: Database, name: str | None, settings: Calibration, scheduler: str | None, replace: bool
) -> str:
    """Store the calibration of a comparison, and return its name."""
    with database.read() as session:
        comparison = find_comparison(session, name)
        if not session.value("select count(*) from differences where comparison = ?", comparison.name):
            raise LexhouseError(
                f'"{comparison.name}" is too small for any word to be tested, so there is nothing to calibrate.'
            )

    def compute(sample: Sample) -> runs.Rows:
        own = {"shift": True} | comparison.settings
        rounds = [(number, planted) for number in range(settings.rounds) for planted in (False, True)]
        jobs = ((key, (sample, own, [settings.seed, *key])) for key in rounds)
        found = {}
        with progress("Calibrating", len(rounds)) as advance:
            for key, words in run_jobs(one_round, jobs, scheduler, 20 * len(sample.text.words) + 2**29):
                found[key] = words.assign(round=key[0])
                advance(1)
        return {
            "calibrations": summarise(pd.concat([found[key] for key in rounds])).assign(
                rounds=settings.rounds
            )
        }

    run = runs.Run(
        "calibrate", CALIBRATION, comparison.name, {}, [settings], Inputs(parents=[comparison.run_id]),
        owner=comparison.run_id, replace=replace,
    )  # fmt: skip
    return runs.make(database, run, lambda session: stored_sample(session, comparison), compute).name


def one_round(sample: Sample, settings: dict[str, Any], key: Sequence[int]) -> pd.DataFrame:
    """A row per method and word. `key` is the seed, the round, and whether to plant changes."""
    random = np.random.default_rng(list(key))
    sample = replace(sample, design=placebo(sample.design, random))
    text, in_b = sample.text, sample.design.in_b
    changes = pd.DataFrame({"word": [], "change": [], "size": []})
    fewer = shifts.counts(text, ~in_b, in_b).set_index("word")[["n_a", "n_b"]].min(axis=1)
    if key[2]:
        is_candidate = text.is_content & ~text.is_name & (fewer.to_numpy() >= MIN_OCCURRENCES)
        chosen: dict[int, tuple[str, float]] = {}
        for band in range(1, len(BANDS) + 1):
            pool = random.permutation(np.flatnonzero(is_candidate & (np.digitize(fewer, BANDS) == band)))
            kinds = cycle([*(("planted", size) for size in SIZES), ("decoy", 0.5)])
            chosen |= dict(zip(pool[: min(PER_BAND, len(pool) // 5)].tolist(), kinds, strict=False))
        text, changes = plant(text, in_b, chosen, random)
        sample = replace(sample, text=text, pooled=None)
    with limited(threads=1):
        scores = score_words(replace(sample, seed=int(random.integers(2**31))), settings, changes["word"])
    scores = scores.merge(changes.astype({"word": "str"}), how="left", on="word")
    scores["change"] = scores["change"].astype(object).fillna("untouched" if key[2] else "none")
    if key[2]:  # planting leaves frequencies as they are
        scores = scores[scores["method"] != "keywords"]
    return scores.assign(occurrences=fewer[scores["word"]].to_numpy())


def placebo(design: Design, random: np.random.Generator) -> Design:
    """Deal whole groups, or else articles, to sides of the same numbers. A block's two parts swap sides or not."""
    units = units_of(design)
    codes = units.of_article if design.groups is None else design.groups.codes
    is_block = np.bincount(codes, units.partner[units.of_article] >= 0) > 0
    on_b = np.bincount(codes, design.in_b) > np.bincount(codes) / 2
    on_b[~is_block] = random.permutation(on_b[~is_block])
    swaps = random.random(len(on_b)) < 0.5
    return replace(design, in_b=np.where(is_block[codes], design.in_b ^ swaps[codes], on_b[codes]))


def plant(
    text: Text, in_b: NDArray[np.bool_], chosen: dict[int, tuple[str, float]], random: np.random.Generator
) -> tuple[Text, pd.DataFrame]:
    """Change words on side B. `chosen` gives each word's kind of change and its size.

    Both kinds lose that share of their occurrences. A planted word then takes as many from a donor, so that
    its frequency holds and its contexts change. Returns the new text, and the changes that could be made.
    """
    n_b = text.counts_in(np.flatnonzero(in_b))
    is_free = text.is_content & ~text.is_name
    is_free[list(chosen)] = False
    moves = []
    for word, (change, size) in chosen.items():
        amount, donor = round(size * n_b[word]), -1
        if change == "planted":
            donors = np.flatnonzero(is_free & (n_b >= 2 * amount))
            if not len(donors):
                continue
            donor = int(random.choice(donors))
            is_free[donor] = False
        moves.append((word, donor, amount))
    is_involved = np.zeros(len(n_b) + 1, bool)
    is_involved[[each for word, donor, _ in moves for each in (word, donor)]] = True
    places = np.flatnonzero(is_involved[text.words] & np.repeat(in_b, np.diff(text.starts)))
    places_of = pd.Series(places).groupby(text.words[places]).indices
    words = text.words.copy()
    for word, donor, amount in moves:
        for old, new in ((word, -1), (donor, word))[: 1 + (donor >= 0)]:
            words[places[random.choice(places_of[old], amount, replace=False)]] = new
    starts = text.starts - np.searchsorted(np.flatnonzero(words < 0), text.starts)
    changed = replace(text, words=words[words >= 0], starts=starts)
    changed.counts = changed.counts_in(np.arange(len(changed)))
    rows = [(text.vocabulary[word], *chosen[word]) for word, _, _ in moves]
    return changed, pd.DataFrame(rows, columns=["word", "change", "size"])


def score_words(sample: Sample, settings: dict[str, Any], also: Sequence[str]) -> pd.DataFrame:
    """Method, word, whether it is reported, its score in the method's ranking, and p.

    The words in `also` get a row even where a method could not score them.
    """
    prepared, spelled = prepare(sample), np.array(sample.text.vocabulary, object)
    tested, keywords = context_test.compare_contexts(prepared)[0], compare_frequencies(prepared)
    methods = {
        "context test": pd.DataFrame({"word": spelled[tested["word"]], "p": tested["p"]}).assign(
            reported=tested["q"] < MAX_Q, score=-tested["rank"].astype(float)
        ),
        "keywords": pd.DataFrame({"word": spelled[keywords["word"]], "p": keywords["keyness_p"]}).assign(
            reported=keywords["keyness_q"] < MAX_Q
        ),
    }
    if settings["shift"]:
        moved = methods["shift"] = _hotspots(sample, settings)
        # The shift is ranked among the words that the test could take, or rare words would swamp it.
        moved["score"] = moved["score"].where(moved["word"].isin(methods["context test"]["word"]))
    tables = []
    for method, table in methods.items():
        table = (
            table.set_index("word").reindex(sorted({*table["word"], *also})).rename_axis("word").reset_index()
        )
        tables.append(table.assign(method=method, reported=table["reported"].eq(True)))
    return pd.concat(tables).astype({"word": "str"})


def _hotspots(sample: Sample, settings: dict[str, Any]) -> pd.DataFrame:
    text, sides = sample.text, (~sample.design.in_b, sample.design.in_b)
    training = take(SkipGram, settings, {"seed": sample.seed})
    spaces = shifts.train_and_update(text, *sides, training, settings["update_epochs"])
    with in_memory() as session:  # the `shifts` view is what defines a hotspot
        session.insert("word_shifts", shifts.shifts(*spaces, shifts.counts(text, *sides)), comparison="")
        return session.frame(
            "select word, is_hotspot as reported, shift as score from shifts where status = 'both'"
        )


def average_precision(is_wanted: NDArray[np.bool_], scores: NDArray[np.float64]) -> float:
    """Of the ranking by falling score. A word with no score is never found."""
    is_scored = ~np.isnan(scores)
    if not (found := is_wanted[is_scored]).any():
        return 0.0
    return float(average_precision_score(found, scores[is_scored]) * found.sum() / is_wanted.sum())


def summarise(words: pd.DataFrame) -> pd.DataFrame:
    words = words.reset_index(drop=True).fillna({"size": 0.0})
    ends = [f"{low}-{high - 1}" for low, high in pairwise(BANDS)] + [f"{BANDS[-1]}+"]
    band = np.digitize(words["occurrences"], BANDS) - 1
    rows = []
    for (method, change, size), alike in words[words["change"] != "untouched"].groupby(
        ["method", "change", "size"]
    ):
        for at, part in [(None, alike), *alike.groupby(band[alike.index])]:
            row = {"method": method, "change": change, "size": size, "words": len(part)}
            row |= {"band": "all" if at is None else ends[at], "band_from": None if at is None else BANDS[at]}
            row |= {"reported": part["reported"].sum(), "rate": part["reported"].mean()}
            row["rounds_with_reports"] = part["round"][part["reported"]].nunique()
            row["share_p_under_05"] = (part["p"].dropna() < 0.05).mean()
            if change == "planted" and at is None:
                rivals = words[(words["method"] == method) & words["change"].isin(["untouched", "decoy"])]
                rankings = (
                    pd.concat([own, rivals[rivals["round"] == number]])
                    for number, own in part.groupby("round")
                )
                row["average_precision"] = np.mean(
                    [
                        average_precision(
                            (each["change"] == "planted").to_numpy(), each["score"].to_numpy(float)
                        )
                        for each in rankings
                    ]
                )
            rows.append(row)
    return pd.DataFrame(rows)
