"""Telling forms of one word from different words, by the vocabulary alone, so in any language and without lemmas."""

from collections import defaultdict
from collections.abc import Iterable

SHORTEST_STEM, LONGEST_ENDING = 3, 4
REGULAR_SHARE, REGULAR_COUNT = 0.003, 3  # of the words, that must show an alternation for it to be regular


class Endings:
    """Two words are forms of one if they differ in endings that many other stems take too, as -s and -ed."""

    def __init__(self, words: Iterable[str]) -> None:
        self._stems: dict[str, set[str]] = defaultdict(set)
        for word in words:
            for cut in range(max(SHORTEST_STEM, len(word) - LONGEST_ENDING), len(word) + 1):
                self._stems[word[cut:]].add(word[:cut])
        self._known: dict[tuple[str, str], bool] = {}
        self._regular = max(REGULAR_SHARE * len(self._stems[""]), REGULAR_COUNT)

    def are_forms(self, one: str, other: str) -> bool:
        if one[:SHORTEST_STEM] != other[:SHORTEST_STEM]:
            return False
        cut = next(
            (at for at, (x, y) in enumerate(zip(one, other, strict=False)) if x != y),
            min(len(one), len(other)),
        )
        if (pair := (one[cut:], other[cut:])) not in self._known:
            self._known[pair] = len(self._stems[pair[0]] & self._stems[pair[1]]) >= self._regular
        return one == other or self._known[pair]
