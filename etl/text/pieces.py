"""Cutting UTF-8 into pieces and numbering the distinct ones, so that Python sees each only once."""

import numpy as np
from numba import njit
from numpy.typing import NDArray

from lexhouse.etl.numbering import MIX

LINE_END, TEXT_END = -1, -2  # what stands among the numbers for a newline, and for the byte that ends a text
END_BYTE = b"\xff"  # no UTF-8 holds it
MAX_PIECES = 2_000_000  # past this, users of a table start a new one, to bound its memory
_INSIDE, _BETWEEN = 0, 1
_STRETCH = 2048  # bytes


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
        numbers = self._numbers(data)
        return numbers, self._spelled[known : self._starts[self.count]].tobytes().decode().split("\n")[:-1]

    def _numbers(self, data: bytes) -> NDArray[np.int32]:
        padded = np.frombuffer(data + b"\n".ljust(8, b"\0"), np.uint8)
        numbers, at, n = np.empty(len(data) + 1, np.int32), 0, 0
        while True:
            at, n, self.count = _scan(
                *(padded, _octets(padded), at, numbers, n, self._kinds, self._table),
                *(self._spelled, _octets(self._spelled), self._starts, self.count),
            )
            if at > len(data):
                return numbers[: n - 1]
            old, capacity = self._spelled[: self._starts[self.count]].tobytes(), len(self._starts) - 1
            self._allocate(capacity * (4 if self.count == capacity else 1), 4 * len(self._spelled))
            self._numbers(old)


def _octets(data: NDArray[np.uint8]) -> NDArray[np.uint64]:
    """Item i is the eight bytes from byte i on."""
    return np.ndarray(len(data) - 7, "<u8", data, strides=(1,))


@njit(cache=True)
def _cut(octet: np.uint64, length: np.uint64) -> np.uint64:
    """Without the bytes past `length`."""
    return octet << np.uint64(8) * (np.uint64(8) - min(length, np.uint64(8)))


@njit(cache=True, nogil=True)
def _scan(
    data: NDArray[np.uint8],
    octets: NDArray[np.uint64],
    start: int,
    numbers: NDArray[np.int32],
    n: int,
    kinds: NDArray[np.int8],
    table: NDArray[np.uint64],
    spelled: NDArray[np.uint8],
    spelled_octets: NDArray[np.uint64],
    starts: NDArray[np.int64],
    count: int,
) -> tuple[int, int, int]:
    """Go on until the data or the room runs out. The data ends in a newline and seven spare bytes.

    A slot holds a piece's first eight bytes, and its length and number, so only longer pieces need `spelled`.
    Each stage is a loop of its own over a stretch, so that its cache misses overlap. Unsigned indices spare
    numba's check for negative ones.
    """
    one, eight, half, mask = np.uint64(1), np.uint64(8), np.uint64(32), np.uint64(len(table) - 1)
    ends = np.empty(_STRETCH, np.uint64)
    slots, entries = ends.copy(), ends.copy()
    first, size = np.uint64(start), len(data) - 7
    for low in range(start, size, _STRETCH):
        found = np.uint64(0)
        for place in range(np.uint64(low), np.uint64(min(low + _STRETCH, size))):
            ends[found] = place
            found += np.uint64(kinds[data[place]] != _INSIDE)
        at = first
        for i in range(found):
            mixed = _cut(octets[at], max(ends[i] - at, one)) * MIX
            while at + eight < ends[i]:
                at += eight
                mixed = ((mixed ^ mixed >> half) + _cut(octets[at], ends[i] - at)) * MIX
            slots[i], at = (mixed ^ mixed >> half) * MIX >> half & mask, ends[i] + one
        for i in range(found):
            entries[i] = table[slots[i], 1]
        for i in range(found):
            end, slot = ends[i], slots[i]
            if end > first:
                head, entry = _cut(octets[first], end - first), entries[i] or table[slot, 1]
                while entry:
                    if table[slot, 0] == head and entry >> half == end - first:
                        at = first + eight
                        shift = np.uint64(starts[np.uint32(entry)]) - first if at < end else at
                        while at < end and not _cut(octets[at] ^ spelled_octets[at + shift], end - at):
                            at += eight
                        if at >= end:
                            break
                    slot = slot + one & mask
                    entry = table[slot, 1]
                if not entry:
                    own, length = starts[count], np.int64(end - first)
                    if count + 1 == len(starts) or own + length + 8 >= len(spelled):
                        return int(np.int64(first)), n, count
                    for x in range(length):
                        spelled[own + x] = data[np.int64(first) + x]
                    spelled[own + length], starts[count + 1] = 10, own + length + 1
                    entry = end - first << half | np.uint64(count)
                    table[slot, 0], table[slot, 1] = head, entry
                    count += 1
                numbers[n] = np.int32(entry)
                n += 1
            if kinds[data[end]] < 0:
                numbers[n] = kinds[data[end]]
                n += 1
            first = end + one
    return size, n, count
