"""Differences, errors and intervals against textbook formulas and simulation."""

import numpy as np
import pytest
from corpora import design_of
from scipy import stats
from scipy.sparse import csr_array
from scipy.stats import false_discovery_control

from lexhouse.analysis.contexts.effects import effect_of_contrast
from lexhouse.analysis.design.contrast import centre, contrast
from lexhouse.analysis.design.corrections import q_values
from lexhouse.analysis.design.shares import compare_shares, shares_in


def contrast_of(means, in_b, weights=None, partner=None):
    weights = np.ones(len(means)) if weights is None else weights
    partner = np.full(len(means), -1) if partner is None else partner
    return contrast(centre(weights[:, None], means.reshape(len(means), 1, -1), partner), in_b)


def test_single_units_of_equal_weight_give_welchs_t():
    random = np.random.default_rng(0)
    a, b = random.normal(0, 1, 8), random.normal(1, 3, 13)
    found = contrast_of(np.append(a, b), np.arange(21) >= 8)
    t = found.difference.item() / np.sqrt((found.errors**2).sum())
    assert t == pytest.approx(stats.ttest_ind(b, a, equal_var=False).statistic)


def test_blocks_give_the_paired_t():
    values = np.random.default_rng(0).normal(size=(9, 2)) + 50 * np.arange(9)[:, None]
    found = contrast_of(values.ravel(), np.arange(18) % 2 == 1, partner=np.arange(18) ^ 1)
    t = found.difference.item() / np.sqrt((found.errors**2).sum())
    assert t == pytest.approx(stats.ttest_rel(values[:, 1], values[:, 0]).statistic)


def test_weights_and_blocks_together_give_the_least_squares_difference():
    random = np.random.default_rng(1)
    values, weights, in_b = random.normal(size=12), random.uniform(1, 9, 12), np.arange(12) % 2 == 1
    partner = np.where(np.arange(12) < 6, np.arange(12) ^ 1, -1)
    regressors = (
        np.column_stack([in_b, np.eye(4)[np.minimum(np.arange(12) // 2, 3)]]) * np.sqrt(weights)[:, None]
    )
    expected = np.linalg.lstsq(regressors, values * np.sqrt(weights))[0][0]
    assert contrast_of(values, in_b, weights, partner).difference.item() == pytest.approx(expected)


@pytest.mark.parametrize("distance", [0.0, 1.0, 3.0])
def test_the_effect_is_unbiased_and_its_interval_covers_it(distance):
    random, in_b = np.random.default_rng(2), np.arange(70) >= 30
    effects = []
    for _ in range(400):
        rows = random.normal(size=(70, 20)) + distance * np.outer(in_b, np.eye(20)[0])
        effects.append(effect_of_contrast(contrast_of(rows, in_b), np.eye(20)[0], np.ones(70, int)))
    effect, low, high, own, _ = np.array(effects).T
    assert effect.mean() == pytest.approx(distance**2, abs=0.25)
    assert 0.92 <= np.mean((low <= distance**2) & (distance**2 <= high)) <= 0.99
    assert abs(own.mean()) < 0.15


def test_house_habits_are_no_difference_between_teams_but_a_shared_one_is():
    random, groups = np.random.default_rng(3), np.arange(1200) // 30
    in_b, lengths = groups % 2 == 1, random.integers(200, 900, 1200).astype(float)
    rates = 0.004 * random.lognormal(0, 0.5, (40, 200))[groups]
    rates[in_b, 0] *= 4
    hits = csr_array(random.poisson(rates * lengths[:, None]).astype(np.float32))
    by_group, by_article = (
        compare_shares(design_of(in_b, each), hits, lengths, 1) for each in (groups, None)
    )
    assert np.flatnonzero(by_group["q"] < 0.05).tolist() == [0]
    assert 0.01 < (by_group["p"][1:] < 0.05).mean() < 0.09
    assert (by_article["q"] < 0.05).sum() > 40


def test_a_share_of_equal_groups_has_students_interval():
    shares, groups = np.random.default_rng(4).random(60), np.arange(60) // 10
    ones = csr_array(np.ones((60, 1)))
    found = shares_in(
        design_of([False] * 60, groups), np.ones(60, bool), csr_array(shares[:, None]), ones
    ).iloc[0]
    expected = stats.ttest_1samp(shares.reshape(6, 10).mean(1), 0).confidence_interval()
    assert (found["low"], found["high"]) == pytest.approx(tuple(expected), rel=1e-5)


@pytest.mark.parametrize("as_blocks", [True, False])
def test_a_rare_word_that_the_small_sides_groups_all_lack_is_no_keyword(as_blocks):
    random, in_b = np.random.default_rng(5), np.arange(4400) % 11 == 0
    groups = np.arange(4400) // 110 + (0 if as_blocks else 40 * in_b)
    hits = random.poisson(0.008, (4400, 300)).astype(np.float32)
    hits[:, 0] = random.poisson(np.where(in_b, 0, 0.3))
    table = compare_shares(design_of(in_b, groups), csr_array(hits), np.full(4400, 10.0), 1)
    assert np.flatnonzero(table["q"] < 0.05).tolist() == [0]


def test_q_is_benjamini_and_hochbergs():
    p = np.random.default_rng(0).random(200).round(2) ** 3
    assert q_values(p) == pytest.approx(false_discovery_control(p))
    assert len(q_values([])) == 0
