"""A truncated SVD of a sparse matrix, by randomised subspace iteration (Halko, Martinsson and Tropp 2011)."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from lexhouse.runtime.messages import note
from lexhouse.runtime.products import PANEL, Matrix, product
from lexhouse.runtime.progress import progress
from lexhouse.runtime.resources import require_memory

ITERATIONS = 4
EXACT_UP_TO = 1000  # the shorter side


def reduced(matrix: csr_array, dimensions: int, power: float, seed: int) -> Matrix:
    """U·S^power, with fewer dimensions if the matrix has a lower rank."""
    left, values = svd(matrix, dimensions, seed)
    if len(values) < dimensions:
        note(f"The text supports only {len(values)} of the {dimensions} dimensions.")
    if not len(values):
        return np.zeros((matrix.shape[0], 1), np.float32)
    left *= (values**power).astype(np.float32)
    return left


def svd(matrix: csr_array, k: int, seed: int = 1) -> tuple[Matrix, NDArray[np.float64]]:
    """The first k left singular vectors and singular values, without those that are zero."""
    is_tall = matrix.shape[0] >= matrix.shape[1]
    width = -(-(k + max(10, k // 6)) // PANEL) * PANEL
    dense = matrix.shape[0] * k + 2 * min(matrix.shape) * width + 2 * PANEL * max(matrix.shape)
    require_memory(16 * matrix.nnz + 4 * dense, "The SVD")
    tall, wide = (matrix, matrix.T.tocsr()) if is_tall else (matrix.T.tocsr(), matrix)
    vectors, values = _short_side(tall, wide, k, width, seed)
    del tall, wide
    if is_tall:
        vectors /= values.astype(np.float32)
        return product([matrix], vectors), values
    vectors[np.diff(matrix.indptr) == 0] = 0  # not rounding noise, which would have a direction
    return vectors, values


def _short_side(
    tall: csr_array, wide: csr_array, k: int, width: int, seed: int
) -> tuple[Matrix, NDArray[np.float64]]:
    """The singular vectors of the shorter side, as eigenvectors of wide·tall, and the singular values."""
    short = tall.shape[1]
    if short <= max(EXACT_UP_TO, width):
        basis, small = np.eye(short, dtype=np.float32), (wide.astype(float) @ tall.astype(float)).toarray()
    else:
        with progress("SVD", (ITERATIONS + 1) * width) as advance:
            basis = np.random.default_rng(seed).standard_normal((short, width), np.float32)
            for _ in range(ITERATIONS):
                basis = product([tall, wide], basis, advance)
                basis = _orthonormal(basis)
            small = _inner(basis, product([tall, wide], basis, advance))
    squares, rotation = np.linalg.eigh((small + small.T) / 2)
    top = np.flatnonzero(squares > max(squares[-1], 0) * 1e-9)[::-1][:k]
    return basis @ rotation[:, top].astype(np.float32), np.sqrt(squares[top])


def _orthonormal(columns: Matrix) -> Matrix:
    """An orthonormal basis of the columns' span, from their Gram matrix, which is far quicker than QR."""
    for _ in range(3):  # single precision leaves an ill-conditioned basis a little skew
        squares, rotation = np.linalg.eigh(_inner(columns, columns))
        kept = squares > squares[-1] * 1e-13
        columns = columns @ (rotation[:, kept] / np.sqrt(squares[kept])).astype(np.float32)
        if not kept.any() or squares[kept][0] > squares[-1] * 1e-7:
            break
    return columns


def _inner(one: Matrix, other: Matrix) -> NDArray[np.float64]:
    """oneᵀ·other, in doubles."""
    result = np.zeros((one.shape[1], other.shape[1]))
    for first in range(0, len(one), 4096):
        part = one[first : first + 4096].astype(float)
        result += part.T @ (part if other is one else other[first : first + 4096].astype(float))
    return result
