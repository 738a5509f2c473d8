import bz2
import csv
import gzip
import io
import json
import lzma
import unicodedata
import zipfile
from datetime import date

import openpyxl
import pyarrow as pa
import pyarrow.parquet
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from reading import read, saved, texts

from lexhouse.errors import LexhouseError
from lexhouse.etl.readers.rows import MAX_ARTICLE, MAX_TOKEN

HEADERS = [
    ["id", "source", "date", "title", "text", "topic"],
    ["ID", "Fonte", "Data", "Titolo", "Testo", "Topic"],
    ["Id", "ZDROJ", "Datum vydání", "Název", "Text článku", "TOPIC"],
]
PIECES = [
    "čaj",
    "řeka",
    "šťáva",
    "Ú",
    "null",
    "1.50",
    " ",
    ", ",
    ",",
    ";",
    "\t",
    "|",
    '"',
    "'",
    "\n",
    "\\",
    "„",
]
cells = st.lists(st.sampled_from(PIECES), max_size=6).map(lambda pieces: "".join(pieces).strip())
tables = st.lists(
    st.tuples(
        cells.filter(bool), st.dates(date(1950, 1, 1), date(2030, 1, 1)), cells, cells.filter(bool), cells
    ),
    min_size=1,
    max_size=5,
)


def as_bytes(text, draw):
    encoding = draw(st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-16-be"]))
    text = unicodedata.normalize(draw(st.sampled_from(["NFC", "NFD"])), text)
    text = text.replace("\n", draw(st.sampled_from(["\n", "\r\n", "\r"])))
    return ("\ufeff" * (encoding == "utf-16-be") + text).encode(encoding)


def as_delimited(header, rows, draw):
    stream = io.StringIO()
    delimiter, quoting = (
        draw(st.sampled_from(",;\t|")),
        draw(st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])),
    )
    above = draw(st.sampled_from([[], [["Zprávy, 2019"], []], [["Zprávy"] + [""] * 5]]))
    gap = draw(st.sampled_from([[], [[]], [[""] * 6]]))
    writer = csv.writer(stream, delimiter=delimiter, quoting=quoting, lineterminator="\n")
    writer.writerows([*above, header, *gap, *rows, *gap])
    return draw(st.sampled_from([".csv", ".TSV"])), as_bytes(stream.getvalue(), draw)


def as_json(header, rows, draw):
    records = [dict(zip(header, row, strict=True)) for row in rows]
    style = {"default": str, "ensure_ascii": draw(st.booleans()), "indent": draw(st.sampled_from([None, 2]))}
    shapes = [[records], [{"title": "Zprávy", "count": 1, "articles": records}], records]
    text = "".join(json.dumps(each, **style) + "\n" for each in draw(st.sampled_from(shapes)))
    return draw(st.sampled_from([".json", ".jsonl"])), as_bytes(text, draw)


def as_workbook(header, rows, draw):
    book, stream = openpyxl.Workbook(), io.BytesIO()
    for row in [*draw(st.sampled_from([[], [["Zprávy"], []]])), header, *rows]:
        book.active.append([None if cell == "" else cell for cell in row])
    book.save(stream)
    return ".xlsx", stream.getvalue()


def as_parquet(header, rows, draw):
    stream = io.BytesIO()
    pyarrow.parquet.write_table(pa.table(list(map(list, zip(*rows, strict=True))), header), stream)
    return ".parquet", stream.getvalue()


def zipped(content, name):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, content)
    return stream.getvalue()


@pytest.mark.parametrize("write", [as_delimited, as_json, as_workbook, as_parquet])
@settings(max_examples=25)
@given(tables, st.data())
def test_a_table_written_in_any_supported_way_gives_the_same_rows(write, table, data):
    spell = data.draw(st.sampled_from([lambda day: day, "{0.day}. {0.month}. {0.year}".format]))
    rows = [[n, source, spell(day), *rest] for n, (source, day, *rest) in enumerate(table)]
    ending, content = write(data.draw(st.sampled_from(HEADERS)), rows, data.draw)
    packers = {
        "": bytes,
        ".gz": gzip.compress,
        ".bz2": bz2.compress,
        ".xz": lambda b: lzma.compress(b, preset=0),
    }
    packers[".zip"] = lambda content: zipped(content, f"a{ending}")
    packing = data.draw(st.sampled_from(list(packers)))
    articles = read(saved(f"a{ending}{packing}", packers[packing](content)), lang="cs")
    found = [(a.source, a.published, a.title or "", a.text, a.meta.get("topic", "")) for a in articles]
    assert found == table
    assert [a.external_id for a in articles] == [str(n) for n in range(len(table))]


@pytest.mark.parametrize("told", ["option", "column", "text"])
@pytest.mark.parametrize(
    ("lang", "page", "text"),
    [
        ("cs", "cp1250", "Předseda vlády řekl, že příští týden podá demisi a děti se těší."),
        ("cs", "cp1250", "Vláda končí a lidé se těší na léto, které bude velmi dlouhé."),
        ("it", "cp1252", "La città è più cara, però il governo non può cambiare la legge."),
        ("it", "cp1252", "Il governo è contro la legge."),
    ],
)
def test_a_windows_file_reads_right_however_its_language_is_known(lang, page, text, told):
    content = f"text;{'lang' if told == 'column' else 'other'}\r\n{text};{lang}\r\n".encode(page)
    (article,) = read(saved("a.csv", content), lang=lang if told == "option" else None)
    assert (article.text, article.lang) == (text, lang)


def test_an_encoding_can_be_named():
    content = "text\nšťáva\n".encode("utf-16-le")
    assert texts("a.csv", content, encoding="utf-16-le") == ["šťáva"]
    assert texts("a.json", '\ufeff[{"text": "é"}]', encoding="UTF-8") == ["é"]


def test_damaged_utf8_does_not_pass_for_the_code_page():
    with pytest.raises(LexhouseError, match="not all in the encoding utf-8"):
        texts("a.txt", "La città è più cara".encode() + b" perch\xc3\n", lang="it")


def test_a_late_quote_and_a_cell_of_megabytes_are_read():
    cell = 'a "word", and\n' * 250_000 + "end"
    content = "id,text\n" + "1,plain\n" * 30_000 + '2,"' + cell.replace('"', '""') + '"\n3,last'
    assert texts("a.csv", content)[-3:] == ["plain", cell, "last"]


def test_stray_quotes_cost_only_their_own_line():
    content = 'id,text\n1,a\n2,"Yes," he said\n3,b\n4,"c\nd"\n'
    with pytest.raises(LexhouseError, match="row 3: a quote"):
        texts("a.csv", content)
    rejected = []
    assert texts("a.csv", content, rejected=rejected) == ["a", "b", "c\nd"]
    assert rejected == [3]


@pytest.mark.parametrize("broken", ['2,"never closed', '2,"one\nhe said "no", then\nleft, at last"'])
def test_a_quote_that_hides_where_its_row_ends_always_stops_the_load(broken):
    with pytest.raises(LexhouseError, match="row 3: a quote"):
        texts("a.csv", f'id,text\n1,a\n{broken}\n3,b\n4,"c\nd"\n', rejected=[])


def test_quotes_are_plain_characters_in_a_tsv_file_that_does_not_quote():
    lines = ['"Yes," he said', '"It opens', 'a disk of 5"', '"never closed', "last"]
    assert texts("a.tsv", "id\ttext\n" + "".join(f"{n}\t{line}\n" for n, line in enumerate(lines))) == lines


def test_a_txt_file_is_a_table_only_if_it_has_a_header():
    assert texts("a.txt", "Title\tText\nA\tone\n".encode("utf-16")) == ["one"]
    assert texts("a.txt", "Text, as we know\n\nis this") == ["Text, as we know", "is this"]


def test_excels_hint_and_joined_files_are_understood():
    assert texts("a.csv", "sep=;\nid;text\n1;a,b\n\ufeffid;text\n2;c\n") == ["a,b", "c"]


def test_unusual_columns_are_listed_and_can_be_named():
    with pytest.raises(LexhouseError, match=r"it has: n, speech.*--text-column"):
        texts("a.csv", "n;speech\n1;a\n")
    assert texts("a.csv", "n;speech\n1;a\n", text_column="Speech") == ["a"]


def test_every_sheet_of_articles_is_read_with_its_name():
    book = openpyxl.Workbook()
    book.active.append(["About this file"])
    for name in ("cnn", "fox"):
        sheet = book.create_sheet(name)
        sheet.append(["text"])
        sheet.append([f"from {name}"])
    book.save("a.xlsx")
    assert [(a.text, a.meta["sheet"]) for a in read("a.xlsx")] == [("from cnn", "cnn"), ("from fox", "fox")]


def test_every_array_of_articles_in_a_json_object_is_read():
    wrapper = {
        "facets": [{"n": 1}],
        "cnn": [{"text": "a"}],
        "more": {"fox": [{"text": "b", "x": float("nan")}]},
    }
    articles = read(saved("a.json", json.dumps(wrapper)))
    assert [(a.text, a.meta) for a in articles] == [("a", {"json_key": "cnn"}), ("b", {"json_key": "fox"})]


def test_comments_on_an_article_are_not_articles():
    assert texts("a.json", '{"comments": [{"text": "no"}], "text": ["one", "two"]}') == ["one\n\ntwo"]


def test_a_json_wrapper_may_be_larger_than_an_article():
    text = "word " * (MAX_ARTICLE // 50) + "end"
    content = json.dumps({"status": "ok", "response": {"docs": [{"text": text}] * 22}, "count": 22})
    assert texts("a.json", content) == [text] * 22


def test_a_bad_json_line_costs_only_itself():
    rejected = []
    content = '{"text": "x\n{"text": "a"}\n5\n{"text": "\\ud800"}\n{"text": "b"}\n'
    assert texts("a.jsonl", content, rejected=rejected) == ["a", "b"]
    assert rejected == [1, 3, 4]


@pytest.mark.parametrize(
    ("name", "start", "repeated", "times"),
    [
        ("a.txt", "", "a ", MAX_ARTICLE),
        ("a.csv", 'text\n"', "a " * 500 + "\n", MAX_ARTICLE // 500),
        ("a.json", '[{"text": "', "a ", MAX_ARTICLE),
        ("a.json", '{"text": "', "a ", MAX_ARTICLE),
        ("a.json", "", "[", 100_000),
        ("a.jsonl", '{"text": "a"}\n', '{"a":', 100_000),
        ("a.jsonl", '{"text": "a", "b": ' + "[" * 60 + "]" * 60, "}", 1),
        ("a.txt", "so ", "a", MAX_TOKEN + 1),
    ],
    ids=range(8),
)
def test_input_past_a_limit_is_refused(name, start, repeated, times):
    with pytest.raises(LexhouseError, match="limit of"):
        texts(name + ".gz", gzip.compress((start + repeated * times).encode(), 1))
