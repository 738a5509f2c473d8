"""HTML that was left in a text."""

import html.entities
import re

_BLOCKS = (
    "p|br|div|h[1-6]|li|ul|ol|dl|dt|dd|tr|table|blockquote|pre|hr|section|article|aside|header|footer|nav|main"
    "|figure|figcaption|caption|center|form|html|head|body|title"
)
_CELLS = (
    "td|th|tbody|thead|tfoot|img|iframe|video|audio|source|picture|input|button|label|meta|link|embed|object"
)
_INLINE = "a|b|i|u|s|em|strong|span|font|sup|sub|small|big|code|cite|q|abbr|mark|del|ins|strike|time|wbr|o:p"
# Attributes have values, so that the prose in "if a <b and c> d" is no tag.
_ATTRIBUTES = (
    r"""(?:(?:\s++[\w:-]++)*?\s++[\w:-]++\s*+=\s*+(?:"[^"]*+"|'[^']*+'|[^\s<>]++)){0,50}+"""
    r"(?:(?<=[\"'])(?:\s++[\w-]++){1,5})?\s*+/?>"
)
_UNSEEN = re.compile(
    r"<(script|style|svg|noscript)\b(?:(?!<\1).)*?</\1\s*>|<!--(?:(?!<!--).)*?-->"
    r"|<!\[CDATA\[|\]\]>|<[!?](?:doctype|xml)\b[^<>]*+>",
    re.IGNORECASE | re.DOTALL,
)
_TAG = re.compile(
    rf"""</?(?:({_BLOCKS})|({_INLINE})|{_CELLS}|[a-z][\w:-]*+(?=\s++[\w:-]++=["'])){_ATTRIBUTES}""",
    re.IGNORECASE,
)
_OTHER_END_TAG = re.compile(r"</([A-Za-z][\w:-]*+)>")
_ENTITY = re.compile(r"&(?:#\d{1,7}|#[xX][0-9a-fA-F]{1,6}|[A-Za-z]\w{1,30});")


def plain_text(text: str) -> str:
    """The text as a browser would show it, with its own line breaks kept. Other uses of < and & stay."""
    for _ in range(3):  # feeds escape their markup, and some do it twice
        before = text
        if "<" in text:
            text = _without_tags(text)
        if "&" in text:
            text = _ENTITY.sub(_character, text)
        if text == before:
            break
    return text


def _character(entity: re.Match[str]) -> str:
    """Unlike `html.unescape` alone, this does not read R&D; or &notes; as an entity."""
    return html.unescape(entity[0]) if "#" in entity[0] or entity[0][1:] in html.entities.html5 else entity[0]


def _without_tags(text: str) -> str:
    bare = _TAG.sub(lambda tag: "\n" if tag[1] else "" if tag[2] else " ", _UNSEEN.sub("", text))
    if names := set(_OTHER_END_TAG.findall(bare)):  # whatever is closed is a tag too
        bare = re.sub(r"</?([A-Za-z][\w:-]*+)>", lambda tag: " " if tag[1] in names else tag[0], bare)
    return text if bare == text else re.sub(r"\n\s*\n", "\n\n", bare).strip()
