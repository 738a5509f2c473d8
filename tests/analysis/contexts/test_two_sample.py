from itertools import combinations

import numpy as np
import pytest
from scipy import stats

from lexhouse.analysis.contexts import two_sample as module
from lexhouse.analysis.contexts.two_sample import p_values, two_sample


def naive_effect(a, b):
    def within(rows):
        return np.mean([x @ y for x, y in combinations(rows, 2)])

    return within(a) + within(b) - 2 * np.mean(a @ b.T)


def p_of(rows, n_a):
    _, z, skewness = two_sample(rows.astype(np.float32), n_a)
    return p_values(np.array([z]), np.array([skewness]), np.array([n_a]), np.array([len(rows) - n_a]))[0]


@pytest.mark.parametrize("n_a", [3, 6])
def test_the_moments_are_those_of_all_relabellings(n_a):
    rows = np.random.default_rng(0).exponential(size=(12, 4))
    rows = rows[np.argsort(((rows - rows.mean(0)) ** 2).sum(1))]  # so that the smaller side spreads less
    effects = [naive_effect(rows[list(a)], np.delete(rows, a, 0)) for a in combinations(range(12), n_a)]
    effect, z, skewness = two_sample(rows.astype(np.float32), n_a)
    assert effect == pytest.approx(effects[0], rel=1e-4)
    assert z == pytest.approx(effects[0] / np.std(effects), rel=1e-4)
    assert skewness == pytest.approx(stats.skew(effects), rel=1e-4)


def test_the_shortcut_for_many_rows_matches_the_exact_sums(monkeypatch):
    rows = (np.random.default_rng(0).exponential(size=(700, 20)) * np.linspace(0.1, 1, 20)).astype(np.float32)
    quick = two_sample(rows, 350)
    monkeypatch.setattr(module, "EXACT_UP_TO", 1000)
    exact = two_sample(rows, 350)
    assert quick[:2] == pytest.approx(exact[:2], rel=1e-4)
    assert quick[2] == pytest.approx(exact[2], rel=0.03)


@pytest.mark.parametrize(("n_a", "n_b", "spread"), [(10, 10, 1), (10, 100, 1), (15, 150, 2)])
def test_p_is_uniform_when_the_means_are_equal(n_a, n_b, spread):
    random = np.random.default_rng(0)
    scales = np.r_[np.full(n_a, spread), np.ones(n_b)][:, None] / np.sqrt(1 + np.arange(32))
    p = np.array([p_of(random.normal(size=scales.shape) * scales, n_a) for _ in range(2000)])
    assert 0.03 < np.mean(p < 0.05) < 0.07
    assert np.mean(p < 0.002) < 0.005


def test_p_is_never_below_what_relabelling_could_give():
    rows = np.r_[np.ones((5, 8)), -np.ones((5, 8))] + np.random.default_rng(0).normal(0, 0.01, (10, 8))
    assert p_of(rows, 5) >= 2 / 252


def test_equal_rows_are_no_evidence():
    assert two_sample(np.ones((20, 4), np.float32), 10) == (0, 0, 0)
    assert p_of(np.ones((20, 4)), 10) > 0.4
