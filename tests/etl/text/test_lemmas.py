import pytest

from lexhouse.etl.text.lemmas import Token, analyse


@pytest.mark.parametrize(
    "pair",
    [
        "nelegální nelegální", "nejasný nejasný", "nejasnější nejasný", "nejjasnější jasný", "největší velký",
        "nejnebezpečnější nebezpečný", "nemocní nemocný", "nebyl být", "nejde jít", "nesl nést",
    ],
)  # fmt: skip
def test_czech_opposites_stay_apart_and_verbs_do_not(pair):
    form, lemma = pair.split()
    assert analyse(Token(form), "cs").lemma == lemma


@pytest.mark.parametrize(
    ("form", "lemma", "tag", "expected"),
    [
        ("nelegálně", "legálně_^(*1í)", "Dg-------1N----", "nelegálně"),
        ("nelegálně", "nelegálně", "Dg-------1N----", "nelegálně"),
        ("nenervózní", "nervózní", "AAFS1----1N----", "nenervózní"),
        ("nenechavá", "nenechavý", "AAFS1----1N----", "nenechavý"),
        ("nejnejistější", "jistý", "AAFS1----3N----", "nejistý"),
        ("nejmenovaný", "jmenovaný", "AAIS1----1N----", "nejmenovaný"),
        ("nebyl", "být", "VpYS---XR-NA---I", "být"),
        ("státu", "stát-1_^(státní_útvar)", "NNIS2-----A----", "stát"),
        ("covidu-19", "covid-19", "NNIS2-----A----", "covid-19"),
        ("km", "km`kilometr_:B", "NNIXX-----A---8", "km"),
        ("G20", "G20-1_;m", "BNXXX-----A----", "G20"),
        ("nevhodný", "vhodný", "k2eNgMnSc1d1", "nevhodný"),
        ("nevím", "vědět", "k5eNaImIp1nS", "vědět"),
    ],
)
def test_prague_lemmas_lose_their_notes_and_regain_ne(form, lemma, tag, expected):
    assert analyse(Token(form, lemma, tag=tag), "cs").lemma == expected


def test_a_files_own_tag_decides_the_word_class():
    assert not analyse(Token("při"), "cs").is_open_class
    assert analyse(Token("při", "pře", tag="NNFS4-----A----"), "cs").is_open_class
    assert not analyse(Token("místo", "místo", "ADP"), "cs").is_open_class


@pytest.mark.parametrize(
    ("lang", "kept", "dropped"),
    [
        ("it", "stato paese governo è due", "dell’ L' perché ,"),
        ("cs", "strana moc je dva", "Že kterých na"),
        ("en", "US state is two", "us The 's"),
    ],
)
def test_only_true_function_words_and_punctuation_are_closed(lang, kept, dropped):
    forms = f"{kept} {dropped}".split()
    assert [form for form in forms if analyse(Token(form), lang).is_open_class] == kept.split()


def test_the_italian_state_is_not_a_verb():
    assert [analyse(Token(form), "it").lemma for form in ("Stato", "E'")] == ["stato", "essere"]
