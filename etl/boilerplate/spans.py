"""Keeping the table of boilerplate spans current, with users' own patterns."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from lexhouse.errors import LexhouseError, unknown
from lexhouse.etl.boilerplate import furniture
from lexhouse.etl.boilerplate.furniture import Ints, Lines, Marks, Shapes
from lexhouse.etl.text.tokenizer import words_of
from lexhouse.runtime.arrays import offsets
from lexhouse.runtime.messages import note
from lexhouse.runtime.progress import progress
from lexhouse.runtime.resources import in_parallel, limits
from lexhouse.warehouse import runs
from lexhouse.warehouse.session import Session
from lexhouse.warehouse.tokens import Tokens, read_tokens

# A larger source is searched in parts of this many tokens, which is plenty to see what recurs.
PART = 2_000_000
Pattern = tuple[str, bool, list[list[NDArray[np.bool_]]]]  # as typed; exempt; per language, each word's forms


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
    refresh(session, session.column("select distinct source from articles"))
    for pattern in add:
        lines = session.value(
            "select count(*) from boilerplate_spans where rule = 'user' and pattern = ?", pattern
        )
        note(f'Lines that hold "{pattern}": {lines:,}.')
    runs.Run("boilerplate", {"add": add, "exempt": exempt, "forget": forget}).record(session)
    runs.refresh_staleness(session)


def refresh(session: Session, sources: Sequence[str]) -> None:
    """Find the boilerplate of these sources again. A source's spans depend on no other source."""
    own = "from articles where source in (select unnest(?::varchar[]))"
    session.execute(
        f"delete from boilerplate_spans where article_id in (select article_id {own})", list(sources)
    )
    ids, lengths, parts = session.arrays(
        f"""select article_id, n_tokens, dense_rank() over (order by source, part) from (
                select *, floor((sum(n_tokens) over (partition by source order by article_id) - n_tokens) / size
                                * ceil(size / {PART})) as part
                from (select article_id, source, n_tokens, sum(n_tokens) over (partition by source) as size
                      {own} and n_tokens > 0)
            ) order by 3, 1""",
        list(sources),
    )
    if not len(ids):
        return
    forms = _forms(session)
    shapes = Shapes(**{name: forms[name].to_numpy() for name in Shapes.__annotations__})
    spellings, patterns = forms["spelling"].to_numpy(object), _patterns(session, forms["word"])
    starts = offsets(lengths)

    def work(job: tuple[Tokens, Ints]) -> tuple[pd.DataFrame, int]:
        return _spans(Lines(*job, shapes), spellings, patterns), len(job[0].forms)

    with progress("Finding boilerplate", starts[-1]) as advance:
        for low, high in _batches(starts, parts, limits().memory // 50):
            tokens, own_parts = read_tokens(session, ids[low:high]), parts[low:high]
            jobs = (
                (tokens.part(first, last), own_parts[first:last] - own_parts[first])
                for first, last in _batches(tokens.starts, own_parts, PART // 4)
            )
            found = []
            for spans, done in in_parallel(work, jobs):
                found.append(spans)
                advance(done)
            session.insert("boilerplate_spans", pd.concat(found))


def _batches(starts: Ints, parts: Ints, size: int) -> Iterator[tuple[int, int]]:
    """Stretches of articles with about `size` tokens each, that never split a part."""
    firsts = np.flatnonzero(np.diff(parts, prepend=-1))
    return pairwise([*firsts[np.unique(starts[firsts] // size, return_index=True)[1]].tolist(), len(parts)])


def _forms(session: Session) -> pd.DataFrame:
    """Row i describes form i."""
    return session.frame(
        r"""select coalesce(word, '') as word, spelling, md5_number_lower(spelling) as key,
                   regexp_matches(spelling, '\p{Ll}') as has_lower, regexp_matches(spelling, '\p{Lu}') as has_upper,
                   regexp_matches(spelling, '^\p{Ll}') as starts_lower,
                   regexp_matches(spelling, '^[.!?…。！？।]+$') as is_stop,
                   regexp_matches(spelling, '[.!?…。！？।:;,—–]$|^-+$') as is_pause,
                   regexp_matches(spelling, '^[\p{Pe}\p{Pi}\p{Pf}"'']$') as is_closer,
                   spelling in ('|', '©', '=') as is_markup,
                   regexp_matches(spelling, '^[\p{Pd}|/•·:()\[\]]+$') as is_separator
            from (
                select *, if(regexp_matches(form, '^\d|./'), '*', coalesce(form, '')) as spelling
                from range(0, (select max(form_id) + 1 from forms)) ids(form_id) left join forms using (form_id)
            ) order by form_id"""
    )


def _patterns(session: Session, words: pd.Series) -> list[Pattern]:
    stored = session.rows("select pattern, is_exempt from boilerplate_patterns order by 1")
    langs = session.column("select distinct lang from forms") if stored else []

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


def _holding(lines: Lines, spellings: list[list[NDArray[np.bool_]]]) -> Ints:
    """The lines that hold any of the sequences."""
    forms, found = lines.tokens.forms, [lines.line_of[:0]]
    for sequence in spellings:
        at = np.flatnonzero(sequence[0][forms])
        at = at[at + len(sequence) <= lines.end[lines.line_of[at]]]
        for step, is_match in enumerate(sequence):
            at = at[is_match[forms[at + step]]]
        found.append(lines.line_of[at])
    return np.unique(np.concatenate(found)).astype(np.int64)


def _spans(lines: Lines, spellings: NDArray[np.object_], patterns: Sequence[Pattern]) -> pd.DataFrame:
    """The rows of `boilerplate_spans`. Each line goes to the first rule that marks it."""
    is_taken = np.zeros(len(lines.first), bool)
    exempted = [text for text, is_exempt, _ in patterns if is_exempt]
    added: list[Marks] = []
    for text, is_exempt, sequences in patterns:
        if is_exempt:
            is_taken[_holding(lines, sequences)] = True
        else:
            added.append(lines.whole("user", _holding(lines, sequences), text))
    tables, tokens = [], lines.tokens
    for marks in [*added, *furniture.find(lines)]:
        is_new = ~is_taken[marks.lines] & (marks.pattern not in exempted)
        is_taken[marks.lines[is_new]] = True
        if isinstance(marks.pattern, str):
            names = [marks.pattern] * is_new.sum()
        else:
            shown = zip(*(ends[is_new].tolist() for ends in marks.pattern), strict=True)
            names = [" ".join(spellings[tokens.forms[first:end]]) for first, end in shown]
        article = lines.article[marks.lines[is_new]]
        first, last = (
            marks.first[is_new] - tokens.starts[article],
            marks.end[is_new] - 1 - tokens.starts[article],
        )
        columns = {"article_id": tokens.article_ids[article], "first_position": first, "last_position": last}
        tables.append(pd.DataFrame(columns | {"rule": marks.rule, "pattern": pd.array(names, "str")}))
    return pd.concat(tables)
