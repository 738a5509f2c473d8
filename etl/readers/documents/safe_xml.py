"""XML, read a piece at a time. No entity is resolved, and nothing is fetched."""

from collections.abc import Iterator
from typing import IO, Any

from lxml import etree

from lexhouse.errors import LexhouseError
from lexhouse.etl.readers.documents.checks import MAX_DOCUMENT, damaged
from lexhouse.etl.readers.files import InputFile
from lexhouse.etl.readers.rows import MAX_TOKENS, TOO_LONG

Element = Any  # lxml has no type annotations
XML_ID = "{http://www.w3.org/XML/1998/namespace}id"
XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
_CHUNK = 2**16
_SAFE = {"resolve_entities": False, "load_dtd": False, "no_network": True}


def elements(file: InputFile, stream: IO[bytes], *tags: str) -> Iterator[Element]:
    """Each element with one of the tags, once it is complete. `{*}p` is a `p` of any namespace.

    The tree grows as it is read, so the caller should `discard` what it has used.
    """
    parser = etree.XMLPullParser(tag=tags, remove_comments=True, remove_pis=True, collect_ids=False, **_SAFE)
    size = opened = 0  # bytes and start tags since the last element
    has_doctype = None
    try:
        while chunk := stream.read(_CHUNK):
            size, opened = size + len(chunk), opened + chunk.count(b"<") - chunk.count(b"</")
            if size > MAX_DOCUMENT // 2 or opened > MAX_TOKENS:
                raise LexhouseError(f"{file.name}: {TOO_LONG}")
            parser.feed(chunk)
            for _, element in parser.read_events():
                size = opened = 0
                if has_doctype is None:
                    has_doctype = bool(element.getroottree().docinfo.doctype)
                if has_doctype:
                    _refuse_entities(file, element)
                yield element
        parser.close()
    except etree.XMLSyntaxError as error:
        raise damaged(file, "well-formed XML", error.msg) from error


def _refuse_entities(file: InputFile, element: Element) -> None:
    """Left unresolved, an entity would be a silent gap in the text."""
    for entity in element.iter(etree.Entity):
        raise LexhouseError(
            f"{file.name} uses the entity &{entity.name};, and entities are never resolved. "
            "Write the characters themselves in its place."
        )


def discard(element: Element) -> None:
    """Free the element's content."""
    element.clear(keep_tail=True)


def root_of(file: InputFile) -> Element | None:
    """The outermost element, with what the file's first bytes hold of it. None if they are not XML."""
    parser = etree.XMLPullParser(["start"], recover=True, **_SAFE)
    with file.binary() as stream:
        try:
            parser.feed(stream.read(_CHUNK))
        except etree.XMLSyntaxError:
            return None
    return next((element for _, element in parser.read_events()), None)


def name_of(element: Element | None) -> str:
    """The tag without its namespace."""
    return element.tag.rpartition("}")[2] if element is not None and isinstance(element.tag, str) else ""


def words_in(element: Element | None) -> str:
    """All the element's text, on one line."""
    return "" if element is None else " ".join("".join(element.itertext()).split())
