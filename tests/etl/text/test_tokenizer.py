import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexhouse.etl.text.tokenizer import split_text, words_of


@pytest.mark.parametrize(
    ("lang", "text", "tokens"),
    [
        ("en", "Don't quote Trump’s 'plan'.", "Don't quote Trump ’s ' plan ' ."),
        (
            "en",
            "The U.S.'s 3.5%, 1,000 covid-19 cases--really...",
            "The U.S. 's 3.5 % , 1,000 covid-19 cases -- really ...",
        ),
        ("en", "Mr. O'Neill of AT&T (cnn.com) wrote", "Mr. O'Neill of AT&T ( cnn.com ) wrote"),
        (
            "en",
            "See https://a.example/b?c=1, @me #now a@b.example.",
            "See https://a.example/b?c=1 , @me #now a@b.example .",
        ),
        ("en", "co\u00adoperate 👨‍💻!", "cooperate 👨‍💻 !"),
        ("it", "l'Italia dell’Italia un po' E' c'e'", "l' Italia dell’ Italia un po' E' c' e'"),
        (
            "it",
            "l'«Italia» dell'\"amico\" l''altro' un’‘idea’",
            "l' « Italia » dell' \" amico \" l' ' altro ' un’ ‘ idea ’",
        ),
        ("it", "\"disse 'ciao'\" a O'Brien nell'800", "\" disse ' ciao ' \" a O'Brien nell' 800"),
        ("cs", "„Je-li“ česko-slovenský, tzv. 3,5 %", "„ Je -li “ česko-slovenský , tzv. 3,5 %"),
    ],
)
def test_the_stated_rule(lang, text, tokens):
    assert split_text(text, lang) == tokens.split()


def test_an_italian_accent_may_be_typed_as_an_apostrophe():
    typed = "La CITTA' sara’ libera lunedi', benche' dell'eta' un po' di 'liberta' e 'il mondo'"
    assert (
        " ".join(words_of(typed, "it"))
        == "la città sarà libera lunedì , benché dell' età un po' di ' liberta ' e ' il mondo '"
    )


def test_a_query_is_normalised_as_the_corpus_is():
    assert words_of(unicodedata.normalize("NFD", "E’ dell’Unità*"), "it") == ["è", "dell'", "unità*"]


@given(st.text("aAeElLč1 .,:'’\"«-@#/&\n", max_size=40), st.sampled_from(["en", "it", "cs", "fr", "de"]))
def test_tokens_hold_every_visible_character_in_order(text, lang):
    assert "".join(split_text(text, lang)) == "".join(text.split())


def test_a_query_finds_an_abbreviation_in_any_case():
    assert words_of("mr. trump", "en") == words_of("Mr. Trump", "en") == ["mr.", "trump"]
