"""Training on several threads with one result: copies of the model learn apart, and are merged after each round."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from numba import njit
from numpy.typing import NDArray

from lexhouse.runtime.lanes import padded
from lexhouse.runtime.resources import in_parallel, require_memory

Model = NDArray[np.float32]
# None of these may depend on the machine, or the result would.
TOKENS_FOR = {
    2: 60e6,
    4: 240e6,
    8: 960e6,
}  # so many copies; with fewer tokens to read, they would learn less well
ROOM = 2**30  # the bytes that more than two copies may take
TOKENS_PER_ROW = 6  # that a copy reads in a round, so that merging takes a small part of the time
ALONE = 0.03  # the share of the jobs that come before the rounds, and give all copies the same axes
ROWS_AT_ONCE = 10_000


def in_rounds(job: Callable[[Model, int], int], model: Model, jobs: int, job_tokens: float) -> Iterator[int]:
    """Train `model` in place by `job(model, number)` for each number below `jobs`. Yields the tokens that they read."""
    count = max(
        (
            n
            for n, least in TOKENS_FOR.items()
            if jobs * job_tokens >= least and (n == 2 or n * model.nbytes <= ROOM)
        ),
        default=1,
    )
    first = jobs if count == 1 else int(ALONE * jobs) + 1
    yield from (job(model, number) for number in range(first))
    if first == jobs:
        return
    require_memory((count + 2) * model.nbytes, f"Training {len(model) // 2:,} words")
    copies = padded(count * len(model), model.shape[1]).reshape(count, *model.shape)

    def learn(share: tuple[Model, NDArray[np.int64]]) -> int:
        copy, numbers = share
        copy[:] = model
        return sum(job(copy, number) for number in numbers.tolist())

    each = int(TOKENS_PER_ROW * len(model) / job_tokens) + 1
    for numbers in np.array_split(np.arange(first, jobs), (jobs - first) // (count * each) + 1):
        yield from in_parallel(learn, ((copy, numbers[at::count]) for at, copy in enumerate(copies)))
        list(in_parallel(partial(_merge, model, copies), range(0, len(model), ROWS_AT_ONCE)))


@njit(cache=True, nogil=True, fastmath=True)
def _merge(model: Model, copies: Model, first: int) -> None:
    """Add the sum of the copies' changes to each of some rows of the model, cut to the length √(Σ ‖change‖²).

    So unrelated changes add up, and those that repeat each other do not overshoot.
    """
    total = np.empty(model.shape[1], np.float32)
    for row in range(first, min(first + ROWS_AT_ONCE, len(model))):
        apart = together = np.float32(1e-30)
        for x in range(len(total)):
            total[x] = 0
        for copy in range(len(copies)):
            for x in range(len(total)):
                change = copies[copy, row, x] - model[row, x]
                total[x] += change
                apart += change * change
        for x in range(len(total)):
            together += total[x] * total[x]
        scale = np.float32(min(float(apart / together), 1.0) ** 0.5)
        for x in range(len(total)):
            model[row, x] += scale * total[x]
