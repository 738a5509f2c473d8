"""Pairing articles that tell the same story: close in date, and similar in tf-idf."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from lexhouse.errors import LexhouseError
from lexhouse.runtime.progress import progress
from lexhouse.runtime.resources import in_parallel, require_memory
from lexhouse.schema.parts.alignments import ALIGNMENT
from lexhouse.settings import Alignment, Words, take
from lexhouse.warehouse import alignments, results, runs, subcorpora
from lexhouse.warehouse.article_terms import article_terms, tf_idf
from lexhouse.warehouse.database import Database
from lexhouse.warehouse.inputs import Inputs
from lexhouse.warehouse.session import Session
from lexhouse.warehouse.text import read_text
from lexhouse.warehouse.tokens import choose_articles, member_ids

OTHER_THRESHOLDS = (0.1, 0.15, Alignment.threshold, 0.25, 0.3, 0.4, 0.5)
BLOCK = 128
NEAR_COPY = 0.9  # the similarity from which two articles are one text
SHORT_TEXT = 30  # open-class words
ROUNDING = 1e-6  # so that single precision cannot lose a copy at a threshold of 1
Pairs = tuple[NDArray[np.int32], NDArray[np.int32], NDArray[np.float32]]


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


@dataclass
class Aligned:
    """An alignment on its way into the warehouse. A comparison stores it in its own transaction."""

    run: runs.Run
    pairs: Pairs  # A's article ids, B's, and their similarity
    tables: dict[str, Any]  # empty if it is stored already

    @property
    def kept(self) -> NDArray[np.int32]:
        """The ids of the articles in some pair."""
        return np.union1d(*self.pairs[:2])

    def stories(self) -> NDArray[np.int32]:
        """A row of two article ids for each pair that is no near-copy, the most similar first."""
        a, b, similarity = self.pairs
        order = np.lexsort((b, a, -similarity))
        return np.column_stack([a, b])[order[similarity[order] < NEAR_COPY]]

    def store(self, session: Session) -> results.Result | None:
        """If another process has just stored the same alignment, that one is shared."""
        if not self.tables:
            return results.find(session, ALIGNMENT, self.run.name)
        return self.run.twin(session) or self.run.store(session, self.tables)


def resolve_sides(session: Session, names: Sequence[str], within: str | None) -> tuple[list[str], str | None]:
    """The sides and the subcorpus of --in, as they are stored. Each side must have articles in it."""
    sides, within = subcorpora.resolve_sides(session, names), within and subcorpora.resolve(session, within)
    for side in sides if within else ():
        if not session.value(
            "select count(*) from members(?) join members(?) using (article_id)", side, within
        ):
            raise LexhouseError(f'"{side}" has no article in "{within}".')
    return sides, within


def default_name(sides: Sequence[str], within: str | None) -> str:
    return "-vs-".join(sides) + (f"-in-{within}" if within else "")


def side_ids(session: Session, settings: Mapping[str, Any]) -> list[NDArray[np.int32]]:
    """The articles of the settings' `a` and `b` that are in its `subcorpus`."""
    inside = member_ids(session, settings["subcorpus"])
    return [np.intersect1d(member_ids(session, settings[side]), inside) for side in "ab"]


def align(database: Database, a: str, b: str, name: str | None, options: Mapping[str, Any]) -> str:
    """Make and store the alignment of two subcorpora, and return its name."""
    with database.read() as session:
        (a, b), within = resolve_sides(session, [a, b], options["subcorpus"])
        run = plan(
            session,
            "align",
            name or default_name([a, b], within),
            {"a": a, "b": b, "subcorpus": within},
            options,
        )
        alignments.refuse_other_sides(session, run)
    if (aligned := pair_up(database, run)).tables:
        with database.write() as session:
            aligned.store(session)
    return run.name


def plan(
    session: Session, command: str, name: str, sides: Mapping[str, Any], options: Mapping[str, Any]
) -> runs.Run:
    """The run that aligns `a` and `b` of `sides` in its `subcorpus`.

    For `compare`, the options not given are those of an earlier alignment of A and B.
    """
    earlier = [
        each
        for each in results.live(session, "kind = ? and ? = 'compare'", ALIGNMENT.name, command)
        if {each.settings["a"], each.settings["b"]} == {sides["a"], sides["b"]}
    ]
    preferred = [each for each in earlier if each.name == name] or [
        each for each in earlier if each.command == "align"
    ]
    chosen = take(
        Alignment,
        preferred[-1].settings if preferred else {},
        options,
        {"short_threshold": options["threshold"]},
    )
    settings = {key: sides[key] for key in ("a", "b", "subcorpus")} | {
        "keep_boilerplate": bool(options["keep_boilerplate"])
    }
    names = list(filter(None, [sides["a"], sides["b"], sides["subcorpus"]]))
    inputs = Inputs(names, boilerplate=not settings["keep_boilerplate"], classes=True, dates=True)
    return runs.Run(command, ALIGNMENT, name, settings, [chosen], inputs, replace=options["replace"])


def pair_up(database: Database, run: runs.Run) -> Aligned:
    """The alignment that `run` describes: the stored one, or else a new one that is not stored yet."""
    settings = run.settings
    with database.read() as session:
        if run.reusable(session):
            query = "select article_a, article_b, similarity::float from alignments where comparison = ?"
            a, b, similarity = session.arrays(query, run.name)
            return Aligned(run, (a, b, similarity), {})
        sides = side_ids(session, settings)
        ids, n_a = np.concatenate(sides), len(sides[0])
        choose_articles(session, ids)
        (days,) = session.arrays(
            """select case when published_precision = 'day' then published - date '1970-01-01' end::double
               from chosen join articles using (article_id) order by place"""
        )
        pairs: Iterator[Pairs] = iter(())
        if not (np.isnan(days[:n_a]).all() or np.isnan(days[n_a:]).all()):
            words = Words(open_class=True)
            text = read_text(session, ids, words, boilerplate=settings["keep_boilerplate"], titles=False)
            vectors = tf_idf(article_terms(text.words, text.starts, len(text.vocabulary)))
            floor = min(*OTHER_THRESHOLDS, settings["threshold"]) - ROUNDING
            pairs = similar_pairs(vectors, days, n_a, settings["days"], floor)
            if settings["short_threshold"] > settings["threshold"]:
                pairs = _without_loose(pairs, np.diff(text.starts) < SHORT_TEXT, settings["short_threshold"])
    return _tabulate(run, pairs, ids, np.arange(len(ids)) >= n_a, np.isnan(days))


def _without_loose(pairs: Iterator[Pairs], is_short: NDArray[np.bool_], threshold: float) -> Iterator[Pairs]:
    """Two headlines reach the usual threshold by sharing one rare word, so they are held to a higher one."""
    for one, other, cosine in pairs:
        is_close = ~(is_short[one] & is_short[other]) | (cosine >= threshold - ROUNDING)
        yield one[is_close], other[is_close], cosine[is_close]


def _tabulate(
    run: runs.Run,
    pairs: Iterator[Pairs],
    ids: NDArray[np.int32],
    in_b: NDArray[np.bool_],
    is_undated: NDArray[np.bool_],
) -> Aligned:
    """Keep the pairs that reach the run's threshold, and count what other thresholds would keep."""
    thresholds = np.unique([*OTHER_THRESHOLDS, run.settings["threshold"]])
    bars, chosen = thresholds - ROUNDING, int(np.searchsorted(thresholds, run.settings["threshold"]))
    counts, best = np.zeros(len(thresholds), np.int64), np.zeros(len(ids))
    found: list[Pairs] = [(ids[:0], ids[:0], np.zeros(0, np.float32))]
    for one, other, cosine in pairs:
        counts += (cosine[:, None] >= bars).sum(0)
        require_memory(60 * counts[chosen], f"Keeping over {counts[chosen]:,} aligned pairs")
        np.maximum.at(best, np.concatenate([one, other]), np.tile(cosine, 2).astype(float))
        is_pair = cosine >= bars[chosen]
        found.append((ids[one[is_pair]], ids[other[is_pair]], cosine[is_pair].clip(max=1)))
    article_a, article_b, similarity = map(np.concatenate, zip(*found, strict=True))
    kept = np.array([(best[side, None] >= bars).sum(0) for side in (~in_b, in_b)])
    sizes, undated = np.bincount(in_b), np.bincount(in_b[is_undated], minlength=2)
    sides = {"side": ["a", "b"], "subcorpus": [run.settings["a"], run.settings["b"]], "articles": sizes}
    sides |= {"kept": kept[:, chosen], "unpaired": sizes - kept[:, chosen] - undated, "undated": undated}
    tables = {
        "alignments": {"article_a": article_a, "article_b": article_b, "similarity": similarity},
        "alignment_thresholds": {
            "threshold": thresholds,
            "pairs": counts,
            "kept_a": kept[0],
            "kept_b": kept[1],
        },
        "alignment_sides": sides,
    }
    return Aligned(run, (article_a, article_b, similarity), tables)
