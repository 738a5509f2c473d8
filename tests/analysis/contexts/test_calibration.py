import numpy as np
import pandas as pd
import pytest
from corpora import text_of, two_sources, words_in
from sklearn.metrics import average_precision_score

from lexhouse.analysis.contexts import calibration
from lexhouse.analysis.design.table import Design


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


def test_shuffling_keeps_groups_whole():
    groups = np.arange(60) // 5
    in_b = calibration.shuffled(
        Design(groups >= 8, pd.Categorical(groups), pd.Categorical(groups)), np.random.default_rng(0)
    ).in_b
    assert in_b.sum() == 20
    assert set(np.bincount(groups, in_b)) == {0, 5}
    assert not np.array_equal(in_b, groups >= 8)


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
