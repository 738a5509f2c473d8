"""The articles of a trend: a sample as for a comparison, with each article's period."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lexhouse.analysis.design import controls as controlling
from lexhouse.analysis.design.groups import ARTICLE
from lexhouse.analysis.design.sample import Sample, read_sample
from lexhouse.analysis.design.table import Design
from lexhouse.analysis.time.periods import FEWEST, Calendar, cut, read_months
from lexhouse.errors import LexhouseError
from lexhouse.settings import MIN_ARTICLES, MIN_GROUPS
from lexhouse.warehouse.session import Session
from lexhouse.warehouse.trends import Trend


def read_dated(
    session: Session, sides: Sequence[NDArray[np.int32]], settings: Mapping[str, Any]
) -> tuple[Sample, Calendar]:
    """The sample of the dated articles of one or two sides, and their periods. Refuses fewer than 3 periods."""
    ids = np.sort(np.concatenate(sides))
    every, months = read_months(session, ids, settings["every"])
    is_dated = ~np.isnat(months)
    dated = [np.intersect1d(side, ids[is_dated]) for side in sides]
    if not all(map(len, dated)):
        raise LexhouseError(f"A side has no article whose date gives its {every}.")
    if len(calendar := cut(every, months[is_dated])) < FEWEST:
        raise _too_few(every, "enough articles")
    sample = _without_period(session, dated, settings)
    if len(sides) > 1:
        design = sample.design
        if len(calendar := cut(every, months[is_dated], lambda own: _has_both(design, own))) < FEWEST:
            groups = f" from {MIN_GROUPS} values of {design.group_by}" if design.group_by else ""
            raise _too_few(every, f"{MIN_ARTICLES} articles{groups} on each side")
    return sample, calendar


def stored_dated(session: Session, trend: Trend) -> tuple[Sample, NDArray[np.datetime64]]:
    """The sample of a stored trend under its own design, and the first day of each article's period."""
    ids, sides, periods, is_gone = session.arrays(
        """select article_id, side, period, source is null from designs left join articles using (article_id)
           where designs.run_id = ? order by 1""",
        trend.run_id,
    )
    if is_gone.any():
        raise LexhouseError(f'Some articles of "{trend.name}" are gone. Redo it with `trend --replace`.')
    phrases = session.column("select words from trend_phrases where trend = ?", trend.name)
    settings = trend.settings | {"group_by": trend.group_by or ARTICLE, "phrases": phrases}
    return _without_period(session, [ids[sides == side] for side in np.unique(sides)], settings), periods


def _without_period(
    session: Session, sides: Sequence[NDArray[np.int32]], settings: Mapping[str, Any]
) -> Sample:
    """Two sides are held equal in topic by default. One is not: over time, topic is part of what changes."""
    sample, names = read_sample(session, sides, settings), settings["control"]
    if len(sides) == 1 and names:
        text = sample.text
        sample.controls = controlling.read_controls(
            session, text.article_ids, sample.design.in_b, np.diff(text.starts), names
        )
    controls = sample.controls
    controls.held = [each for each in controls.held if each.name != controlling.PERIOD]
    controls.left_out = [each for each in controls.left_out if not each.startswith("Period")]
    return sample


def _has_both(design: Design, chosen: NDArray[np.bool_]) -> bool:
    return all(
        np.count_nonzero(own) >= MIN_ARTICLES
        and (design.groups is None or len(np.unique(design.groups.codes[own])) >= MIN_GROUPS)
        for own in (chosen & ~design.in_b, chosen & design.in_b)
    )


def _too_few(every: str, what: str) -> LexhouseError:
    advice = "Try --group-by article, or" if "values of" in what else "Try another --every, or"
    return LexhouseError(
        f"A trend needs {FEWEST} periods with {what}, and by {every} there are fewer. "
        f"{advice} set two times against each other with `lexhouse compare`."
    )
