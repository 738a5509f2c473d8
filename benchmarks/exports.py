"""Loading Nexis DOCX files, against a plain script that only reads them with python-docx.

    python benchmarks/exports.py --export nexis.docx --articles 10000 100000

The files are made of the real export's articles, with Word's own markup, repeated under new titles.
The plain script needs `pip install python-docx`.
"""

import argparse
import re
import resource
import sys
import tempfile
import zipfile
from itertools import cycle, pairwise
from pathlib import Path


def plain(folder):
    """What a researcher would write: the articles as a data frame, neither tokenised nor stored."""
    import docx
    import pandas as pd

    rows = []
    for path in sorted(Path(folder).glob("*.docx")):
        lines = []
        for paragraph in docx.Document(path).paragraphs:
            line = paragraph.text.strip()
            if line == "End of Document":
                title, source, date = lines[:3]
                rows.append((title, source, date, "\n".join(lines[lines.index("Body") + 1 :])))
                lines = []
            elif line:
                lines.append(line)
    print(len(pd.DataFrame(rows, columns=["title", "source", "date", "text"])))


def write_files(export, folder, articles, per_file):
    with zipfile.ZipFile(export) as archive:
        others = {name: archive.read(name) for name in archive.namelist()}
    document = others.pop("word/document.xml").decode()
    ends = [document.index("</w:p>", end.end()) + 6 for end in re.finditer("End of Document", document)]
    # The first article is left out, since the cover is part of it.
    templates = cycle([document[start:end] for start, end in pairwise(ends)])
    top = document[: document.index("<w:body>") + 8]
    for first in range(0, articles, per_file):
        body = "".join(
            re.sub(r"<w:t(?: [^>]*)?>", rf"\g<0>No. {number}: ", next(templates), count=1)
            for number in range(first, min(articles, first + per_file))
        )
        with zipfile.ZipFile(folder / f"{first}.docx", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            archive.writestr("word/document.xml", top + body + document[ends[-1] :])
            for name, content in others.items():
                archive.writestr(name, content)


def with_cpu(work):
    """(seconds, peak GiB, CPU seconds) of a child process."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    seconds, memory = work()
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return seconds, memory, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def main():
    from common import command, header, process, row

    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--export", required=True, help="A Nexis Uni DOCX file with several articles.")
    options.add_argument("--articles", nargs="+", type=int, default=[10_000])
    options.add_argument("--per-file", type=int, default=100)
    options.add_argument("--no-peer", action="store_true")
    given = options.parse_args()
    header("Articles", "Program", "Seconds", "Peak GiB", "CPU seconds")
    for articles in given.articles:
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch, "nexis")
            folder.mkdir()
            write_files(given.export, folder, articles, given.per_file)
            programs = {"lexhouse load": lambda f=folder: command(f.with_suffix(".duckdb"), "load", f)}
            if not given.no_peer:
                programs["python-docx, reading only"] = lambda f=folder: process(__file__, "--plain", f)
            for name, work in programs.items():
                row(f"{articles:,}", name, *with_cpu(work))


if __name__ == "__main__":
    plain(sys.argv[2]) if sys.argv[1:2] == ["--plain"] else main()
