"""Loading each format with its usual library: `plain_readers.py FORMAT FILES OUTPUT LANGUAGE`.

As in `plain.py load`, the articles are tokenised and lemmatised, unless the file has tokens, and stored as Parquet.
A reader knows just the layout that reader_files.py writes. It leaves out checks, the parsing of dates, the joining of
wrapped lines, duplicates, boilerplate and quotations.
"""

import re
import sys
import zipfile
from pathlib import Path

import pandas as pd
from plain import tokenised, vertical_rows


def r(path):
    import rdata

    return rdata.read_rds(path)


def spss(path):
    import pyreadstat

    return pyreadstat.read_sav(path)[0]


def conllu(path):
    rows = []
    with open(path) as lines:
        for line in lines:
            if line.startswith("# newdoc"):
                rows.append({"tokens": [], "lemmas": []})
            if line.startswith("#"):
                name, _, value = line[2:-1].partition(" = ")
                rows[-1][name] = value
            elif line != "\n":
                _, form, lemma, _ = line.split("\t", 3)
                rows[-1]["tokens"].append(form.lower())
                rows[-1]["lemmas"].append(lemma)
    return [each | {"text": " ".join(each["tokens"])} for each in rows]


def vertical(path):
    with open(path) as lines:
        return vertical_rows(lines)


def rtf_text(path):
    from striprtf.striprtf import rtf_to_text

    return rtf_to_text(path.read_text()).encode("utf-8", "replace").decode()


def nexis(path):
    for article in rtf_text(path).split("End of Document")[:-1]:
        title, source, date, rest = article.strip().split("\n", 3)
        yield {"title": title, "source": source, "date": date, "text": rest.partition("\nBody\n")[2]}


def factiva(path):
    from lxml import html

    for article in html.parse(path).xpath('//div[contains(@class, "enArticle")]'):
        title, _, date, source = (each.text_content() for each in article.findall("div")[:4])
        text = "\n".join(each.text_content() for each in article.find_class("articleParagraph"))
        yield {"title": title, "source": source, "date": date, "text": text}


def proquest(path):
    record = r"Document \d+ of \d+\n\n(?P<title>.*?)\n\nFull text: (?P<text>.*?)\n\n"
    record += r"Publication title: (?P<source>.*?)\n\nPublication date: (?P<date>.*?)\n"
    return [each.groupdict() for each in re.finditer(record, path.read_text(), re.DOTALL)]


def xml(file):
    from lxml import etree

    return etree.parse(file)


def joined(element, tag):
    return "\n".join("".join(each.itertext()) for each in element.iterfind(f".//{{*}}{tag}"))


def tei(path):
    tree = xml(path)
    date = tree.find(".//{*}date").get("when")
    return [{"title": joined(tree, "title"), "date": date, "text": joined(tree.find("{*}text"), "p")}]


def parlamint(path):
    tree = xml(path)
    date = tree.find(".//{*}date").get("when")
    return [{"speaker": u.get("who"), "date": date, "text": joined(u, "seg")} for u in tree.iter("{*}u")]


def docx(path):
    from docx import Document

    return "\n".join(each.text for each in Document(path).paragraphs)


def odt(path):
    with zipfile.ZipFile(path) as archive:
        return joined(xml(archive.open("content.xml")), "p")


def pdf(path):
    from pypdfium2 import PdfDocument

    return "\n".join(page.get_textpage().get_text_range() for page in PdfDocument(path))


def web_page(path):
    import trafilatura

    found = trafilatura.bare_extraction(path.read_text(), with_metadata=True, include_comments=False)
    return [{"title": found.title or "", "date": found.date, "text": found.text}] if found else []


def subtitles(path):
    return " ".join(re.findall(r"--> .*\n(.*)", path.read_text()))


def whole(text_of):
    """A reader of files that are one article each."""
    return lambda path: [{"id": path.name, "text": text_of(path)}]


TABLES = {
    "csv": pd.read_csv,
    "json": lambda path: pd.read_json(path, lines=True, convert_dates=False),
    "parquet": pd.read_parquet,
    "xlsx": lambda path: pd.read_excel(path, engine="calamine"),
    "r": r,
    "stata": pd.read_stata,
    "spss": spss,
    "vertical": vertical,
}
ROWS = {
    "conllu": conllu,
    "lines": lambda path: [{"text": line} for line in path.read_text().splitlines()],
    "text": whole(Path.read_text),
    "nexis": nexis,
    "factiva": factiva,
    "proquest": proquest,
    "tei": tei,
    "parlamint": parlamint,
    "document-docx": whole(docx),
    "document-odt": whole(odt),
    "document-rtf": whole(rtf_text),
    "document-pdf": whole(pdf),
    "document-html": web_page,
    "subtitles": whole(subtitles),
}


def load(name, files, output, lang):
    paths = sorted(Path(files).iterdir())
    if name in TABLES:
        frame = TABLES[name](paths[0])
    else:
        frame = pd.DataFrame([row for path in paths for row in ROWS[name](path)])
    (frame if "tokens" in frame else tokenised(frame, lang)).to_parquet(output)


if __name__ == "__main__":
    load(*sys.argv[1:])
