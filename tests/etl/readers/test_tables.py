"""Headers, the text's column, R's NA, and spreadsheets."""

import json
import zipfile
from datetime import date

import openpyxl
import pytest
from openpyxl.utils.datetime import CALENDAR_MAC_1904
from reading import read, saved, texts

from lexhouse.errors import LexhouseError

PROSE = "The ferry left the harbour at dawn and the crew said that it would be back by night"


@pytest.mark.parametrize("header", ["kind,words", "kind,text", "id,words"])
def test_a_row_of_data_with_a_usual_name_in_it_is_not_the_header(header):
    content = f"{header}\nnote,{PROSE}\narticle,{PROSE}\ntitle,{PROSE}\n"
    assert texts("a.csv", content) == [PROSE] * 3


@pytest.mark.parametrize(
    "above", ["Export, March 2019\n", "Title,My export\nSource,a database\n\n", "Notes,,\n"]
)
def test_lines_above_the_header_are_left_out(above):
    assert texts("a.csv", f"{above}id,date,text\n1,2019,one\n") == ["one"]


@pytest.mark.parametrize("content", [f"title,said\nA ferry,{PROSE}", f"title,text,content\nA ferry,,{PROSE}"])
def test_the_column_of_prose_is_the_text(content):
    (article,) = read(saved("a.csv", content))
    assert (article.title, article.text) == ("A ferry", PROSE)


def test_a_row_without_a_text_takes_it_from_another_usual_column():
    assert texts("a.csv", f"text,content\n{PROSE},\n,{PROSE} too\n") == [PROSE, f"{PROSE} too"]


@pytest.mark.parametrize("content", [f"text,story\nA ferry,{PROSE}", f"question,answer\n{PROSE},{PROSE}"])
def test_where_names_and_content_leave_the_text_unclear_the_load_asks(content):
    with pytest.raises(LexhouseError, match=r"the text may be in .* --text-column"):
        texts("a.csv", content)


def test_titles_alone_can_be_asked_for_and_keywords_are_no_prose():
    assert texts("a.csv", f"title,said\nA ferry,{PROSE}", text_column="none") == [None]
    assert texts("a.csv", 'title,tags\nA ferry,"sea, ship, port, crew, dawn, night, tide"') == [None]


def test_a_bare_na_is_empty_unless_it_is_quoted_or_among_codes():
    content = 'title,text,party,country\nNA,"NA",NA,NA\n"a, NA, b",NA,"NA",IT\n'
    assert [(a.title, a.text, a.meta) for a in read(saved("a.csv", content))] == [
        (None, "NA", {"country": "NA"}),
        ("a, NA, b", None, {"party": "NA", "country": "IT"}),
    ]


def test_a_rendered_field_loses_its_markup():
    record = {
        "title": {"rendered": "Q&amp;A"},
        "content": {"rendered": "<p>a</p><p>b</p>", "protected": False},
    }
    (article,) = read(saved("a.json", json.dumps([record])))
    assert (article.title, article.text) == ("Q&A", "a\n\nb")


@pytest.mark.parametrize(
    ("encoding", "lang", "text"),
    [
        (
            "iso8859-2",
            "cs",
            "Šťastný žák řekl, že se už těší, až příští týden začne škola a přijdou spolužáci.",
        ),
        ("cp1251", "ru", "Паром вышел из гавани на рассвете, и команда сказала, что вернётся к вечеру."),
    ],
)
def test_the_encoding_and_the_language_need_no_option(encoding, lang, text):
    (article,) = read(saved("a.csv", f'text\n"{text}"\n'.encode(encoding)), lang=None)
    assert (article.text, article.lang) == (text, lang)


def test_a_workbooks_merges_errors_and_epoch_are_heeded():
    book = openpyxl.Workbook()
    book.epoch = CALENDAR_MAC_1904
    rows = [
        ["source", "text", "date", "rate"],
        ["post", "one", date(2019, 3, 5), "#DIV/0!"],
        [None, "two", 42067],
    ]
    for row in [*rows, ["post", "#NAME?"], ["post", '=B2&"!"']]:
        book.active.append(row)
    book.active.merge_cells("A2:A3")
    book.save("a.xlsx")
    rejected = []
    found = [(a.source, a.text, a.published, a.meta) for a in read("a.xlsx", rejected)]
    assert found == [("post", text, date(2019, 3, 5), {}) for text in ("one", "two")]
    assert rejected == [4, 5]


def test_an_open_document_sheet_has_its_merges_and_errors_too():
    def cell(text, more=""):
        return (
            f'<table:table-cell office:value-type="string"{more}><text:p>{text}</text:p></table:table-cell>'
        )

    rows = [
        cell("source") + cell("text"),
        cell("post", ' table:number-rows-spanned="2"') + cell("one"),
        "<table:covered-table-cell/>" + cell("two"),
        cell("post") + cell("#REF!", ' office:string-value="" calcext:value-type="error"'),
    ]
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text", "calcext")
    )
    body = "".join(f"<table:table-row>{row}</table:table-row>" for row in rows)
    with zipfile.ZipFile("a.ods", "w") as packed:
        packed.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        packed.writestr("META-INF/manifest.xml", "<manifest/>")
        packed.writestr(
            "content.xml",
            f'<office:document-content {spaces}><office:body><office:spreadsheet><table:table table:name="a">'
            f"{body}</table:table></office:spreadsheet></office:body></office:document-content>",
        )
    rejected = []
    assert [(a.source, a.text) for a in read("a.ods", rejected)] == [("post", "one"), ("post", "two")]
    assert rejected == [4]
