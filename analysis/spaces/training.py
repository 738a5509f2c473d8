"""Building a space by any method, and the `train` command."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, fields
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from lexhouse.analysis.spaces import cooccurrence, skipgram
from lexhouse.analysis.spaces.coals import coals
from lexhouse.analysis.spaces.hal import hal
from lexhouse.analysis.spaces.lsa import log_entropy
from lexhouse.analysis.spaces.ppmi import ppmi
from lexhouse.analysis.spaces.svd import reduced
from lexhouse.errors import LexhouseError, unknown
from lexhouse.etl.user_words import listed_phrases
from lexhouse.schema.parts.spaces import SPACE
from lexhouse.settings import (
    METHODS,
    Coals,
    Comparing,
    Hal,
    Lsa,
    Method,
    Ppmi,
    SkipGram,
    Words,
    refuse_others,
    take,
)
from lexhouse.warehouse import runs, subcorpora
from lexhouse.warehouse.article_terms import article_terms
from lexhouse.warehouse.database import Database
from lexhouse.warehouse.inputs import Inputs
from lexhouse.warehouse.records import find_space
from lexhouse.warehouse.session import Session
from lexhouse.warehouse.space_writer import store_space
from lexhouse.warehouse.spaces import Space, read_space
from lexhouse.warehouse.text import Text, read_text
from lexhouse.warehouse.tokens import member_ids


@dataclass(frozen=True)
class SpacePlan:
    """Everything that defines a space, but its corpus."""

    name: str
    method: str
    words: Words
    settings: Method

    @classmethod
    def parse(cls, name: str, method: str, options: dict[str, Any]) -> "SpacePlan":
        if method not in METHODS:
            raise unknown("method", method, METHODS)
        plan = cls(name, method, take(Words, options), take(METHODS[method], options))
        refuse_others(options, method, Words, METHODS[method])
        return plan

    def run(
        self, command: str, subcorpus: str | None, replace: bool, parents: Sequence[int] = (), **extra: Any
    ) -> runs.Run:
        settings: dict[str, Any] = {
            "method": self.method,
            "subcorpus": subcorpus,
            "phrases": [],
            "update": None,
            "threads": None,
        }
        inputs = Inputs(
            [subcorpus], parents, lemmas=self.words.unit == "lemma", classes=self.words.open_class
        )
        return runs.Run(
            command, SPACE, self.name, settings | extra, [self.words, self.settings], inputs, replace=replace
        )

    @property
    def text_key(self) -> tuple[Words, bool]:
        """Plans with the same key read the same text. Count spaces keep punctuation; skip-gram does not."""
        return self.words, self.method != "skipgram"

    @property
    def counts_key(self) -> Any:
        """Plans with the same text and this key share their counts."""
        if isinstance(self.settings, Hal | Coals | Ppmi):
            return self.method == "hal", self.settings.window, self.settings.weights
        return self.name if self.method == "skipgram" else self.method

    def read(self, session: Session, subcorpus: str | None, phrases: Sequence[Sequence[str]] = ()) -> Text:
        return read_text(
            session, member_ids(session, subcorpus), self.words, punctuation=self.text_key[1], phrases=phrases
        )


def build(text: Text, methods: Sequence[Method], start: Space | None = None) -> Iterator[Space]:
    """A space for each of some methods that share their counts.

    The text is counted now, once, and the iterator does not hold on to it.
    """
    first = methods[0]
    if isinstance(first, SkipGram):
        return iter([skipgram.train(text, np.arange(len(text)), first, start)])
    sizes = [int(np.count_nonzero(text.counts >= each.min_count)) for each in methods]
    if min(sizes) < 2:
        raise LexhouseError(
            "There is too little text: fewer than two words reach --min-count. Load more, or lower it."
        )
    widths = [
        min(size, (isinstance(each, Coals | Ppmi) and each.columns) or size)
        for each, size in zip(methods, sizes, strict=True)
    ]
    if isinstance(first, Lsa):
        counts = article_terms(text.words, text.starts, max(sizes)).T.tocsr()
        widths = [len(text)] * len(methods)
    else:
        shape = {"rows": max(sizes), "columns": max(widths)}
        counts = cooccurrence.count(
            text, first.window, first.weights, **shape, both_sides=not isinstance(first, Hal)
        )
    return _spaces(counts, text.vocabulary, text.counts, list(zip(methods, sizes, widths, strict=True)))


def _spaces(
    counts: csr_array, words: list[str], totals: NDArray[np.int64], wanted: Sequence[tuple[Any, int, int]]
) -> Iterator[Space]:
    for number, (method, size, width) in enumerate(wanted, 1):
        matrix: Any = cooccurrence.corner(counts, size, width)
        if number == len(wanted):
            del counts
        match method:
            case Hal():
                matrix = hal(matrix, method.columns)
            case Coals():
                matrix = coals(matrix)
            case Ppmi():
                matrix = ppmi(matrix, method.smoothing)
            case Lsa():
                matrix = log_entropy(matrix)
        if getattr(method, "dimensions", None):
            matrix = reduced(matrix, method.dimensions, method.power, method.seed)
        yield Space(words[:size], totals[:size], matrix)


def train(database: Database, method: str, name: str, subcorpus: str | None, given: dict[str, Any]) -> str:
    """Train and store a space, and return its name. An update takes the settings not given from its start."""
    update, threads = given["update"], given["threads"]
    options = {each.name: given[each.name] for kind in (Words, *METHODS.values()) for each in fields(kind)}
    with database.read() as session:
        subcorpus = subcorpora.resolve_optional(session, subcorpus)
        start, parents, joined = None, [], listed_phrases(session, given["phrases"])
        if update is not None:
            origin = find_space(session, update)
            if method != "skipgram" or name == update:
                raise LexhouseError(
                    "--update goes with skipgram, and makes a new space: give that its own --name."
                )
            start, parents = read_space(session, update, outputs=True), [origin.run_id]
            options, joined = (
                _inherited(origin.settings, options, update),
                joined or origin.settings["phrases"],
            )
        plan = SpacePlan.parse(name, method, options)
        extra = {"phrases": joined, "update": update, "threads": threads if method == "skipgram" else None}
        run = plan.run("train", subcorpus, given["replace"], parents, **extra)
        if run.reusable(session):
            return name
        text = plan.read(session, subcorpus, joined)
    spaces = build(text, [plan.settings], start)
    del text
    (space,) = spaces
    with database.write() as session:
        return store_space(session, run, space).name


def _inherited(earlier: dict[str, Any], options: dict[str, Any], name: str) -> dict[str, Any]:
    given = {key: value for key, value in options.items() if value is not None}
    for key in ("unit", "keep_case", "open_class", "dimensions"):
        if given.get(key, earlier[key]) != earlier[key]:
            raise LexhouseError(
                f'An update keeps the {key.replace("_", " ")} of "{name}", which is {earlier[key]}.'
            )
    own = {key: earlier[key] for key in asdict(Words()) | asdict(SkipGram())}
    return own | {"epochs": Comparing.update_epochs} | given
