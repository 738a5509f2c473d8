"""The benchmarks leave out no verb and no reader, and their clock and cap work."""

import inspect
import sys
import tomllib
from pathlib import Path

import pytest

from lexhouse.api import Warehouse
from lexhouse.etl.readers.formats import readers

FOLDER = Path(__file__).parents[1] / "benchmarks"
sys.path.append(str(FOLDER))

import common  # noqa: E402
import plain_readers  # noqa: E402
import reader_files  # noqa: E402
import steps  # noqa: E402

CORPORA = tomllib.loads((FOLDER / "corpora.toml").read_text("utf-8"))


def steps_of(name):
    return steps.all_steps(steps.Corpus([], **CORPORA[name]), FOLDER, 1)


def test_every_verb_is_timed():
    verbs = {name for name, _ in inspect.getmembers(Warehouse, inspect.isfunction) if name[0] != "_"}
    timed_apart = {"demo", "senses", "serve"}  # by speed.py on the demo, senses.py and pages.py
    assert verbs - {step.verb for step in steps_of("news")} == timed_apart


def test_every_reader_is_timed_beside_a_plain_one():
    assert {name.partition("-")[0] for name in reader_files.WRITERS} == {each.name for each in readers()}
    assert set(reader_files.WRITERS) == {*plain_readers.TABLES, *plain_readers.ROWS}


def test_a_chosen_step_comes_with_those_that_it_needs():
    chosen = [step.name for step in steps.chosen_steps(steps_of("chamber"), ["slant"], [])]
    assert [name.partition("-")[0] for name in chosen] == ["load", "save", "save", "compare", "slant"]


def test_quick_work_is_repeated_from_the_same_start():
    quick, resets = iter([(0.9,), (0.1,), (0.3,)]), []
    assert common.typical(lambda: next(quick), lambda: resets.append(1), FOLDER) == (0.3,)
    assert len(resets) == 3


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's limit on address space")
def test_a_process_cannot_pass_its_cap():
    with pytest.raises(common.Failure, match="MemoryError"):
        common.process("-c", "bytearray(2**30)", cap=2**29)
