"""False alarms and power of `trend` and `slant`, on news with the fields source and side (left, center or right).

python benchmarks/trends.py --corpus news.duckdb --seed 100 nulls planted polarization slants time
"""

import sys
from copy import deepcopy
from dataclasses import replace

import numpy as np
import pandas as pd
from common import command, header, parser, row, warehouse
from scipy.stats import mannwhitneyu, spearmanr

from lexhouse.analysis.contexts.calibration import plant
from lexhouse.analysis.design import controls
from lexhouse.analysis.design.groups import group_values
from lexhouse.analysis.design.reprints import find_reprints
from lexhouse.analysis.design.sample import prepare, read_sample
from lexhouse.analysis.time.changes import find_changes
from lexhouse.analysis.time.periods import cut
from lexhouse.analysis.time.slants import place, read_placing
from lexhouse.analysis.time.terms import count_terms
from lexhouse.analysis.time.two_sides import follow_sides
from lexhouse.settings import MAX_Q
from lexhouse.warehouse.records import find_comparison
from lexhouse.warehouse.tokens import member_ids

YEARS, ARTICLES, PER_BAND = 10, 5000, 48
BANDS = (100, 200, 500, 1500)  # occurrences
RATINGS = {"left": -1, "center": 0, "right": 1}


def drawn(wh, random, articles=ARTICLES):
    """A sample of random articles, and the rating of each."""
    with wh._reading() as session:
        ids = np.sort(random.permutation(member_ids(session, None))[:articles])
        sample = read_sample(session, [ids], {"phrases": [], "seed": int(random.integers(2**31))})
        return sample, group_values(session, ids, "side").map(RATINGS).to_numpy(float)


def nulls(wh, random, runs):
    """Dates at random; and dates that follow the outlet alone: the left early, the right late."""
    header("dates", "runs", "runs with no change", "changes in all", "share of p < 0.01")
    sample, ratings = drawn(wh, random, 1500)
    prepared, outlets = prepare(sample), sample.design.groups.codes
    leaning = pd.Series(ratings).groupby(outlets).transform("mean").to_numpy()

    def by_outlet():
        own = 4.5 + 2.5 * leaning + random.normal(0, 1, outlets.max() + 1)[outlets]
        return random.normal(own, 1.5).round().clip(0, YEARS - 1).astype(np.int64)

    deals, outcomes = (
        {"shuffled": lambda: random.integers(YEARS, size=len(outlets)), "by outlet": by_outlet},
        [],
    )
    for run in range(runs):
        for name, dates in deals.items():
            table = find_changes(replace(prepared, seed=run), dates())[0]
            outcomes.append((name, int((table["q"] < MAX_Q).sum()), float((table["p"] < 0.01).mean())))
            print(*outcomes[-1], file=sys.stderr, flush=True)
    for name, own in pd.DataFrame(outcomes).groupby(0):
        row(name, runs, (own[1] == 0).sum(), own[1].sum(), own[2].mean())


def planted(wh, random, runs):
    """Half of a word's occurrences take another word's contexts from some year on; or half of them only go."""
    header("change", "occurrences from", "words", "reported", "and dated to a year", "and called lasting")
    outcomes = []
    for change in ["planted"] * max(runs // 7, 1) + ["decoy"]:
        sample, _ = drawn(wh, random)
        text, years = sample.text, random.integers(YEARS, size=len(sample.text))
        bands = np.digitize(text.counts, BANDS) * (text.is_content & ~text.is_name)
        words = np.concatenate(
            [random.permutation(np.flatnonzero(bands == at + 1))[:PER_BAND] for at in range(4)]
        )
        truth = pd.DataFrame({"word": words, "start": random.integers(2, 8, len(words)), "change": change})
        for start, own in truth.groupby("start"):
            text, made = plant(text, years >= start, dict.fromkeys(own["word"], (change, 0.5)), random)
            truth.loc[own.index, "is_made"] = np.isin(np.array(text.vocabulary)[own["word"]], made["word"])
        found = find_changes(prepare(replace(sample, text=text, pooled=None)), years)[0]
        truth["band"] = np.array(BANDS)[bands[words] - 1]
        outcomes.append(truth[truth["is_made"].astype(bool)].merge(found, how="left", on="word"))
    table = pd.concat(outcomes)
    for change, rows in table.groupby("change"):
        for band, own in [*rows.groupby("band"), ("all", rows), ("all from 200", rows[rows["band"] >= 200])]:
            is_found = own["q"] < MAX_Q
            is_dated = is_found & ((own["first"] - own["start"]).abs() <= 1)
            shares = is_found, is_dated, is_dated & (own["pattern"] == "lasting")
            row(change, band, len(own), *(float(each.mean()) for each in shares))


def polarization(wh, random, runs):
    """Periods of 200 to 4,000 articles, with sides at random and topic held equal as by default."""
    sample, _ = drawn(wh, random, 8400)
    sample.controls.held.append(controls.Control(controls.TOPIC, []))
    prepared, outlets = prepare(sample), sample.design.groups.codes
    sizes = np.array([200, 4000, 400, 2000, 200, 1600]) * len(outlets) // 8400
    periods = random.permutation(np.resize(np.arange(6).repeat(sizes), len(outlets)))
    calendar = cut("year", np.datetime64("2010-01") + 12 * periods)

    def measured(in_b, groups, shares=None):
        design = replace(sample.design, in_b=in_b, groups=groups)
        if groups is None:
            design = replace(design, sources=pd.Categorical([""] * len(in_b)))
        own = replace(prepared, design=controls.weighted(design, prepared.controls.held))
        if shares is not None:  # B swaps each two of 200 common words, this often in each period
            text, swap = prepared.text, np.append(np.arange(len(prepared.text.counts)), -1).astype(np.int32)
            pairs = np.random.default_rng(0).permutation(
                np.flatnonzero(text.is_content & ~text.is_name)[:1000]
            )[:200]
            swap[pairs[:100]] = pairs[100:]
            is_hit = random.random(len(text.words)) < (shares[periods] * in_b).repeat(np.diff(text.starts))
            words = np.where(is_hit, swap[own.contexts.words], own.contexts.words)
            own = replace(own, contexts=replace(own.contexts, words=words))
        tables, rise, _ = follow_sides(own, calendar, np.zeros(0, np.int64))
        return tables["polarization"], rise

    def teams():
        return (random.random(outlets.max() + 1) < 0.5)[outlets], sample.design.groups

    def halves(groups):
        return lambda: (random.random(len(outlets)) < 0.5, groups)

    header(
        "shuffled", "bands that hold 0.5", "mean − 0.5, 200 articles", "4,000 articles", "runs with a drift"
    )
    deals = {"outlets": teams, "articles": halves(sample.design.groups), "articles, no groups": halves(None)}
    for name, deal in deals.items():
        tables, rises = zip(*(measured(*deal()) for _ in range(runs // 2)), strict=True)
        table = pd.concat(tables)
        holds, excess = ((table["low"] < 0.5) & (table["high"] > 0.5)).sum(), table["value"] - 0.5
        drifts = sum(rise["rise_low"] > 0 or rise["rise_high"] < 0 for rise in rises)
        row(
            name,
            f"{holds} of {len(table)}",
            excess.loc[[0, 4]].mean(),
            excess.loc[1].mean(),
            f"{drifts} of {runs // 2}",
        )
    header("planted", "value − 0.5 in each period", "runs with a rise")
    for name, shares in {"a steady 60%": np.full(6, 0.6), "from 0 to 75%": np.linspace(0, 0.75, 6)}.items():
        tables, rises = zip(*(measured(*teams(), shares) for _ in range(runs // 4)), strict=True)
        values = ", ".join(f"{each - 0.5:.4f}" for each in pd.concat(tables)["value"].groupby(level=0).mean())
        row(name, values, f"{sum(rise['rise_low'] > 0 for rise in rises)} of {runs // 4}")


def slants(wh, random, runs):
    """Left against right; then the same outlets dealt to two teams."""
    name = "lr" if wh.sql("from comparisons where comparison = 'lr'").size else None
    name = name or wh.compare("side=left", "side=right", name="lr", shift=False).attrs["name"]
    with wh._reading() as session:
        placing = read_placing(session, find_comparison(session, name), "source")
        ratings = group_values(session, placing.text.article_ids, "side").map(RATINGS)
    text, design, outlets = placing.text, placing.design, placing.values
    terms = count_terms(text, np.where(find_reprints(text).is_repeated, np.int32(-1), text.words))
    rated = ratings.groupby(np.asarray(outlets)).agg(lambda own: own.mode()[0])
    header(
        "sides",
        "outlets with 100 articles",
        "Spearman with the ratings",
        "AUC of the sides",
        "its one-sided p",
    )
    for run in range(1 + runs // 2):
        teams = (random.random(len(outlets.categories)) < 0.5)[outlets.codes]
        own = replace(design, in_b=teams, weights=1.0 * (design.weights > 0)) if run else design
        table = place(deepcopy(terms), own, outlets, int(random.integers(2**31)))["slants"]
        large, (a, b) = (
            table[table["articles"] >= 100],
            (table["score"][table["side"] == side] for side in "ab"),
        )
        test, rho = (
            mannwhitneyu(b, a, alternative="greater"),
            spearmanr(large["score"], rated[large["value"]])[0],
        )
        row("random" if run else "real", len(large), rho, test.statistic / len(a) / len(b), test.pvalue)


def time(wh, *_):
    """Drop all results first, or the pooled space is reused."""
    header("command", "seconds", "peak GiB")
    row("trend --every year", *command(wh.path, "trend", "--every", "year", "--replace"))


if __name__ == "__main__":
    parts = {each.__name__: each for each in (nulls, planted, polarization, slants, time)}
    options = parser(__doc__)
    options.add_argument("parts", nargs="+", choices=parts)
    options.add_argument("--seed", type=int, required=True)
    options.add_argument("--runs", type=int, default=20)
    given = options.parse_args()
    with warehouse(given.corpus) as wh:
        for part in given.parts:
            parts[part](wh, np.random.default_rng(given.seed), given.runs)
