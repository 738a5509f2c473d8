"""The same articles as files of each format. A writer takes a data frame and an empty folder.

The frame has id, source, date (as text, year first), title and text. Exports have the databases' layouts, but not
the bulk of their markup; exports.py times Nexis's own.
"""

import re
import sys
import textwrap
from html import escape
from pathlib import Path

import pandas as pd
from plain import WORD

sys.path.append(str(Path(__file__).resolve().parents[1] / "tests"))
from export_files import odt_of, pdf, rtf

PER_EXPORT = 100  # articles in a file, as the databases give them
TEI = """<TEI xmlns="http://www.tei-c.org/ns/1.0" xml:id="{}"{}>
<teiHeader>{}</teiHeader><text><body>{}</body></text></TEI>"""


def paragraphs(article):
    return [line.strip() for line in article.text.splitlines() if line.strip()]


def tagged(article, tag):
    return "".join(f"<{tag}>{escape(each)}</{tag.split()[0]}>" for each in paragraphs(article))


def day(article, layout):
    return pd.Timestamp(article.date).strftime(layout)


def save(path, content):
    path.write_bytes(content.encode() if isinstance(content, str) else content)


def in_files(ending, size, content):
    """A writer of files that hold `content(articles)`, for `size` articles each."""

    def write(frame, folder):
        for first in range(0, len(frame), size):
            save(folder / f"file-{first}{ending}", content(list(frame[first : first + size].itertuples())))

    return write


def one_each(ending, content):
    return in_files(ending, 1, lambda articles: content(articles[0]))


def all_in_one(ending, content):
    return in_files(ending, sys.maxsize, lambda articles: "".join(map(content, articles)))


def write_r(frame, folder):
    import rdata

    rdata.write_rds(folder / "all.rds", frame.astype("string[python]"))


def write_spss(frame, folder):
    """SPSS holds at most 32,767 bytes in a cell."""
    import pyreadstat

    pyreadstat.write_sav(frame.assign(text=frame["text"].str[:30_000]), folder / "all.sav", row_compress=True)


def sentences(article):
    """Each paragraph's tokens, with the lower-case form for a lemma."""
    for paragraph in paragraphs(article):
        yield [
            (form, form.lower(), "NOUN" if form[0].isalnum() else "PUNCT") for form in WORD.findall(paragraph)
        ]


def conllu(article):
    def lines(tokens):
        return "".join("\t".join([str(at), *token, *"_" * 6]) + "\n" for at, token in enumerate(tokens, 1))

    top = f"# newdoc id = {article.id}\n# source = {article.source}\n# date = {article.date}\n"
    return top + "".join(f"{lines(tokens)}\n" for tokens in sentences(article))


def vertical(article):
    def lines(tokens):
        return "".join("\t".join(escape(cell, quote=False) for cell in token) + "\n" for token in tokens)

    body = "".join(f"<p>\n{lines(tokens)}</p>\n" for tokens in sentences(article))
    return f'<doc id="{article.id}" source="{escape(article.source)}" date="{article.date}">\n{body}</doc>\n'


def escaped_rtf(lines):
    return rtf([re.sub(r"[\\{}]", r"\\\g<0>", line) for line in lines])


def nexis(articles):
    def lines(article):
        top = [article.title, article.source, day(article, "%B %d, %Y %A"), "Copyright 2020 Example Press"]
        return [*top, "Length:\xa0500 words", "Body", *paragraphs(article), "End of Document"]

    return escaped_rtf([line for article in articles for line in lines(article)])


def factiva(articles):
    def block(article):
        details = [
            "500 words",
            day(article, "%d %B %Y"),
            escape(article.source),
            "EXAM",
            "English",
            "© Example Press",
        ]
        return (
            f'<div class="article enArticle"><div id="hd"><b>{escape(article.title)}</b></div>'
            + "".join(f"<div>{each}</div>" for each in details)
            + tagged(article, 'p class="articleParagraph enarticleParagraph"')
            + f"<p>Document EXAM0000{day(article, '%Y%m%d')}e{article.Index:08}</p></div>"
        )

    return f'<html><head><meta charset="utf-8"></head><body>{"".join(map(block, articles))}</body></html>'


def proquest(articles):
    records = [
        f"Document {number} of {len(articles)}\n\n{article.title}\n\nFull text: {chr(10).join(paragraphs(article))}\n\n"
        f"Publication title: {article.source}\n\nPublication date: {day(article, '%b %d, %Y')}\n\n"
        f"ProQuest document ID: {article.Index + 100}\n\nDatabase: News"
        for number, article in enumerate(articles, 1)
    ]
    return f"\n\n{'_' * 60}\n\n".join(["", *records, "Database copyright © 2020 ProQuest LLC."])


def tei(article):
    title = f"<titleStmt><title>{escape(article.title)}</title></titleStmt>"
    origin = f'<sourceDesc><bibl><date when="{article.date}"/></bibl></sourceDesc>'
    return TEI.format(article.id, "", f"<fileDesc>{title}{origin}</fileDesc>", tagged(article, "p"))


def parlamint(articles):
    """A sitting, with a speech for each article, and the sources as its speakers."""
    speakers = {source: f"p{at}" for at, source in enumerate(dict.fromkeys(each.source for each in articles))}
    people = "".join(
        f'<person xml:id="{key}"><persName><surname>{escape(name)}</surname></persName></person>'
        for name, key in speakers.items()
    )
    top = f"""<profileDesc><settingDesc><setting><date when="{articles[0].date}"/></setting></settingDesc>
              <particDesc><listPerson>{people}</listPerson></particDesc></profileDesc>"""
    speeches = "".join(
        f'<u xml:id="{each.id}" who="#{speakers[each.source]}" ana="#regular">{tagged(each, "seg")}</u>'
        for each in articles
    )
    return TEI.format(f"sitting-{articles[0].id}", ' ana="#parla.sitting"', top, speeches)


def docx(article):
    from io import BytesIO

    from docx import Document

    document, packed = Document(), BytesIO()
    for each in paragraphs(article):
        document.add_paragraph(each)
    document.save(packed)
    return packed.getvalue()


def wrapped(article, width):
    return [line for each in paragraphs(article) for line in textwrap.wrap(each, width)]


def pdf_pages(article):
    """In ASCII, which the one font has."""
    lines = [re.sub(r"[()\\]|[^ -~]", "", line) for line in wrapped(article, 80)]
    return pdf([lines[first : first + 50] for first in range(0, len(lines), 50)])


def web_page(article):
    menu = "".join(f'<li><a href="/{number}">Section {number}</a></li>' for number in range(30))
    title = escape(article.title)
    return f"""<html><head><meta charset="utf-8"><title>{title}</title><meta name="date" content="{article.date}">
        </head><body><nav><ul>{menu}</ul></nav>
        <article><h1>{title}</h1>{tagged(article, "p")}</article></body></html>"""


def subtitles(article):
    def clock(seconds):
        return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02},000"

    cues = enumerate(wrapped(article, 60))
    return "".join(f"{at + 1}\n{clock(at)} --> {clock(at + 1)}\n{line}\n\n" for at, line in cues)


# A name starts with that of its reader, and plain_readers.py has a function for it.
WRITERS = {
    "csv": lambda frame, folder: frame.to_csv(folder / "all.csv", index=False),
    "json": lambda frame, folder: frame.to_json(folder / "all.jsonl", orient="records", lines=True),
    "parquet": lambda frame, folder: frame.to_parquet(folder / "all.parquet"),
    "xlsx": lambda frame, folder: frame.to_excel(folder / "all.xlsx", index=False),
    "r": write_r,
    "stata": lambda frame, folder: frame.to_stata(folder / "all.dta", write_index=False, version=118),
    "spss": write_spss,
    "conllu": all_in_one(".conllu", conllu),
    "vertical": all_in_one(".vert", vertical),
    "lines": all_in_one(".txt", lambda article: " ".join(article.text.split()) + "\n"),
    "text": one_each(".txt", lambda article: article.text),
    "nexis": in_files(".rtf", PER_EXPORT, nexis),
    "factiva": in_files(".html", PER_EXPORT, factiva),
    "proquest": in_files(".txt", PER_EXPORT, proquest),
    "tei": one_each(".xml", tei),
    "parlamint": in_files(".xml", PER_EXPORT, parlamint),
    "document-docx": one_each(".docx", docx),
    "document-odt": one_each(".odt", lambda article: odt_of(tagged(article, "t:p"))),
    "document-rtf": one_each(".rtf", lambda article: escaped_rtf(paragraphs(article))),
    "document-pdf": one_each(".pdf", pdf_pages),
    "document-html": one_each(".html", web_page),
    "subtitles": one_each(".srt", subtitles),
}
