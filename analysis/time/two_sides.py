"""A trend of two sides. Each period is a job, which measures their polarisation and each word's gap in use."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from lexhouse.analysis.contexts.effects import effect_of_contrast
from lexhouse.analysis.design.contexts import Contexts, Usage, unit_means
from lexhouse.analysis.design.contrast import centre, contrast
from lexhouse.analysis.design.sample import Prepared
from lexhouse.analysis.design.table import Design
from lexhouse.analysis.design.units import units_of
from lexhouse.analysis.time.periods import Calendar
from lexhouse.analysis.time.polarization import Period, baseline_of, link, measure_period, speakers_of
from lexhouse.analysis.time.terms import count_terms
from lexhouse.errors import LexhouseError
from lexhouse.runtime.arrays import offsets, ranges
from lexhouse.runtime.jobs import run_jobs
from lexhouse.runtime.progress import progress
from lexhouse.settings import MIN_ARTICLES, MIN_GROUPS

MOST_STRATA = 500


def follow_sides(
    prepared: Prepared, calendar: Calendar, words: NDArray[np.int64], only: NDArray[np.bool_] | None = None,
    scheduler: str | None = None,
) -> tuple[dict[str, Any], dict[str, float], NDArray[np.float64]]:  # fmt: skip
    """The rows of `polarization` and `polarizing_terms`; the rise; and (words, periods, 3) effects with intervals."""
    text, design, contexts, periods = prepared.text, prepared.design, prepared.contexts, calendar.of_article
    terms, speakers = count_terms(text, contexts.words, only), speakers_of(design, periods)
    if len(terms.names) < 2:
        raise LexhouseError("Too few content words recur in these articles to measure polarisation.")
    finest = [
        codes + 1 for each in prepared.controls.held for codes in each.codes if codes.max() < MOST_STRATA
    ]
    strata = max(finest, key=lambda codes: codes.max(), default=np.zeros_like(periods))
    baseline, lengths = baseline_of(terms.counts, strata), np.diff(text.starts)

    def jobs() -> Iterator[tuple[int, tuple[Any, ...]]]:
        for period in range(len(calendar)):
            rows = np.flatnonzero(periods == period)
            own, part = contexts.words[ranges(text.starts[rows], lengths[rows])], _part(design, rows)
            counts = np.bincount(own + 1, minlength=len(contexts.counts) + 1)[1:]
            present = replace(speakers, of_article=speakers.of_article[rows])
            wording = terms.counts[rows], present, part.weights, strata[rows], baseline
            yield (
                period,
                (wording, Contexts(own, offsets(lengths[rows]), counts, contexts.vectors), part, words),
            )

    measured, gaps = {}, np.empty((len(words), len(calendar), 3))
    with progress("Comparing periods", len(calendar)) as advance:
        for period, found in run_jobs(_one_period, jobs(), scheduler, 2**29):
            measured[period], gaps[:, period] = found
            advance(1)
    ordered, days = [measured[period] for period in range(len(calendar))], calendar.first_days
    table, rise = link(ordered, calendar.rows["middle"].to_numpy().astype("datetime64[D]").astype(float))
    units = np.arange(len(text)) if design.groups is None else design.groups.codes
    sizes = pd.Series(units).groupby([design.in_b, periods]).nunique()
    carriers = pd.concat(each.carriers.assign(period=day) for each, day in zip(ordered, days, strict=True))
    tables = {
        "polarization": table.assign(period=days, groups_a=sizes[False], groups_b=sizes[True]),
        "polarizing_terms": carriers.assign(term=terms.names[carriers["term"]]),
    }
    return tables, rise, gaps


def _part(design: Design, rows: NDArray[np.int64]) -> Design:
    groups = None if design.groups is None else design.groups[rows]
    return Design(design.in_b[rows], design.sources[rows], design.weights[rows], groups, design.group_by)


def _one_period(
    wording: tuple[Any, ...], contexts: Contexts, design: Design, words: NDArray[np.int64]
) -> tuple[Period, NDArray[np.float64]]:
    """A word's gap is the context test's effect, which is unbiased too; NaN where that test could not be made."""
    units, no_direction = units_of(design), np.zeros(contexts.vectors.shape[1], np.float32)

    def gap(usage: Usage) -> tuple[float, ...]:
        articles = usage.articles
        present, means, totals, sizes = unit_means(
            usage.rows, units.of_article[articles], design.weights[articles], len(units)
        )
        in_b = units.in_b[present]
        if (
            min(np.bincount(in_b, sizes, 2)) < MIN_ARTICLES
            or min(np.bincount(in_b, minlength=2)) < MIN_GROUPS
        ):
            return (np.nan,) * 3
        centred = centre(units.weights(totals, sizes)[:, None], means[:, None], units.partners_among(present))
        return effect_of_contrast(contrast(centred, in_b), no_direction, np.ones(len(present), np.int64))[:3]

    gaps, is_common = np.full((len(words), 3), np.nan), contexts.counts[words] >= 2 * MIN_ARTICLES
    gaps[is_common] = np.reshape(contexts.for_each(words[is_common], gap, "Measuring gaps"), (-1, 3))
    return measure_period(*wording), gaps
