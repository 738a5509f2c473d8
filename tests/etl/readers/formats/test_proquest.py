import pytest
from export_files import facts
from reading import read, saved

from lexhouse.errors import LexhouseError

TEXT = ["The council voted on the new bridge last night.", "Smith: The work will start in the spring."]
BRIDGE = ("The Harbour Post", "2019-03-05", "Bridge is approved", "\n\n".join(TEXT))
RULE = "_" * 60
FOOTER = "Contact us at: http://example.org\nDatabase copyright © 2019 ProQuest LLC."
LABELS = [
    "Author|Full text|Publication title|Publication date|ProQuest document ID",
    "Autor|Volltext|Titel der Publikation|Publikationsdatum|ProQuest-Dokument-ID",
    "Auteur|Texte\xa0intégral\xa0|Publication|Date de publication|ID de document ProQuest",
    "Autore|Testo completo|Titolo pubblicazione|Data di pubblicazione|ID documento ProQuest",
    "Autor|Texto completo|Título de publicación|Fecha de publicación|ID del documento de ProQuest",
]


def export(labels=LABELS[0], text=f"{TEXT[0]}\n \n{TEXT[1]}", stated=2):
    author, body, source, day, key = labels.split("|")
    fields = [f"{author}: Lee, Ann", "https://example.org/docview/1", "Abstract: None available."]
    fields += [
        f"{body}: {text}",
        "Company / organization: Name: Example",
        f"{source}: The Harbour Post; Hull",
    ]
    fields += [f"{day}: Mar 5, 2019", "Source type: Newspapers"]
    records = [
        "\n\n".join(
            [f"Document {n} of {stated}", "Bridge is approved", *fields, f"{key}: 10{n}", "Database: News"]
        )
        for n in (1, 2)
    ]
    return f"\n\n{RULE}\n\n".join(["", "Search Strategy\n\nSet 1", *records, FOOTER])


@pytest.mark.parametrize("labels", LABELS)
def test_records_are_read_in_each_interface_language(labels):
    articles = read(saved("a.txt", export(labels)))
    assert list(map(facts, articles)) == [BRIDGE] * 2
    assert [(each.external_id, each.meta["author"]) for each in articles] == [
        ("101", "Lee, Ann"),
        ("102", "Lee, Ann"),
    ]


def test_empty_lines_and_rules_in_a_text_do_not_end_it():
    first, _ = read(saved("a.txt", export(text=f"{TEXT[0]}\n\n{RULE}\n\n{TEXT[1]}")))
    assert facts(first) == BRIDGE


def test_a_record_without_full_text_keeps_its_title():
    first, _ = read(saved("a.txt", export(text="Not available.")))
    assert facts(first) == (*BRIDGE[:3], None)


def test_a_text_is_found_under_an_unknown_label_but_a_wholly_unknown_language_is_refused():
    text = " ".join(TEXT * 4)
    assert read(saved("a.txt", export(LABELS[0].replace("Full text", "Teksti"), text)))[0].text == text
    with pytest.raises(LexhouseError, match="language that is not known"):
        read(saved("b.txt", export("Tekijä|Teksti|Julkaisu|Päivä|ProQuest-tunnus", text)))


def test_the_stated_number_of_records_is_checked():
    with pytest.raises(LexhouseError, match="has 3 articles, but it has 2"):
        read(saved("a.txt", export(stated=3)))


def test_a_file_that_is_cut_anywhere_before_its_last_id_is_refused():
    whole = export()
    for end in range(whole.index("Full text: The") + 12, whole.rindex("ID: "), 5):
        with pytest.raises(LexhouseError, match=r"cut short|states that it has 2"):
            read(saved("a.txt", whole[:end]))
