"""Holding topic, period or the user's fields equal, by weighting articles rather than by discarding them."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import expit

from lexhouse.analysis.design.table import Design, field_values
from lexhouse.analysis.design.units import units_of
from lexhouse.errors import LexhouseError, unknown
from lexhouse.warehouse.session import Session
from lexhouse.warehouse.tokens import choose_articles

TOPIC, PERIOD, NONE = "topic", "period", "none"
PERIODS = ("week", "month", "quarter", "year", "decade")
ARTICLES_PER_PERIOD, MOST_PERIODS = 40, 60
SHORT_TEXT, FEW_ARTICLES = (
    50,
    80,
)  # too few words in the median article, and too few articles, to learn topics
SCARCE = 0.05  # a value whose share on the other side is under this part of its own has nothing to be compared with
RIDGE, RIDGE_OF_CELLS, ROUNDS = 0.5, 2.0, 40
TYPICAL_SHARE = 0.05  # of a group's articles, that hold a word which is tested

Codes = NDArray[np.int64]  # per article, from 0; -1 where it has no value


@dataclass
class Control:
    """One thing that is held equal. A field has one of `codes`, with `labels`; topics have two, once learned."""

    name: str
    codes: list[Codes]
    labels: Sequence[str] = ()


@dataclass
class Controls:
    """`left_out` has a sentence for each default that cannot be held equal. `are_eras`: the sides differ in time."""

    held: list[Control] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)
    are_named: bool = False
    are_eras: bool = False

    def admit(self, control: Control, in_b: NDArray[np.bool_]) -> bool:
        """Hold the control equal, unless most of a side would have nothing to be compared with."""
        shares = without_counterpart(control.codes[0], in_b) if control.codes else (0, 0)
        if max(shares) <= 0.5:
            self.held.append(control)
        else:
            side = "AB"[int(np.argmax(shares))]
            self.decline(
                control.name, f"{max(shares):.0%} of side {side} would have nothing to be compared with"
            )
        return max(shares) <= 0.5

    def decline(self, name: str, why: str) -> None:
        if self.are_named:
            raise LexhouseError(
                f"--control {name} cannot be held equal: {why}. Leave it out, or pass --control none."
            )
        self.left_out.append(f"{name.capitalize()} is not held equal: {why}.")

    def described(self, articles: int) -> list[str | None]:
        """Each article's values, for the table `designs`."""
        columns = [
            np.append(each.labels, "")[each.codes[0]]
            if len(each.labels)
            else np.char.add("topic ", each.codes[-1].astype(str))
            for each in self.held
        ]
        return ["|".join(row) for row in zip(*columns, strict=True)] if columns else [None] * articles


def named_fields(session: Session, names: Sequence[str]) -> list[str]:
    """Those of the names given to --control that are fields. Any that is neither that nor known is refused."""
    known = session.column("select distinct field from article_fields") if names else []
    for name in names:
        if name not in (*known, TOPIC, PERIOD, NONE, *PERIODS):
            raise unknown("field", name, [*known, TOPIC, PERIOD, NONE], " to control")
        if name == NONE and len(names) > 1:
            raise LexhouseError("--control none goes with no other control.")
    return [name for name in names if name in known]


def read_controls(
    session: Session, article_ids: NDArray[np.int32], in_b: NDArray[np.bool_], lengths: NDArray[np.int64],
    names: Sequence[str],
) -> Controls:  # fmt: skip
    """The named controls, or with no names period and topic. Topics are still to be learned."""
    fields, controls = named_fields(session, names), Controls(are_named=bool(names))
    period = read_periods(session, article_ids)
    controls.are_eras = period is not None and max(without_counterpart(period.codes[0], in_b)) > 0.5
    for name in names or (PERIOD, TOPIC):
        if name in fields:
            controls.admit(_control(name, field_values(session, article_ids, name)), in_b)
        elif name == TOPIC:
            if np.median(lengths) < SHORT_TEXT:
                controls.decline(name, "in texts this short, a word's context is its topic")
            elif len(lengths) < FEW_ARTICLES:
                controls.decline(name, "there are too few articles to learn topics from")
            elif controls.are_eras and not names:
                controls.decline(name, "between two times, it is part of what changed")
            else:
                controls.admit(Control(name, []), in_b)
        elif name != NONE:
            own = period if name == PERIOD else read_periods(session, article_ids, name)
            if own and all((own.codes[0][side] >= 0).any() for side in (in_b, ~in_b)):
                controls.admit(own, in_b)
            elif own or names:
                controls.decline(name, "a side has no dates")
    return controls


def read_periods(session: Session, article_ids: NDArray[np.int32], unit: str = PERIOD) -> Control | None:
    """Each article's week, month, quarter, year or decade; None if none is dated so precisely.

    Without a `unit`, it is the finest that most dates allow, with at most 60 periods of 40 articles on average.
    """
    choose_articles(session, article_ids)
    precise = {"week": "= 'day'", "month": "!= 'year'", "quarter": "!= 'year'"}
    columns = [
        f"""case when year(published) > 1 and published_precision {precise.get(each, "is not null")}
            then date_trunc('{each}', published)::date::varchar end as {each}"""
        for each in PERIODS
    ]
    frame = session.frame(
        f"select {', '.join(columns)} from chosen join articles using (article_id) order by place"
    )
    dated = frame["year"].count()
    most = min(dated // ARTICLES_PER_PERIOD, MOST_PERIODS)
    fitting = (each for each in PERIODS if 2 * frame[each].count() > dated and frame[each].nunique() <= most)
    values = frame[next(fitting, "decade") if unit == PERIOD else unit]
    return _control(unit, values) if values.count() else None


def _control(name: str, values: pd.Series) -> Control:
    codes, labels = pd.factorize(values, sort=True)
    return Control(name, [codes], list(labels))


def without_counterpart(codes: Codes, in_b: NDArray[np.bool_]) -> tuple[float, float]:
    """The share of A, and of B, whose value the other side hardly has. Articles without a value can meet any."""
    a, b = (np.bincount(codes[side & (codes >= 0)], minlength=codes.max() + 1) for side in (~in_b, in_b))
    if not a.any() or not b.any():
        return 0.0, 0.0
    return (
        a[b / b.sum() < SCARCE * a / a.sum()].sum() / (~in_b).sum(),
        b[a / a.sum() < SCARCE * b / b.sum()].sum() / in_b.sum(),
    )


def weighted(design: Design, controls: Sequence[Control]) -> Design:
    """The design with overlap weights (Li, Morgan and Zaslavsky 2018): an article's chance of being on the other side.

    The chance is by logistic regression on the controls and on each two together, with a ridge. Under such weights
    both sides have the same mix of each control's values. A missing value gets its control's mean effect.
    """
    factors = [(codes, RIDGE * len(each.codes)) for each in controls for codes in each.codes]
    for one, other in combinations([each.codes[0] for each in controls], 2):
        cells = np.unique(one * (other.max() + 1) + other, return_inverse=True)[1]
        factors.append((np.where((one >= 0) & (other >= 0), cells, -1), RIDGE_OF_CELLS))
    in_b, units = design.in_b, units_of(design)
    if not factors:
        return replace(design, weights=np.ones(len(in_b)))
    # Articles of a large group count for less in the tests, so they must here.
    mass = units.weights(np.ones(len(in_b)), TYPICAL_SHARE * np.bincount(units.of_article)[units.of_article])
    factors.insert(0, (np.zeros(len(in_b), np.int64), 0.0))
    logit, effects = np.zeros(len(in_b)), [np.zeros(codes.max() + 2) for codes, _ in factors]
    for _ in range(ROUNDS):
        for (codes, ridge), effect in zip(factors, effects, strict=True):  # a Newton step for each in turn
            chance = expit(logit)
            slope, curve = (
                np.bincount(codes + 1, mass * each, len(effect))
                for each in (in_b - chance, chance * (1 - chance))
            )
            step = ((slope - ridge * effect) / (curve + ridge + 1e-9)).clip(-1, 1)
            step[0] = (effect + step)[1:] @ curve[1:] / (curve[1:].sum() + 1e-9) - effect[0]
            effect += step
            logit += step[codes + 1]
    weights = np.abs(in_b - expit(logit))
    return replace(
        design, weights=weights / (np.bincount(in_b, weights) / np.bincount(in_b))[in_b.astype(int)]
    )
