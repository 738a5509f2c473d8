import pytest
from reading import read, saved

from lexhouse.etl.text.languages import Languages, code

TEXTS = {
    "en": "The ferry left the harbour at dawn, and the crew said that it would be back by night.",
    "de": "Die Fähre hat den Hafen im Morgengrauen verlassen und soll am Abend wieder zurück sein.",
    "it": "Il traghetto ha lasciato il porto all'alba e dovrebbe tornare prima di sera.",
    "cs": "Trajekt vyplul z přístavu za svítání a posádka řekla, že se večer vrátí.",
    "sk": "Trajekt vyplával z prístavu na svitaní a posádka povedala, že sa večer vráti.",
}


@pytest.mark.parametrize("name", ["CS", "cz", "ces", "cs_CZ", "Czech", "čeština", "ceco"])
def test_a_language_is_known_by_its_codes_and_names(name):
    assert code(name) == "cs"


@pytest.mark.parametrize("usual", ["en", "it", "cs"])
def test_each_article_gets_its_own_language(usual):
    assert Languages(usual, is_given=False).of(list(TEXTS.values()), ["a"] * 5) == list(TEXTS)


def test_a_text_too_short_to_tell_follows_its_source():
    assert Languages("en", is_given=False).of(["Roma", *[TEXTS["it"]] * 3, "Roma"], [*"aaaab"]) == [
        *["it"] * 4,
        "en",
    ]


def test_und_means_that_the_language_is_not_stated():
    content = f'text,lang\n"{TEXTS["en"]}",en\n#ferry,und\n"{TEXTS["de"]}",und\nferry,en\nport,en\n'
    assert [a.lang for a in read(saved("a.csv", content), lang=None)] == ["en", "en", "de", "en", "en"]
