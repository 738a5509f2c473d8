"""Numbering the distinct values of an array."""

from typing import Any

import numpy as np
from numba import njit
from numpy.typing import NDArray

MIX = np.uint64(0x9E3779B97F4A7C15)  # 2**64 over the golden ratio; multiplying by it spreads a number's bits


def numbered(values: NDArray[Any]) -> tuple[NDArray[np.int64], NDArray[Any]]:
    """For integers that are not negative: each one's code, and the distinct ones, in order of appearance."""
    codes, distinct = _numbered(values.astype(np.uint64, copy=False), (2 * len(values) + 1).bit_length())
    return codes, distinct.astype(values.dtype, copy=False)


@njit(cache=True, nogil=True)
def _numbered(values: NDArray[np.uint64], width: int) -> tuple[NDArray[np.int64], NDArray[np.uint64]]:
    """A slot of the hash table holds a code plus one."""
    table, shift, mask = np.zeros(1 << width, np.uint32), np.uint64(64 - width), np.uint64((1 << width) - 1)
    codes, distinct, n = np.empty(len(values), np.int64), np.empty(len(values), np.uint64), 0
    for at, value in enumerate(values):
        slot = value * MIX >> shift
        while table[slot] and distinct[np.int64(table[slot]) - 1] != value:
            slot = slot + np.uint64(1) & mask
        if not table[slot]:
            table[slot], distinct[n] = n + 1, value
            n += 1
        codes[at] = np.int64(table[slot]) - 1
    return codes, distinct[:n]
