import pytest
from export_files import facts, remarks, rtf
from hypothesis import given
from hypothesis import strategies as st
from reading import read, saved

from lexhouse.errors import LexhouseError

TEXT = ["The council voted on the new bridge last night.", "The work will start in the spring."]
BRIDGE = ("The Harbour Post", "2019-03-05", "Bridge is approved", "\n\n".join(TEXT))
ID = "HARB000020190305ef350001a"
LANGUAGES = [
    ("1,017 words", "5 March 2019", "English", "Document"),
    ("1.017 Wörter", "5 März 2019", "Englisch", "Dokument"),
    ("1 017 mots", "5 mars 2019", "Anglais", "Document"),
    ("1.017 parole", "5 marzo 2019", "Inglese", "Documento"),
    ("1017 palabras", "5 de marzo de 2019", "Inglés", "Documento"),
    ("1,017 字", "2019 年 3 月 5 日", "英文", "文件"),
]
CODED = [("SE", "Local"), ("HD", "Bridge is approved"), ("BY", "By Ann Lee"), ("WC", "17 mots")]
CODED += [("PD", "5 mars 2019"), ("SN", "The Harbour Post"), ("CY", "(c) Example Press"), ("LP", TEXT[0])]
CODED += [("TD", TEXT[1]), ("NS", "gcat : General News"), ("AN", f"Document {ID}")]


def details(length, day, lang):
    return [length, day, "15:32", "The Harbour Post", "HARB", "Late", "1", lang, "© 2019 Example Press"]


def page(*articles):
    wrapped = "".join(
        f'<div class="article"><div class="article enArticle">{each}</div></div>' for each in articles
    )
    summary = '<table><tr><td class="label">Found</td><td>140</td></tr></table>'
    return f"<html><head><style>p {{}}</style></head><body><h1>Factiva</h1>{wrapped}{summary}</body></html>"


def paragraphs(length, day, lang, document):
    top = ["Local news and other matters", "*Bridge is approved", "By Ann Lee"]
    return [*top, "\n".join(details(length, day, lang)), *TEXT, "Example Press Inc.", f"{document} {ID}"]


@pytest.mark.parametrize(("length", "day", "lang", "document"), LANGUAGES)
def test_html_is_read_in_any_interface_language(length, day, lang, document):
    top = '<div>Local</div><div id="hd"><b>Bridge is approved</b></div><div class="author">Ann Lee</div>'
    lines = "".join(f"<div>{line}</div>" for line in details(length, day, lang))
    body = "".join(f'<p class="articleParagraph enarticleParagraph">{each} </p>' for each in TEXT)
    one = f"{top}{lines}{body.replace('council', '<b>council</b>')}<p>Example</p><p>{document} {ID}</p>"
    articles = read(saved("a.html", page(one, one)), lang=None)
    assert list(map(facts, articles)) == [BRIDGE] * 2
    first = articles[0]
    assert (first.external_id, first.lang, first.meta["author"], first.meta["section"]) == (
        ID,
        "en",
        "Ann Lee",
        "Local",
    )
    assert "found 140 articles" in remarks("a.html")


@pytest.mark.parametrize("language", LANGUAGES)
def test_rtf_is_read_without_its_contents_and_search_summary(language):
    contents = ["Bridge is approved......2", "The Harbour Post, 5 March 2019, 17 words, (English)"]
    articles = read(
        saved("a.rtf", rtf([*contents, *paragraphs(*language) * 2, "Search Summary", "Text\tbridge"]))
    )
    assert list(map(facts, articles)) == [BRIDGE] * 2
    found = [articles[0].meta[name] for name in ("author", "section", "publisher")]
    assert found == ["Ann Lee", "Local news and other matters", "Example Press Inc."]


def test_field_codes_are_read_in_html_and_rtf():
    cells = "".join(
        f'<tr><td class="index"><b>{code}</b>&nbsp;</td><td>{text}</td></tr>' for code, text in CODED
    )
    html = saved("a.html", page(f"<table>{cells}</table>"))
    for name in (html, saved("a.rtf", rtf(map("\t".join, CODED)))):
        (article,) = read(name)
        assert (facts(article), article.external_id, article.meta["author"]) == (BRIDGE, ID, "Ann Lee")


def test_an_article_without_its_last_line_is_refused():
    with pytest.raises(LexhouseError, match="cut short"):
        read(saved("a.rtf", rtf((paragraphs(*LANGUAGES[0]) * 2)[:-1])))


@given(st.lists(st.sampled_from("\n".join(paragraphs(*LANGUAGES[0])).split("\n")), max_size=12))
def test_lines_in_any_order_leave_the_article_before_them_whole_or_give_a_clear_error(lines):
    try:
        articles = read(saved("a.rtf", rtf(paragraphs(*LANGUAGES[0]) + lines + [f"Document {ID}"])))
    except LexhouseError as error:
        assert str(error).startswith("row")
    else:
        assert facts(articles[0]) == BRIDGE
