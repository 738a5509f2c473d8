"""What the benchmarks share: the command line, a loaded warehouse, and timing."""

import argparse
import glob
import os
import shutil
import statistics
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

QUICK, REPEATS = 2, 3  # Work of under so many seconds is done so many times.
PACKAGE = Path(lexhouse.__file__).parent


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
if cap := int(sys.argv[1]):
    resource.setrlimit(resource.RLIMIT_AS, (cap, cap))
start = time.perf_counter()
status = subprocess.run(sys.argv[2:], stdout=subprocess.DEVNULL).returncode
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 2**20, status)
"""


class Failure(RuntimeError):
    """A process that ended with an error, after `seconds` and at `peak` GiB."""

    def __init__(self, message, seconds, peak):
        super().__init__(message)
        self.seconds, self.peak = seconds, peak


def process(*arguments, cap=0, environment=None):
    """Run Python with these arguments. Returns (seconds, peak GiB), on Linux, or raises `Failure`.

    `cap` limits its address space to so many bytes, as `ulimit -v` does. `environment` adds variables.
    """
    program = [sys.executable, "-c", _MEASURE, str(cap), sys.executable, *map(str, arguments)]
    done = subprocess.run(program, capture_output=True, text=True, env=os.environ | (environment or {}))
    seconds, peak, status = map(float, done.stdout.split())
    if status:
        raise Failure(f"{arguments} ended with status {status:.0f}:\n{done.stderr[-2000:]}", seconds, peak)
    return seconds, peak


def command(path, *arguments, **how):
    return process("-P", "-m", "lexhouse", "-w", path, *arguments, **how)


def _last_compiled(package):
    """When numba last stored a kernel of this package."""
    folder = os.environ.get("NUMBA_CACHE_DIR", package)
    return max(map(os.path.getmtime, glob.glob(f"{folder}/**/*.nbc", recursive=True)), default=0)


def typical(work, reset=lambda: None, package=PACKAGE):
    """What `work` returns, a tuple that starts with its seconds: for quick work, the median of several runs.

    `reset` is called before each run. A first run in which `package` compiled a kernel does not count.
    """

    def run():
        reset()
        return work()

    before = _last_compiled(package)
    runs = [run()]
    if _last_compiled(package) != before:
        runs = [run()]
    if runs[0][0] < QUICK:
        runs += [run() for _ in range(REPEATS - 1)]
    median = statistics.median_low(each[0] for each in runs)
    return next(each for each in runs if each[0] == median)


def copy_warehouse(source, target):
    """Make `target` what `source` is, which may be absent."""
    for ending in ("", ".wal"):
        Path(f"{target}{ending}").unlink(missing_ok=True)
        if Path(f"{source}{ending}").exists():
            shutil.copyfile(f"{source}{ending}", f"{target}{ending}")


def attempt(work):
    """What `work` returns; or, if it fails, None, with the error on stderr. One failure never ends a run."""
    try:
        return work()
    except Exception as error:
        print(f"{type(error).__name__}: {error}", file=sys.stderr, flush=True)
        return None


def seconds_of(work, reset=lambda: None):
    """The typical seconds of `work` as a table's cell: a number, or "failed"."""
    result = attempt(lambda: typical(work, reset))
    return result[0] if result else "failed"


def ratio(theirs, ours):
    """How many times as fast we are as the fastest of theirs. Cells that are no numbers give an empty one."""
    numbers = [each for each in theirs if isinstance(each, float)]
    return min(numbers) / ours if numbers and isinstance(ours, float) else ""


def _shown(cell):
    if isinstance(cell, float):
        return f"{cell:.0f}" if abs(cell) >= 100 else f"{cell:.3g}"
    return str(cell)


def row(*cells):
    print("|", " | ".join(map(_shown, cells)), "|", flush=True)


def header(*names):
    print()
    row(*names)
    row(*["---"] * len(names))
