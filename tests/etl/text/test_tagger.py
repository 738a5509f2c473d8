from pathlib import Path

import pytest

from lexhouse.errors import LexhouseError


@pytest.fixture(scope="module")
def tagger(tmp_path_factory):
    spacy = pytest.importorskip("spacy")
    pipeline = spacy.blank("cs")
    rules = pipeline.add_pipe("attribute_ruler")
    rules.add([[{"LOWER": "tu"}, {"LOWER": "při"}]], {"LEMMA": "pře", "POS": "NOUN"}, index=1)
    rules.add([[{"LOWER": "při"}, {"LOWER": "práci"}]], {"LEMMA": "při", "POS": "ADP"})
    rules.add([[{"LOWER": "nemilou"}]], {"LEMMA": "milý", "POS": "ADJ", "MORPH": "Polarity=Neg"})
    folder = tmp_path_factory.mktemp("model")
    pipeline.to_disk(folder)
    return f"spacy:{folder}"


def test_the_same_form_gets_its_lemma_and_class_from_the_context(empty, tagger):
    Path("a.csv").write_text('title,text\nNemilou,"Tu při\n  vedl při práci."\n', "utf-8")
    empty.load("a.csv", lang="cs", tagger=tagger)
    words = empty.sql(
        "select lemma, is_open_class from words where word not in ('tu', '.') order by position"
    )
    assert list(words.lemma) == ["nemilý", "pře", "vést", "při", "práce"]
    assert list(words.is_open_class) == [True, True, True, False, True]


def test_a_wrong_tagger_is_refused(empty, tagger):
    Path("a.csv").write_text("text\nHello\n")
    for name, cause in {tagger: 'is for "cs"', "spacy:./absent": "no model", "udpipe": "spacy:MODEL"}.items():
        with pytest.raises(LexhouseError, match=cause):
            empty.load("a.csv", lang="en", tagger=name)
