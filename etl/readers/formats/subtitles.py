"""Subtitles in SRT and WebVTT: a file is one article, of what is said."""

import html
import re
from collections.abc import Iterator
from itertools import groupby, pairwise

from lexhouse.etl.readers.documents import checks
from lexhouse.etl.readers.documents.paragraphs import Gathered
from lexhouse.etl.readers.files import InputFile
from lexhouse.etl.readers.formats import Reader
from lexhouse.etl.readers.rows import Row

_TIME = r"(?:\d+:)?\d\d?:\d\d?[,.:]\d{1,3}"
_TIMES = re.compile(rf"{_TIME}\s*-+>\s*{_TIME}(?:\s.*)?")
_BROKEN = re.compile(r"(?m)^[\d:,.]+ *-->|^\d+\n\d\d?(:|$)|^\d\d:\d\d:")
_NO_CUE = re.compile(r"(NOTE|STYLE|REGION)(\s|$)")
_NOT_SPOKEN = re.compile(r"</?[a-zA-Z\d][^<>]{0,200}>|\{\\[^{}]{0,200}\}|\[[^\[\]]{0,200}\]|[♪♫]")


def subtitle_rows(file: InputFile) -> Iterator[Row]:
    """A sentence that runs over several cues is one line; a dash for a new speaker starts another."""
    lines = _cue_lines(file)
    spoken = [" ".join(html.unescape(_NOT_SPOKEN.sub("", line)).split()) for line in lines]
    spoken = list(filter(None, spoken))
    if any("<c>" in line for line in lines):  # automatic captions roll: each line is shown again
        spoken = [line for line, _ in groupby(spoken)]
    text = re.sub(r"\n(?![-–—])(?<![.!?]\n)", " ", "\n".join(spoken))
    yield Row(1, {"text": re.sub(r"(?m)^[-–—] ?", "", text)})


def _cue_lines(file: InputFile) -> list[str]:
    """The lines under each cue's times. A line above them is the cue's number or name."""
    lines = Gathered(file)
    for line in file.lines():
        lines.add(line.strip())
    times = [at for at, line in enumerate(lines) if _TIMES.fullmatch(line)]
    if not times:
        raise checks.damaged(file, "a subtitle file", "it has no times such as 00:00:01,000 --> 00:00:03,500")
    found = []
    for start, end in pairwise([*times, len(lines)]):
        cue = lines[start + 1 : end]
        if end < len(lines) and cue and (cue[-1].isdecimal() or cue[-2:-1] == [""]):
            cue.pop()
        blocks = [block.strip() for block in "\n".join(cue).split("\n\n") if block.strip()]
        is_cut = end == len(lines) and (not blocks or any(block.isdecimal() for block in blocks[1:]))
        if is_cut or any(_BROKEN.search(block) for block in blocks):
            raise checks.damaged(
                file, "a subtitle file", f"the cue at or after line {start + 1} is not whole"
            )
        found += [line for block in blocks if not _NO_CUE.match(block) for line in block.split("\n")]
    return found


READERS = [Reader("subtitles", (".srt", ".vtt"), subtitle_rows, has_roles=True, is_document=True)]
