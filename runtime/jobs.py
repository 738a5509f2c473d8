"""Independent jobs, on a local pool or a Dask cluster. Jobs take arrays and return arrays."""

import warnings
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Executor, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from itertools import islice
from typing import Any

from threadpoolctl import threadpool_limits

from lexhouse.errors import LexhouseError
from lexhouse.runtime.messages import note
from lexhouse.runtime.resources import limited, limits


def run_jobs[Result, Key](
    work: Callable[..., Result],
    jobs: Iterable[tuple[Key, tuple[Any, ...]]],
    scheduler: str | None,
    memory: float,
) -> Iterator[tuple[Key, Result]]:
    """Yield (key, `work(*arguments)`) for each (key, arguments), as they finish.

    `jobs` is read only as fast as they start, and `memory` is what one needs, in bytes.
    """
    waiting = iter(jobs)
    with _executor(scheduler, memory) as (executor, width, share):
        running: dict[Future[Result], Key] = {}
        while True:
            for key, arguments in islice(waiting, max(0, width() - len(running))):
                running[executor.submit(_within, share, work, *arguments)] = key
            if not running:
                return
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                yield running.pop(future), future.result()


def _within[Result](share: tuple[int, int | None], work: Callable[..., Result], *arguments: Any) -> Result:
    with limited(*share):
        return work(*arguments)


@contextmanager
def _executor(
    scheduler: str | None, memory: float
) -> Iterator[tuple[Executor, Callable[[], int], tuple[int, int | None]]]:
    """The executor, how many jobs to keep in it, and each job's threads and memory."""
    if scheduler is None:
        width = max(1, min(limits().threads, int(limits().memory // memory)))
        threads = limits().threads // width
        with threadpool_limits(threads), ThreadPoolExecutor(width) as pool:
            yield pool, lambda: width, (threads, limits().memory // width)
        return
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise LexhouseError(
            '--scheduler needs Dask. In the lexhouse folder: pip install ".[cluster]"'
        ) from None
    try:
        client = Client(scheduler, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise LexhouseError(f"No Dask scheduler answers at {scheduler}: {error}") from error
    with client, warnings.catch_warnings():
        # Arrays travel inside the job, not by scatter, so that the scheduler can repeat it if a worker dies.
        warnings.filterwarnings("ignore", "Sending large graph")
        if not client.nthreads():
            note(f"Waiting for workers to join {scheduler}.")
        try:
            yield client.get_executor(pure=False), lambda: sum(client.nthreads().values()) + 1, (1, None)
        except KilledWorker as error:
            raise LexhouseError(
                "Workers keep dying on one job. Give each more memory, then repeat."
            ) from error
