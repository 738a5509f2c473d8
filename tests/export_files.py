"""Small DOCX, ODT, RTF and PDF files, written as their specifications say."""

import io
import zipfile
from html import escape

from lexhouse.etl.readers.articles import article_readers
from lexhouse.settings import Loading

WORD = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"


def zipped(**members):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return packed.getvalue()


def docx_of(body, prolog=""):
    document = f'{prolog}<w:document xmlns:w="{WORD}" xmlns:mc="mc"><w:body>{body}</w:body></w:document>'
    return zipped(**{"word/document.xml": document})


def docx(paragraphs):
    runs = (escape(each).replace("\n", "</w:t><w:br/><w:t>") for each in paragraphs)
    return docx_of("".join(f"<w:p><w:r><w:t>{each}</w:t></w:r></w:p>" for each in runs))


def odt_of(body):
    return zipped(
        **{"content.xml": f'<o:document-content xmlns:o="o" xmlns:t="t">{body}</o:document-content>'}
    )


def rtf(paragraphs):
    """A paragraph that starts with * is bold."""

    def written(paragraph):
        text = "".join(each if each.isascii() else f"\\u{ord(each)}?" for each in paragraph)
        text = text.replace("\n", "\\line ").replace("\t", "\\cell ")
        return f"{{\\b {text[1:]}}}" if text.startswith("*") else text

    body = "".join(f"\\pard {written(each)}\\par\n" for each in paragraphs)
    return f"{{\\rtf1\\ansi\\ansicpg1252{{\\fonttbl{{\\f0 Arial;}}}}{{\\footer Page 1 of 9}}{body}}}".encode()


def pdf(pages):
    """Each page is a list of lines, or None for a picture that fills it."""
    kids = " ".join(f"{4 + 2 * at} 0 R" for at in range(len(pages)))
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>",
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
    ]
    for at, lines in enumerate(pages):
        drawing = "q 600 0 0 800 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI Q"
        if lines is not None:
            drawing = "BT /F 12 Tf 14 TL 50 750 Td " + " ".join(f"({line}) Tj T*" for line in lines) + " ET"
        objects += [
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents {5 + 2 * at} 0 R"
            "/Resources<</Font<</F 3 0 R>>>>>>",
            f"<</Length {len(drawing)}>>\nstream\n{drawing}\nendstream",
        ]
    content, table = "%PDF-1.4\n", f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
    for number, each in enumerate(objects, 1):
        table += f"{len(content):010} 00000 n \n"
        content += f"{number} 0 obj\n{each}\nendobj\n"
    end = f"trailer\n<</Size {len(objects) + 1}/Root 1 0 R>>\nstartxref\n{len(content)}\n%%EOF\n"
    return (content + table + end).encode()


def facts(article):
    return article.source, str(article.published), article.title, article.text


def remarks(path):
    """What a load would say of how it read the file."""
    (reader,) = article_readers([path], Loading())
    list(reader.format.rows(reader.file))
    return ", ".join(sorted(reader.file.remarks))
