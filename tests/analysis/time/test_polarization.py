import numpy as np
import pytest
from scipy.sparse import csr_array

from lexhouse.analysis.time.polarization import Speakers, baseline_of, link, measure_period

TERMS = 40


def followed(articles, lean, seed=1):
    """`articles[period][group]` articles of 200 terms. Odd groups are on B. `lean(group)` favours half the terms."""
    random, sign = np.random.default_rng(seed), np.resize([1, -1], TERMS)
    periods, groups = (
        each.repeat(np.ravel(articles)) for each in np.indices(np.shape(articles)).reshape(2, -1)
    )
    chances = (1 + np.outer([lean(group) * (2 * (group % 2) - 1) for group in groups], sign)) / TERMS
    counts, strata = csr_array(random.multinomial(200, chances).astype(float)), np.zeros_like(groups)
    measured = [
        measure_period(
            counts[own], Speakers(2 * groups[own] + groups[own] % 2, 0.05), np.ones(own.sum()), strata[own],
            baseline_of(counts, strata),
        )
        for own in (periods == period for period in range(len(articles)))
    ]  # fmt: skip
    return link(measured, np.arange(len(articles), dtype=float))


@pytest.mark.parametrize("lean", [0, 0.2])
def test_the_value_is_the_chance_of_a_right_guess_however_little_text_a_period_has(lean):
    # A term is on its own side with the chance (1 + lean) / 2, and a guess by those odds is right with ½ + lean² / 2.
    values = np.mean(
        [followed([[1] * 12, [20] * 12, [1] * 12], lambda _: lean, seed)[0]["value"] for seed in range(8)], 0
    )
    assert values == pytest.approx(0.5 + lean**2 / 2, abs=0.002)


def test_more_extreme_groups_that_join_later_are_no_rise():
    table, rise = followed(
        [[20] * 12 + [late] * 12 for late in (0, 0, 20, 20)], lambda group: 0.1 + 0.3 * (group >= 12)
    )
    assert table["unlinked"][3] - table["unlinked"][0] > 0.02
    assert np.ptp(table["value"]) < 0.003 and rise["rise_low"] < 0 < rise["rise_high"]
