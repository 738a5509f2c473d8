from datetime import date

import pytest
from reading import read, saved, texts

from lexhouse.errors import LexhouseError


def conllu(*lines):
    """Rows are given as id, form, lemma, class and last cell."""
    rows = [line.split() for line in lines]
    return "".join(
        (line if line[:1] in "#" else "\t".join([*row[:4], *"_____", row[4]])) + "\n"
        for line, row in zip(lines, rows, strict=True)
    )


def test_conllu_keeps_the_written_tokens_with_their_lemmas():
    content = conllu(
        "# newdoc id = d1", "# meta::date = 2019-03-05", "1-2 Della _ _ _", "1 di di ADP _", "2 la il DET _",
        "3 casa _ NOUN SpaceAfter=No", "3.1 è essere AUX _", "4 . . PUNCT _", "",
        "1-2 Dallo _ _ _", "1 Da dare VERB _", "2 lo lo PRON _", "", "# newdoc", "1 Sì sì INTJ _",
    )  # fmt: skip
    first, second = read(saved("a.conllu", content), lang="it")
    assert (first.external_id, first.published, first.text) == ("d1", date(2019, 3, 5), "Della casa.\nDallo")
    assert [token.lemma for token in first.tagged.tokens] == ["di", None, ".", "dare"]
    assert second.text == "Sì"


def test_without_documents_each_sentence_is_an_article():
    content = conllu("# sent_id = 1", "1 Yes yes INTJ _", "", "# sent_id = 2", "1 Yes yes INTJ _")
    assert [a.meta for a in read(saved("a.conllu", content))] == [{"sent_id": "1"}, {"sent_id": "2"}]


def test_a_bad_conllu_line_is_named():
    with pytest.raises(LexhouseError, match="line 2 is not a CoNLL-U row"):
        texts("a.conllu", conllu("1 Yes yes INTJ _") + "2\tno\n")


def test_vertical_articles_inherit_the_attributes_around_them():
    content = (
        '<?xml version="1.0"?>\n<doc id="d" source="A &amp; B">\n<text id="1">\n<s>\n1\t1\tCD\n<\t<\tSYM\n'
        "x\tx\tNN\n<g/>\n%\t%\tNN\n</s>\n<s>\nGo\tgo\tVV\n!\t!\tSENT\n</s>\n</text>\n"
        '<text id="2">\nOn\ton\tIN\n'
        '</text>\n</doc>\n<doc id="e" title="a\tb">\n<head>\nTop\n</head>\n<text>\nBody\n</text>\n</doc>'
    )
    found = [(a.source, a.external_id, a.meta, a.text) for a in read(saved("a.vert", content))]
    assert found == [
        ("A & B", "1", {"parent_id": "d"}, "1 < x%\nGo!"),
        ("A & B", "2", {"parent_id": "d"}, "On"),
        ("a", "e", {}, "Top\nBody"),
    ]


@pytest.mark.parametrize(
    "layout",
    ["{0}\t{1}\t{2}", "{0}\t{2}\t{1}", "{0}\t{2}\t{1}-n", "{0}\t{3}\t{1}\t{2}", "{0}\t{1}\t{2}\t{3}"],
)
def test_the_lemma_and_tag_columns_are_found_for_the_whole_file(layout):
    words = [("Nato", "NATO", "NP"), ("is", "be", "VBZ"), ("Cars", "car", "NNS"), ("ran", "run", "vvd")]
    words += [("dogs", "dog", "NNS"), ("Usa", "USA", "Np")]
    content = "\n".join(layout.format(*word, word[0].lower()) for word in words)
    (article,) = read(saved("a.vert", content))
    assert [(token.form, token.lemma, token.tag) for token in article.tagged.tokens] == words


def test_a_second_column_of_tags_is_not_taken_for_lemmas():
    (article,) = read(saved("a.vert", "The\tDET\ndogs\tNOUN\n"))
    assert [(token.lemma, token.tag) for token in article.tagged.tokens] == [(None, "DET"), (None, "NOUN")]


def test_cells_between_spaces_are_refused():
    with pytest.raises(LexhouseError, match="tabs"):
        texts("a.vert", "dogs dog NNS\n")


def test_a_long_vertical_file_loses_nothing_between_blocks():
    content = "".join(f"<doc>\n<s>\n{n}\t_\tCD\n" + "dogs\tdog\tNNS\n" * 49 for n in range(1000))
    articles = read(saved("a.vert", content))
    assert [(a.row, a.text) for a in articles] == [(1 + 52 * n, f"{n}" + " dogs" * 49) for n in range(1000)]


@pytest.mark.parametrize("block", [1, 7, 30])
def test_vertical_spacing_holds_wherever_a_block_ends(block, monkeypatch):
    monkeypatch.setattr("lexhouse.etl.readers.files.BLOCK", block)
    monkeypatch.setattr("lexhouse.etl.readers.formats.vertical.MAX_PIECES", 3)
    lines = "<doc> one <g/> <hi> 's </hi> two , three </s> <s> ! </doc> <doc> four  five six </doc>"
    assert texts("a.vert", lines.replace(" ", "\n")) == ["one's two, three\n!", "four\nfive six"]


def test_several_tags_may_share_a_line():
    content = '<doc source="s" title="a><b">\n<p><s>\nvoda\n</s></doc>\ufeff<?xml v="1"?><doc source="t">\nhora\n</doc>'
    assert [(a.source, a.title, a.text) for a in read(saved("a.vert", content))] == [
        ("s", "a><b", "voda"),
        ("t", None, "hora"),
    ]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('<doc>\nvoda\n<doc id="b\nhora\n', "line 3: a tag is cut short"),
        ('<doc>\nvoda\tvoda\tNN<doc id="b">\nhora\n', "line 2: .* shares its line"),
        ('<doc year="1990">\n<doc id="a">\nvoda\n</doc>\n</doc>\n', "line 5: .* holds another <doc>"),
    ],
)
def test_markup_that_would_misplace_articles_is_refused(content, cause):
    with pytest.raises(LexhouseError, match=cause):
        texts("a.vert", content)


def test_conllu_words_are_cut_as_queries_cut_them():
    content = conllu(
        "1-2 Ann's _ _ _", "1 Ann Ann PROPN _", "2 's 's PART _", "3-4 can't _ _ _", "3 ca can AUX _",
        "4 n't not PART _", "5 sea sea NOUN SpaceAfter=No", "6 - - PUNCT SpaceAfter=No",
        "7 going going ADJ SpaceAfter=No", "8 . . PUNCT _",
    )  # fmt: skip
    (article,) = read(saved("a.conllu", content))
    assert [(token.form, token.pos) for token in article.tagged.tokens] == [
        ("Ann", "PROPN"), ("'s", "PART"), ("can't", "AUX"), ("sea-going", "ADJ"), (".", "PUNCT"),
    ]  # fmt: skip
    assert article.text == "Ann's can't sea-going."


@pytest.mark.parametrize(
    "element",
    [
        '<item id="{0}" body="b">\nword\n</item>\n',
        "<text>\n<text_id {0}>\n<text_body b>\nword\n</text_body>\n</text_id>\n</text>\n",
    ],
)
def test_vertical_articles_are_found_under_other_markup(element):
    content = f'<corpus name="c">\n{element.format(1)}{element.format(2)}</corpus>\n'
    found = [(a.external_id, a.meta, a.text) for a in read(saved("a.vert", content))]
    assert found == [("1", {"body": "b"}, "word"), ("2", {"body": "b"}, "word")]


def test_among_several_elements_the_user_chooses():
    content = '<act n="1">\n<turn who="a">\none\n</turn>\n<turn who="b">\ntwo\n</turn>\n</act>\n'
    with pytest.raises(LexhouseError, match=r"<act> or a <turn>.*--article-element"):
        texts("a.vert", content)
    assert [(a.meta["who"], a.text) for a in read("a.vert", article_element="turn")] == [
        ("a", "one"),
        ("b", "two"),
    ]


@pytest.mark.parametrize(
    ("layout", "cells"),
    [("{n}\t{0}\t{3}\t{2}", None), ("{0}\t{1}\t{2}\t{3}", None), ("{2}\tx\t{3}\t{0}", "lemma,-,tag,form")],
)
def test_numbers_and_normalised_forms_are_neither_form_nor_lemma(layout, cells):
    words = [
        "Le Le il DET",
        "navi navi nave NOUN",
        "della di|la di|il ADP|DET",
        "rada rada rada NOUN",
        "vanno vanno andare VERB",
    ]
    content = "\n".join(layout.format(*word.split(), n=n) for n, word in enumerate(words, 1))
    (article,) = read(saved("a.vert", content), lang="it", vertical_cells=cells)
    assert article.text == "Le navi della rada vanno"
    assert [token.lemma for token in article.tagged.tokens] == ["il", "nave", "di", "rada", "andare"]
