"""Reading on while the last thing read is worked on."""

from collections.abc import Generator, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

from lexhouse.runtime.resources import limits


def read_ahead[Item](items: Generator[Item], at_first: int) -> Iterator[Item]:
    """The same items, none of which is None. Past `at_first` of them, another thread gets each a turn early.

    So a look at the top of a file reads no more than it needs.
    """
    with closing(items):
        for number, item in enumerate(items, 1):
            yield item
            if number >= at_first and limits().threads > 1:
                break
        with ThreadPoolExecutor(1) as pool:
            coming = pool.submit(next, items, None)
            while (found := coming.result()) is not None:
                coming = pool.submit(next, items, None)
                yield found
