"""Against a real scheduler and two workers on loopback."""

import os
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path

import pytest
from corpora import articles, topic_pairs, write_jsonl
from distributed import Client
from pandas.testing import assert_frame_equal

import lexhouse


def hiding(folder):
    """What to put before a command so that `folder` is empty for it; nothing where that is not allowed."""
    prefix = [
        "unshare",
        "--map-root-user",
        "--mount",
        "sh",
        "-c",
        'mount -t tmpfs none "$0" && exec "$@"',
        folder,
    ]
    return prefix if shutil.which("unshare") and subprocess.run([*prefix, "true"]).returncode == 0 else []


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    warehouses, folder = tmp_path_factory.getbasetemp(), tempfile.mkdtemp()
    prefix = hiding(warehouses)

    def start(*arguments):
        command = [*prefix, sys.executable, "-m", "dask", *arguments, "--host", "127.0.0.1", "--no-dashboard"]
        command += ["--dashboard-address", "127.0.0.1:0", "--scheduler-file", "scheduler.json"]
        return subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)

    scheduler = start("scheduler", "--port", "0")
    workers = {
        name: start("worker", "--no-nanny", "--nthreads", "1", "--name", name) for name in ("one", "two")
    }
    try:
        with Client(scheduler_file=f"{folder}/scheduler.json", timeout=60, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=60)
            if prefix:
                assert list(client.run(os.listdir, warehouses).values()) == [[], []]
            yield client.scheduler.address, client, workers
    finally:
        for process in (*workers.values(), scheduler):
            process.kill()
            process.wait()
        shutil.rmtree(folder, ignore_errors=True)


def assert_same_on_cluster(wh, address, work):
    local = lexhouse.open(shutil.copy(wh.path, "local.duckdb"))
    assert_frame_equal(work(wh, scheduler=address), work(local), atol=1e-6)
    return local


def test_pairs_come_out_as_they_do_locally(loaded, cluster):
    loaded.load(write_jsonl("t.jsonl", articles("east", 120, 3)), lang="en")
    options = {"align": False, "dimensions": 16, "epochs": 2}
    local = assert_same_on_cluster(
        loaded, cluster[0], lambda wh, **o: wh.compare("north", "south", "east", **options, **o)
    )
    for table in ("differences", "shifts"):
        assert_frame_equal(*(wh.sql(f"from {table} order by comparison, word") for wh in (loaded, local)))


def test_a_grid_comes_out_as_it_does_locally(loaded, cluster):
    Path("grid.toml").write_text('[[spaces]]\nmethod = ["hal", "coals", "lsa", "skipgram"]\n')
    test = topic_pairs("pairs.tsv")
    assert_same_on_cluster(loaded, cluster[0], lambda wh, **o: wh.grid(config="grid.toml", test=test, **o))


def test_calibration_survives_a_worker_that_is_killed_midway(compared, cluster):
    address, client, workers = cluster
    victim = next(at for at, about in client.scheduler_info()["workers"].items() if about["name"] == "one")

    def kill_when_busy():
        for _ in range(6000):
            if client.processing()[victim]:
                workers["one"].kill()
                return
            time.sleep(0.01)

    threading.Thread(target=kill_when_busy, daemon=True).start()
    assert_same_on_cluster(compared, address, lambda wh, **o: wh.calibrate(rounds=2, **o))
    assert workers["one"].poll() is not None
