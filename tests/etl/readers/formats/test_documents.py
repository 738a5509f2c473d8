import gzip
import sys
from pathlib import Path

import pytest
from export_files import docx, docx_of, facts, odt_of, pdf, remarks, rtf
from hypothesis import given
from hypothesis import strategies as st
from reading import read, saved, texts

from lexhouse.errors import LexhouseError
from lexhouse.etl.readers.documents import checks, paragraphs

LINES = [
    "The council voted on the new bridge last",
    "night, and all the members of the govern-",
    "ment were pleased.",
]
SENTENCE = (
    "The council voted on the new bridge last night, and all the members of the government were pleased."
)
PAGE = f"""<html><head><title>Bridge is approved</title><meta name="author" content="Ann Lee">
<meta property="article:published_time" content="2019-03-05T10:00:00"><script>var x;</script></head><body>
<nav><a href="/">Home</a> <a href="/sport">Sport</a></nav><article><h1>Bridge is approved</h1><p>{SENTENCE}</p>
<p>The library will stay open for longer on weekdays, because more people use it in the <b>evening</b>, and
because the students of the town have asked for it many times over the last few years.</p></article>
<footer>Copyright 2024 Example Press</footer></body></html>"""
SRT = "1\n00:00:01,000 --> 00:00:03,500\n<i>The council voted</i>\n\n2\n00:00:04,000 --> 00:00:06,000\n"
SRT += "{\\an8}in\n1999.\n\n3\n00:00:07,000 --> 00:00:08,000\n- [sighs] Why?\n- Tom &amp; I\n"
FILES = {
    "a.docx": docx(LINES),
    "a.odt": odt_of(f"<t:p>{SENTENCE}</t:p>"),
    "a.rtf": rtf(LINES),
    "a.pdf": pdf([LINES]),
    "a.html": PAGE.encode(),
    "a.srt": SRT.encode(),
}


@pytest.mark.parametrize("name", ["a.docx", "a.odt", "a.rtf", "a.pdf"])
def test_wrapped_lines_and_split_words_are_rejoined(name):
    assert texts(name, FILES[name]) == texts(f"{name}.gz", gzip.compress(FILES[name])) == [SENTENCE]


def test_documents_in_subfolders_have_them_as_sources():
    for party, name in (("left", "a.docx"), ("right", "a.pdf")):
        Path("all", party).mkdir(parents=True)
        saved(f"all/{party}/{name}", FILES[name])
    Path("all/left/a_files").mkdir()
    saved("all/left/a_files/advert.html", PAGE)
    assert [(each.source, each.external_id) for each in read("all")] == [
        ("left", "a.docx"),
        ("right", "a.pdf"),
    ]


def test_word_text_is_what_the_page_shows():
    box = "<w:p><w:r><w:t>Box</w:t></w:r></w:p>"
    body = f"""<w:p><w:pPr><w:tabs><w:tab/></w:tabs></w:pPr><w:r><w:t>A well</w:t><w:noBreakHyphen/><w:t>kn</w:t></w:r>
    <w:ins><w:r><w:t>own</w:t><w:tab/></w:r></w:ins><w:del><w:r><w:delText>old</w:delText></w:r></w:del>
    <w:moveFrom><w:r><w:t>moved</w:t></w:r></w:moveFrom><w:r><w:instrText>HYPERLINK</w:instrText><w:t>road</w:t>
    <mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback></w:r></w:p>"""
    assert texts("a.docx", docx_of(body)) == ["Box\n\nA well-known\troad"]


def test_opendocument_text_leaves_out_notes_and_deletions():
    body = "<t:tracked-changes><t:p>old</t:p></t:tracked-changes><t:h>Roads</t:h>"
    note = "<t:note><t:note-citation>1</t:note-citation><t:p>See</t:p></t:note>"
    body += f"<t:p>A<t:s/><t:span>new</t:span>{note} road</t:p>"
    assert texts("a.odt", odt_of(body)) == ["Roads\n\nA new road"]


def test_rtf_keeps_its_letters_and_leaves_out_pictures_and_addresses():
    link = rb'{\field{\*\fldinst{HYPERLINK "http://example.org"}}{\fldrslt{\ul odkaz}}}'
    content = rb"{\rtf1\ansi\ansicpg1250 \'9elu" + b"\x9d" + rb" {\pict\bin3 {{\}{\pict{\*\blipuid 1}00ff}"
    content += link + b" a " + link + rb" \u-10179?\u-8704?\par}"
    assert texts("a.rtf", content, lang="cs") == ["žluť odkaz a odkaz 😀"]


def test_a_pdf_loses_its_running_heads_and_page_numbers():
    pages = [[f"Annual report, part {n}", line, str(n)] for n, line in enumerate(LINES, 1)]
    pages[1][1:2], pages[2][1] = ["night, and all the members of the"], "government were pleased."
    assert texts("a.pdf", pdf(pages)) == [SENTENCE]


def test_a_scanned_pdf_is_refused_as_such_and_a_few_scanned_pages_are_noted():
    with pytest.raises(LexhouseError, match="scanned PDF"):
        read(saved("a.pdf", pdf([None, None, LINES])))
    assert texts("b.pdf", pdf([None, LINES])) == [SENTENCE]
    assert "1 scanned page of b.pdf" in remarks("b.pdf")


def test_an_export_as_pdf_is_not_taken_for_one_text():
    name = saved("a.pdf", pdf([["Bridge", "Length: 17 words", "Body", *LINES, "End of Document"]]))
    with pytest.raises(LexhouseError, match=r"Nexis export.*DOCX"):
        read(name)
    assert len(read(name, input_format="document")) == 1


def test_a_web_page_gives_its_main_text_and_stated_fields():
    (article,) = read(saved("a.html", PAGE))
    assert (*facts(article)[1:3], article.meta["author"]) == ("2019-03-05", "Bridge is approved", "Ann Lee")
    assert article.text.startswith(f"{SENTENCE}\n\nThe library") and article.text.endswith("few years.")


def test_subtitles_give_what_is_said():
    assert texts("a.srt", SRT) == ["The council voted in 1999.\nWhy?\nTom & I"]
    vtt = "WEBVTT\nKind: captions\n\nNOTE by Ann\n\nintro\n00:01.000 --> 00:02.000 align:start\n \n"
    vtt += "<v Ann>the<00:01.500><c> council</c>\n\nNOTE checked\n\nnext\n00:02.000 --> 00:03.000\nthe council\nvoted\n"
    assert texts("a.vtt", vtt) == ["the council voted"]


@pytest.mark.parametrize("name", FILES)
def test_a_file_that_is_cut_short_is_refused(name):
    end = SRT.index("06,000") if name == "a.srt" else len(FILES[name]) * 2 // 3
    with pytest.raises(LexhouseError, match=f"{name} is (damaged|cut short)"):
        read(saved(name, FILES[name][:end]))


@pytest.mark.parametrize("name", FILES)
@given(st.integers(0, 2000), st.binary(max_size=4))
def test_changed_bytes_give_one_text_or_a_clear_error(name, at, noise):
    at %= len(FILES[name])
    try:
        assert len(read(saved(name, FILES[name][:at] + noise + FILES[name][at + 4 :]))) == 1
    except LexhouseError as error:
        assert str(error).startswith((name, "row 1"))


def test_the_limits_hold_for_what_a_file_unpacks_to(monkeypatch):
    monkeypatch.setattr(checks, "MAX_DOCUMENT", 2**20)
    with pytest.raises(LexhouseError, match="limit of 1 MiB"):
        read(saved("a.docx", docx_of(" " * 2**21)))
    with pytest.raises(LexhouseError, match="limit of 1 MiB"):
        read(saved("a.pdf.gz", gzip.compress(b" " * 2**21)))
    monkeypatch.setattr(paragraphs, "MAX_ARTICLE", 50)
    with pytest.raises(LexhouseError, match="for one article"):
        read(saved("b.docx", docx(LINES)))


@pytest.mark.parametrize(("name", "library"), [("a.pdf", "pypdfium2"), ("a.html", "trafilatura")])
def test_a_missing_library_is_named_with_its_extra(name, library, monkeypatch):
    monkeypatch.setitem(sys.modules, library, None)
    with pytest.raises(LexhouseError, match=r'pip install "\.\[formats\]"'):
        read(saved(name, FILES[name]))
