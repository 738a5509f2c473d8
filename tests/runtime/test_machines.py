"""Machines unlike a laptop: clusters, network drives, read-only places and Windows."""

import os
import resource
import sys
from pathlib import Path

import duckdb
import pytest
from corpora import write_jsonl

from lexhouse import LexhouseError
from lexhouse import cli as command_line
from lexhouse.runtime import caches, resources
from lexhouse.warehouse.database import Busy, Database


def refuse_connections(monkeypatch, cause, also_to_read):
    connect = duckdb.connect

    def refusing(*path, read_only=False, **options):
        if path and (also_to_read or not read_only):
            raise duckdb.IOException(cause.format(path[0]))
        return connect(*path, read_only=read_only, **options)

    monkeypatch.setattr(duckdb, "connect", refusing)


def test_a_file_system_without_locks_is_named_and_not_waited_for(empty, monkeypatch):
    refuse_connections(monkeypatch, 'Could not set lock on file "{}": No locks available', also_to_read=True)
    with pytest.raises(LexhouseError, match="no working locks"):
        empty.runs()


def test_an_outdated_file_that_is_read_only_says_what_to_do(empty, monkeypatch):
    with duckdb.connect(empty.path) as bare:
        bare.execute("update lexhouse_format set digest = 'older'")
    refuse_connections(monkeypatch, 'Cannot open file "{}": Permission denied', also_to_read=False)
    with pytest.raises(LexhouseError, match=r"must be upgraded.*read-only.*Copy"):
        empty.runs()


def test_an_impatient_caller_is_told_that_the_file_is_busy(empty):
    with Database(empty.path).write(), pytest.raises(Busy), Database(empty.path, patience=0).read():
        pass


def test_to_slurm_no_memory_means_all(monkeypatch):
    everything = resources._machine().memory
    monkeypatch.setenv("SLURM_MEM_PER_NODE", "0")
    assert resources._machine.__wrapped__().memory == everything


def test_under_ulimit_the_advice_is_to_raise_that(monkeypatch):
    monkeypatch.setattr(resource, "getrlimit", lambda _: (2**30, 2**30))
    assert resources._machine.__wrapped__().memory == 2**30
    with pytest.raises(LexhouseError, match=r"`ulimit -v` allows 1\.0 GiB"):
        resources.require_memory(2**50, "That")


def test_without_a_writable_place_kernels_are_kept_in_a_private_folder(monkeypatch, tmp_path):
    monkeypatch.setattr(caches, "_can_write", lambda _: False)
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    monkeypatch.delitem(sys.modules, "numba", raising=False)
    usual = tmp_path / f"lexhouse-cache-{os.getuid()}"
    for is_private in (True, False):
        monkeypatch.setattr(os, "environ", {})
        caches.ensure_cache_folder()
        assert (Path(os.environ["NUMBA_CACHE_DIR"]).parent == usual) == is_private
        usual.chmod(0o777)


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")
def test_output_to_a_full_disk_is_explained(empty, cli):
    done = cli("sql", "from range(9)", preexec_fn=lambda: os.dup2(os.open("/dev/full", os.O_WRONLY), 1))
    assert done.returncode == 1 and "no room left" in done.stderr and "Traceback" not in done.stderr


def test_on_windows_a_star_stands_for_files_only_in_load(empty, monkeypatch):
    write_jsonl("migrants.jsonl", [{"text": "The migrants came."}])
    monkeypatch.setattr(command_line, "ON_WINDOWS", True)
    command_line.app(["load", "migrant*", "--lang", "en"], standalone_mode=False)
    assert len(empty.kwic("migrant*")) == 1
    told = {}
    monkeypatch.setattr(command_line, "app", lambda **options: told.update(options) or sys.exit(0))
    with pytest.raises(SystemExit):
        command_line.main()
    assert told["windows_expand_args"] is False
