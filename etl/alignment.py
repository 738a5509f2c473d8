"""Pairing articles that tell the same story: close in date, and similar in tf-idf."""

from collections.abc import Iterator
from dataclasses import asdict
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from lexhouse.runtime.arrays import row_lengths
from lexhouse.runtime.progress import progress
from lexhouse.runtime.resources import in_parallel, require_memory
from lexhouse.settings import Alignment, Words, take
from lexhouse.warehouse import runs
from lexhouse.warehouse.alignments import Aligned
from lexhouse.warehouse.article_terms import article_terms
from lexhouse.warehouse.database import Database
from lexhouse.warehouse.session import Session
from lexhouse.warehouse.text import Text, read_text
from lexhouse.warehouse.tokens import member_ids

OTHER_THRESHOLDS = (0.1, 0.15, 0.185, 0.25, 0.3, 0.4, 0.5)
BLOCK = 128
Pairs = tuple[NDArray[np.int32], NDArray[np.int32], NDArray[np.float32]]


def tf_idf(text: Text) -> csr_array:
    """Unit rows of (1 + ln tf) · (1 + ln((1 + n) / (1 + df)))."""
    matrix = article_terms(text.words, text.starts, len(text.vocabulary))
    idf = 1 + np.log((1 + len(text)) / (1 + matrix.count_nonzero(axis=0)))
    np.log(matrix.data, out=matrix.data)
    matrix.data += 1
    matrix.data *= idf.astype(np.float32)[matrix.indices]
    matrix.data /= np.repeat(row_lengths(matrix).astype(np.float32), np.diff(matrix.indptr))
    return matrix


def similar_pairs(
    vectors: csr_array, days: NDArray[np.float64], n_a: int, within: int, floor: float
) -> Iterator[Pairs]:
    """Rows (one of the first `n_a`, one of the rest, cosine ≥ `floor`) at most `within` days apart.

    A block of A meets only the stretch of B that is near it in date. A day of NaN never pairs.
    """
    dated = np.argsort(days, kind="stable")[: np.count_nonzero(~np.isnan(days))].astype(np.int32)
    a, b = dated[dated < n_a], dated[dated >= n_a]
    days_b = days[b]
    stretch = lru_cache(2)(lambda first, last: vectors[b[first:last]].T.tocsr())

    def work(rows: NDArray[np.int32]) -> Pairs:
        first = int(np.searchsorted(days_b, days[rows[0]] - within))
        last = int(np.searchsorted(days_b, days[rows[-1]] + within, "right"))
        cosines = (vectors[rows] @ stretch(first, last)).tocoo()
        high = np.flatnonzero(cosines.data >= floor)
        one, other = rows[cosines.row[high]], b[first + cosines.col[high]]
        near = np.abs(days[one] - days[other]) <= within
        return one[near], other[near], cosines.data[high][near]

    with progress("Aligning", len(a)) as advance:
        for pairs in in_parallel(work, (a[first : first + BLOCK] for first in range(0, len(a), BLOCK))):
            advance(BLOCK)
            yield pairs


def plan(
    session: Session,
    a: str,
    b: str,
    name: str,
    options: dict[str, Any],
    keep_boilerplate: bool,
    replace: bool,
    inherit: bool = False,
) -> runs.Run:
    """The run for an alignment. With `inherit`, options not given are those of an earlier one of A and B."""
    earlier = [
        run
        for run in runs.live_results(session, "kind = 'alignment'")
        if inherit and (run["settings"]["a"], run["settings"]["b"]) in ((a, b), (b, a))
    ]
    preferred = [run for run in earlier if run["name"] == name] or [
        run for run in earlier if run["command"] == "align"
    ]
    for key in ("days", "threshold") if preferred else ():
        options[key] = preferred[-1]["settings"][key] if options.get(key) is None else options[key]
    settings = {"a": a, "b": b, **asdict(take(Alignment, options)), "keep_boilerplate": keep_boilerplate}
    inputs = runs.Inputs([a, b], boilerplate=not keep_boilerplate, classes=True)
    return runs.Run("compare" if inherit else "align", settings, "alignment", name, inputs, replace)


def align(database: Database, run: runs.Run) -> Aligned:
    settings = run.settings
    with database.read() as session:
        if run.is_done(session):
            query = "select distinct unnest([article_a, article_b]) from alignments where comparison = ?"
            return Aligned(run, next(session.arrays(query, run.name)))
        sides = [member_ids(session, settings[side]) for side in "ab"]
        ids, n_a = np.concatenate(sides), len(sides[0])
        dated, day = session.arrays(
            "select article_id, published - date '1970-01-01' from articles where published_precision = 'day'"
        )
        day_of = np.full(max(ids.max(), dated.max(initial=0)) + 1, np.nan)
        day_of[dated] = day
        days = day_of[ids]
        can_pair = not (np.isnan(days[:n_a]).all() or np.isnan(days[n_a:]).all())
        if can_pair:
            words = Words(open_class=True)
            vectors = tf_idf(
                read_text(session, ids, words, boilerplate=settings["keep_boilerplate"], titles=False)
            )
    thresholds = np.unique([*OTHER_THRESHOLDS, settings["threshold"]])
    counts, best = np.zeros(len(thresholds), np.int64), np.zeros(len(ids))
    found: list[Pairs] = [(ids[:0], ids[:0], np.zeros(0, np.float32))]
    bars = thresholds - 1e-6  # so that single precision cannot lose a copy at a threshold of 1
    chosen = int(np.searchsorted(thresholds, settings["threshold"]))
    for one, other, cosine in (
        similar_pairs(vectors, days, n_a, settings["days"], bars[0]) if can_pair else ()
    ):
        counts += (cosine[:, None] >= bars).sum(0)
        require_memory(60 * counts[chosen], f"Keeping over {counts[chosen]:,} aligned pairs")
        np.maximum.at(best, np.concatenate([one, other]), np.tile(cosine, 2).astype(float))
        is_pair = cosine >= bars[chosen]
        found.append((ids[one[is_pair]], ids[other[is_pair]], cosine[is_pair].clip(max=1)))
    parts = slice(0, n_a), slice(n_a, None)
    kept = np.array([(best[part, None] >= bars).sum(0) for part in parts])
    sizes, undated = (
        np.array([len(side) for side in sides]),
        np.array([np.isnan(days[part]).sum() for part in parts]),
    )
    tables = {
        "alignments": dict(
            zip(
                ("article_a", "article_b", "similarity"),
                map(np.concatenate, zip(*found, strict=True)),
                strict=True,
            )
        ),
        "alignment_thresholds": {
            "threshold": thresholds,
            "pairs": counts,
            "kept_a": kept[0],
            "kept_b": kept[1],
        },
        "alignment_sides": {
            "side": ["a", "b"],
            "subcorpus": [settings["a"], settings["b"]],
            "articles": sizes,
        }
        | {"kept": kept[:, chosen], "unpaired": sizes - kept[:, chosen] - undated, "undated": undated},
    }
    return Aligned(run, ids[best >= bars[chosen]], tables)
