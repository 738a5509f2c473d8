"""The paragraphs of an RTF file."""

import re

from striprtf.striprtf import rtf_to_text

from lexhouse.etl.readers.documents import checks
from lexhouse.etl.readers.files import InputFile

SIGNATURE = b"{\\rtf"
_BOLD, _LINE = "\ue000", "\ue001"  # private characters, which pass through striprtf
_BINARY = re.compile(rb"\\bin(\d{1,10}) ?")
_PICTURE = re.compile(r"(\\pict\b(?:[^{}]*+\{(?:[^{}]++|\{(?:[^{}]++|\{[^{}]*+\})*+\})*+\})*+)[^{}]*+")
_ESCAPE = re.compile(r"\\[\\{}]")
# striprtf would write a bar between cells, and a link's address after its text.
_REWRITTEN = {"b": f"\\b {_BOLD}", "b1": f"\\b {_BOLD}", "line": f"\\b0 {_LINE}", "cell": "\\tab "}
_REWRITTEN |= {"nestcell": "\\tab ", "field": "\\b0 "}
_CONTROL = re.compile(rf"\\(?:\\|({'|'.join(_REWRITTEN)})(?![a-zA-Z\d-]) ?)")


class Bold(str):
    """A paragraph that starts in bold type."""


def rtf_paragraphs(file: InputFile, at_most: int | None = None) -> list[str]:
    """With \\n for a line break inside one. `at_most` limits how many characters of RTF are read."""
    source = _without_binary(checks.whole(file)).decode("latin-1")
    unescaped = _ESCAPE.sub("", source)
    if unescaped.count("{") > unescaped.count("}"):
        raise checks.cut_short(file, "its RTF groups are not all closed")
    source = _PICTURE.sub(r"\1", source)[:at_most]
    source = _CONTROL.sub(lambda match: _REWRITTEN.get(match[1], match[0]), source)
    # Bytes outside ASCII are in the file's code page, just as escaped ones are.
    source = re.sub("[\x80-\xff]", lambda match: f"\\'{ord(match[0]):x}", source)
    try:
        text = rtf_to_text(source, errors="replace" if at_most else "strict")
        text = text.encode("utf-16", "surrogatepass").decode(
            "utf-16", "replace"
        )  # RTF writes emoji in halves
    except (ValueError, LookupError, TypeError, OverflowError) as error:
        raise checks.damaged(file, "an RTF file", error) from error
    return [_paragraph(line) for line in text.replace("\r", "\n").split("\n")]


def _paragraph(marked: str) -> str:
    text = marked.replace(_BOLD, "").replace(_LINE, "\n")
    return Bold(text) if marked.lstrip(f" {_LINE}").startswith(_BOLD) else text


def _without_binary(content: bytes) -> bytes:
    """A picture's raw bytes may hold braces and backslashes."""
    kept, at = [], 0
    while match := _BINARY.search(content, at):
        kept.append(content[at : match.start()])
        at = match.end() + int(match[1])
    return b"".join([*kept, content[at:]])
