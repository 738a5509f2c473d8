import threading
import time
import weakref

import numpy as np
import pytest

import lexhouse
from lexhouse.runtime import resources
from lexhouse.warehouse.database import Database


@pytest.mark.parametrize(("text", "size"), [("8GiB", 2**33), ("500 MB", 5 * 10**8), ("1.5g", 3 * 2**29)])
def test_sizes_are_read_as_people_write_them(text, size):
    assert resources.parse_size(text) == size


def test_the_default_follows_a_batch_jobs_limit(monkeypatch):
    monkeypatch.setenv("SLURM_CPUS_PER_TASK", "1")
    assert resources._machine.__wrapped__().threads == 1


def test_work_alongside_takes_one_of_the_threads():
    started, finish, busy, seen = threading.Event(), threading.Event(), [], []

    def step(item):
        busy.append(item)
        time.sleep(0.01)
        seen.append(len(busy))
        busy.remove(item)
        return item

    with resources.limited(threads=2):
        result = resources.alongside(lambda: started.set() or finish.wait(30))
        started.wait(30)
        assert list(resources.in_parallel(step, range(8))) == list(range(8))
        finish.set()
    assert result() is True
    assert set(seen) == {1}


def test_what_would_not_fit_is_refused_with_its_estimate(loaded):
    with pytest.raises(lexhouse.LexhouseError, match=r"needs about .* Raise --memory"):
        lexhouse.open(loaded.path, memory="10MB").train("skipgram", dimensions=4096)


def test_a_transaction_does_not_keep_what_it_has_inserted(empty):
    with Database(empty.path).write() as session:
        ids = np.arange(100_000, dtype=np.int32)
        session.insert("subcorpus_members", {"article_id": ids}, subcorpus="s")
        watched = weakref.ref(ids)
        del ids
        assert session.value("select count(*) from subcorpus_members") == 100_000
        assert watched() is None


def test_work_alongside_and_in_parallel_may_nest():
    def inner(n):
        return sum(resources.in_parallel(abs, range(n)))

    def outer():
        return resources.alongside(lambda: inner(4))() + sum(resources.in_parallel(inner, range(6)))

    with resources.limited(threads=2):
        results = [resources.alongside(outer) for _ in range(3)]
        assert [result() for result in results] == [6 + 20] * 3


def test_a_thread_stays_kept_for_work_alongside_while_that_waits_for_its_own_steps():
    waiting, finish, busy, seen = threading.Event(), threading.Event(), [], []

    def items():
        waiting.set()
        finish.wait(30)
        yield 1

    def step(item):
        busy.append(item)
        time.sleep(0.01)
        seen.append(len(busy))
        busy.remove(item)

    with resources.limited(threads=2):
        result = resources.alongside(lambda: list(resources.in_parallel(abs, items())))
        waiting.wait(30)
        list(resources.in_parallel(step, range(8)))
        finish.set()
    assert result() == [1]
    assert set(seen) == {1}
