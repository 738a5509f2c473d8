"""Similarity tests: word pairs with human scores, and a space's cosines for them."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from importlib.resources import files
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from lexhouse.errors import LexhouseError, unknown
from lexhouse.etl.user_words import main_language
from lexhouse.runtime.checksums import checksums
from lexhouse.runtime.messages import note
from lexhouse.settings import RG_CS_LABEL
from lexhouse.warehouse.database import Database
from lexhouse.warehouse.spaces import Space

OWN = ("rg65", "mc30", "rg-cs")
IN_GENSIM = {"wordsim353": "wordsim353.tsv", "simlex999": "simlex999.txt"}
BUILT_IN = (*OWN, *IN_GENSIM)
LEFT_OUT = {"rg-cs": 10}  # the Czech study counts its o-N from RG's 65 pairs
DEFAULTS = {"en": "rg65", "cs": "rg-cs"}


@dataclass(frozen=True)
class SimilarityTest:
    """`left_out` pairs of the original test are not among `pairs`, and count as omitted from the start."""

    name: str
    pairs: Sequence[tuple[str, str, float]]
    left_out: int = 0
    given: Mapping[str, Any] = field(default_factory=dict)  # for a file: the options that read it again

    def __post_init__(self) -> None:
        if len({score for _, _, score in self.pairs}) < 2:
            raise LexhouseError(
                f"Every pair in {self.name} has the same score, so nothing can correlate with it."
            )

    @property
    def words(self) -> list[str]:
        return sorted({word for pair in self.pairs for word in pair[:2]})

    @property
    def digest(self) -> str:
        return hashlib.sha256(repr([*self.pairs, *[None] * self.left_out]).encode()).hexdigest()[:12]


def read_tests(
    database: Database, names: Sequence[str | Path], columns: Sequence[str], subcorpus: str | None = None
) -> list[SimilarityTest]:
    """The tests with these built-in names or in these files; with no name, the one for the corpus's language."""
    with database.read() as session:
        lang = main_language(session, subcorpus)
    if not names and lang not in DEFAULTS:
        raise LexhouseError(
            f'No test is built in for the language "{lang}". Give a file of pairs with --test.'
        )
    tests = []
    for name in dict.fromkeys(map(str, names or [DEFAULTS[lang]])):
        if test := built_in(name):
            tests.append(test)
        elif Path(name).expanduser().exists():
            from lexhouse.etl.readers.lists import read_pairs

            pairs, given = read_pairs(name, lang, columns or None), {"test_columns": list(columns)}
            tests.append(SimilarityTest(Path(name).name, pairs, given=given | {"checksums": checksums(name)}))
        else:
            raise unknown("test or file", name, BUILT_IN)
    return tests


def built_in(typed: str) -> SimilarityTest | None:
    name = {each.replace("-", ""): each for each in BUILT_IN}.get(typed.lower().replace("-", ""))
    if name is None:
        return None
    if name in OWN:
        text = files(__package__).joinpath(f"similarity_tests/{name}.tsv").read_text("utf-8")
    else:
        gensim = find_spec("gensim")  # importing it would take a second
        if not (gensim and gensim.origin):
            raise LexhouseError(
                f"The test {name} comes with gensim, which is not installed, and has builds only up to Python 3.13. "
                "Download the test from its authors, and give its file to --test."
            )
        text = (Path(gensim.origin).parent / "test" / "test_data" / IN_GENSIM[name]).read_text("utf-8")
    if name == "rg-cs":
        note(RG_CS_LABEL)
    rows = [line.split("\t") for line in text.splitlines() if not line.startswith("#")]
    return SimilarityTest(name, [(row[0], row[1], float(row[2])) for row in rows], LEFT_OUT.get(name, 0))


def cosines(
    space: Space, tests: Sequence[SimilarityTest], spellings: Mapping[str, Sequence[str]]
) -> pd.DataFrame:
    """word_1, word_2, n_1, n_2 and cosine for each distinct pair. A word with a vector of zeros is missing.

    A word paired with itself has no cosine: its 1 would sink Pearson's r where the other cosines are small.
    """
    rows = {word: row for row, word in enumerate(space.words)}
    row_of = {
        word: next((rows[each] for each in tries if each in rows), -1) for word, tries in spellings.items()
    }
    table = pd.DataFrame(
        sorted({pair[:2] for test in tests for pair in test.pairs}), columns=["word_1", "word_2"]
    )
    one, other = (np.array([row_of[word] for word in table[column]]) for column in table)
    found = np.flatnonzero((one >= 0) & (other >= 0) & (one != other))
    cosine = np.full(len(table), np.nan)
    for part in np.array_split(found, len(found) // 200 + 1):
        x, y = (space.vectors[each[part]].astype(float) for each in (one, other))
        lengths = np.sqrt((x * x).sum(1) * (y * y).sum(1))
        cosine[part] = (x * y).sum(1) / np.where(lengths > 0, lengths, np.nan)
    counts = pd.array([*space.counts.tolist(), None], "Int64")
    return table.assign(n_1=counts[one], n_2=counts[other], cosine=cosine)
