"""Cutting UTF-8 into pieces and numbering the distinct ones, so that Python sees each only once."""

import numpy as np
from numba import njit
from numpy.typing import NDArray

LINE_END, TEXT_END = -1, -2  # what stands among the numbers for a newline, and for the byte that ends a text
END_BYTE = b"\xff"  # no UTF-8 holds it
MAX_PIECES = 2_000_000  # past this, users of a table start a new one, to bound its memory
_INSIDE, _BETWEEN = 0, 1
_MIX = np.uint64(0x9E3779B97F4A7C15)


class Pieces:
    """A hash table of the stretches between `separators` and line ends, numbered in order of appearance."""

    def __init__(self, separators: bytes = b"") -> None:
        self._kinds = np.full(256, _INSIDE, np.int8)
        self._kinds[list(separators)] = _BETWEEN
        self._kinds[[ord("\n"), ord(END_BYTE)]] = LINE_END, TEXT_END
        self._allocate(2**14, 2**17)

    def _allocate(self, capacity: int, size: int) -> None:
        self._table = np.zeros((2 * capacity, 2), np.uint64)
        self._spelled = np.empty(size, np.uint8)  # every piece, each with a newline after it
        self._starts = np.zeros(capacity + 1, np.int64)
        self.count = 0

    def split(self, data: bytes) -> tuple[NDArray[np.int32], list[str]]:
        """The numbers of the pieces, with LINE_END and TEXT_END among them, and the pieces that are new."""
        known = self._starts[self.count]
        numbers = self._numbers(np.frombuffer(data + b"\n", np.uint8))[:-1]
        return numbers, self._spelled[known : self._starts[self.count]].tobytes().decode().split("\n")[:-1]

    def _numbers(self, data: NDArray[np.uint8]) -> NDArray[np.int32]:
        numbers, at, n = np.empty(len(data), np.int32), 0, 0
        while True:
            at, n, self.count = _scan(
                data, at, numbers, n, self._kinds, self._table, self._spelled, self._starts, self.count
            )
            if at == len(data):
                return numbers[:n]
            old, capacity = self._spelled[: self._starts[self.count]].tobytes(), len(self._starts) - 1
            self._allocate(capacity * (2 if self.count == capacity else 1), 2 * len(self._spelled))
            self._numbers(np.frombuffer(old, np.uint8))


@njit(cache=True, nogil=True)
def _scan(
    data: NDArray[np.uint8],
    start: int,
    numbers: NDArray[np.int32],
    written: int,
    kinds: NDArray[np.int8],
    table: NDArray[np.uint64],
    spelled: NDArray[np.uint8],
    starts: NDArray[np.int64],
    count: int,
) -> tuple[int, int, int]:
    """Go on until the data, which ends in a newline, or the room runs out.

    A slot holds a piece's last eight bytes, and its length and number. Only longer pieces need a look at `spelled`.
    Indices are unsigned, which spares numba's check for negative ones.
    """
    one, byte, half, mask = np.uint64(1), np.uint64(8), np.uint64(32), np.uint64(len(table) - 1)
    at, n = np.uint64(start), np.uint64(written)
    while at < np.uint64(len(data)):
        first, tail, mixed = at, np.uint64(0), np.uint64(0)
        while kinds[data[at]] == _INSIDE:
            tail = tail << byte | data[at]
            mixed = (mixed << np.uint64(5)) + mixed ^ tail
            at += one
        length = at - first
        if length:
            slot = (mixed ^ mixed >> half) * _MIX >> half & mask
            entry = table[slot, 1]
            while entry:
                if table[slot, 0] == tail and entry >> half == length:
                    same, own = byte, np.uint64(starts[np.uint32(entry)])
                    while same < length and spelled[own + same - byte] == data[first + same - byte]:
                        same += one
                    if same >= length:
                        break
                slot = slot + one & mask
                entry = table[slot, 1]
            if not entry:
                end = starts[count] + np.int64(length)
                if count + 1 == len(starts) or end >= len(spelled):
                    return np.int64(first), np.int64(n), count
                for x in range(length):
                    spelled[starts[count] + np.int64(x)] = data[first + np.uint64(x)]
                spelled[end], starts[count + 1] = 10, end + 1
                entry = length << half | np.uint64(count)
                table[slot, 0], table[slot, 1] = tail, entry
                count += 1
            numbers[n] = np.int32(entry)
            n += one
        if kinds[data[at]] < 0:
            numbers[n] = kinds[data[at]]
            n += one
        at += one
    return len(data), np.int64(n), count
