"""What the benchmarks share: the command line, a loaded warehouse, and timing."""

import argparse
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np

import lexhouse
from lexhouse.settings import Words
from lexhouse.warehouse.database import Database
from lexhouse.warehouse.text import read_text
from lexhouse.warehouse.tokens import member_ids


def parser(description):
    options = argparse.ArgumentParser(description=description)
    options.add_argument("--corpus", nargs="+", required=True, help="Files to load, or one .duckdb file.")
    return options


@contextmanager
def warehouse(corpus):
    if corpus[0].endswith(".duckdb"):
        yield lexhouse.open(corpus[0])
        return
    with tempfile.TemporaryDirectory() as folder:
        loaded = lexhouse.open(Path(folder, "bench.duckdb"))
        loaded.load(corpus)
        yield loaded


def sample_text(wh, articles, seed, **flags):
    """The text of so many articles, drawn at random."""
    with Database(wh.path).read() as session:
        ids = np.sort(np.random.default_rng(seed).permutation(member_ids(session, None))[:articles])
        return read_text(session, ids, Words(), **flags)


def word_lists(text):
    spelled = np.array(text.vocabulary, object)
    return [spelled[words].tolist() for words in np.split(text.words, text.starts[1:-1])]


def timed(work):
    """(seconds, result)."""
    start = time.perf_counter()
    result = work()
    return time.perf_counter() - start, result


# A child's peak memory starts at its parent's, so a small process stands between us and the command.
_MEASURE = """
import resource, subprocess, sys, time
start = time.perf_counter()
status = subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL).returncode
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 2**20)
sys.exit(status)
"""


def process(*arguments):
    """Run Python with these arguments. Returns (seconds, peak GiB), on Linux."""
    program = [sys.executable, "-c", _MEASURE, sys.executable, *map(str, arguments)]
    done = subprocess.run(program, capture_output=True, text=True)
    if done.returncode:
        raise RuntimeError(f"{arguments}: {done.stderr[-2000:]}")
    return tuple(map(float, done.stdout.split()))


def command(path, *arguments):
    return process("-m", "lexhouse", "-w", path, *arguments)


def row(*cells):
    print(
        "|",
        " | ".join(f"{cell:.3g}" if isinstance(cell, float) else str(cell) for cell in cells),
        "|",
        flush=True,
    )


def header(*names):
    print()
    row(*names)
    row(*["---"] * len(names))
