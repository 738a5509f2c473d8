"""The native skip-gram engine beside plain gensim in its `corpus_file` mode: speed, quality and shifts."""

import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from common import header, parser, row, sample_text, timed, warehouse, word_lists
from gensim.models import Word2Vec

from lexhouse.analysis.evaluation import similarity
from lexhouse.analysis.spaces import shifts, skipgram
from lexhouse.etl.readers.lists import read_pairs
from lexhouse.runtime.resources import limits
from lexhouse.settings import SkipGram
from lexhouse.warehouse.spaces import Space


def write_lines(path, documents):
    path.write_text("".join(" ".join(words) + "\n" for words in documents), "utf-8")
    return str(path)


def plain_gensim(file, s):
    """The model, and the seconds of training alone: building the vocabulary is not counted against gensim."""
    model = Word2Vec(
        sg=1, vector_size=s.dimensions, window=s.window, negative=s.negatives, sample=s.sample, alpha=s.rate,
        min_count=s.min_count, seed=s.seed, workers=limits().threads,
    )  # fmt: skip
    model.build_vocab(corpus_file=file)
    return model, timed(
        lambda: model.train(corpus_file=file, total_words=model.corpus_total_words, epochs=s.epochs)
    )[0]


def scores(space, tests):
    found = similarity.cosines(space, tests, {word: [word.lower()] for test in tests for word in test.words})
    tables = (pd.DataFrame(test.pairs, columns=["word_1", "word_2", "human"]).merge(found) for test in tests)
    return [table["human"].corr(table["cosine"], method="spearman") for table in tables]


def quality(text, file, tests, seeds):
    results = {"gensim": [], "native": []}
    for seed in seeds:
        settings = SkipGram(epochs=5, seed=seed)
        model, seconds = plain_gensim(file, settings)
        space = Space(model.wv.index_to_key, np.zeros(len(model.wv), int), model.wv.vectors)
        results["gensim"].append([seconds, *scores(space, tests)])
        seconds, space = timed(lambda s=settings: skipgram.train(text, np.arange(len(text)), s))
        results["native"].append([seconds, *scores(space, tests)])
    header("Engine", "Seconds", "Speed", *(test.name for test in tests))
    for engine, runs in results.items():
        seconds, *means = np.mean(runs, axis=0).tolist()
        row(engine, seconds, float(np.mean(results["gensim"], axis=0)[0] / seconds), *means)


def other_settings(text, file):
    header("Setting", "Speed")
    for change in (
        {"dimensions": 50},
        {"dimensions": 300},
        {"window": 2},
        {"window": 10},
        {"negatives": 2},
        {"negatives": 15},
    ):
        settings = SkipGram(epochs=1, **change)
        ours = timed(lambda s=settings: skipgram.train(text, np.arange(len(text)), s))[0]
        row(" ".join(map(str, *change.items())), plain_gensim(file, settings)[1] / ours)


def shift_agreement(text, folder, seeds):
    documents, in_b = word_lists(text), np.arange(len(text)) >= len(text) // 2
    a, b = (
        write_lines(folder / "a", documents[: len(text) // 2]),
        write_lines(folder / "b", documents[len(text) // 2 :]),
    )
    moved = {}
    for seed in seeds[:2]:
        settings = SkipGram(seed=seed)
        model, _ = plain_gensim(a, settings)
        before = model.wv.vectors.copy()
        model.build_vocab(corpus_file=b, update=True)
        model.train(corpus_file=b, total_words=model.corpus_total_words, epochs=5)
        distances = np.linalg.norm(model.wv.vectors[: len(before)] - before, axis=1)
        moved["gensim", seed] = pd.Series(distances, model.wv.index_to_key[: len(before)])
        moved["native", seed] = shifts.shifts(*shifts.train_and_update(text, in_b, settings, 5)).set_index(
            "word"
        )["shift"]
    table = pd.DataFrame(moved).dropna()
    r = table.corr()
    header("Shifts of", "Pearson r", "Mean shift")
    row("gensim, two seeds", r["gensim"].loc["gensim"].iloc[0, 1], table["gensim"].mean().mean())
    row("native and gensim", r["gensim"].loc["native"].mean().mean(), table["native"].mean().mean())


def main():
    options = parser(__doc__)
    options.add_argument("--articles", type=int, default=6000)
    options.add_argument("--tests", nargs="+", default=["wordsim353", "simlex999"], help="Names or files.")
    options.add_argument("--seeds", type=int, nargs="+", default=[1, 2, 3])
    options.add_argument("--parts", nargs="+", default=["quality", "settings", "shifts"])
    given = options.parse_args()
    tests = [
        similarity.built_in(t) or similarity.SimilarityTest(Path(t).stem, read_pairs(t, None, None))
        for t in given.tests
    ]
    with warehouse(given.corpus) as wh, tempfile.TemporaryDirectory() as scratch:
        text, folder = sample_text(wh, given.articles, 0), Path(scratch)
        file = write_lines(folder / "all", word_lists(text))
        print(f"{len(text.words):,} words, {limits().threads} threads")
        skipgram.train(text, np.arange(50), SkipGram(epochs=1))  # loads the compiled kernel
        if "quality" in given.parts:
            quality(text, file, tests, given.seeds)
        if "settings" in given.parts:
            other_settings(text, file)
        if "shifts" in given.parts:
            shift_agreement(sample_text(wh, given.articles // 4, 0), folder, given.seeds)


if __name__ == "__main__":
    main()
