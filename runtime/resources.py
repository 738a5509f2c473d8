"""How many threads and how much memory the current command may use."""

import gc
import math
import os
import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cache, cached_property
from threading import Semaphore

from lexhouse.errors import LexhouseError

GIB = 2**30
ROOMY = 80  # bytes for each word of a text
# How libraries report that `ulimit -v` has been reached.
ADDRESS_ERRORS = "Memory|ImportError|[Aa]llocat|bad_alloc|new thread|temporarily unavailable|shared object"


@dataclass(frozen=True)
class Limits:
    threads: int
    memory: int

    @cached_property
    def free(self) -> Semaphore:
        """The threads that are not at work."""
        return Semaphore(self.threads)

    @cached_property
    def unreserved(self) -> Semaphore:
        """The threads that are not kept for work `alongside`."""
        return Semaphore(self.threads)


_current: ContextVar[Limits | None] = ContextVar("limits", default=None)
_held: ContextVar[Semaphore | None] = ContextVar("held", default=None)  # of which this thread has taken one


def parse_size(text: str) -> int:
    match = re.fullmatch(r"\s*(\d+(?:\.\d+)?)\s*([mgt])(i?b)?\s*", text.lower())
    if not match:
        raise LexhouseError(f'"{text}" is not an amount of memory. Write it like 8GiB or 500MB.')
    return int(float(match[1]) * (1000 if match[3] == "b" else 1024) ** ("mgt".index(match[2]) + 2))


@cache
def _machine() -> Limits:
    """DuckDB's defaults already follow cgroups and SLURM's memory; it takes 80% of what it finds."""
    import duckdb

    # To SLURM, 0 means all of the node's memory; DuckDB would take it for none.
    for name in ("SLURM_MEM_PER_NODE", "SLURM_MEM_PER_CPU"):
        if re.fullmatch(r"0+[KMGT]?", os.environ.get(name, "")):
            del os.environ[name]
    with duckdb.connect() as connection:
        query = "select current_setting('threads'), current_setting('memory_limit')"
        threads, memory = connection.execute(query).fetchall()[0]
    if hasattr(os, "sched_getaffinity"):
        threads = min(threads, len(os.sched_getaffinity(0)))
    for name in ("SLURM_CPUS_PER_TASK", "NCPUS"):
        if os.environ.get(name, "").isdigit():
            threads = min(threads, max(1, int(os.environ[name])))
    return Limits(threads, int(min(parse_size(memory) / 0.8, address_limit() or math.inf)))


def address_limit() -> int | None:
    """The bytes that `ulimit -v` allows, if it is set."""
    if os.name == "nt":
        return None
    import resource

    allowed, _ = resource.getrlimit(resource.RLIMIT_AS)
    return None if allowed == resource.RLIM_INFINITY else allowed


def memory_advice() -> str:
    """What would give a command more memory."""
    if (allowed := address_limit()) and limits().memory >= min(allowed, _machine().memory):
        return address_advice(allowed)
    return "Raise --memory."


def address_advice(allowed: int) -> str:
    return (
        f"`ulimit -v` allows {allowed / GIB:.1f} GiB of address space, of which libraries and each thread reserve "
        "much that they never use. Raise that limit, or pass --threads 1."
    )


def limits() -> Limits:
    return _current.get() or _machine()


@contextmanager
def limited(threads: int | None = None, memory: int | None = None, libraries: bool = False) -> Iterator[None]:
    """Set the limits for the code inside, in this thread; with `libraries`, BLAS's for the whole process too."""
    if threads is not None and threads < 1:
        raise LexhouseError(f"--threads must be at least 1, not {threads}.")
    token = _current.set(Limits(threads or limits().threads, memory or limits().memory))
    try:
        if libraries and limits().threads < (os.cpu_count() or 1):
            from threadpoolctl import threadpool_limits

            with threadpool_limits(limits().threads):
                yield
        else:
            yield
    finally:
        _current.reset(token)


@contextmanager
def few_collections() -> Iterator[None]:
    """Imports and loads make millions of objects that form no cycles. Looking for some takes up to a third longer."""
    before = gc.get_threshold()
    gc.set_threshold(5_000_000)
    try:
        yield
    finally:
        if before[0] != 5_000_000:  # or another thread's call will put it back
            gc.set_threshold(*before)


def require_memory(size: float, what: str) -> None:
    if size > limits().memory:
        raise LexhouseError(
            f"{what} needs about {size / GIB:.1f} GiB, and the limit is {limits().memory / GIB:.1f} GiB. "
            f"{memory_advice()} A smaller subcorpus or a higher --min-count needs less."
        )


def is_roomy(words: int) -> bool:
    """Whether two analyses of a text of so many words may run at once."""
    return words * ROOMY <= limits().memory


def in_parallel[Item, Result](work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """`map` over the allowed threads, in order, with only a few items in flight."""
    threads = limits().threads
    if threads == 1:
        yield from map(work, items)
        return
    free, memory, permit = limits().free, limits().memory, _permit()

    def in_turn(item: Item) -> Result:
        with permit, free, limited(1, memory):
            return work(item)

    with _lending(free), ThreadPoolExecutor(threads) as pool:
        running: deque[Future[Result]] = deque()
        for item in items:
            running.append(pool.submit(in_turn, item))
            if len(running) > 2 * threads:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()


def _permit() -> AbstractContextManager[object]:
    """What other work must have before it takes a thread, and work `alongside` has already."""
    return nullcontext() if _held.get() is limits().free else limits().unreserved


@contextmanager
def _lending(free: Semaphore) -> Iterator[None]:
    """Work `alongside` gives up its thread while it waits for others."""
    if _held.get() is not free:
        yield
        return
    free.release()
    try:
        yield
    finally:
        free.acquire()


def alongside[Result](work: Callable[[], Result], words: int = 0) -> Callable[[], Result]:
    """Start work on a thread that is kept for it, and on any others that are free. Returns what waits for it.

    Unless memory `is_roomy` for a text of so many `words`, the work is put off until it is asked for.
    """
    own, permit = limits(), _permit()
    if own.threads == 1 or not is_roomy(words):
        return work

    def run() -> Result:
        _current.set(own)
        _held.set(own.free)
        with permit, own.free:
            return work()

    pool = ThreadPoolExecutor(1)
    future = pool.submit(run)
    pool.shutdown(wait=False)

    def wait() -> Result:
        with _lending(own.free):
            return future.result()

    return wait
