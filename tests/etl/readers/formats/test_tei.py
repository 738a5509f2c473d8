from pathlib import Path

import pytest
from export_files import facts
from reading import read, saved

from lexhouse.errors import LexhouseError

NS = 'xmlns="http://www.tei-c.org/ns/1.0" xmlns:xi="http://www.w3.org/2001/XInclude"'
ELTEC = """<fileDesc><titleStmt><title>Il ponte : edizione ELTeC</title><author>Rossi, Anna (1840-1900)</author>
</titleStmt><publicationStmt><date when="2020-01-01"/></publicationStmt><sourceDesc>
<bibl type="digitalSource"><date>2005</date></bibl><bibl type="printSource"><date>1920</date></bibl>
<bibl type="firstEdition"><date>1881</date></bibl></sourceDesc></fileDesc><profileDesc><langUsage>
<language ident="ita"/></langUsage><textDesc xmlns:e="e"><e:authorGender key="F"/><e:timeSlot key="T3"/>
</textDesc></profileDesc>"""


def tei(body, header="", attributes=""):
    text = f"<text><front><p>Preface</p></front><body>{body}</body><back><p>Index</p></back></text>"
    return f"<TEI {NS} {attributes}><teiHeader>{header}</teiHeader>{text}</TEI>"


def text_of(body):
    (article,) = read(saved("a.xml", tei(body)))
    return article.text


def test_a_novel_has_the_fields_of_its_eltec_header_and_the_date_of_its_first_edition():
    (novel,) = read(saved("a.xml", tei("<p>Era notte.</p>", ELTEC, 'xml:id="IT1"')), lang=None)
    assert facts(novel) == ("a", "1881-01-01", "Il ponte", "Era notte.")
    assert (novel.external_id, novel.lang, novel.precision) == ("IT1", "it", "year")
    assert novel.meta == {"author": "Rossi, Anna (1840-1900)", "author_gender": "F", "time_slot": "T3"}


@pytest.mark.parametrize(
    ("body", "text"),
    [
        ("<head>One</head><p>A <hi>new</hi>\n   bridge<note>See map.</note>.</p>", "One\n\nA new bridge."),
        ("<lg><l>a river</l> <l>a road</l></lg>", "a river\na road"),
        ("<p><choice> <sic>teh</sic> <corr>the</corr> </choice> <del>old</del>road</p>", "the road"),
        ('<p>the coun-<lb break="no"/>cil<fw>12</fw> has<lb/>vo-<lb/>ted</p>', "the council has voted"),
    ],
)
def test_the_text_is_the_authors_words(body, text):
    assert text_of(body) == text


def test_printed_lines_that_are_marked_up_as_paragraphs_are_rejoined():
    lines = ["The council voted on the new", "bridge last night, and the work", "will start in the spring."]
    assert text_of("".join(f"<p>{line}</p>" for line in lines)) == " ".join(lines)


def test_marked_up_words_keep_their_lemmas():
    words = '<w lemma="road" pos="NOUN">Roads</w> <w lemma="go" pos="VERB">went</w> <pc pos="PUNCT">.</pc>'
    (article,) = read(saved("a.xml", tei(f"<p><s>{words}</s></p>")))
    assert article.text == "Roads went."
    assert [token[1:3] for token in article.tagged.tokens[:2]] == [("road", "NOUN"), ("go", "VERB")]


def test_a_corpus_gives_its_own_and_its_included_texts_once():
    Path("corpus").mkdir()
    saved("corpus/b.xml", tei("<p>Second</p>"))
    saved("corpus/all.xml", f'<teiCorpus {NS}>{tei("<p>First</p>")}<xi:include href="b.xml"/></teiCorpus>')
    for path in ("corpus", "corpus/all.xml", "corpus/*.xml"):
        assert [article.text for article in read(path)] == ["First", "Second"]


@pytest.mark.parametrize(
    ("href", "cause"),
    [("../b.xml", "under its own folder"), ("file:b.xml", "under its own folder"), ("c.xml", "not there")],
)
def test_an_included_file_must_be_under_the_corpus(href, cause):
    with pytest.raises(LexhouseError, match=cause):
        read(saved("all.xml", f'<teiCorpus {NS}><xi:include href="{href}"/></teiCorpus>'))


@pytest.mark.parametrize(
    "doctype", ['[<!ENTITY x SYSTEM "private.txt">]', '[<!ENTITY x "private">]', 'SYSTEM "private.dtd"']
)
def test_entities_are_refused_rather_than_resolved(doctype):
    saved("private.txt", "private")
    saved("private.dtd", '<!ENTITY x "private">')
    with pytest.raises(LexhouseError, match="entity &x;"):
        read(saved("a.xml", f"<!DOCTYPE TEI {doctype}>" + tei("<p>A &x; road</p>")))


def test_a_file_that_is_cut_short_is_refused():
    whole = tei("<p>Era notte.</p>", ELTEC)
    for end in range(100, len(whole), 23):
        with pytest.raises(LexhouseError, match="damaged"):
            read(saved("a.xml", whole[:end]))
