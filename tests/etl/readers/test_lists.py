import unicodedata

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from reading import saved

from lexhouse.errors import LexhouseError
from lexhouse.etl.readers.lists import read_lemmas, read_pairs, read_phrases, read_words

PAIRS = [("kůň", "hříbě", 3.92), ("null", "NA", 4.0), ("město", "řeka", -0.5)]


def written(draw, header, rows, delimiters):
    rows = [*draw(st.sampled_from([[], [header], [["Můj seznam"], [], header]])), *rows]
    if draw(st.integers(0, 5)) == 5:
        book = openpyxl.Workbook()
        for row in rows:
            book.active.append(row)
        book.save("list.xlsx")
        return "list.xlsx"
    delimiter, end = draw(st.sampled_from(delimiters)), draw(st.sampled_from(["\n", "\r\n", "\n\n"]))
    text = "".join(delimiter.join(row) + end for row in rows)
    encoding = draw(st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1250"]))
    form = "NFC" if encoding == "cp1250" else draw(st.sampled_from(["NFC", "NFD"]))
    return saved("list.txt", unicodedata.normalize(form, text).encode(encoding))


@settings(max_examples=50)
@given(st.data())
def test_lists_written_in_any_supported_way_give_the_same_rows(data):
    draw, mark = data.draw, data.draw(st.sampled_from(".,"))
    rows = [[one, other, f"{score:g}".replace(".", mark)] for one, other, score in PAIRS]
    delimiters = ["\t", ";", " ", "  ", "|", *[",", ", "] * (mark == ".")]
    assert read_pairs(written(draw, ["Slovo1", "Slovo2", "Skóre"], rows, delimiters), "cs", None) == PAIRS
    lemmas = [("slova", "slovo"), ("koně", "kůň"), ("řeky", "řeka")]
    assert read_lemmas(written(draw, ["Tvar", "Lemma"], lemmas, "\t;, "), "cs") == lemmas
    words = ["že", "slovo", "před", "null"]
    assert read_words(written(draw, ["Slovo"], [[word] for word in words], ","), "cs") == words


def test_decimal_commas_between_commas_are_never_cut_short():
    expected = [("car", "auto", 3.92), ("gem", "jewel", 4.0)]
    assert read_pairs(saved("a.csv", 'car,auto,"3,92"\ngem,jewel,4\n'), "en", None) == expected
    assert (
        read_pairs(saved("a.csv", "word1,word2,score\ncar,auto,3,92\ngem,jewel,4\n"), "en", None) == expected
    )
    with pytest.raises(LexhouseError, match="decimal comma"):
        read_pairs(saved("a.csv", "car,auto,3,92\ngem,jewel,4\n"), "en", None)


def test_among_many_columns_the_user_chooses():
    name = saved("a.csv", '"",en_1,en_2,cs_1,cs_2,cs mean,sd\n7,car,auto,auto,vůz,9.5,1\n')
    with pytest.raises(LexhouseError, match=r"cs_1, cs_2, cs mean.*--test-columns"):
        read_pairs(name, "cs", None)
    assert read_pairs(name, "cs", ["cs_1", "5", "CS mean"]) == [("auto", "vůz", 9.5)]
    with pytest.raises(LexhouseError, match='Did you mean "cs mean"'):
        read_pairs(name, "cs", ["cs_1", "cs_2", "cs meen"])


@pytest.mark.parametrize("header", ["", "word1,word2,score\n"])
@pytest.mark.parametrize("score", ["", "n/a", "#DIV/0!", "about 3.5"])
def test_a_first_pair_without_a_score_is_not_taken_for_a_header(header, score):
    with pytest.raises(LexhouseError, match=r'"car", "auto".*is not two words and a score'):
        read_pairs(saved("a.csv", f"{header}car,auto,{score}\ngem,jewel,4\n"), "en", None)


def test_a_first_word_that_may_be_a_header_is_pointed_out(capsys):
    assert read_words(saved("a.txt", "word\nword\nof\n"), "en") == ["word", "of"]
    assert '"word" was taken as the header' in capsys.readouterr().err


def test_word_lists_may_have_comments_counts_quotes_and_commas():
    assert read_words(saved("a.txt", '# my list\n"\n#metoo\na, an\nthe\n"\n'), "en") == [
        '"', "#metoo", "a", "an", "the", '"',
    ]  # fmt: skip
    assert read_words(saved("a.csv", "the,10\nof,5\n"), "en") == ["the", "of"]
    assert read_words(saved("a.csv", "note;word\ncommon;the\n"), "en") == ["the"]


def test_a_lemma_lists_header_says_which_column_is_which():
    assert read_lemmas(saved("a.csv", "lemma,pos,form\nbe,AUX,was\n"), "en") == [("was", "be")]
    with pytest.raises(LexhouseError, match="row 2"):
        read_lemmas(saved("a.csv", "was,be\nis\n"), "en")


def test_phrases_are_tokenised_as_the_corpus_is():
    name = saved("a.txt", "Casa_Bianca\nl’Italia\nsolo\nWashington, D.C.\n")
    assert read_phrases(name, "it") == [["casa", "bianca"], ["l'", "italia"], ["washington", ",", "d.c."]]
