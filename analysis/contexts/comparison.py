"""One comparison: its settings, what is computed for it, and storing that."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from lexhouse.analysis.contexts import context_test
from lexhouse.analysis.design.pooled import PooledSpace, context_vectors, train_pooled
from lexhouse.analysis.design.sample import Sample
from lexhouse.analysis.spaces import shifts
from lexhouse.errors import LexhouseError
from lexhouse.etl.alignment import Aligned
from lexhouse.runtime.resources import alongside
from lexhouse.schema.parts.comparisons import COMPARISON
from lexhouse.schema.parts.spaces import SPACE
from lexhouse.settings import MAX_Q, Comparing, Evidence, SkipGram, Words, take
from lexhouse.warehouse import alignments, runs, subcorpora
from lexhouse.warehouse.inputs import Inputs
from lexhouse.warehouse.session import Session
from lexhouse.warehouse.spaces import Space
from lexhouse.warehouse.tokens import member_ids

MIN_ALIGNED_SHARE = 0.1


@dataclass
class Outcome:
    """`tables` has rows by table, and `facts` the columns of `comparisons` that computing gives."""

    pooled: PooledSpace
    spaces: tuple[Space, Space]
    tables: dict[str, Any]
    facts: dict[str, Any]


def plan(session: Session, name: str, settings: dict[str, Any], options: Mapping[str, Any]) -> runs.Run:
    """The run for a comparison. `settings` has its sides, and whatever else is not among the verb's `options`."""
    evidence, words = take(Evidence, options), take(Words, options)
    if evidence.group_by:
        subcorpora.check_field(session, evidence.group_by)
    inputs = Inputs(
        [settings["a"], settings["b"]],
        boilerplate=not evidence.keep_boilerplate,
        lemmas=words.unit == "lemma",
        classes=True,
        fields=[evidence.group_by] if evidence.group_by else [],
    )
    run = runs.Run(
        "compare", COMPARISON, name, settings, [evidence, take(Comparing, options), words, take(SkipGram, options)],
        inputs, parts=[(SPACE, space) for space in shifts.space_names(name)], replace=options["replace"],
    )  # fmt: skip
    alignments.refuse_other_sides(session, run)
    return run


def select_articles(
    session: Session, run: runs.Run, aligned: Aligned | None
) -> tuple[list[NDArray[np.int32]], bool, str]:
    """Each side's articles, whether they are the aligned ones, and why."""
    sides = [member_ids(session, run.settings[side]) for side in "ab"]
    if aligned is None:
        return sides, False, "alignment was off"
    paired = [side[np.isin(side, aligned.kept)] for side in sides]
    shares = [len(kept) / len(side) for kept, side in zip(paired, sides, strict=True)]
    reason = (
        f"{shares[0]:.1%} of A and {shares[1]:.1%} of B pair up"
        if len(aligned.kept)
        else "no articles pair up"
    )
    if run.settings["align"] and not len(aligned.kept):
        raise LexhouseError(
            "No articles pair up. Try more --days or a lower --threshold, or leave out --align."
        )
    if run.settings["align"] or min(shares) >= MIN_ALIGNED_SHARE:
        return paired, True, reason
    return sides, False, f"{reason}, and aligning takes {MIN_ALIGNED_SHARE:.0%} of each"


def compute(sample: Sample, settings: Mapping[str, Any]) -> Outcome:
    text, design = sample.text, sample.design
    pooling = alongside(partial(_pooled, sample, settings["seed"]))
    spaces = shifts.train_and_update(text, design.in_b, take(SkipGram, settings), settings["update_epochs"])
    contexts = context_test.prepare(text, context_vectors(text, pooled := pooling()))
    tested, details = context_test.compare_contexts(text, contexts, design)
    tables = {
        "designs": design.rows() | {"article_id": text.article_ids, "n_words": np.diff(text.starts)},
        "comparison_counts": shifts.counts(text, design.in_b),
        "word_shifts": shifts.shifts(*spaces),
    }
    return Outcome(
        pooled,
        spaces,
        tables | _readable(sample, tested, details),
        {"repeated_share": contexts.repeated_share},
    )


def _pooled(sample: Sample, seed: int) -> PooledSpace:
    return sample.pooled or train_pooled(sample.text, seed)


def _readable(sample: Sample, tested: pd.DataFrame, details: context_test.Details) -> dict[str, pd.DataFrame]:
    """The context test's ids as words, sources and token positions. An id of -1 becomes null."""
    spelled, side_names = (
        np.array([*sample.text.vocabulary, None], object),
        np.array(["a", "b", None], object),
    )
    partner, partner_place, partner_side, source = np.array(details.causes, np.int64).reshape(-1, 4).T
    words, partners = spelled[tested["word"]], spelled[partner]
    phrases = [
        other and (f"{other} {word}" if place < 0 else f"{word} {other}")
        for word, other, place in zip(words, partners, partner_place, strict=True)
    ]
    differences = tested[
        ["kind", "rank", "effect", "own_effect", "z", "p", "q", "articles_a", "articles_b"]
    ].assign(
        word=words,
        phrase=np.array(phrases, object),
        phrase_side=side_names[partner_side],
        rests_on=np.array([*sample.design.sources.categories, None], object)[
            np.where(tested["q"] < MAX_Q, source, -1)
        ],
    )
    word, side, rank, collocate, n_a, n_b = np.vstack([np.zeros((0, 6), np.int64), *details.collocates]).T
    collocates = {
        "word": spelled[word],
        "side": side_names[side],
        "rank": rank,
        "collocate": spelled[collocate],
    }
    word, side, rank, place = np.array(details.typical, np.int64).reshape(-1, 4).T
    article_id, position = sample.text.locate(np.ascontiguousarray(place))
    typical = {"word": spelled[word], "side": side_names[side], "rank": rank, "article_id": article_id}
    return {
        "differences": differences,
        "distinctive_collocates": pd.DataFrame(collocates | {"articles_a": n_a, "articles_b": n_b}),
        "typical_places": pd.DataFrame(typical | {"position": position}),
    }


def store(session: Session, run: runs.Run, aligned: Aligned | None, outcome: Outcome) -> None:
    alignment = aligned.store(session) if aligned else None
    run.inputs = replace(
        run.inputs, parents=[outcome.pooled.store(session), *([alignment.run_id] if alignment else [])]
    )
    result = run.store(session, outcome.tables)
    row = {key: run.settings[key] for key in ("a", "b", "unit", "keep_case", "group_by")} | outcome.facts
    row["space_before"], row["space_after"] = shifts.space_names(result.name)
    runs.add_rows(session, result, {"comparisons": [row]})
    shifts.store(session, result, outcome.spaces)
    session.execute("update runs set seconds = epoch(now()) - ? where run_id = ?", run.started, result.run_id)
