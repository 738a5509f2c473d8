"""The sh, sql and python blocks of the docs run, page by page, beside the demo's warehouse."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import lexhouse

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page):
    return re.findall(r"^```(sh|sql|python)\n(.*?)^```", page.read_text("utf-8"), re.MULTILINE | re.DOTALL)


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo")
    done = subprocess.run(
        [sys.executable, "-m", "lexhouse", "demo"], cwd=folder, capture_output=True, encoding="utf-8"
    )
    assert done.returncode == 0, done.stderr
    return folder, done.stdout


def test_the_demo_finds_words_and_ends_with_its_report(demo):
    folder, printed = demo
    assert "A: 1901-1960, 60 articles" in printed
    assert re.search(r"^ +\d+  social .*\n.*B: security", printed, re.MULTILINE)
    assert re.search(r"Trend demo-trend.*changed in use", printed, re.DOTALL)
    assert printed.strip().endswith(str(folder / "report.html"))
    assert (folder / "report.html").stat().st_size > 100_000


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page)], ids=lambda page: page.name)
def test_the_examples_run(page, demo):
    wh = lexhouse.open(shutil.copy(demo[0] / "lexhouse.duckdb", "."))
    environment = os.environ | {"PATH": str(Path(sys.executable).parent) + os.pathsep + os.environ["PATH"]}
    for language, code in blocks(page):
        if language == "sql":
            assert not wh.sql(code).empty, code
            continue
        program = ["bash", "-ec"] if language == "sh" else [sys.executable, "-c"]
        done = subprocess.run([*program, code], env=environment, capture_output=True, encoding="utf-8")
        assert done.returncode == 0, f"{code}\n{done.stderr}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_between_pages_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
