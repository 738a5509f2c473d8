"""A grid of spaces, each built, scored and stored as it finishes."""

import tomllib
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from importlib.resources import files
from itertools import product
from pathlib import Path
from typing import Any

import pandas as pd

from lexhouse.analysis.evaluation.scoring import MIN_PAIRS, score_and_store
from lexhouse.analysis.evaluation.similarity import SimilarityTest, cosines
from lexhouse.analysis.spaces.training import SpacePlan, build
from lexhouse.errors import LexhouseError, unknown
from lexhouse.runtime.jobs import run_jobs
from lexhouse.runtime.messages import note
from lexhouse.runtime.progress import progress
from lexhouse.runtime.resources import limited
from lexhouse.settings import METHODS, Method, SkipGram, Words
from lexhouse.warehouse import runs, subcorpora
from lexhouse.warehouse.database import Database
from lexhouse.warehouse.session import Session
from lexhouse.warehouse.space_writer import add_vectors, store_space
from lexhouse.warehouse.spaces import Space, read_space
from lexhouse.warehouse.spelling import spellings
from lexhouse.warehouse.text import Text

PRESETS = ("quick", "krcmar")
MAX_SPACES = 1000
# How a setting shows in a name, and the unit that it is counted in there.
CODES = {
    "min_count": ("m", 1),
    "window": ("s", 1),
    "columns": ("r", 1000),
    "dimensions": ("d", 100),
    "power": ("p", 1),
}


def read_plans(preset: str | None, config: str | Path | None, prefix: str) -> list[SpacePlan]:
    """The spaces of a TOML file: `[[spaces]]` tables, in which a list stands for each of its values."""
    if preset and config:
        raise LexhouseError("Give --preset or --config, not both.")
    if preset not in (None, *PRESETS):
        raise unknown("preset", str(preset), PRESETS)
    source = Path(config) if config else files(__package__).joinpath(f"presets/{preset or 'quick'}.toml")
    try:
        shared = tomllib.loads(source.read_text("utf-8-sig"))
    except (tomllib.TOMLDecodeError, UnicodeError, RecursionError) as error:
        raise LexhouseError(f"{source.name} is not TOML in UTF-8: {error}") from error
    tables = shared.pop("spaces", None)
    if not isinstance(tables, list) or not tables or not all(isinstance(table, dict) for table in tables):
        raise LexhouseError(
            f'{source.name} needs one or more [[spaces]] tables, each with a method, such as "hal".'
        )
    plans: dict[str, SpacePlan] = {}
    for table in tables:
        choices = {
            key.replace("-", "_"): v if isinstance(v, list) else [v] for key, v in (shared | table).items()
        }
        for values in product(*choices.values()):
            options = dict(zip(choices, values, strict=True))
            method, name = str(options.pop("method", "")).lower(), options.pop("name", None)
            words = SpacePlan.parse("", method, options).words
            plan = SpacePlan.parse(prefix + str(name or _name(method, words, options)), method, options)
            if plans.setdefault(plan.name, plan) != plan:
                raise LexhouseError(f'{source.name} has two different spaces named "{plan.name}".')
            if len(plans) > MAX_SPACES:
                raise LexhouseError(f"{source.name} is over the limit of {MAX_SPACES:,} spaces in a grid.")
    return list(plans.values())


def _name(method: str, words: Words, options: dict[str, Any]) -> str:
    """Such as lemma-n-hal-m2-s1. As in the Czech study, no m means a minimum count of 1."""
    settings = {"min_count": METHODS[method].min_count} | {
        k: v for k, v in options.items() if k not in vars(words)
    }
    parts = [words.unit, "cased" if words.keep_case else "", "n" if words.open_class else "", method]
    parts += [f"{code}{settings[key] / unit:g}" for key, (code, unit) in CODES.items() if key in settings]
    parts += [f"{key}{value}" for key, value in settings.items() if key not in CODES]
    return "-".join(part for part in parts if part not in ("", "m1"))


def run_grid(
    database: Database, plans: Sequence[SpacePlan], subcorpus: str | None, tests: Sequence[SimilarityTest], *,
    keep_vectors: bool, scheduler: str | None, replace: bool, separate_units: bool,
) -> list[int]:  # fmt: skip
    """Returns the id of each test's evaluation."""
    found: dict[str, pd.DataFrame] = {}
    planned: dict[str, runs.Run] = {}
    groups: dict[Any, dict[Any, list[SpacePlan]]] = defaultdict(lambda: defaultdict(list))
    with database.read() as session:
        subcorpus = subcorpora.resolve_optional(session, subcorpus)
        words = [word for test in tests for word in test.words]
        tries = {unit: spellings(session, words, unit) for unit in {plan.words.unit for plan in plans}}
        _check_coverage(session, tests, tries)
        for plan in plans:
            run = planned[plan.name] = plan.run("grid", subcorpus, replace)
            is_done = run.reusable(session, quietly=True)
            if (
                is_done
                and (kept := _kept_cosines(session, plan.name, tests, tries[plan.words.unit], keep_vectors))
                is not None
            ):
                found[plan.name] = kept
            else:
                groups[plan.text_key][plan.counts_key].append(plan)
        tokens = subcorpora.token_count(session, subcorpus)
    if found:
        note(f"Reusing {len(found)} of the {len(plans)} spaces.")

    def jobs() -> Iterator[tuple[list[SpacePlan], tuple[Any, ...]]]:
        for sharing_text in groups.values():
            text = None
            for sharing in sorted(sharing_text.values(), key=len, reverse=True):
                if text is None:
                    with database.read() as session:
                        text = sharing[0].read(session, subcorpus)
                methods = [plan.settings for plan in sharing]
                yield sharing, (text, methods, tests, tries[sharing[0].words.unit], keep_vectors)

    with progress("Building spaces", len(plans) - len(found)) as advance:
        for sharing, results in run_jobs(
            _build_and_score, jobs(), scheduler, (60 + 90 * keep_vectors) * tokens + 2**29
        ):
            for plan, (space, table) in zip(sharing, results, strict=True):
                with database.write() as session:
                    found[_store(session, planned[plan.name], space, table, keep_vectors)] = table
                advance(1)
    order = [planned[plan.name].name for plan in plans]
    return score_and_store(database, "grid", {name: found[name] for name in order}, tests, separate_units)


def _check_coverage(
    session: Session, tests: Sequence[SimilarityTest], tries: Mapping[str, Mapping[str, Sequence[str]]]
) -> None:
    """Refuse a test in another language now, not after every space is built."""
    known = set(session.column("select word from forms union select lemma_word from lexicon"))
    for test in tests:
        present = {
            word for word in test.words if all(known.intersection(each[word]) for each in tries.values())
        }
        if sum(present.issuperset(pair[:2]) for pair in test.pairs) < MIN_PAIRS:
            raise LexhouseError(
                f"The corpus has the words of fewer than {MIN_PAIRS} pairs of {test.name}. Is the test in its language?"
            )


def _kept_cosines(
    session: Session,
    name: str,
    tests: Sequence[SimilarityTest],
    tries: Mapping[str, Sequence[str]],
    needs_vectors: bool,
) -> pd.DataFrame | None:
    """A finished space's cosines, if what is stored of it is enough."""
    if session.value("select has_vectors from spaces where space = ?", name):
        return cosines(
            read_space(session, name, [each for word in tries.values() for each in word]), tests, tries
        )
    kept = session.frame("select * exclude (space) from grid_cosines where space = ?", name)
    have = set(zip(kept["word_1"], kept["word_2"], strict=True))
    return (
        None if needs_vectors or not all(pair[:2] in have for test in tests for pair in test.pairs) else kept
    )


def _build_and_score(
    text: Text,
    methods: Sequence[Method],
    tests: Sequence[SimilarityTest],
    tries: Mapping[str, Sequence[str]],
    keep_vectors: bool,
) -> list[tuple[Space, pd.DataFrame]]:
    results = []
    with limited(threads=1 if isinstance(methods[0], SkipGram) else None):  # the same wherever it runs
        for space in build(text, methods):
            table = cosines(space, tests, tries)
            if not keep_vectors:
                space.vectors, space.outputs = space.vectors[:0].copy(), None
            results.append((space, table))
    return results


def _store(session: Session, run: runs.Run, space: Space, table: pd.DataFrame, keep_vectors: bool) -> str:
    """Store a new space. One that was rebuilt for another test or for its vectors keeps its earlier scores."""
    if result := run.twin(session):
        session.execute("update spaces set has_vectors = ? where space = ?", keep_vectors, run.name)
        if keep_vectors:
            add_vectors(session, result, space)
        known = session.rows("select word_1, word_2 from grid_cosines where space = ?", run.name)
        table = table[~table.set_index(["word_1", "word_2"]).index.isin(known)]
    else:
        result = store_space(session, run, space, vectors=keep_vectors)
    runs.add_rows(session, result, {"grid_cosines": table})
    return result.name
