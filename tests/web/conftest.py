"""A small warehouse whose text, names and fields are hostile, with an aligned comparison."""

import shutil

import pytest
from corpora import TOPICS, two_sources, write_jsonl

import lexhouse

MARKUP = '</script x><img/src="x"/onerror="x=1">'  # a browser would run it, and the loader leaves it in
SPELLINGS = ["páni", "paní", "justice", "ice", "constructor"]


@pytest.fixture(scope="session")
def hostile_file(tmp_path_factory):
    folder, rows = tmp_path_factory.mktemp("hostile"), two_sources(60)
    rows[60] |= {key: rows[0][key] for key in ("title", "date")} | {
        "text": rows[0]["text"][:400] + rows[60]["text"]
    }
    for row in rows:
        for plain, odd in zip(TOPICS[2], SPELLINGS, strict=False):
            row["text"] = row["text"].replace(f" {plain} ", f" {odd} ")
        row["source"] = row["source"].replace("south", "<b>south</b>")
        row["title"] += f" {MARKUP}"
        row["url"] = "javascript:x=1"
    rows[0]["text"] += f"\n\nTwo aliens {MARKUP} landed.\n\nSubscribe to our letter"
    wh = lexhouse.open(folder / "hostile.duckdb")
    wh.load(write_jsonl(folder / "news.jsonl", rows), lang="en")
    wh.boilerplate(add="Subscribe to our letter")
    wh.compare("north", "<b>south</b>", name="a/b", shift=False)
    wh.align("north", "<b>south</b>", name="stories", threshold=0.6)
    return wh.path


@pytest.fixture
def hostile(hostile_file, tmp_path):
    return lexhouse.open(shutil.copy(hostile_file, tmp_path / "lexhouse.duckdb"))
