"""The running text of a TEI element, as prose or as the tokens that it is marked up with."""

import re
from collections.abc import Iterator

from lxml import etree

from lexhouse.etl.readers.documents.safe_xml import Element, name_of
from lexhouse.etl.text.lemmas import UNIVERSAL, Token, main_part
from lexhouse.etl.text.tagged_text import TaggedText
from lexhouse.etl.text.wrapping import is_wrapped, unwrapped
from lexhouse.warehouse.tokens import GLUED, NEW_LINE, SPACE


def _tags(names: str) -> tuple[str, ...]:
    return tuple(f"{{*}}{name}" for name in names.split())


# What editors, printers and stenographers add to a text, and annotation that holds none of it.
_ASIDES = _tags(
    "note fw del gap desc figDesc speaker kinesic vocal incident linkGrp spanGrp measureGrp index"
)
_BLOCKS = _tags(
    "epigraph p ab head lg div item row sp stage trailer opener closer salute signed dateline label u"
)
_LINES = _tags("l cell")
_READINGS = _tags("corr reg expan lem")
# Private characters for the end of a <p>, another block, a verse, a printed line, and one inside a word.
_PARAGRAPH, _BLOCK, _LINE, _PRINTED, _JOIN = "\ue000", "\ue001", "\ue002", "\ue003", "\ue004"
_CLOSING = set(",.;:!?)]")


def content(element: Element) -> tuple[str, TaggedText | None]:
    """The text, or else "" and the tokens if most words are marked up with lemmas or tags. Changes the element."""
    etree.strip_elements(element, *_ASIDES, with_tail=False)
    for choice in list(element.iter(*_tags("choice app"))):
        kept = next(choice.iterchildren(*_READINGS), None)
        choice.text, choice[:] = None, choice[:1] if kept is None else [kept]
        for reading in choice:
            reading.tail = None
    words = list(element.iter("{*}w"))
    if any(word.get("lemma") or word.get("pos") or word.get("msd") for word in words[:50]):
        return "", _tagged(element)
    return _prose(element), None


def _prose(element: Element) -> str:
    for block in element.iter(*_BLOCKS):
        edge = _PARAGRAPH if name_of(block) == "p" else _BLOCK
        block.text, block.tail = edge + (block.text or ""), edge + (block.tail or "")
    for segment in element.iter("{*}seg"):
        if name_of(segment.getparent()) == "u":  # a speech's paragraph
            segment.tail = _BLOCK + (segment.tail or "")
    for line in element.iter(*_LINES):
        line.tail = _LINE + (line.tail or "")
    for mark in element.iter(*_tags("lb pb cb")):
        if mark.get("break") == "no":
            mark.text = _JOIN
        elif name_of(mark) == "lb":
            mark.text = _PRINTED
    text = " ".join("".join(element.itertext()).split())
    if _JOIN in text:
        text = re.sub(rf"[-¬]? ?{_JOIN}[ {_JOIN}]*", "", text)
    if _PRINTED in text:
        text = re.sub(f" ?{_PRINTED}[ {_PRINTED}]*", "\n", text).replace("¬\n", "")
        text = unwrapped(text).replace("\n", " ")
    text = re.sub(f" ?{_PARAGRAPH}[ {_PARAGRAPH}]*", "\n", text)
    if is_wrapped(text):  # each printed line was marked up as a paragraph
        text = re.sub(f"[^{_BLOCK}{_LINE}]+", lambda run: unwrapped(run[0]), text)
    paragraphs = (
        re.sub(f" ?{_LINE}[ {_LINE}]*", "\n", each).strip() for each in re.split(f"[\n{_BLOCK}]", text)
    )
    return "\n\n".join(filter(None, paragraphs))


def _tagged(element: Element) -> TaggedText:
    text, spacing = TaggedText(), NEW_LINE
    has_joins = bool(element.xpath("boolean(.//@join)"))
    for found in _tokens(element):
        if found is None:
            spacing = NEW_LINE
            continue
        token, join = found
        if text.codes and (join in ("left", "both") or (not has_joins and token.form in _CLOSING)):
            spacing = GLUED
        text.add(token, spacing)
        spacing = GLUED if join in ("right", "both") else SPACE
    return text


def _tokens(element: Element) -> Iterator[tuple[Token, str | None] | None]:
    """Each token with its `join`, and None where a sentence or block starts. Loose words are tokens too."""
    starts = {tag[3:] for tag in (*_BLOCKS, *_LINES)} | {"s"}
    walk = etree.iterwalk(element, ("start", "end"))
    for event, each in walk:
        loose = None
        if event == "end":
            loose = each.tail if each is not element else None
        elif (name := name_of(each)) in ("w", "pc", "c"):
            walk.skip_subtree()
            if (token := _token(each)).form:
                yield token, each.get("join")
        else:
            loose = each.text
            if name in starts:
                yield None
        if loose and not loose.isspace():
            yield from ((Token(form), None) for form in re.findall(r"\w+|\S", loose))


def _token(word: Element) -> Token:
    """A contraction such as `della` stays one token, with the tags of its first content word, else its first."""
    form = " ".join(("".join(word.itertext()) if len(word) else word.text or "").split())
    if len(word) and (parts := [_token(part) for part in word.iterchildren("{*}w")]):
        return main_part(parts)._replace(form=form)
    features, tag = word.get("msd") or "", word.get("pos") or word.get("type")
    pos = features[8:].partition("|")[0] if features.startswith("UPosTag=") else None
    if tag in UNIVERSAL:
        pos, tag = pos or tag, None
    return Token(form, word.get("lemma"), pos, tag)
