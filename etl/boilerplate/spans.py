"""The rows of the table of boilerplate spans, with users' own patterns."""

import re
from collections.abc import Sequence

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from lexhouse.errors import LexhouseError, unknown
from lexhouse.etl.boilerplate import furniture
from lexhouse.etl.boilerplate.furniture import Marks
from lexhouse.etl.boilerplate.layout import Flags, Ints, Layout, read_shapes
from lexhouse.etl.text.tokenizer import words_of
from lexhouse.etl.token_pass import Finder, fill, per_form, span_rows
from lexhouse.runtime.arrays import ranges
from lexhouse.runtime.messages import note
from lexhouse.warehouse import results, runs
from lexhouse.warehouse.session import Session

TABLE = "boilerplate_spans"
Pattern = tuple[str, bool, list[list[Flags]]]  # as typed; exempt; per language, each word's forms


def set_patterns(session: Session, add: Sequence[str], exempt: Sequence[str], forget: Sequence[str]) -> None:
    known = session.column("select pattern from boilerplate_patterns")
    for pattern in forget:
        if pattern not in known:
            raise unknown("pattern", pattern, known)
    session.execute("delete from boilerplate_patterns where pattern in ?", [*add, *exempt, *forget])
    for pattern in dict.fromkeys([*add, *exempt]):
        if not pattern.strip("* "):
            raise LexhouseError("A pattern needs some text besides *.")
        session.insert_row("boilerplate_patterns", pattern=pattern, is_exempt=pattern in exempt)
    fill(session, session.column("select distinct source from articles"), {TABLE: finder(session)})
    for pattern in add:
        lines = session.value(
            "select count(*) from boilerplate_spans where rule = 'user' and pattern = ?", pattern
        )
        note(f'Lines that hold "{pattern}": {lines:,}.')
    runs.record(session, "boilerplate", {"add": add, "exempt": exempt, "forget": forget})
    results.refresh_staleness(session)


def finder(session: Session) -> Finder:
    """What finds the rows of `boilerplate_spans`. A source's spans depend on no other source."""
    shapes = read_shapes(session)
    patterns = _patterns(session)
    return lambda tokens, parts: _spans(Layout(tokens, parts, shapes), patterns)


def _patterns(session: Session) -> list[Pattern]:
    stored = session.rows("select pattern, is_exempt from boilerplate_patterns order by 1")
    if not stored:
        return []
    langs = session.column("select distinct lang from forms")
    words = per_form(session, "coalesce(word, '')")[0].to_pandas()

    def forms_of(word: str) -> NDArray[np.bool_]:
        return words.str.fullmatch(".*".join(map(re.escape, word.split("*")))).to_numpy(bool)

    return [
        (
            text,
            is_exempt,
            [list(map(forms_of, each)) for each in {tuple(words_of(text, lang)) for lang in langs} if each],
        )
        for text, is_exempt in stored
    ]


def _lines_holding(layout: Layout, sequences: list[list[Flags]]) -> tuple[Ints, Ints]:
    """The first and the last sentence of each line that holds any of the sequences."""
    forms, found = layout.tokens.forms, [layout.line[:0]]
    for sequence in sequences:
        at = np.flatnonzero(sequence[0][forms])
        at = at[at + len(sequence) <= layout.end[layout.line_last[layout.sentence_of(at)]]]
        for step, is_match in enumerate(sequence):
            at = at[is_match[forms[at + step]]]
        found.append(layout.line[layout.sentence_of(at)])
    lines = np.unique(np.concatenate(found))
    return layout.line_starts[lines], layout.line_starts[lines + 1] - 1


def _spans(layout: Layout, patterns: Sequence[Pattern]) -> pa.Table:
    """The rows of `boilerplate_spans`. Each sentence goes to the first mark that touches it."""
    is_taken = np.zeros(len(layout.first), bool)
    exempted = [text for text, is_exempt, _ in patterns if is_exempt]
    added = []
    for text, is_exempt, sequences in patterns:
        first, last = _lines_holding(layout, sequences)
        if is_exempt:
            is_taken[ranges(first, last - first + 1)] = True
        else:
            added.append(Marks("user", layout.first[first], layout.end[last], text))
    every = [marks for marks in [*added, *furniture.find(layout)] if marks.pattern not in exempted]
    return pa.concat_tables([_take(layout, marks, is_taken) for marks in every])


def _take(layout: Layout, marks: Marks, is_taken: Flags) -> pa.Table:
    """A row for each run of a mark's sentences that are not yet taken, which they then are."""
    first = layout.sentence_of(marks.first)
    counts = layout.sentence_of(marks.end - 1) - first + 1
    sentences, earliest = np.unique(ranges(first, counts), return_index=True)
    mark = np.repeat(np.arange(len(first)), counts)[earliest]
    sentences, mark = sentences[~is_taken[sentences]], mark[~is_taken[sentences]]
    is_taken[sentences] = True
    opening = np.flatnonzero((np.diff(mark, prepend=-1) != 0) | (np.diff(sentences, prepend=-2) > 1))
    mark = mark[opening]
    rows = span_rows(
        layout.tokens,
        np.maximum(layout.first[sentences[opening]], marks.first[mark]),
        np.minimum(np.maximum.reduceat(layout.end[sentences], opening), marks.end[mark]),
    )
    if isinstance(marks.pattern, str):
        names = pa.repeat(marks.pattern, len(mark))
    else:
        names = layout.spelled(marks.pattern[0][mark], marks.pattern[1][mark])
    return rows.append_column("rule", pa.repeat(marks.rule, len(mark))).append_column("pattern", names)
