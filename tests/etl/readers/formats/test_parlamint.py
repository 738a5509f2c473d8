"""The layouts are those of the samples of ParlaMint 4 and 5; the people and speeches are made up."""

import shutil
from pathlib import Path

import pytest
from export_files import remarks
from reading import read, saved

from lexhouse.errors import LexhouseError

NS = 'xmlns="http://www.tei-c.org/ns/1.0" xmlns:xi="http://www.w3.org/2001/XInclude" xml:lang="it"'
SITTING = "ParlaMint-IT_2020-01-22-LEG18-Senato-sed-1"
PEOPLE = """<person xml:id="RossiAnna"><persName><forename>Anna</forename><surname>Rossi</surname></persName>
<sex value="F"/><birth when="1970-05-01"/><affiliation role="member" ref="#senate"/>
<affiliation role="member" ref="#party.Gamma"/>
<affiliation role="member" ref="#group.Beta" from="2018" to="2020-01-21T12:00:00"/>
<affiliation role="member" ref="#group.Alfa" from="2020-01-22T09:00:00"/></person>
<person xml:id="NeriUgo"><persName><surname>Neri</surname><forename>Ugo</forename></persName>
<affiliation role="representative" ref="#party.Gamma" to="2020-01"/></person>"""
PARTIES = """<org xml:id="senate" role="parliament"/><org xml:id="party.Gamma" role="politicalParty"/>
<org xml:id="group.Beta" role="parliamentaryGroup"><orgName full="abb">B</orgName></org>
<org xml:id="group.Alfa" role="parliamentaryGroup"><orgName full="yes" xml:lang="it">Gruppo Alfa</orgName>
<orgName full="yes" xml:lang="en">Alpha Group</orgName><orgName full="abb">A</orgName></org>
<listRelation><relation name="coalition" mutual="#group.Alfa #group.Beta" from="2019-09-05"/>
<relation name="opposition" active="#group.Alfa" to="2019-09-04"/></listRelation>"""
COLUMNS = "ID Title Date Body Lang Speaker_role Speaker_party Speaker_ID Speaker_name".split()  # noqa: SIM905
TABLE = [
    [
        f"{SITTING}.u1",
        '"Seduta 1',
        "2020-01-22",
        "Upper house",
        "Italian",
        "Chairperson",
        "A",
        "RossiAnna",
        "Rossi, Anna",
    ],
    [
        f"{SITTING}.u2",
        '"Seduta 1',
        "2020-01-22",
        "Upper house",
        "Italian",
        "Regular",
        "Gamma",
        "NeriUgo",
        "Neri, Ugo",
    ],
]
EXPECTED = [
    (
        "ParlaMint-IT",
        "2020-01-22",
        "it",
        "Rossi, Anna",
        "A",
        "Chairperson",
        "Upper house",
        None,
        "Parliamo della scuola.",
    ),
    ("ParlaMint-IT", "2020-01-22", "it", "Neri, Ugo", "Gamma", "Regular", "Upper house", None, "Grazie"),
]
WORDS = """<s><w lemma="parlare" msd="UPosTag=VERB|Mood=Ind">Parliamo</w>
<w>della<w norm="di" lemma="di" msd="UPosTag=ADP"/><w norm="la" lemma="il" msd="UPosTag=DET"/></w>
<name><w lemma="scuola" msd="UPosTag=NOUN" join="right">scuola</w></name> <pc msd="UPosTag=PUNCT">.</pc>
<linkGrp><link/></linkGrp></s>"""


def sitting(first, second):
    header = """<fileDesc><titleStmt><title type="sub">Seduta 1</title><meeting ana="#parla.upper #parla.term"
    n="18"/></titleStmt><publicationStmt><date when="2024-03-02"/></publicationStmt></fileDesc>
    <profileDesc><settingDesc><setting><date when="2020-01-22"/></setting></settingDesc></profileDesc>"""
    return f"""<TEI {NS} xml:id="{SITTING}"><teiHeader>{header}</teiHeader><text><body><div>
    <note type="speaker">PRESIDENTE</note><u who="#RossiAnna" ana="#chair" xml:id="{SITTING}.u1">
    <seg>{first}<kinesic><desc>Applausi</desc></kinesic></seg></u>
    <u who="#NeriUgo" ana="#regular topic:other" xml:id="{SITTING}.u2"><seg>{second}</seg></u>
    </div></body></text></TEI>"""


def conllu(*words):
    return "".join("\t".join([*each.split()[:4], *"_____", each.split()[4]]) + "\n" for each in words) + "\n"


def speech(row, *lines):
    attributes = " ".join(
        f'{name.lower()}="{cell.strip(chr(34))}"' for name, cell in zip(COLUMNS, row, strict=True)
    )
    return (
        f"<speech {attributes}>\n<p>\n<s>\n"
        + "\n".join(lines).replace(" ", "\t")
        + "\n</s>\n</p>\n</speech>\n"
    )


FORMS = {
    ".xml": sitting("Parliamo della <note>brusio</note>\n scuola.", "Grazie"),
    ".ana.xml": sitting(WORDS, '<s><w lemma="grazie" msd="UPosTag=INTJ">Grazie</w></s>'),
    ".txt": f"{SITTING}.u1\tParliamo della [[brusio]] scuola. [[Applausi]]\n{SITTING}.u2\tGrazie\n",
    ".conllu": f"# newdoc id = {SITTING}.u1\n# newpar id = p1\n# lang = it\n"
    + conllu("1 Parliamo parlare VERB _", "2-3 della _ _ _", "2 di di ADP _", "3 la il DET _")[:-1]
    + conllu("4 scuola scuola NOUN SpaceAfter=No", "5 . . PUNCT _")
    + f"# newdoc id = {SITTING}.u2\n"
    + conllu("1 Grazie grazie INTJ _"),
    ".vert": '<note type="speaker" content="PRESIDENTE"/>\n'
    + speech(
        TABLE[0],
        "Parliamo Parliamo parlare VERB Mood=Ind w1 root - - - -",
        "della di|la di|il ADP|DET -|- w2|w3 case|det scuola NOUN - w4",
        "scuola scuola scuola NOUN Gender=Fem w4 obl parlare VERB Mood=Ind w1",
        "<g/>",
        ". . . PUNCT - w5 punct parlare VERB Mood=Ind w1",
    )
    + speech(TABLE[1], "Grazie Grazie grazie INTJ - w1 root - - - -"),
}


def corpus(*forms, lists=True):
    Path("IT/2020").mkdir(parents=True)
    saved("IT/00README.txt", "About this corpus")
    for form in forms:
        saved(f"IT/2020/{SITTING}{form}", FORMS[form])
    if not lists or not {".txt", ".conllu"}.isdisjoint(forms):
        saved(f"IT/2020/{SITTING}-meta.tsv", "".join("\t".join(row) + "\n" for row in [COLUMNS, *TABLE]))
    if lists and ".xml" in "".join(forms):
        saved("IT/ParlaMint-IT-listPerson.xml", f"<listPerson {NS}>{PEOPLE}</listPerson>")
        saved("IT/ParlaMint-IT-listOrg.xml", f"<listOrg {NS}>{PARTIES}</listOrg>")
        saved("IT/ParlaMint-taxonomy-topic.xml", f"<taxonomy {NS}><desc>Topics</desc></taxonomy>")
        root('<xi:include href="ParlaMint-IT-listPerson.xml"/>')
    return "IT"


def root(header):
    parts = f'<teiHeader>{header}</teiHeader><xi:include href="2020/{SITTING}.xml"/>'
    return saved("IT/ParlaMint-IT.xml", f'<teiCorpus {NS} xml:id="ParlaMint-IT">{parts}</teiCorpus>')


def speeches(path):
    return [
        (
            a.source,
            str(a.published),
            a.lang,
            *map(a.meta.get, ["speaker", "party", "role", "chamber"]),
            a.title,
            a.text,
        )
        for a in read(path, lang=None)
    ]


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_speeches_from_a_folder_a_file_or_an_archive(form):
    folder = corpus(form)
    assert speeches(folder) == speeches(f"IT/2020/{SITTING}{form}") == EXPECTED
    assert speeches(shutil.make_archive("packed", "zip", ".", folder)) == EXPECTED


@pytest.mark.parametrize("form", [".ana.xml", ".conllu", ".vert"])
def test_the_tagged_forms_give_the_same_lemmas(form):
    first, _ = read(corpus(form), lang="it")
    assert [token.lemma for token in first.tagged.tokens[:3]] == ["parlare", "di", "scuola"]


def test_a_sitting_in_all_its_forms_is_loaded_once_with_its_lemmas():
    assert [speech.tagged is not None for speech in read(corpus(*FORMS), lang="it")] == [True, True]


def test_a_release_with_a_folder_for_each_form_is_loaded_once():
    corpus(*FORMS)
    saved(f"IT/2020/{SITTING}-fr.conllu", FORMS[".conllu"])
    for form in (".conllu", ".vert", ".txt"):
        Path(f"all/ParlaMint-IT{form}/2020").mkdir(parents=True)
        saved(f"all/ParlaMint-IT{form}/00README.txt", "About this corpus")
        for path in [*Path("IT/2020").glob(f"*{form}"), *Path("IT/2020").glob("*.tsv")]:
            shutil.copy(path, f"all/ParlaMint-IT{form}/2020")
    assert speeches("all") == speeches(shutil.make_archive("packed", "gztar", "all")) == EXPECTED


def test_the_root_file_loads_its_sittings_with_the_affiliations_of_their_day():
    corpus(".xml")
    first, second = read("IT/ParlaMint-IT.xml", lang="it")
    names = ["party_name", "party_status", "mp", "gender", "birth", "term"]
    assert [first.meta[name] for name in names] == ["Gruppo Alfa", "Coalition", "MP", "F", "1970", "18"]
    assert (second.meta["mp"], second.meta.get("party_status")) == ("notMP", None)


def test_speakers_come_from_the_table_or_from_an_older_root_file_if_there_are_no_lists():
    assert speeches(corpus(".xml", lists=False)) == EXPECTED
    Path(f"IT/2020/{SITTING}-meta.tsv").unlink()
    root(f"<listOrg>{PARTIES}</listOrg><listPerson>{PEOPLE}</listPerson>")
    assert speeches("IT") == EXPECTED


def test_a_sitting_by_itself_has_speakers_ids_and_a_remark():
    assert [each[3:5] for each in speeches(saved("a.xml", FORMS[".xml"]))] == [
        ("RossiAnna", None),
        ("NeriUgo", None),
    ]
    assert "no party" in remarks("a.xml")


@pytest.mark.parametrize("form", FORMS)
def test_a_sitting_that_is_cut_short_is_refused(form):
    corpus(form)
    name = saved(f"IT/2020/{SITTING}{form}", FORMS[form][: FORMS[form].rindex("scuola")])
    with pytest.raises(LexhouseError, match=r"cut short|damaged|not a CoNLL-U row"):
        read(name, lang="it")
