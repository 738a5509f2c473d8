"""One read of the stored tokens that fills tables of spans, part by part and in parallel."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import pairwise

import numpy as np
import pyarrow as pa
from numba import njit
from numpy.typing import NDArray

from lexhouse.runtime.arrays import offsets
from lexhouse.runtime.progress import progress
from lexhouse.runtime.resources import in_parallel, limits
from lexhouse.warehouse.session import Session
from lexhouse.warehouse.tokens import Tokens, read_tokens

# A larger source is cut into parts of about this many tokens, which is plenty to see what recurs.
PART = 5_000_000
JOB = 500_000  # tokens; small sources are worked on together
# From some articles' tokens and each article's part, numbered from 0, to rows of a table of spans.
Finder = Callable[[Tokens, NDArray[np.int64]], pa.Table]
Read = Callable[[Session, NDArray[np.int32]], Tokens]


def fill(
    session: Session,
    sources: Sequence[str],
    finders: Mapping[str, Finder],
    skipped: Sequence[int] = (),
    read: Read = read_tokens,
) -> None:
    """Replace these sources' rows in each table of `finders` by what its finder returns. `skipped` articles get none.

    A finder gets whole parts. A part lies within one source, and an article's part follows from its content, so
    neither the order of the articles nor the loads that brought them change the result.
    """
    own = "from articles where source in (select unnest(?::varchar[]))"
    for table in finders:
        session.execute(f"delete from {table} where article_id in (select article_id {own})", list(sources))
    ids, lengths, parts = session.arrays(
        f"""select article_id, n_tokens, dense_rank() over (order by source, abs(digest % n_parts))
            from (select article_id, source, digest, n_tokens,
                         ceil(sum(n_tokens) over (partition by source) / {PART})::bigint as n_parts
                  {own} and n_tokens > 0 and article_id not in (select unnest(?::integer[])))
            order by 3, 1""",
        list(sources),
        list(skipped),
    )
    starts = offsets(lengths)

    def work(job: tuple[Tokens, NDArray[np.int64]]) -> tuple[list[pa.Table], int]:
        return [find(*job) for find in finders.values()], len(job[0].forms)

    with progress("Marking the text", starts[-1]) as advance:
        for low, high in _batches(starts, parts, limits().memory // 50):
            tokens, own_parts = read(session, ids[low:high]), parts[low:high]
            jobs = (
                (tokens.part(first, last), own_parts[first:last] - own_parts[first])
                for first, last in _batches(tokens.starts, own_parts, JOB)
            )
            found = []
            for tables, done in in_parallel(work, jobs):
                found.append(tables)
                advance(done)
            for table, rows in zip(finders, zip(*found, strict=True), strict=True):
                session.insert(table, pa.concat_tables(rows))


def per_form(session: Session, columns: str, *values: str) -> pa.Table:
    """SQL expressions over the table `forms`, in which row i is about form i."""
    return session.arrow(
        f"""select {columns}
            from range(0, (select coalesce(max(form_id), 0) + 1 from forms)) ids(form_id)
            left join forms using (form_id) order by form_id""",
        *values,
    ).combine_chunks()


def form_bits(
    session: Session, of_words: Mapping[int, str], of_signs: Mapping[int, str]
) -> NDArray[np.uint16]:
    """Per form, the sum of the bits whose regular expression it matches. Words and punctuation each have their own."""
    signs, words = (
        " + ".join(f"if(regexp_matches(form, ?), {bit}, 0)" for bit in patterns)
        for patterns in (of_signs, of_words)
    )
    query = f"select form_id, if(is_punctuation, {signs}, {words})::usmallint from forms"
    ids, found = session.arrays(query, *of_signs.values(), *of_words.values())
    bits = np.zeros(ids.max(initial=0) + 1, np.uint16)
    bits[ids] = found
    return bits


@njit(cache=True, nogil=True)
def token_bits(bits: NDArray[np.uint16], forms: NDArray[np.int32]) -> NDArray[np.uint16]:
    """`bits[forms]`, for which numpy would first copy the ids into wider ones."""
    found = np.empty(len(forms), np.uint16)
    for at in range(len(forms)):
        if np.uint32(forms[at]) >= len(bits):
            raise IndexError("A token has no form.")
        found[at] = bits[np.uint32(forms[at])]
    return found


def span_rows(tokens: Tokens, first: NDArray[np.int64], end: NDArray[np.int64]) -> pa.Table:
    """The stretches `tokens.forms[first:end]` as article_id, first_position and last_position."""
    article = np.searchsorted(tokens.starts, first, "right") - 1
    start = tokens.starts[article]
    return pa.table(
        {
            "article_id": tokens.article_ids[article],
            "first_position": first - start,
            "last_position": end - 1 - start,
        }
    )


def _batches(starts: NDArray[np.int64], parts: NDArray[np.int64], size: int) -> Iterator[tuple[int, int]]:
    """Stretches of articles with about `size` tokens each, that never split a part."""
    firsts = np.flatnonzero(np.diff(parts, prepend=-1))
    return pairwise([*firsts[np.unique(starts[firsts] // size, return_index=True)[1]].tolist(), len(parts)])
