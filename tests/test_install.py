import os
import shutil
import subprocess
import sys
from pathlib import Path

from corpora import two_sources, write_jsonl

ROOT = Path(__file__).parents[1]


def test_the_built_wheel_runs_the_main_job_outside_the_checkout(tmp_path):
    def run(*arguments, **options):
        done = subprocess.run(
            [sys.executable, *map(str, arguments)], capture_output=True, encoding="utf-8", **options
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    shutil.copytree(
        ROOT, "source", ignore=shutil.ignore_patterns(".*", "build", "*.egg-info", "__pycache__", "*.duckdb")
    )
    run("-m", "build", "--wheel", "--no-isolation", "--outdir", "dist", "source")
    shutil.rmtree("source")
    run("-m", "pip", "install", "--no-deps", "--no-index", "--target", "site", *Path("dist").glob("*.whl"))
    assert {path.name.split("-")[0] for path in Path("site").iterdir()} == {"bin", "lexhouse"}

    for kernel in ROOT.glob("[!.]*/**/__pycache__/*.nb[ic]"):  # spares compiling them again
        if (folder := Path("site/lexhouse", kernel.parent.relative_to(ROOT))).is_dir():
            shutil.copy(kernel, folder)

    installed = {"env": os.environ | {"PYTHONPATH": str(tmp_path / "site")}}
    assert run("-c", "import lexhouse; print(lexhouse.__file__)", **installed).startswith(str(tmp_path))
    run("-m", "lexhouse", "load", write_jsonl("news.jsonl", two_sources()), "--lang", "en", **installed)
    summary = run("-m", "lexhouse", "compare", "north", "south", "--epochs", "1", **installed)
    assert " 1  bank " in summary
    assert "bank" in Path(run("-m", "lexhouse", "report", **installed).strip()).read_text("utf-8")
    data = ("analysis/evaluation/presets", "analysis/evaluation/similarity_tests", "etl/text/function_words")
    for folder in (*data, "report/page/templates", "report/page/static", "web/templates", "web/static"):
        assert sorted(os.listdir(f"site/lexhouse/{folder}")) == sorted(os.listdir(ROOT / folder))
