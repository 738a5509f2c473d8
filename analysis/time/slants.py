"""`slant`: each value of a field on a comparison's scale, by a scale that was learned without it."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import csr_array

from lexhouse.analysis.design.contrast import TINY, t_95
from lexhouse.analysis.design.groups import group_values
from lexhouse.analysis.design.reprints import find_reprints
from lexhouse.analysis.design.shares import shares_in
from lexhouse.analysis.design.table import Design
from lexhouse.analysis.time.polarization import speakers_of
from lexhouse.analysis.time.scale import BATCHES, Learner, learner_of
from lexhouse.analysis.time.terms import Terms, count_terms
from lexhouse.errors import LexhouseError
from lexhouse.etl.user_words import AUTO
from lexhouse.runtime.messages import note
from lexhouse.runtime.progress import progress
from lexhouse.runtime.resources import require_memory
from lexhouse.schema.parts.time import SLANT
from lexhouse.settings import MIN_ARTICLES, Evidence, Words, take
from lexhouse.warehouse import runs, subcorpora
from lexhouse.warehouse.article_terms import tf_idf
from lexhouse.warehouse.database import Database
from lexhouse.warehouse.inputs import Inputs
from lexhouse.warehouse.records import Comparison, find_comparison
from lexhouse.warehouse.session import Session
from lexhouse.warehouse.text import Text, read_text
from lexhouse.warehouse.tokens import choose_articles, member_ids

FOLDS, TERMS_KEPT = 20, 30
FEWEST = 5  # articles, for a value to be placed


@dataclass
class Placing:
    """All the articles that can be placed, and each one's value. Those on neither side have the weight 0."""

    text: Text
    design: Design
    values: pd.Categorical


def slant(database: Database, name: str | None, by: str | None, replace: bool) -> tuple[str, str]:
    """Make and store the slants of a comparison. Returns its name and the field's."""
    with database.read() as session:
        comparison = find_comparison(session, name)
        subcorpora.check_field(session, field := by or comparison.group_by or "source")
    inputs = Inputs(
        [comparison.subcorpus], [comparison.run_id], boilerplate=comparison.inputs.boilerplate, fields=[field]
    )
    run = runs.Run(
        "slant", SLANT, f"{comparison.name} by {field}", {"comparison": comparison.name, "field": field, "by": field},
        inputs=inputs, owner=comparison.run_id, replace=replace,
    )  # fmt: skip

    def compute(placing: Placing) -> runs.Rows:
        text = placing.text
        terms = count_terms(text, np.where(find_reprints(text).is_repeated, np.int32(-1), text.words))
        return place(terms, placing.design, placing.values, comparison.settings["seed"])

    runs.make(database, run, lambda session: read_placing(session, comparison, field), compute)
    return comparison.name, field


def read_placing(session: Session, comparison: Comparison, field: str) -> Placing:
    """The comparison's own articles, and all the others of its --in, read as it read them."""
    ids, settings = member_ids(session, comparison.subcorpus), comparison.settings
    evidence, phrases = take(Evidence, settings), settings["phrases"]
    if phrases == AUTO:
        phrases = session.column("select words from joined_phrases where comparison = ?", comparison.name)
    text = read_text(
        session, ids, take(Words, settings), boilerplate=evidence.keep_boilerplate, voice=evidence.voice,
        phrases=phrases,
    )  # fmt: skip
    require_memory(30 * len(text.words), f"Placing {len(text.words):,} words")
    choose_articles(session, ids)
    in_b, weights = session.arrays(
        """select side is not distinct from 'b', case when side is null then 0 else coalesce(weight, 1) end
           from chosen left join (from designs where run_id = ?) using (article_id) order by place""",
        comparison.run_id,
    )
    sources, groups, values = (
        group_values(session, ids, each) for each in ("source", comparison.group_by or "source", field)
    )
    grouping = (pd.Categorical(groups.fillna("")), comparison.group_by) if comparison.group_by else ()
    return Placing(text, Design(in_b, pd.Categorical(sources), weights, *grouping), pd.Categorical(values))


def place(terms: Terms, design: Design, values: pd.Categorical, seed: int) -> dict[str, pd.DataFrame]:
    """The rows of `slants` and `slant_terms`. The terms' counts are overwritten.

    The values on a side are dealt into 20 folds, each placed by the scale of the others; those on neither side, by the
    scale of all. An interval joins the error from the value's own articles and that of the scale.
    """
    has_terms = np.diff(terms.counts.indptr) > 0
    weights, codes = design.weights * has_terms, np.where(has_terms, values.codes, -1)
    sides = np.array([(weights > 0) & ~design.in_b, (weights > 0) & design.in_b])
    if sides.sum(1).min() < MIN_ARTICLES:
        raise LexhouseError(
            f"A scale needs {MIN_ARTICLES} articles with recurring content words on each side."
        )
    sizes, on_a, on_b = (
        np.bincount(codes + 1, own, len(values.categories) + 1)[1:] for own in (has_terms, *sides)
    )
    order = np.lexsort([-sizes, on_b > on_a])
    order = order[((on_a + on_b > 0) & (sizes >= FEWEST))[order]]
    folds = np.full(len(sizes) + 1, -1)
    folds[order] = np.arange(len(order)) % FOLDS
    learner = learner_of(
        tf_idf(terms.counts), speakers_of(design, np.zeros(len(codes), np.int64)), weights, seed
    )
    scores, scale = _held_out(learner, folds[codes], sides)
    rows: list[dict[str, Any]] = []
    for code in np.flatnonzero(sizes >= FEWEST):
        value, own = values.categories[code], codes == code
        if np.isnan(scores[own]).any():
            note(f'"{value}" is not placed: without it, too little is left of a side to learn a scale from.')
            continue
        side = "a" if 2 * on_a[code] > sizes[code] else "b" if 2 * on_b[code] > sizes[code] else None
        rows.append({"value": value, "articles": int(sizes[code]), "side": side} | _mean(design, own, scores))
    if not rows:
        raise LexhouseError(f"No value with {FEWEST} articles can be placed. Choose another field with --by.")
    kept, ranked = min(TERMS_KEPT, len(scale) // 2), terms.names[np.argsort(scale, kind="stable")]
    ends = {"side": np.repeat(["a", "b"], kept), "rank": np.tile(np.arange(kept) + 1, 2)}
    return {
        "slants": pd.DataFrame(rows),
        "slant_terms": pd.DataFrame(ends | {"term": np.concatenate([ranked[:kept], ranked[::-1][:kept]])}),
    }


def _held_out(
    learner: Learner, folds: NDArray[np.int64], sides: NDArray[np.bool_]
) -> tuple[NDArray[np.float64], NDArray[np.float32]]:
    """Each article's scores on the `Learner.scales` that are made without its fold, and the scale of all articles.

    They are in standard deviations of all articles' scores, and NaN where no scale can be learned.
    """
    scores, whole = np.full((len(folds), 1 + BATCHES), np.nan), learner.scales(np.ones(len(folds), bool))
    with progress("Placing groups", folds.max() + 2) as advance:
        for fold in range(-1, folds.max() + 1):
            if fold < 0 or (sides & (folds != fold)).sum(1).min() >= MIN_ARTICLES:
                scales, middles = whole if fold < 0 else learner.scales(folds != fold)
                found = learner.rows @ scales
                found = (found - middles) / (found.std(0) + TINY)
                found[:, 1:] += found[:, 0].mean() - found[:, 1:].mean(0)  # a shift of all is no error of one
                scores[folds == fold] = found[folds == fold]
            advance(1)
    return scores, whole[0][:, 0]


def _mean(design: Design, chosen: NDArray[np.bool_], scores: NDArray[np.float64]) -> dict[str, float]:
    """score, low and high for some articles, whose groups are the units if there are enough of them."""
    own, groups = scores[chosen], None if design.groups is None else design.groups[chosen]
    ones = np.ones(len(own))
    part = Design(design.in_b[chosen], design.sources[chosen], ones, groups)
    found = shares_in(part, ones > 0, csr_array(own[:, :1]), csr_array(ones[:, None])).iloc[0]
    of_scale = t_95(np.array(BATCHES - 1)) * np.sqrt((BATCHES - 1) * own[:, 1:].mean(0).var())
    score, margin = found["share"], np.hypot(found["high"] - found["share"], of_scale)
    return {"score": score, "low": score - margin, "high": score + margin}
