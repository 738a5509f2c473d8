"""Counting terms by article: the matrix behind alignment, LSA and the classifier."""

import numpy as np
from numba import njit
from numpy.typing import NDArray
from scipy.sparse import csr_array


def article_terms(
    terms: NDArray[np.int32], starts: NDArray[np.int64], size: int, chosen: NDArray[np.integer] | None = None
) -> csr_array:
    """The (articles, size) matrix of counts, or its `chosen` columns. Terms outside 0 to size - 1 are left out."""
    chosen = np.arange(size) if chosen is None else chosen
    column_of = np.full(size + 1, len(chosen), np.int32)
    column_of[chosen] = np.arange(len(chosen))
    # The pages of these that are never written take no memory.
    columns, counts = np.empty(len(terms) + 1, np.int32), np.empty(len(terms) + 1, np.float32)
    pointers = _article_terms(terms, starts, column_of, columns, counts)
    columns.resize(pointers[-1], refcheck=False)
    counts.resize(pointers[-1], refcheck=False)
    pointers = pointers.astype(np.int32 if len(columns) < 2**31 else np.int64)
    return csr_array((counts, columns, pointers), shape=(len(starts) - 1, len(chosen)))


@njit(cache=True, nogil=True)
def holders(
    terms: NDArray[np.int32], starts: NDArray[np.int64], size: int, groups: NDArray[np.int64]
) -> NDArray[np.int32]:
    """(size, 2): how many articles hold each term, and how many groups. Terms of -1 are left out.

    `groups` has rows of an article and its group, with those of one group together.
    """
    found = np.zeros(
        (size + 1, 4), np.int32
    )  # the two counts, and the last article and group that were counted
    for row in range(len(groups)):
        article, group = groups[row, 0] + 1, groups[row, 1] + 1
        for term in terms[starts[article - 1] : starts[article]]:
            found[term, 0] += found[term, 2] != article
            found[term, 1] += found[term, 3] != group
            found[term, 2], found[term, 3] = article, group
    return found[:size, :2]


def holding_articles(counts: csr_array) -> NDArray[np.int64]:
    """For each column of an `article_terms` matrix, the number of articles that hold the term."""
    return _cells_by_column(counts.indices, counts.shape[1])


def inverse_frequencies(articles: int, holding: NDArray[np.integer]) -> NDArray[np.float64]:
    """idf = 1 + ln((1 + n) / (1 + df)), for terms that `holding` of the n `articles` have; as in scikit-learn."""
    return 1 + np.log((1 + articles) / (1 + holding))


def tf_idf(counts: csr_array, idf: NDArray[np.floating] | None = None, sublinear: bool = True) -> csr_array:
    """Turn (articles, terms) counts, in place, into unit rows of (1 + ln tf) · idf, or of tf · idf.

    Without `idf`, it is that of these articles.
    """
    if idf is None:
        idf = inverse_frequencies(counts.shape[0], holding_articles(counts))
    if sublinear:
        np.log(counts.data, out=counts.data)
        counts.data += 1
    _to_unit_rows(counts.indptr, counts.indices, counts.data, idf)
    return counts


@njit(cache=True, nogil=True)
def _cells_by_column(columns: NDArray[np.integer], size: int) -> NDArray[np.int64]:
    cells = np.zeros(size, np.int64)
    for column in columns:
        cells[column] += 1
    return cells


@njit(cache=True, nogil=True)
def _to_unit_rows(
    pointers: NDArray[np.integer],
    columns: NDArray[np.integer],
    values: NDArray[np.floating],
    idf: NDArray[np.floating],
) -> None:
    for row in range(len(pointers) - 1):
        squares = 0.0
        for cell in range(pointers[row], pointers[row + 1]):
            values[cell] *= values.dtype.type(idf[columns[cell]])
            squares += np.float64(values[cell]) ** 2
        length = values.dtype.type(max(np.sqrt(squares), 1e-30))
        for cell in range(pointers[row], pointers[row + 1]):
            values[cell] /= length


@njit(cache=True, nogil=True)
def _article_terms(
    terms: NDArray[np.int32], starts: NDArray[np.int64], column_of: NDArray[np.int32], columns: NDArray[np.int32],
    counts: NDArray[np.float32],
) -> NDArray[np.int64]:  # fmt: skip
    """Fill `columns` and `counts`, and return where each article starts in them.

    The last of `column_of` stands for none. No branch depends on a term, which the processor could not foresee.
    """
    size, none = np.uint64(len(column_of) - 1), column_of[-1]
    pointers, tally, n = np.zeros(len(starts), np.int64), np.zeros(none + 1, np.int32), np.uint64(0)
    for article in range(len(starts) - 1):
        tally[none] = 1
        for term in terms[starts[article] : starts[article + 1]]:
            columns[n] = column = np.uint32(column_of[min(np.uint64(term), size)])
            n += np.uint64(tally[column] == 0)
            tally[column] += 1
        pointers[article + 1] = n
        for cell in range(pointers[article], pointers[article + 1]):
            counts[cell], tally[columns[cell]] = tally[columns[cell]], 0
    return pointers
