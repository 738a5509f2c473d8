import numpy as np
import pytest
from corpora import design_of, text_of, two_sources, words_in
from sklearn.metrics import average_precision_score

from lexhouse.analysis.contexts import calibration


def test_a_planted_word_keeps_its_frequency_and_a_decoy_becomes_rarer():
    text, in_b = text_of(words_in(two_sources())), np.arange(240) >= 120
    chosen = {30: ("planted", 0.3), 31: ("decoy", 0.5)}
    changed, changes = calibration.plant(text, in_b, chosen, np.random.default_rng(0))
    before, after = (each.counts_in(np.flatnonzero(in_b)) for each in (text, changed))
    assert changes["change"].tolist() == ["planted", "decoy"]
    assert after[30] == before[30]
    assert after[31] == before[31] - round(before[31] / 2)
    assert sorted(before - after)[-3:] == [0, *sorted([round(0.3 * before[30]), round(before[31] / 2)])]
    assert np.array_equal(changed.words[: text.starts[120]], text.words[: text.starts[120]])


def test_average_precision_agrees_with_scikit_learn():
    random = np.random.default_rng(0)
    wanted, scores = random.random(50) < 0.3, random.random(50)
    assert calibration.average_precision(wanted, scores) == pytest.approx(
        average_precision_score(wanted, scores)
    )
    assert calibration.average_precision(np.array([True, True]), np.array([1, np.nan])) == 0.5


def test_calibrate_finds_large_changes_and_raises_few_alarms(compared):
    table = compared.calibrate(rounds=2).query("band == 'all'").set_index(["method", "change", "size"])
    test = table.loc["context test"]
    assert test["rate"]["none", 0] < 0.01
    assert 0.02 < test["share_p_under_05"]["none", 0] < 0.08
    assert test["rate"]["planted", 0.5] > 0.6
    assert test["rate"]["decoy", 0.5] < 0.15
    assert table["rate"]["shift", "none", 0] > test["rate"]["none", 0]


def test_a_placebo_deals_whole_groups_with_their_strays_and_swaps_within_blocks():
    groups = np.arange(600) // 50
    in_b = np.where(groups == 0, np.arange(600) % 2 == 0, groups >= 8)
    in_b[50] = True  # a stray
    dealt = [
        calibration.placebo(design_of(in_b, groups), np.random.default_rng(seed)).in_b for seed in range(8)
    ]
    for each in dealt:
        assert sorted(np.bincount(groups, each)) == [0] * 7 + [25] + [50] * 4
        assert (each[:50] == in_b[:50]).sum() in (0, 50)
    assert len({each[50:].tobytes() for each in dealt}) > 4 and len({each[0] for each in dealt}) == 2
