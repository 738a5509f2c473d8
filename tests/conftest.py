import gc
import logging
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from corpora import two_sources, write_jsonl
from hypothesis import HealthCheck, settings

import lexhouse

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=15,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")
gc.set_threshold(200_000)  # imports and compiling make millions of objects that stay


def pytest_collection_modifyitems(items):
    """The docs' demo compiles most kernels, so it goes first, beside tests that need few."""
    first = (
        "test_docs.py",
        "etl/readers",
        "etl/text",
        "etl/test",
        "schema",
        "warehouse",
        "report",
        "web",
        "test_cli",
    )

    def rank(item):
        path = item.path.relative_to(Path(__file__).parent).as_posix()
        return next((at for at, start in enumerate(first) if path.startswith(start)), len(first))

    items.sort(key=rank)


@pytest.fixture(autouse=True)
def _in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("LEXHOUSE_WAREHOUSE", raising=False)


@pytest.fixture(autouse=True)
def _notes_on_stderr(monkeypatch):
    """As in a program that has not set up logging, which pytest has."""
    monkeypatch.setattr(logging.getLogger("lexhouse"), "handlers", [logging.lastResort])


@pytest.fixture(scope="session")
def templates(tmp_path_factory):
    """Warehouse files that are built once and copied for each test."""
    from lexhouse.warehouse.database import Database

    folder = tmp_path_factory.mktemp("templates")

    def template(name):
        path = folder / f"{name}.duckdb"
        if not path.exists():
            if name == "empty":
                Database(path).create()
            elif name == "loaded":
                shutil.copy(template("empty"), path)
                lexhouse.open(path).load(write_jsonl(folder / "news.jsonl", two_sources()), lang="en")
            else:
                shutil.copy(template("loaded"), path)
                lexhouse.open(path).compare("north", "south", align=False, dimensions=32, sample=0, epochs=5)
        return path

    return template


def _copy_of(name):
    @pytest.fixture(name=name)
    def fixture(templates, tmp_path):
        return lexhouse.open(shutil.copy(templates(name), tmp_path / "lexhouse.duckdb"))

    return fixture


empty = _copy_of("empty")
loaded = _copy_of("loaded")  # corpora.two_sources()
compared = _copy_of("compared")  # the same, with the comparison north-vs-south


@pytest.fixture
def cli():
    """Run the command line in a real process, on lexhouse.duckdb in the test's folder."""

    def run(*arguments, **options):
        command = [sys.executable, "-m", "lexhouse", *map(str, arguments)]
        return subprocess.run(command, capture_output=True, encoding="utf-8", **options)

    return run
