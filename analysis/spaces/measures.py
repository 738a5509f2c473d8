"""Alternatives to the shift, on two separately trained spaces. Each gives a change per word; 0 is none.

All take the vectors of the shared words, as unit rows in the same order, most frequent first.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import orthogonal_procrustes

from lexhouse.runtime.arrays import nearest, unit_rows
from lexhouse.runtime.resources import in_parallel
from lexhouse.warehouse.spaces import Space

Matrix = NDArray[np.float32]
BLOCK = 256


def shared_rows(one: Space, other: Space, min_count: int = 1) -> tuple[list[str], Matrix, Matrix]:
    rows = {word: row for row, word in enumerate(other.words) if other.counts[row] >= min_count}
    own = [row for row, word in enumerate(one.words) if word in rows and one.counts[row] >= min_count]
    words = [one.words[row] for row in own]
    return words, unit_rows(one.vectors[own]), unit_rows(other.vectors[[rows[word] for word in words]])


def procrustes(a: Matrix, b: Matrix) -> NDArray[np.floating]:
    """Cosine distance after the rotation that brings A nearest to B (Hamilton, Leskovec and Jurafsky 2016)."""
    rotation, _ = orthogonal_procrustes(a.astype(float), b)
    return 1 - np.einsum("ij,ij->i", a @ rotation, b)


def local(a: Matrix, b: Matrix, k: int = 25) -> NDArray[np.floating]:
    """Cosine distance between a word's similarities to the union of its k nearest in each space (the same)."""
    changes = []
    for rows, near_a, near_b in _neighbourhoods(a, b, k):
        union = np.sort(np.hstack([near_a, near_b]))
        is_first = np.diff(union, prepend=-1) != 0
        one, other = (np.einsum("id,ikd->ik", each[rows], each[union]) * is_first for each in (a, b))
        changes.append(1 - np.einsum("ik,ik->i", unit_rows(one), unit_rows(other)))
    return np.concatenate(changes)


def overlap(a: Matrix, b: Matrix, k: int = 1000) -> NDArray[np.floating]:
    """The share of a word's k nearest neighbours that the spaces do not have in common (Gonen et al. 2020).

    In a small vocabulary k is at most half of the words, since all of them would always overlap.
    """
    return np.concatenate(
        [
            1 - (np.diff(np.sort(np.hstack([near_a, near_b]))) == 0).sum(1) / near_a.shape[1]
            for _, near_a, near_b in _neighbourhoods(a, b, min(k, len(a) // 2))
        ]
    )


def rsa(a: Matrix, b: Matrix) -> NDArray[np.floating]:
    """1 − Pearson r between a word's similarities to all the others (Rodda, Senaldi and Lenci 2016)."""
    return 1 - _correlation(_similarity_sums(a, b), len(a) - 1)


def overall_rsa(a: Matrix, b: Matrix) -> float:
    """Pearson r between the two similarity matrices, off the diagonal."""
    return float(_correlation(_similarity_sums(a, b).sum(1), len(a) * (len(a) - 1)))


def _similarity_sums(a: Matrix, b: Matrix) -> NDArray[np.float64]:
    """Per word, Σx, Σy, Σx², Σy² and Σxy over its similarities x and y, without building either matrix."""
    x, y = a.astype(float), b.astype(float)
    products = [np.einsum("ij,ij->i", p @ (p.T @ q), q) for p, q in ((x, x), (y, y), (x, y))]
    return np.array([x @ x.sum(0), y @ y.sum(0), *products]) - 1


def _correlation(sums: NDArray[np.float64], n: int) -> NDArray[np.float64]:
    x, y, xx, yy, xy = sums
    return (xy - x * y / n) / np.sqrt(np.maximum((xx - x * x / n) * (yy - y * y / n), 1e-30))


def _neighbourhoods(a: Matrix, b: Matrix, k: int) -> Iterator[tuple[NDArray[np.intp], ...]]:
    """Blocks of rows, with each row's k nearest in A and in B."""
    blocks = np.array_split(np.arange(len(a)), len(a) // BLOCK + 1)
    return in_parallel(lambda rows: (rows, nearest(a, rows, k)[0], nearest(b, rows, k)[0]), blocks)


BY_NAME = {"procrustes": procrustes, "local": local, "rsa": rsa, "overlap": overlap}
