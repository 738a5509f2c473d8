"""False alarms and power of the context test, and its p beside a permutation test's."""

from dataclasses import replace

import numpy as np
import pandas as pd
from common import header, parser, row, sample_text, warehouse

from lexhouse.analysis.contexts import calibration, context_test
from lexhouse.analysis.contexts.comparison import Recipe
from lexhouse.analysis.contexts.two_sample import effect_of
from lexhouse.analysis.contexts.usage import Sides, Usage
from lexhouse.runtime.arrays import offsets, ranges


def sides_of(in_b):
    return Sides(in_b, np.zeros(len(in_b), np.int64))


def with_reprints(text, random):
    """A third of the articles again, half of those with one word in 20 changed. Also each one's original."""
    original = np.concatenate([np.arange(len(text)), random.permutation(len(text))[: len(text) // 3]])
    lengths = np.diff(text.starts)[original]
    words = text.words[ranges(text.starts[original], lengths)]
    is_edited = np.repeat(np.arange(len(original)) >= len(text) * 7 // 6, lengths) & (
        random.random(len(words)) < 0.05
    )
    words[is_edited] = random.choice(text.words, is_edited.sum())
    return replace(text, words=words, starts=offsets(lengths), counts=np.bincount(words)), original


def null_splits(label, text, contexts, original, share, random, splits):
    tables = []
    for _ in range(splits):
        in_b = (random.permutation(original.max() + 1) < share * (original.max() + 1))[original]
        tables.append(context_test.compare_contexts(text, contexts, sides_of(in_b), explain=False)[0])
    p = pd.concat(tables)["p"]
    clean = sum(not (table["q"] < 0.05).any() for table in tables)
    row(
        label,
        len(p) // splits,
        f"{clean} of {splits}",
        *(f"{(p < bar).mean():.3%}" for bar in (0.05, 0.001, 0.0001)),
    )


def permutations(text, contexts, random, words=150, shuffles=4000):
    """Half of the words are rare. The permutation test shuffles the same rows and knows only the effect."""
    header("Words", "Sides", "Mean |p - permutation p|", "Largest", "Median ratio where p < 0.1")
    for label, share in (("1 to 1", 0.5), ("10 to 1", 1 / 11)):
        in_b = random.random(len(text)) < share
        table = context_test.compare_contexts(text, contexts, sides_of(in_b), explain=False)[0]
        fewer = table[["articles_a", "articles_b"]].min(axis=1)
        for kind, part in (
            ("10 to 15 articles", table[fewer <= 15]),
            ("more", table[(fewer > 15) & (fewer < 300)]),
        ):
            chosen, exact = part.sample(min(words, len(part)), random_state=0), []
            for word in chosen["word"]:
                places = np.flatnonzero(contexts.words == word).astype(np.uint32)
                owners = (np.searchsorted(text.starts, places, "right") - 1).astype(np.int32)
                usage = Usage(text, contexts, sides_of(in_b), places, owners)
                rows, n_a, n_b = usage.rows.astype(float), usage.n_a, len(usage.rows) - usage.n_a
                labels = np.tile(np.arange(len(rows)) < n_a, (shuffles + 1, 1)).astype(float)
                labels[1:] = random.permuted(labels[1:], axis=1)
                sums, squares = labels @ rows, labels @ (rows**2).sum(1)
                effects = effect_of(sums, squares, n_a, rows.sum(0) - sums, (rows**2).sum() - squares, n_b)
                exact.append(np.mean(effects >= effects[0]))
            gaps, ratios = (chosen["p"] - exact).abs(), (chosen["p"] / exact)[chosen["p"] < 0.1]
            row(kind, label, gaps.mean(), gaps.max(), ratios.median())


def planted(wh, seed):
    """Changes of 50% in 100 words with 150 to 600 occurrences a side, beside 100 decoys."""
    random, text = np.random.default_rng(seed), sample_text(wh, 5000, seed, boilerplate=False)
    in_b = random.permutation(len(text)) < len(text) // 2
    n_b = text.counts_in(np.flatnonzero(in_b))
    fits = (np.minimum(n_b, text.counts - n_b) >= 150) & (np.maximum(n_b, text.counts - n_b) <= 600)
    words = random.permutation(np.flatnonzero(fits & text.is_content & ~text.is_name))[:200]
    chosen = {word: ("planted" if at % 2 else "decoy", 0.5) for at, word in enumerate(words.tolist())}
    text, changes = calibration.plant(text, in_b, chosen, random)
    scores = calibration.score_words(text, sides_of(in_b), Recipe.take({"seed": seed}), changes["word"])
    test, shift = (part.merge(changes, how="left") for _, part in scores.groupby("method"))
    precisions = [
        calibration.average_precision((each["change"] == "planted").to_numpy(), each["score"].to_numpy(float))
        for each in (test, shift)
    ]
    reported = test.groupby(test["change"].fillna("other"))["reported"]
    row(seed, *precisions, reported.mean()["planted"], reported.mean()["decoy"], reported.sum()["other"])


def main():
    options = parser(__doc__)
    options.add_argument("--articles", type=int, default=8000)
    options.add_argument("--splits", type=int, default=10)
    options.add_argument("--seed", type=int, default=1)
    options.add_argument("--parts", nargs="+", default=["null"], choices=["null", "permutation", "planted"])
    given = options.parse_args()
    random = np.random.default_rng(given.seed)
    with warehouse(given.corpus) as wh:
        if {"null", "permutation"} & set(given.parts):
            text = sample_text(wh, given.articles, given.seed, boilerplate=False)
            contexts = context_test.prepare(text, context_test.pooled_vectors(text, given.seed))
        if "null" in given.parts:
            header("Split", "Words tested", "Splits with no finding", "p < 0.05", "p < 0.001", "p < 0.0001")
            null_splits("halves", text, contexts, np.arange(len(text)), 0.5, random, given.splits)
            null_splits("10 to 1", text, contexts, np.arange(len(text)), 1 / 11, random, given.splits)
            doubled, original = with_reprints(text, random)
            again = context_test.prepare(doubled, context_test.pooled_vectors(doubled, given.seed))
            null_splits("a third reprinted", doubled, again, original, 0.5, random, given.splits)
        if "permutation" in given.parts:
            permutations(text, contexts, random)
        if "planted" in given.parts:
            header(
                "Seed",
                "Average precision",
                "The shift's",
                "Recall",
                "Decoys reported",
                "Other words reported",
            )
            for seed in range(given.seed, given.seed + max(1, given.splits // 3)):
                planted(wh, seed)


if __name__ == "__main__":
    main()
