from itertools import permutations

import numpy as np
import pandas as pd
import pytest
from corpora import design_of

from lexhouse.analysis.design.contexts import Usage
from lexhouse.analysis.time.course import course
from lexhouse.analysis.time.panel import panel_of, take_turns
from lexhouse.analysis.time.periods import cut
from lexhouse.analysis.time.scan import scan

GROUPS, PERIODS = np.arange(240) % 6, np.arange(240) // 60


def cells_of(rows, groups=GROUPS):
    articles = np.arange(len(rows), dtype=np.int32)
    panel = panel_of(design_of(np.zeros(len(rows)), groups), PERIODS)
    return panel.cells(Usage(0, rows.astype(np.float32), articles, articles, articles))


def test_the_effect_is_the_mean_product_of_two_different_groups_changes():
    rows = np.random.default_rng(1).normal(size=(240, 8)) + (PERIODS >= 2)[:, None]
    own = [
        rows[(g == GROUPS) & (PERIODS >= 2)].mean(0) - rows[(g == GROUPS) & (PERIODS < 2)].mean(0)
        for g in range(6)
    ]
    expected = np.mean([one @ other for one, other in permutations(own, 2)])
    assert scan(cells_of(rows), True, np.array([[2, 4]]))[1][0] == pytest.approx(expected, rel=1e-4)
    assert course(cells_of(rows), True, 2, 4, 4).effect == pytest.approx(expected, rel=1e-4)


@pytest.mark.parametrize("groups", [GROUPS, None], ids=["groups", "articles"])
def test_the_best_of_many_turning_points_has_a_uniform_p_when_nothing_changes(groups):
    random, stretches, p = np.random.default_rng(2), np.array([[1, 4], [2, 4], [3, 4], [1, 2], [2, 3]]), []
    for _ in range(200):
        cells = cells_of(random.normal(size=(240, 8)), groups)
        highest = scan(cells, groups is not None, stretches, random.random((99, 101), np.float32))[0].max(1)
        p.append((highest >= highest[0]).mean())
    assert 0.43 < np.mean(p) < 0.57 and np.mean(np.array(p) <= 0.05) < 0.1


def test_a_thin_period_joins_its_smaller_neighbour():
    months = np.array(["2001-01", "2002-01", "2003-01", "2004-01"], "datetime64[M]").repeat([60, 2, 30, 50])
    calendar = cut("year", months)
    assert calendar.rows["label"].tolist() == ["2001", "2002–2003", "2004"]
    assert calendar.rows["is_merged"].tolist() == [False, True, False]
    assert np.bincount(calendar.of_article).tolist() == [60, 32, 50]


def test_only_speakers_whose_times_do_not_overlap_take_turns():
    days = pd.date_range("2000-01-01", periods=60, freq="MS").to_numpy()
    in_turn, together, once = np.arange(60) // 10, np.arange(60) % 6, np.arange(60)
    found = [take_turns(design_of(np.zeros(60), groups), days) for groups in (in_turn, together, once)]
    assert found == [True, False, False]


def test_groups_of_another_time_leave_the_course_of_those_that_changed_as_it_is():
    periods = np.where(GROUPS == 0, PERIODS // 2, PERIODS + 2)
    rows = np.random.default_rng(3).normal(0, 0.01, (240, 4)) + (periods >= 4)[:, None]
    articles = np.arange(240, dtype=np.int32)
    usage = Usage(0, rows.astype(np.float32), articles, articles, articles)
    found = course(panel_of(design_of(np.zeros(240), GROUPS), periods).cells(usage), True, 4, 6, 6)
    assert found.distances[:, 0] == pytest.approx([np.nan, np.nan, 0, 0, 2, 2], abs=0.02, nan_ok=True)
