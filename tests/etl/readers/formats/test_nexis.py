from html import escape

import pytest
from export_files import docx, facts, remarks, rtf, zipped
from hypothesis import given
from hypothesis import strategies as st
from reading import read, saved

from lexhouse.errors import LexhouseError

TEXT = ["The council voted on the new bridge last night.", "SMITH: The work will start in the spring."]
BRIDGE = ("The Harbour Post", "2019-03-05", "Bridge is approved", "\n\n".join(TEXT))
COVER = ["Date and Time: Friday, 5 July 2019 09:31", "Job Number: 91234567", "Documents (2)"]
COVER += ["1. Bridge is approved", "Client/Matter: -None-", "2. Bridge is approved", "Narrowed by", "News"]
# The date line; the labels of section, length and author; the marks of the body, the index and the end.
UNI = {
    "en": "March 5, 2019 Tuesday 9:20 AM GMT|Section|Length|Byline|Body|Classification|End of Document",
    "de": "Dienstag 5. März 2019|Rubrik|Länge|Autor|Textkörper|Klassifikation|Ende des Dokuments",
    "fr": "mardi 5 mars 2019|Rubrique|Longueur|Auteur|Corps|Classification|Fin du document",
    "it": "5 marzo 2019 martedì|Sezione|Lunghezza|Autore|Corpo|Classificazione|Fine del documento",
    "nl": "5 maart 2019 dinsdag|Rubriek|Lengte|Auteur|Hoofdtekst|Classificatie|Einde van document",
    "es": "5 de marzo de 2019 martes|Sección|Longitud|Autor|Cuerpo|Clasificación|Fin del documento",
    "unlisted": "5 March 2019|Section|Pituus|Byline|Leipäteksti|Luokitus|Asiakirjan loppu",
}


def uni(lang="en", top=("Bridge is approved", "The Harbour Post"), text=TEXT):
    day, section, length, author, body, index, end = UNI[lang].split("|")
    fields = [f"{section}:\xa0NEWS; Pg. 1", f"{length}:\xa017 words", f"{author}:\xa0By Ann Lee"]
    closing = [index, "Kieli:\xa0ENGLISH", "\nLoad-Date:\xa0April 1, 2019", f"\n{end}"]
    return [*top, day, "", "\nCopyright 2019 Example Press", *fields, body, "", *text, *closing]


@pytest.mark.parametrize("lang", UNI)
@pytest.mark.parametrize(("name", "write"), [("a.DOCX", docx), ("a.rtf", rtf)])
def test_nexis_uni_is_read_in_any_interface_language(lang, name, write):
    articles = read(saved(name, write(COVER + uni(lang) * 2)))
    assert list(map(facts, articles)) == [BRIDGE] * 2
    assert (articles[1].meta["author"], articles[1].meta["section"]) == ("Ann Lee", "NEWS; Pg. 1")


def test_captions_corrections_and_addresses_are_fields_rather_than_text():
    tail = ["https://example.org/1", "Correction", "It is a tunnel.", "\nGraphic", "PHOTO: The river."]
    text = ["ABSTRACT", "A vote.", "FULL TEXT", *TEXT, "Link to Image", *tail]
    (article,) = read(saved("a.docx", docx(uni(text=text))))
    assert facts(article) == BRIDGE
    found = [article.meta[name] for name in ("abstract", "url", "correction", "graphic")]
    assert found == ["A vote.", "https://example.org/1", "It is a tunnel.", "PHOTO: The river."]


def test_a_word_that_is_also_a_heading_does_not_end_a_text_that_has_just_begun():
    text = ["Vote", "Graphic", *["Yes."] * 14, "Update: It is a tunnel."]
    assert read(saved("a.docx", docx(uni(text=text))))[0].text.split("\n\n") == text


@pytest.mark.parametrize("cover", [[], COVER])
def test_a_blogs_name_and_a_date_in_the_title_do_not_shift_the_source(cover):
    top = ("May 1, 1945: a memoir", "The Harbour Post", "(Harbour Blog)")
    first, _ = read(saved("a.docx", docx(cover + uni(top=top) * 2)))
    assert facts(first)[:3] == ("The Harbour Post", "2019-03-05", "May 1, 1945: a memoir")


@pytest.mark.parametrize(("year", "day"), [(2019, "2019-04-01"), (1985, "None")])
def test_the_load_date_stands_in_for_a_missing_date_only_in_the_copyrights_year(year, day):
    undated = [*uni()[:2], f"Copyright {year} Example Press", *uni()[5:]]
    (article,) = read(saved("a.docx", docx(undated)))
    assert facts(article) == (BRIDGE[0], day, *BRIDGE[2:])


def test_a_download_with_a_file_for_each_article_leaves_out_its_list():
    files = {"Bridge.DOCX": docx(uni()), "Files (2)_doclist.DOCX": docx(COVER), "Bridge(2).DOCX": docx(uni())}
    assert list(map(facts, read(saved("Files (2).ZIP", zipped(**files))))) == [BRIDGE] * 2


def test_fewer_articles_than_the_cover_states_stop_the_load_unless_bad_rows_are_skipped():
    name = saved("a.docx", docx(COVER + uni()))
    with pytest.raises(LexhouseError, match="states that it has 2 articles, but it has 1"):
        read(name)
    assert list(map(facts, read(name, rejected=[]))) == [BRIDGE]


def test_an_article_without_its_end_is_refused():
    with pytest.raises(LexhouseError, match="cut short"):
        read(saved("a.docx", docx(uni() + uni()[:-4])))


# The first line; the date line; the labels of author, section, length and load date.
NUMBERED = {
    "en": "{} of {} DOCUMENTS|March 5, 2019 Tuesday|BYLINE|SECTION|LENGTH: 17 words|LOAD-DATE",
    "de": "Dokument {} von {}|Dienstag 5. März 2019|AUTOR|RUBRIK|LÄNGE: 17 Wörter|UPDATE",
    "fr": "Document {} de {}|5 mars 2019 mardi|AUTEUR|RUBRIQUE|LONGUEUR: 17 mots|DATE-CHARGEMENT",
    "it": "Documento {} di {}|5 marzo 2019 martedì|AUTORE|SEZIONE|LUNGHEZZA: 17 parole|DATA-INVENTATA",
    "nl": "{} van {} DOCUMENTEN|5 maart 2019 dinsdag|AUTEUR|RUBRIEK|LENGTE: 17 woorden|LAAD-DATUM",
    "es": "{} de {} DOCUMENTOS|5 de marzo de 2019|AUTOR|SECCIÓN|LONGITUD: 17 palabras|FECHA-CARGA",
}


def numbered(numbers=(1, 2), total=2, lang="en", title="Bridge is approved", text=TEXT):
    start, day, author, section, length, added = NUMBERED[lang].split("|")
    fields = [f"{author}: Ann Lee", f"{section}: NEWS", length, *text, f"{added}: April 1, 2019"]
    fields += ["TYPE-OF-THING: Newspaper", "Copyright 2019 Example Press\nAll Rights Reserved"]
    top = ["The Harbour Post", f"{day}\nEdition 1", title]
    return [each for number in numbers for each in (start.format(number, total), *top, *fields)]


def txt(paragraphs):
    centred = (each.replace("\n", "\n      ").replace(" the new ", " the\nnew ") for each in paragraphs)
    return "\ufeff" + "\n\n".join(centred).replace("\n", "\r\n")


def page(paragraphs, head=""):
    blocks = (escape(each).replace("\n", "<BR>") for each in paragraphs)
    body = "".join(f"<BR><DIV><P><SPAN>{each}</SPAN></P>\n</DIV>" for each in blocks)
    return f"<HTML><HEAD>{head}</HEAD><BODY>{body}</BODY></HTML>"


@pytest.mark.parametrize("lang", NUMBERED)
@pytest.mark.parametrize(
    ("name", "write"), [("a.TXT", txt), ("a.html", page), ("a.doc", rtf), ("a.docx", docx)]
)
def test_numbered_articles_are_read_in_any_language_and_kind_of_file(lang, name, write):
    articles = read(saved(name, write(numbered(lang=lang))))
    assert list(map(facts, articles)) == [BRIDGE] * 2
    assert [articles[0].meta[each] for each in ("author", "section", "edition")] == [
        "Ann Lee",
        "NEWS",
        "Edition 1",
    ]


def test_a_title_and_a_text_may_start_as_fields_do():
    text = [
        "LONDON: The council voted.",
        "UPDATE: It is a tunnel.",
        "Document 2 of 3",
        "Copyright law is the next topic.",
    ]
    article, _ = read(saved("a.txt", txt(numbered(title="EXCLUSIVE: Bridge", text=text))))
    assert (article.title, article.text) == ("EXCLUSIVE: Bridge", "\n\n".join(text))


def test_the_oldest_exports_label_the_title_and_the_body():
    labelled = numbered(title="HEADLINE: Bridge is approved", text=[f"BODY:\n{TEXT[0]}", TEXT[1]])
    assert list(map(facts, read(saved("a.txt", txt(labelled))))) == [BRIDGE] * 2


def test_captions_of_several_paragraphs_are_no_text():
    article, _ = read(saved("a.txt", txt(numbered(text=[*TEXT, "GRAPHIC: The river.", "The mayor."]))))
    assert (facts(article), article.meta["graphic"]) == (BRIDGE, "The river. The mayor.")


def test_the_count_is_the_covers_and_not_that_of_the_whole_search():
    articles = numbered((501, 502, 504), total=3000)
    assert len(read(saved("a.txt", txt(["Download Request: Selected Items: 501-502, 504", *articles])))) == 3
    with pytest.raises(LexhouseError, match="has 4 articles, but it has 3"):
        read(saved("b.txt", txt(["Download Request: Selected Items: 501-504", *articles])))
    with pytest.raises(LexhouseError, match="has 5 articles, but it has 3"):
        read(saved("c.html", page(articles, '<META DOCUMENTS="5">')))


def test_a_part_of_a_search_without_a_cover_is_loaded_with_a_remark():
    name = saved("a.txt", txt(numbered((501, 502), total=3000)))
    assert (len(read(name)), remarks(name)) == (2, "as a part of a search that found 3,000 articles")


def test_a_text_file_that_is_cut_anywhere_before_its_last_text_ends_is_refused():
    whole = txt(numbered())
    for end in range(whole.index("Edition"), whole.rindex("LOAD-DATE"), 7):
        with pytest.raises(LexhouseError, match=r"cut short|states that it has 2"):
            read(saved("a.txt", whole[:end]))


def test_prose_that_mentions_the_marks_is_no_export():
    prose = ["Minutes", "5 March 2019", "Body", "We read 1 of 2 DOCUMENTS.", "Length: too long"]
    assert [article.text for article in read(saved("a.docx", docx(prose)))] == ["\n\n".join(prose)]


@given(
    st.lists(
        st.lists(st.sampled_from([*TEXT, "Yes", "2019", "Q: Why?", "5 May 2001"]), max_size=4), min_size=1
    )
)
def test_any_texts_come_back_whole(texts):
    texts = [[TEXT[0], *text, TEXT[1]] for text in texts]
    old = [each for n, text in enumerate(texts, 1) for each in numbered([n], len(texts), text=text)]
    new = [each for text in texts for each in uni(text=text)]
    for name in (saved("a.txt", txt(old)), saved("a.docx", docx(new))):
        assert [article.text.split("\n\n") for article in read(name)] == texts


@pytest.mark.parametrize("paragraphs", [COVER + uni() * 2, numbered()])
@given(st.data())
def test_paragraphs_that_are_lost_or_misplaced_give_articles_or_a_clear_error(paragraphs, data):
    places = data.draw(st.lists(st.integers(0, len(paragraphs) - 1), max_size=8))
    shuffled = data.draw(st.lists(st.sampled_from(paragraphs), max_size=4))
    kept = [each for at, each in enumerate(paragraphs) if at not in places]
    try:
        articles = read(saved("a.docx", docx(kept[:9] + shuffled + kept[9:])), input_format="nexis")
    except LexhouseError as error:
        assert str(error).startswith(("a.docx", "row"))
    else:
        assert all("End of Document" not in (article.text or "") for article in articles)
