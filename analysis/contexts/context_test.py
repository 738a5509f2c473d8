"""The context test: for every word, whether its contexts differ between two sides. See docs/methods.md."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from lexhouse.analysis.contexts.adjacent import adjacent_rows, adjacent_vectors
from lexhouse.analysis.contexts.effects import Effect, effect_of_contrast
from lexhouse.analysis.contexts.two_sample import p_values, two_sample
from lexhouse.analysis.design.contexts import Contexts, Usage, unit_means
from lexhouse.analysis.design.contrast import Centred, centre, contrast
from lexhouse.analysis.design.corrections import q_values
from lexhouse.analysis.design.relabelling import PooledNull, relabellings, standardised, statistics
from lexhouse.analysis.design.sample import Prepared
from lexhouse.analysis.design.table import Design
from lexhouse.analysis.design.units import Units, units_of
from lexhouse.settings import MAX_Q, MIN_ARTICLES, MIN_GROUPS

MIN_EFFECT = 0.0075  # for the main list
WHITENED_BY, SHRINKAGE = (
    600,
    0.1,
)  # words; and the share of the mean variance that is added in every direction
COUNTS = ("word", "articles_a", "articles_b", "groups_a", "groups_b")


def compare_contexts(
    prepared: Prepared,
    only: NDArray[np.bool_] | None = None,
    describe: Callable[[Usage], Any] = lambda _: None,
) -> tuple[pd.DataFrame, list[Any]]:
    """A row of `differences` for each word that can be tested, with the word as its id; and `describe(usage)` of each.

    `only` restricts the test, and so the correction for testing many, to some of the vocabulary.
    """
    text, design, contexts = prepared.text, prepared.design, prepared.contexts
    is_candidate = text.is_lexical & (contexts.counts >= 2 * MIN_ARTICLES)
    words = np.flatnonzero(is_candidate if only is None else is_candidate & only)
    units, general, null = units_of(design), general_difference(prepared), PooledNull()
    if is_grouped := design.groups is not None:
        whitening = _whitening(contexts, design, units, np.flatnonzero(is_candidate))
        labels = relabellings(units, len(words), prepared.seed)
        with threadpool_limits(1):
            adjacent = adjacent_vectors(prepared.pooled.vectors, text.counts)

    def relabelled_z(usage: Usage, present: NDArray[np.int64], centred: Centred) -> float:
        """The whitened window and the adjacent words are standardised apart, and count alike."""
        weights, single, partner, own = (
            centred.weights,
            centred.single_weights,
            centred.partner,
            labels[present],
        )
        window = Centred(weights, single, partner, (centred.scores[:, 0] @ whitening)[:, None])
        means = _unit_means(adjacent_rows(usage, contexts, adjacent), usage, design, units)[1]
        (one, is_valid), (other, _) = (
            statistics(window, own),
            statistics(centre(weights, means[:, None], partner), own),
        )
        return float(
            null.standardise(standardised(one, is_valid) + standardised(other, is_valid), is_valid)[0]
        )

    def test(usage: Usage) -> tuple[tuple[Any, ...], Any] | None:
        articles_b = int(np.count_nonzero(design.in_b.take(usage.articles)))
        if min(articles_b, articles_a := len(usage.articles) - articles_b) < MIN_ARTICLES:
            return None
        present, centred = _centred(usage, design, units)
        in_b = units.in_b[present]
        if min(groups_b := int(np.count_nonzero(in_b)), groups_a := len(in_b) - groups_b) < MIN_GROUPS:
            return None
        effect = effect_of_contrast(contrast(centred, in_b), general, 1 + (centred.partner >= 0))
        if is_grouped:
            z, skewness = relabelled_z(usage, present, centred), np.nan
        else:
            z, skewness = two_sample(centred.scores[np.argsort(in_b, kind="stable"), 0], groups_a)[1:]
        return (usage.word, articles_a, articles_b, groups_a, groups_b, *effect, z, skewness), describe(usage)

    tested = list(filter(None, contexts.for_each(words, test, "Testing words")))
    table = pd.DataFrame(
        [row for row, _ in tested], columns=[*COUNTS, *Effect._fields, "z", "skewness"], dtype=float
    )
    table = table.astype(dict.fromkeys([*COUNTS, "groups_agreeing"], int))
    z, skewness = table["z"].to_numpy(), table.pop("skewness").to_numpy()
    sizes = table["groups_a"].to_numpy(), table["groups_b"].to_numpy()
    table["p"] = null.p_values(z) if is_grouped else p_values(z, skewness, *sizes)
    return _ranked(table, prepared), [details for _, details in tested]


def _centred(usage: Usage, design: Design, units: Units) -> tuple[NDArray[np.int64], Centred]:
    """The units that hold the word, and their mean contexts as deviations."""
    articles = usage.articles
    if design.groups is None:  # each row is a unit already
        weights = design.weights[articles, None].astype(np.float32)
        return units.of_article[articles], centre(weights, usage.rows[:, None], np.full(len(articles), -1))
    present, means, totals, sizes = _unit_means(usage.rows, usage, design, units)
    return present, centre(
        units.weights(totals, sizes)[:, None], means[:, None], units.partners_among(present)
    )


def _unit_means(
    rows: NDArray[np.float32], usage: Usage, design: Design, units: Units
) -> tuple[NDArray[Any], ...]:
    articles = usage.articles
    return unit_means(rows, units.of_article.take(articles), design.weights.take(articles), len(units))


def _whitening(
    contexts: Contexts, design: Design, units: Units, words: NDArray[np.int64]
) -> NDArray[np.float32]:
    """The map that shrinks the directions in which groups differ whatever the word, such as those of house style.

    It is C^-1/2, for the covariance C of the groups' deviations over a sample of words. Each word counts alike.
    """

    def covariance(usage: Usage) -> NDArray[np.float32]:
        centred = _centred(usage, design, units)[1]
        rows = centred.scores[:, 0] / np.sqrt(centred.weights)
        return np.asarray(rows.T @ rows / max(float(np.vdot(rows, rows)), 1e-9), np.float32)

    step = len(words) // WHITENED_BY + 1
    each = contexts.for_each(words[step // 2 :: step], covariance, "Weighing directions")
    values, directions = np.linalg.eigh(sum(each, 1e-9 * np.eye(contexts.vectors.shape[1])))
    return (directions / np.sqrt(values.clip(0) / values.mean() + SHRINKAGE)).astype(np.float32)


def general_difference(prepared: Prepared) -> NDArray[np.float32]:
    """The unit direction in which the sides' texts differ as wholes, and so the contexts of every word."""
    text = prepared.text
    n_b = text.counts_in(np.flatnonzero(prepared.design.in_b))
    n_a = text.counts - n_b
    gap = np.einsum(
        "i,ij->j", n_a / max(int(n_a.sum()), 1) - n_b / max(int(n_b.sum()), 1), prepared.contexts.vectors
    )
    return (gap / max(np.linalg.norm(gap), 1e-30)).astype(np.float32)


def _ranked(table: pd.DataFrame, prepared: Prepared) -> pd.DataFrame:
    """Add Benjamini and Hochberg's q, the kind, the score and the rank. The score is the own effect's part of z."""
    text, words = prepared.text, table["word"].to_numpy()
    table["q"] = q_values(table["p"])
    table["kind"] = np.select([~text.is_content[words], text.is_name[words]], ["function", "name"], "word")
    table["score"] = table["z"] * (table["own_effect"] / table["effect"]).where(table["own_effect"] > 0, 0)
    listed = table[(table["kind"] == "word") & (table["q"] < MAX_Q) & (table["own_effect"] > MIN_EFFECT)]
    table["rank"] = listed["score"].rank(method="first", ascending=False).astype("Int64")
    return table
