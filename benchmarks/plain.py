"""What a researcher would write with pandas, scikit-learn and gensim instead: `plain.py STEP FOLDER ARGUMENTS`.

Each step is a process of its own, as a lexhouse command is, and keeps what it makes in FOLDER. A side is a
source, or a field with one or more values, as in party=ANO,SPD. This file has the corpus, the paper's comparison and
the spaces. It leaves out checks of the input, boilerplate, reprints and every test of significance.
"""

import gzip
import os
import re
import sys
from collections import Counter
from functools import cache

import numpy as np
import pandas as pd

WORD = re.compile(r"\w+(?:[-'’]\w+)*|[^\w\s]")
SETTINGS = {
    "sg": 1,
    "vector_size": 128,
    "sample": 1e-4,
    "alpha": 0.05,
    "min_count": 3,
    "workers": os.cpu_count(),
}


def vertical_rows(lines):
    rows = []
    for line in lines:
        if line.startswith("<doc"):
            rows.append(dict(re.findall(r'(\w+)="(.*?)"', line)) | {"tokens": [], "lemmas": []})
        elif "\t" in line:
            form, lemma, _ = line.split("\t")
            rows[-1]["tokens"].append(form.lower())
            rows[-1]["lemmas"].append(lemma)
    return pd.DataFrame(rows).assign(text=lambda frame: frame["tokens"].str.join(" "))


def read(path, lang):
    if ".vert" in path:
        with gzip.open(path, "rt") as lines:
            return vertical_rows(lines)
    frame = (
        pd.read_parquet(path)
        if path.endswith(".parquet")
        else pd.read_json(path, lines=True, convert_dates=False)
    )
    if "source" not in frame:
        frame["source"] = os.path.basename(path)
    if "date" in frame and pd.api.types.is_integer_dtype(frame["date"]):
        frame = frame.rename(columns={"date": "year"})
    return tokenised(frame, lang)


def tokenised(frame, lang):
    import simplemma

    frame["tokens"] = [WORD.findall(text.lower()) for text in frame.get("title", "") + " " + frame["text"]]
    lemma = {word: simplemma.lemmatize(word, lang) for word in set().union(*frame["tokens"])}
    return frame.assign(lemmas=[[lemma[word] for word in words] for words in frame["tokens"]])


@cache
def stored(*columns):
    return pd.read_parquet("corpus.parquet", columns=list(columns))


def stored_columns():
    from pyarrow.parquet import read_schema

    return read_schema("corpus.parquet").names


def field_and_values(side):
    field, _, values = side.rpartition("=")
    return field or "source", values.split(",")


def two_sides(a, b, *columns):
    """The articles of two sides, with these columns or else all, and with their side as their source."""
    (field, in_a), (_, in_b) = field_and_values(a), field_and_values(b)
    columns = list({field, *columns}) if columns else None
    frame = pd.read_parquet("corpus.parquet", columns=columns, filters=[(field, "in", in_a + in_b)])
    return frame.assign(source=np.where(frame[field].isin(in_a), a, b))


def load(lang, *paths):
    pd.concat([read(path, lang) for path in paths], ignore_index=True).to_parquet("corpus.parquet")


def stats():
    for column in ("tokens", "lemmas"):
        counts = stored(column)[column].explode().value_counts()
        print(counts.sum(), len(counts), counts[counts > 1].agg(["sum", "size"]))


def frequency(word):
    frame = stored("source", "tokens")
    print(frame.assign(n=[(words == word).sum() for words in frame["tokens"]]).groupby("source")["n"].sum())


def export():
    stored("source", "tokens").explode("tokens").value_counts().to_csv("frequencies.csv")


def around(word, width):
    for words in stored("tokens")["tokens"]:
        for at in np.flatnonzero(words == word):
            yield words[max(0, at - width) : at], words[at + 1 : at + 1 + width]


def kwic(word):
    for left, right in around(word, 8):
        print(*left, word, *right)


def cooccurrences(word):
    print(Counter(each for sides in around(word, 5) for side in sides for each in side))


def aligned(frame, a, b):
    from sklearn.feature_extraction.text import TfidfVectorizer

    frame = frame[frame["source"].isin([a, b])].reset_index(drop=True)
    if "date" not in frame:
        return frame
    vectors = TfidfVectorizer(sublinear_tf=True, stop_words="english").fit_transform(frame["text"])
    days, kept = pd.to_datetime(frame["date"], format="mixed", errors="coerce"), set()
    for day, rows in frame[frame["source"] == a].groupby(days).groups.items():
        near = frame.index[(frame["source"] == b) & ((days - day).abs().dt.days <= 3)]
        one, other = (vectors[rows] @ vectors[near].T >= 0.185).nonzero()
        kept |= {*rows[one], *near[other]}
    return frame.loc[sorted(kept)]


def align(a, b):
    print(len(aligned(two_sides(a, b, *{"date", "text"} & {*stored_columns()}), a, b)))


def corpus_file(documents, name):
    with open(name, "w") as file:
        file.writelines(" ".join(word for word in words if word[0].isalnum()) + "\n" for words in documents)
    return name


def skipgram(epochs):
    from gensim.models import Word2Vec

    Word2Vec(
        corpus_file=corpus_file(stored("tokens")["tokens"], "all.txt"), epochs=int(epochs), **SETTINGS
    ).wv.save("sg.kv")


def compare(a, b):
    from gensim.models import Word2Vec

    frame = aligned(two_sides(a, b), a, b)
    frame[["source", "text"]].to_parquet("compared.parquet")
    sides = [frame["tokens"][frame["source"] == side] for side in (a, b)]
    model = Word2Vec(corpus_file=corpus_file(sides[0], "a.txt"), epochs=15, **SETTINGS)
    before = pd.DataFrame(model.wv.vectors.copy(), model.wv.index_to_key)
    before.to_pickle("before.pickle")
    model.build_vocab(corpus_file=corpus_file(sides[1], "b.txt"), update=True)
    model.train(corpus_file="b.txt", total_words=model.corpus_total_words, epochs=5)
    n_a, n_b = (side.explode().value_counts() for side in sides)
    shift = pd.Series(np.linalg.norm(model.wv[before.index] - before, axis=1), before.index)
    table = pd.DataFrame(
        {"shift": shift, "total": n_a + n_b, "gap": np.log(n_a / n_a.sum() / (n_b / n_b.sum()))}
    ).dropna()
    print(
        table.corr(),
        table[(table["gap"].abs() < 0.1) & (table > table.mean())[["shift", "total"]].all(axis=1)],
    )


def procrustes():
    from gensim.models import Word2Vec
    from scipy.linalg import orthogonal_procrustes

    a, other = pd.read_pickle("before.pickle"), Word2Vec(corpus_file="b.txt", epochs=15, **SETTINGS).wv
    a = a[a.index.isin(other.index_to_key)]
    x, y = (rows / np.linalg.norm(rows, axis=1, keepdims=True) for rows in (a.to_numpy(), other[a.index]))
    print(1 - (x @ orthogonal_procrustes(x, y)[0] * y).sum(1))


def distances():
    """Those between the 100 commonest words, before the update only."""
    from sklearn.metrics.pairwise import cosine_distances

    before = pd.read_pickle("before.pickle").head(100)
    print(pd.DataFrame(cosine_distances(before), before.index, before.index).stack())


def classify():
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.model_selection import cross_val_score
    from sklearn.pipeline import make_pipeline
    from sklearn.svm import LinearSVC

    frame, model = (
        pd.read_parquet("compared.parquet"),
        make_pipeline(TfidfVectorizer(ngram_range=(1, 2)), LinearSVC()),
    )
    print(cross_val_score(model, frame["text"], frame["source"], cv=10).mean())


@cache
def token_ids():
    tokens = stored("tokens")["tokens"].explode()
    return pd.factorize(tokens, use_na_sentinel=False)[0], tokens.index.to_numpy()


@cache
def window_counts(window):
    from scipy.sparse import coo_array

    ids, article = token_ids()
    counts = np.bincount(ids)
    total = coo_array((len(counts),) * 2, dtype=np.float32).tocsr()
    for d in range(1, window + 1):
        same = article[d:] == article[:-d]
        total += coo_array(
            (np.full(same.sum(), window + 1 - d, np.float32), (ids[d:][same], ids[:-d][same])), total.shape
        ).tocsr()
    kept = np.argsort(-counts)[: (counts > 1).sum()]
    return total[kept][:, kept]


def counted(method):
    from scipy.sparse import hstack, save_npz

    before = window_counts(4 if method == "coals" else 5)
    table = (
        hstack([before, before.T])
        if method == "hal"
        else (before + before.T)[:, : 14_000 if method == "coals" else None].tocoo()
    )
    if method != "hal":
        total, r, c = (
            table.sum(dtype=float),
            table.sum(1).astype(float)[table.row],
            table.sum(0).astype(float),
        )
        if method == "coals":
            c = c[table.col]
            table.data = np.sqrt(
                ((total * table.data - r * c) / np.sqrt(r * (total - r) * c * (total - c))).clip(0)
            )
        else:
            table.data = np.log(table.data / r / (c**0.75 / (c**0.75).sum())[table.col]).clip(0)
        table.eliminate_zeros()
    save_npz(method, table.tocsr().astype(np.float32), compressed=False)


def lsa():
    from sklearn.decomposition import TruncatedSVD
    from sklearn.feature_extraction.text import CountVectorizer

    counts = (
        CountVectorizer(analyzer=list, dtype=np.float32).fit_transform(stored("tokens")["tokens"]).T.tocsr()
    )
    counts = counts[np.asarray(counts.sum(1)).ravel() > 1].tocoo()
    shares = counts.data / np.bincount(counts.row, counts.data)[counts.row]
    weight = 1 + np.bincount(counts.row, shares * np.log(shares)) / np.log(counts.shape[1])
    counts.data = (np.log2(1 + counts.data) * weight[counts.row]).astype(np.float32)
    np.save("lsa", TruncatedSVD(min(300, counts.shape[1] - 1)).fit_transform(counts.tocsr()))


def grid():
    """The building alone: scoring takes next to nothing."""
    for method in ("hal", "coals", "ppmi"):
        counted(method)
    lsa()


def neighbors(word):
    from gensim.models import KeyedVectors

    print(KeyedVectors.load("sg.kv").most_similar(word))


def sparse_neighbors():
    from scipy.sparse import load_npz
    from sklearn.metrics.pairwise import cosine_similarity

    space = load_npz("hal.npz")
    print(np.argsort(-cosine_similarity(space[[500]], space)[0])[:10])


def evaluate(file):
    from gensim.models import KeyedVectors

    print(KeyedVectors.load("sg.kv").evaluate_word_pairs(file))


def export_vectors():
    from gensim.models import KeyedVectors

    KeyedVectors.load("sg.kv").save_word2vec_format("sg.bin", binary=True)


def import_vectors():
    from gensim.models import KeyedVectors

    KeyedVectors.load_word2vec_format("sg.bin", binary=True).save("imported.kv")


def run(steps):
    """Call the function that the command line names, in its folder."""
    os.chdir(sys.argv[2])
    steps[sys.argv[1]](*sys.argv[3:])


if __name__ == "__main__":
    run(globals())
