"""`load` on the same articles in every format, beside a plain script with the format's usual library.

    python benchmarks/readers.py --corpus news.duckdb --articles 1000 --only csv tei

It needs the extra `formats` and `pip install python-docx`. Both sides' counts of articles show that they did one job.
"""

import tempfile
from functools import partial
from pathlib import Path

import pyarrow.parquet as pq
from common import (
    attempt,
    command,
    copy_warehouse,
    header,
    parser,
    process,
    ratio,
    row,
    seconds_of,
    typical,
    warehouse,
)
from reader_files import WRITERS

import lexhouse

PLAIN = Path(__file__).with_name("plain_readers.py")
# XML and workbooks hold no control characters, and a workbook's cell at most 32,767 characters.
DRAWN = r"""select 'a' || article_id as id, source, coalesce(published, date '2020-01-01')::varchar as date,
                   coalesce(nullif(trim(regexp_replace(title, '[\s\pC]+', ' ', 'g')), ''), 'Untitled') as title,
                   regexp_replace(text[:32000], '[^\n\PC]', ' ', 'g') as text, lang
            from articles where length(text) > 100 order by hash(article_id) limit ?"""


def measure(name, articles, lang, folder):
    """Print one format's row."""
    files, path, stored = folder / "files", folder / "corpus.duckdb", folder / "corpus.parquet"
    files.mkdir()
    WRITERS[name](articles, files)
    paths = list(files.iterdir())
    work = partial(command, path, "load", files if paths[1:] else paths[0], "--lang", lang)
    ours, peak = attempt(lambda: typical(work, partial(copy_warehouse, folder / "none", path))) or (
        "failed",
        "",
    )
    theirs = seconds_of(partial(process, PLAIN, name, files, stored, lang))
    counts = (
        lexhouse.open(path).sql("select count(*) from articles").iloc[0, 0] if peak else "",
        pq.read_metadata(stored).num_rows if stored.exists() else "",
    )
    size = sum(each.stat().st_size for each in paths) / 1e6
    row(name, len(paths), size, ours, peak, theirs, ratio([theirs], ours), *counts)
    return True


def main():
    options = parser(__doc__)
    options.add_argument("--articles", type=int, default=1000, help="How many to draw from the corpus.")
    options.add_argument("--only", nargs="+", choices=WRITERS, default=list(WRITERS), metavar="FORMAT")
    given = options.parse_args()
    with warehouse(given.corpus) as wh:
        articles = wh.sql(DRAWN, [given.articles])
    lang = articles.pop("lang").mode()[0]
    header(
        "Format", "Files", "MB", "Command, s", "GiB", "Plain script, s", "Ratio", "Articles", "The script's"
    )
    for name in given.only:
        with tempfile.TemporaryDirectory() as scratch:
            if not attempt(partial(measure, name, articles, lang, Path(scratch))):
                row(name, "failed", *[""] * 7)


if __name__ == "__main__":
    main()
