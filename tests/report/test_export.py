import csv
import json
import shutil
import subprocess
from datetime import date, datetime
from pathlib import Path

import pytest
from openpyxl import load_workbook
from openpyxl.utils.escape import unescape
from pyarrow import parquet

from lexhouse import LexhouseError
from lexhouse.warehouse.session import literal

LIVE = ["=cmd|' /C calc'!A0", "+a", "-b", "@SUM(1)", " =1+1", "\tx"]
PLAIN = ["-3", "NA", 'say "ano"; 100%', "řeč, perché\nnext", "\x1b[31m😀", r"\input{x} $&#_^~", "[a]<b>|*"]
TEXTS = f"select unnest([{', '.join(map(literal, LIVE + PLAIN))}]) as text, -1.5::double as x, -2 as n"
KINDS = """select 1e-60 as p, 'nan'::double as nan, null as nothing, true as yes, date '1850-03-04' as day,
           [1.5, 'inf'::double] as list, {'a': 'ž'} as struct, 12345678901234567890::hugeint as big,
           timestamptz '2020-01-01 00:00:00+00' as moment, interval 1 day as span, 'a'::blob as blob,
           uuid() as id, 'x'::enum('x') as choice, map {1: 2} as map, 1.25 as exact, time '10:00' as hour"""


@pytest.mark.parametrize(("name", "delimiter"), [("out.csv", ","), ("out.TSV", "\t")])
def test_delimited_text_is_inert_and_numbers_are_left_alone(empty, name, delimiter):
    assert empty.export(TEXTS, name) == len(LIVE + PLAIN)
    with open(name, newline="", encoding="utf-8") as file:
        header, *rows = csv.reader(file, delimiter=delimiter)
    assert header == ["text", "x", "n"]
    assert rows == [[text, "-1.5", "-2"] for text in ["'" + text for text in LIVE] + PLAIN]


def test_a_column_name_is_inert_too(empty):
    empty.export('select 1 as "=a,""b"""', "out.csv")
    assert Path("out.csv").read_text() == '"\'=a,""b"""\n1\n'


def test_json_and_parquet_keep_text_exactly(empty):
    empty.export(TEXTS, "out.json"), empty.export(TEXTS, "out.parquet")
    expected = [{"text": text, "x": -1.5, "n": -2} for text in LIVE + PLAIN]
    assert (
        json.loads(Path("out.json").read_bytes()) == parquet.read_table("out.parquet").to_pylist() == expected
    )


def test_xlsx_holds_text_as_text_and_numbers_as_numbers(empty):
    empty.export(TEXTS, "out.xlsx")
    _, *rows = load_workbook("out.xlsx").active.rows
    assert [[cell.data_type for cell in row] for row in rows] == [["s", "n", "n"]] * len(rows)
    assert [(unescape(a.value), b.value, c.value) for a, b, c in rows] == [
        (t, -1.5, -2) for t in LIVE + PLAIN
    ]


def test_xlsx_writes_as_text_what_excel_would_spoil(empty):
    empty.export("select date '1850-03-04', date '2020-03-04', 1234567890123456789", "out.xlsx")
    assert list(load_workbook("out.xlsx").active.values)[1] == (
        *(str(date(1850, 3, 4)), datetime(2020, 3, 4), "1234567890123456789"),
    )


def test_markdown_escapes_its_own_marks(empty):
    empty.export("select '<b>a|b</b>' || chr(10) || '*c*' as text, -0.25::double as x", "out.md")
    assert Path("out.md").read_text().splitlines() == [
        *("| text | x |", "| --- | ---: |", r"| \<b\>a\|b\</b\> \*c\* | -0.250 |")
    ]


def test_latex_is_a_booktabs_table_with_real_minus_signs(empty):
    empty.export("select '50% & a_b' as n_a, -2 as n, 1e-60 as p", "out.tex")
    assert Path("out.tex").read_text().splitlines()[2:] == [
        *(r"\begin{tabular}{lrr}", r"\toprule", r"n\_a & n & p \\", r"\midrule"),
        *(r"50\% \& a\_b & $-2$ & $1.0 \times 10^{-60}$ \\", r"\bottomrule", r"\end{tabular}"),
    ]


@pytest.mark.skipif(not (shutil.which("pdflatex") and shutil.which("pdftotext")), reason="needs LaTeX")
def test_latex_compiles_whatever_the_text(empty):
    empty.export(TEXTS, "texts.tex"), empty.export(KINDS, "kinds.tex")
    empty.export(
        "select string_agg(chr(i::int), '') as a from range(1, 9000) t(i) group by i // 200", "all.tex"
    )
    Path("paper.tex").write_text(
        r"\documentclass{article}\usepackage{booktabs}\usepackage[T1]{fontenc}\begin{document}"
        r"\input{texts}\newpage\input{kinds}\newpage\input{all}\end{document}"
    )
    done = subprocess.run(["pdflatex", "-halt-on-error", "paper.tex"], capture_output=True, input=b"")
    assert done.returncode == 0, done.stdout[-1000:]
    printed = subprocess.run(["pdftotext", "paper.pdf", "-"], capture_output=True).stdout
    assert b"[U+1F600]" in printed and rb"\input{x}" in printed


@pytest.mark.parametrize("ending", ["csv", "tsv", "json", "parquet", "xlsx", "md", "tex"])
def test_every_format_takes_every_type_and_no_rows(empty, ending):
    assert empty.export(KINDS, f"one.{ending}") == 1
    assert empty.export(f"{KINDS} where false", f"none.{ending}") == 0
    assert Path(f"one.{ending}").stat().st_size > Path(f"none.{ending}").stat().st_size > 0


def test_json_is_strict(empty):
    empty.export(KINDS, "out.json")
    (row,) = json.loads(Path("out.json").read_bytes(), parse_constant=pytest.fail)
    wanted = {"p": 1e-60, "nan": None, "list": [1.5, None], "big": 12345678901234567890, "day": "1850-03-04"}
    assert {key: row[key] for key in wanted} == wanted


@pytest.mark.parametrize(
    ("what", "name", "message"),
    [
        ("select if(i < 900_000, '1', 'x')::int from range(1_000_000) t(i)", "out.csv", "convert"),
        ("select repeat('a', 40_000)", "out.xlsx", "32,767"),
        ("select 1 as a, 2 as a", "out.json", "Two columns"),
        ("delete from articles", "out.csv", "one query that selects"),
        ("articles", "out.doc", ".parquet"),
    ],
)
def test_an_export_that_fails_keeps_the_old_file(empty, what, name, message):
    Path(name).write_text("old")
    with pytest.raises(LexhouseError, match=message):
        empty.export(what, name)
    assert Path(name).read_text() == "old"
    assert len(list(Path().iterdir())) == 2


def test_the_warehouse_cannot_be_the_target(empty):
    Path("link.csv").symlink_to(empty.path)
    with pytest.raises(LexhouseError, match="the warehouse itself"):
        empty.export("articles", "link.csv")


def test_a_comparisons_rows_come_out_in_rank_order(compared):
    compared.sql("insert into differences (comparison, word, rank) values ('other', 'z', 1)", write=True)
    compared.export("differences", "out.json", comparison="north-vs-south")
    rows = json.loads(Path("out.json").read_bytes())
    assert rows[0]["word"] == "bank" and {row["comparison"] for row in rows} == {"north-vs-south"}


@pytest.mark.parametrize("text", ["repeat(chr(13), 5000)", "repeat('😀', 17000)"])
def test_a_cell_that_would_be_cut_once_it_is_escaped_is_refused(empty, text):
    with pytest.raises(LexhouseError, match="32,767 characters"):
        empty.export(f"select {text} as text", "long.xlsx")
