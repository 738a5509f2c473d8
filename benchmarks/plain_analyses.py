"""Plain scripts for keywords, contexts, wording and time: `plain_analyses.py STEP FOLDER ARGUMENTS`.

They read the corpus that `plain.py load` stored. All take the token as the unit of evidence, hold nothing equal and
keep boilerplate and reprints. Contexts are counted rather than trained, which is the faster way.
"""

from collections import Counter

import numpy as np
import pandas as pd
from plain import field_and_values, run, stored, stored_columns, two_sides

WINDOW, CONTEXTS, MIN_COUNT = 5, 2000, 20


def adjusted(p):
    from scipy.stats import false_discovery_control

    return false_discovery_control(np.nan_to_num(p, nan=1))


def keyness(frame, a, b):
    from scipy.special import xlogy
    from scipy.stats import chi2

    counts = {side: frame["tokens"][frame["source"] == side].explode().value_counts() for side in (a, b)}
    table = pd.DataFrame(counts).fillna(0)
    table = table[table.sum(axis=1) >= 5]
    expected = np.outer(table.sum(axis=1), table.sum() / table.sum().sum())
    g2 = 2 * xlogy(table, table / expected).sum(axis=1)
    log_ratio = np.log2((table[a] + 0.5) / table[a].sum() / ((table[b] + 0.5) / table[b].sum()))
    return table.assign(g2=g2, log_ratio=log_ratio, q=adjusted(chi2.sf(g2, 1))).sort_values("g2")


def keywords(a, b):
    """Log-likelihood, log ratio and Benjamini and Hochberg's q for every word."""
    print(keyness(two_sides(a, b, "tokens"), a, b))


def context_counts(documents, parts):
    """The words of some frequency, commonest first; and for each part of the documents, a (words, contexts) matrix."""
    from scipy.sparse import coo_array

    tokens = documents.reset_index(drop=True).explode().dropna()
    ids, words = pd.factorize(tokens)
    counts = np.bincount(ids)
    order = np.argsort(-counts)[: (counts >= MIN_COUNT).sum()]
    ranks = np.full(len(words), -1, np.int32)
    ranks[order] = np.arange(len(order))
    ids, articles, shape = ranks[ids], tokens.index.to_numpy(), (len(order), min(CONTEXTS, len(order)))
    matrices, part_of_token = [], parts[articles]
    for part in range(parts.max() + 1):
        is_own = (part_of_token == part) & (ids >= 0)
        own, article, total = ids[is_own], articles[is_own], coo_array(shape, dtype=np.float32).tocsr()
        for distance in range(1, WINDOW + 1):
            same = article[distance:] == article[:-distance]
            left, right = own[:-distance][same], own[distance:][same]
            rows, columns = np.concatenate([left, right]), np.concatenate([right, left])
            kept = columns < shape[1]
            total += coo_array((np.ones(kept.sum(), np.float32), (rows[kept], columns[kept])), shape).tocsr()
        matrices.append(total)
    return words[order], matrices


def ppmi_rows(counts):
    """Each row's positive PMI, at length 1."""
    from sklearn.preprocessing import normalize

    table = counts.tocoo(copy=True)
    expected = counts.sum(1)[table.row] * counts.sum(0)[table.col] / counts.sum()
    table.data = np.log(table.data / expected).clip(0)
    return normalize(table.tocsr())


def distance(one, other):
    return 1 - ppmi_rows(one).multiply(ppmi_rows(other)).sum(1)


def findings(a, b):
    """Keywords, the distance between each word's contexts on the two sides, and choices.

    A choice is one of the 5,000 commonest words and its nearest neighbour, with a chi-square test of their counts.
    It leaves out any test of the contexts, collocates, lines, and choices of several words.
    """
    from scipy.stats import chi2
    from sklearn.decomposition import TruncatedSVD
    from sklearn.preprocessing import normalize

    frame = two_sides(a, b, "tokens")
    keys = keyness(frame, a, b)
    words, (in_a, in_b) = context_counts(frame["tokens"], (frame["source"] == b).to_numpy(int))
    keys.assign(distance=pd.Series(distance(in_a, in_b), words)).to_parquet("findings.parquet")
    vectors = normalize(TruncatedSVD(100).fit_transform(ppmi_rows(in_a + in_b)))
    pd.DataFrame(vectors, words).to_pickle("pooled.pickle")
    cosines = vectors[:5000] @ vectors[:5000].T
    np.fill_diagonal(cosines, -1)
    pairs = pd.DataFrame({"one": words[:5000], "other": words[cosines.argmax(1)]})
    (k, m), (n, o) = (keys.loc[pairs[each], [a, b]].to_numpy().T for each in ("one", "other"))
    statistic = (k + m + n + o) * (k * o - m * n) ** 2 / ((k + m) * (n + o) * (k + n) * (m + o))
    pairs.assign(q=adjusted(chi2.sf(statistic, 1))).to_parquet("choices.parquet")


def stored_choices():
    """The first of those that `findings` stored, without lines."""
    print(pd.read_parquet("choices.parquet").nsmallest(20, "q"))


def plot():
    """Distance against frequency, from what `findings` stored, with 20 labels that may overlap."""
    import matplotlib.pyplot as plt

    table = pd.read_parquet("findings.parquet").dropna()
    table["total"] = table.iloc[:, :2].sum(axis=1)
    axes = table.plot.scatter("total", "distance", logx=True, s=4)
    for word, each in table.nlargest(20, "distance").iterrows():
        axes.annotate(word, (each["total"], each["distance"]))
    plt.savefig("plain.png", dpi=200)


def contexts(documents, word):
    """For each use of a word, its document's label and the words around it."""
    for label, words in documents.items():
        for at in np.flatnonzero(words == word):
            yield label, [*words[max(0, at - WINDOW) : at], *words[at + 1 : at + 1 + WINDOW]]


def explain(a, b, word):
    """A word's count, commonest collocates and first lines on each side. It leaves out neighbours."""
    for side, own in two_sides(a, b, "tokens").groupby("source"):
        lines = [around for _, around in contexts(own["tokens"], word)]
        print(side, len(lines), Counter(each for line in lines for each in line).most_common(20), lines[:5])


def uses(documents, expression):
    """How often each document has these words in a row."""
    first, *rest = expression.split()
    return [
        sum(list(words[at + 1 : at + 1 + len(rest)]) == rest for at in np.flatnonzero(words == first))
        for words in documents
    ]


def alternatives(a, b, *expressions):
    """The uses of two expressions on each side, and Fisher's test."""
    from scipy.stats import fisher_exact

    frame = two_sides(a, b, "tokens")
    table = pd.DataFrame({each: uses(frame["tokens"], each) for each in expressions})
    table = table.groupby(frame["source"]).sum()
    print(table, fisher_exact(table))


def phrases():
    """gensim's pairs of words by normalised PMI. It leaves out longer runs, which would take a second pass."""
    from gensim.models.phrases import Phrases

    model = Phrases((words.tolist() for words in stored("tokens")["tokens"]), 10, 0.5, scoring="npmi")
    print(pd.Series(model.export_phrases()).sort_values())


def axis(a, b, word, low, high):
    """A word's contexts between two poles, on each side, with a t-test over articles, in the space of `findings`."""
    from scipy.stats import ttest_ind

    vectors, frame = pd.read_pickle("pooled.pickle"), two_sides(a, b, "tokens")
    direction = vectors.reindex(high.split(",")).mean() - vectors.reindex(low.split(",")).mean()
    score = (vectors @ direction).to_dict()
    found = [(at, score.get(each)) for at, around in contexts(frame["tokens"], word) for each in around]
    positions = pd.DataFrame(found, columns=["article", "score"]).groupby("article")["score"].mean()
    print(ttest_ind(*(own for _, own in positions.groupby(frame["source"]))))


def date_column():
    return "date" if "date" in stored_columns() else "year"


def periods(frame, every):
    """Each article's decade, year or month as a number, or NaN."""
    if "year" in frame:
        years = pd.to_numeric(frame["year"], errors="coerce")
    else:
        days = pd.to_datetime(frame["date"], format="mixed", errors="coerce")
        years = days.dt.year + (days.dt.month - 1) / 12 if every == "month" else days.dt.year
    return years // 10 * 10 if every == "decade" else years


def timeline(word, every):
    """A word's uses per million tokens in each period, as a figure."""
    import matplotlib.pyplot as plt

    frame = stored("tokens", date_column())
    counts = pd.DataFrame({"n": uses(frame["tokens"], word), "size": frame["tokens"].map(len)})
    totals = counts.groupby(periods(frame, every)).sum()
    (1e6 * totals["n"] / totals["size"]).plot()
    plt.savefig("plain.png", dpi=200)


def trend(every):
    """For each word, the period that sets its earlier and later contexts furthest apart.

    It leaves out any test, the kind of change, collocates and lines.
    """
    frame = stored("tokens", date_column())
    parts, names = pd.factorize(periods(frame, every), sort=True)
    words, matrices = context_counts(frame["tokens"], parts)
    before, total, distances = 0 * matrices[0], sum(matrices), {}
    for name, matrix in zip(names[1:], matrices, strict=False):
        before = before + matrix
        is_seen = np.minimum(before.sum(1), (total - before).sum(1)) >= MIN_COUNT * WINDOW
        distances[name] = np.where(is_seen, distance(before, total - before), 0)
    table = pd.DataFrame(distances, words)
    print(
        pd.DataFrame({"turn": table.idxmax(axis=1), "distance": table.max(axis=1)}).nlargest(50, "distance")
    )


def term_counts(documents):
    """A (documents, terms) matrix of the words that are in 20 documents."""
    from sklearn.feature_extraction.text import CountVectorizer

    return CountVectorizer(analyzer=list, min_df=20, dtype=np.float32).fit_transform(documents)


def polarization(a, b, every):
    """Gentzkow, Shapiro and Taddy's leave-out estimate in each period, over single words and without bands."""
    from sklearn.preprocessing import normalize

    frame = two_sides(a, b, "tokens", date_column())
    counts, in_b = term_counts(frame["tokens"]), (frame["source"] == b).to_numpy()
    for period, rows in frame.groupby(periods(frame, every)).indices.items():
        sides = [normalize(counts[rows[in_b[rows] == side]], "l1").tocoo() for side in (False, True)]
        if min(side.shape[0] for side in sides) < 2:
            continue
        guesses = []
        for own, other in (sides, sides[::-1]):
            without = (np.asarray(own.sum(0))[0, own.col] - own.data) / (own.shape[0] - 1)
            both = without + np.asarray(other.mean(0))[0, own.col]
            guesses.append(own.data @ np.where(both > 0, without / both.clip(1e-12), 0.5) / own.shape[0])
        print(period, np.mean(guesses))


def slant(a, b, by):
    """Each value's mean score by a ridge regression on tf-idf that has not seen it, in five folds. No intervals."""
    from sklearn.feature_extraction.text import TfidfTransformer
    from sklearn.linear_model import Ridge

    (field, in_a), (_, in_b) = field_and_values(a), field_and_values(b)
    frame = stored(*{"tokens", field, by})
    vectors = TfidfTransformer(sublinear_tf=True).fit_transform(term_counts(frame["tokens"]))
    sides = frame[field].isin(in_b).to_numpy(float) - frame[field].isin(in_a).to_numpy(float)
    folds, scores = pd.factorize(frame[by])[0] % 5, np.zeros(len(frame))
    for fold in np.unique(folds):
        known = (folds != fold) & (sides != 0)
        scores[folds == fold] = Ridge().fit(vectors[known], sides[known]).predict(vectors[folds == fold])
    print(frame.assign(score=scores).groupby(by)["score"].mean().sort_values())


if __name__ == "__main__":
    run(globals())
