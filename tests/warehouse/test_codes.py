"""Importing codes, keeping them on their words, and their agreement."""

from pathlib import Path

import openpyxl
import pandas as pd
import pytest
from corpora import write_jsonl

from lexhouse.errors import LexhouseError

STORY = {
    "id": "s1",
    "source": "post",
    "text": "They crossed the river by the old stone bank at dawn and then slept.",
}
OTHER = {
    "id": "s2",
    "source": "post",
    "text": "One two three four five six seven eight nine ten eleven twelve.",
}
BANK = 8  # its position in STORY


@pytest.fixture
def two(empty):
    empty.load(write_jsonl("two.jsonl", [STORY, OTHER]), lang="en")
    return empty


def sheet(text, name="anna.csv"):
    Path(name).write_text(text, encoding="utf-8")
    return name


def coded_words(wh):
    query = "select code, form from codes left join words using (article_id, position) order by code"
    return [tuple(row.values()) for row in wh.sql(query, arrow=True).to_pylist()]


def test_a_sheet_gives_the_same_codes_however_it_was_saved(two):
    first = two.codes_import(sheet(f"article_id,position,code\n1,{BANK},River\n2,0,count\n2,1,\n2,2,NA\n"))
    assert first.values.tolist() == [["codes", "anna", 2, 0, 0]]
    typed = f"My coding\n\nPosition;Article ID;Keyword;CODE \n{BANK}.0;1;Bank; river \n;;;\n0;2;one;Count\n"
    book = openpyxl.Workbook()
    for row in [("article_id", "position", "code_Anna"), (1, BANK, "River"), (2, 0, "count")]:
        book.active.append(row)
    book.save("both.xlsx")
    for again in (two.codes_import(sheet(typed, "typed.csv"), coder="ANNA"), two.codes_import("both.xlsx")):
        assert again.values.tolist() == [["codes", "anna", 0, 0, 2]]
    assert coded_words(two) == [("River", "bank"), ("count", "One")]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("9,0,x,", "row 3: the warehouse has no article 9"),
        ("1,99,x,", "with a position 99"),
        ("1,first,x,", '"first" is not a whole number'),
        ("1,0,x,bank", 'has "They" at position 0, not "bank"'),
        ("2,0,y,", 'row 3 has "y" for the line that anna.csv, row 2 codes as "x"'),
    ],
)
def test_a_faulty_row_is_named_and_nothing_is_stored(two, rows, message):
    with pytest.raises(LexhouseError, match=message):
        two.codes_import(sheet(f"article_id,position,code,keyword\n2,0,x,one\n{rows}\n"))
    assert coded_words(two) == []


def test_a_code_changes_only_with_replace(two):
    two.codes_import(sheet(f"article_id,position,code\n1,{BANK},river\n"))
    sheet(f"article_id,position,code\n1,{BANK},money\n")
    with pytest.raises(LexhouseError, match="--replace"):
        two.codes_import("anna.csv")
    assert two.codes_import("anna.csv", replace=True)["changed"].tolist() == [1]
    assert coded_words(two) == [("money", "bank")]


def test_codes_stay_on_their_words_through_compact_a_drop_and_reloads(two):
    two.codes_import(sheet(f"article_id,position,code\n1,{BANK},river\n"))
    two.compact()
    two.drop("post", force=True)
    two.load(write_jsonl("other.jsonl", [OTHER, STORY | {"source": "herald"}]), lang="en")
    assert coded_words(two) == [
        ("river", None)
    ]  # neither the article with its old id, nor another outlet's copy
    two.load("two.jsonl", lang="en")
    assert coded_words(two) == [("river", "bank")]

    def corrected(text):
        two.load(write_jsonl("new.jsonl", [STORY | {"text": text}]), lang="en", on_changed="replace")
        return coded_words(two)

    assert corrected("A bank failed. " + STORY["text"]) == [("river", "bank")]
    assert two.sql("select position from codes").iloc[0, 0] == BANK + 4
    assert corrected(STORY["text"].replace("old stone", "new savings")) == [("river", None)]
    assert corrected(STORY["text"] + " " + STORY["text"]) == [("river", None)]


def test_codes_follow_their_words_when_sql_edits_the_text(two):
    two.codes_import(sheet(f"article_id,position,code\n1,{BANK},river\n"))
    two.sql("update articles set text = 'At last. ' || text where article_id = 1", write=True)
    assert coded_words(two) == [("river", "bank")]


def test_alpha_is_that_of_krippendorffs_worked_example(two):
    """Krippendorff (2011), example C: four coders, twelve units and missing values give 0.743."""
    table = {"A": "123321412...", "B": "1233224125.3", "C": ".3332342251.", "D": "12332441251."}
    rows = [
        f"2,{at},{coder},{code}" for coder, row in table.items() for at, code in enumerate(row) if code != "."
    ]
    two.codes_import(sheet("\n".join(["article_id,position,coder,code", *rows])))
    two.codes_import(sheet("article_id,position,code\n1,0,x\n"), scheme="lone")
    both, lone = two.codes_agreement().to_dict("records")
    assert (both["coders"], both["lines"], both["shared_lines"]) == (4, 12, 11)
    assert both["alpha"] == pytest.approx(0.743, abs=5e-4)
    assert both["agreement"] == pytest.approx(8 / 11)
    assert both["low"] < 0.743 < both["high"] <= 1
    assert pd.isna(lone["alpha"])


def test_show_prints_an_article_by_either_id_with_the_hit_marked(two, cli):
    printed = cli("show", "s1", "--position", BANK).stdout
    assert "stone >>bank<< at dawn and then slept." in printed and "source: post" in printed
    assert two.show(2)["text"].tolist() == [OTHER["text"]]
    with pytest.raises(LexhouseError, match='no article "s9"'):
        two.show("s9")
