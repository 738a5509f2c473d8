"""An HTML file as a tree, and as paragraphs."""

import re
from collections.abc import Iterator
from functools import lru_cache

from lxml import etree, html

from lexhouse.etl.readers.documents import checks
from lexhouse.etl.readers.documents.safe_xml import Element
from lexhouse.etl.readers.files import InputFile
from lexhouse.etl.readers.rows import MAX_TOKENS

ENDINGS = (".html", ".htm", ".xhtml")
_BLOCKS = {"p", "div", "pre", "td", "th", "tr", "li", "dd", "dt", "blockquote", "body", "table", "center"}
_BLOCKS |= {"h1", "h2", "h3", "h4", "h5", "h6"}
_SPACES = re.compile(r"[ \t\n\f]+")


@lru_cache(1)
def page(file: InputFile) -> Element:
    """The file's tree.

    The encoding is found as for any text file, since saved pages often declare a wrong one.
    """
    limit = checks.MAX_DOCUMENT // 4
    with file.text() as stream:
        source = stream.read(limit + 1)
    if len(source) > limit or source.count("<") > MAX_TOKENS:
        raise checks.too_large(file, limit)
    if re.search(r"(?i)<(html|body)\b", source) and not re.search(r"(?i)</(html|body)\s*>", source):
        raise checks.cut_short(file, "it has no </html> at its end")
    parser = html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    try:
        root = html.document_fromstring(source.encode(errors="replace"), parser)
    except etree.LxmlError as error:
        raise checks.damaged(file, "an HTML page", error) from error
    for fatal in parser.error_log.filter_from_fatals():  # the parser gave up, as it does past its depth
        raise checks.damaged(file, "an HTML page", fatal.message)
    return root


def blocks(root: Element) -> Iterator[tuple[Element, str]]:
    """Each paragraph with the innermost block element around it. A <br> is a \\n."""
    around, parts = [root], list[str]()
    walk = etree.iterwalk(root, ("start", "end"))
    for event, element in walk:
        if element.tag in _BLOCKS or element is root:
            if text := "\n".join(line.strip(" ") for line in "".join(parts).split("\n")).strip():
                yield around[-1], re.sub(" {2,}", " ", text)
            parts = []
            if event == "start":
                around.append(element)
            else:
                around.pop()
        if event == "end":
            text = element.tail or ""
        elif element.tag in ("head", "script", "style", "noscript"):
            walk.skip_subtree()
            continue
        else:
            text = element.text or ""
            parts += "\n" if element.tag == "br" else ""
        parts.append(text if around[-1].tag == "pre" else _SPACES.sub(" ", text))
