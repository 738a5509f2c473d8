import numpy as np
import pytest

from lexhouse.analysis.senses.induction import (
    GAP,
    find_senses,
    graded_change,
    standardise,
    typicality_ranks,
)


def uses_of(sizes, apart):
    """Vectors that share a direction, and have their sense's at the weights `apart`: for the word, and for the line."""
    senses = np.repeat(np.arange(len(sizes)), sizes)
    vectors = np.random.default_rng(0).normal(0, 0.08, (len(senses), 2, 64))
    vectors[:, :, -1] += 1
    vectors[np.arange(len(senses)), :, senses] += apart
    return vectors, senses


def test_senses_that_stand_apart_are_found_and_numbered_by_size():
    rows, senses = uses_of([20, 50, 30], apart=1)
    assert list(find_senses(rows, np.arange(100), GAP)) == list(np.array([2, 0, 1])[senses])


@pytest.mark.parametrize(
    ("sizes", "apart"),
    [([100], 1), ([50, 50], 0.2), ([96, 4], 1), ([4, 4], 1), ([50, 50], [1, 0]), ([50, 50], [0, 1])],
)
def test_noise_strays_and_a_difference_of_only_the_word_or_the_line_make_no_sense(sizes, apart):
    rows, _ = uses_of(sizes, apart)
    assert not find_senses(rows, np.arange(len(rows)), GAP).any()


def test_the_uses_of_one_article_make_no_sense():
    rows, senses = uses_of([70, 30], apart=1)
    assert not find_senses(rows, np.where(senses, 100, np.arange(100)), GAP).any()


def test_identical_uses_are_one_sense():
    assert not find_senses(np.tile(np.float32([1, 0]), (30, 2, 1)), np.arange(30), GAP).any()


def test_change_follows_its_formula():
    x, y = [[1, 0], [0, 0]], [[0, 1], [0, 0]]
    vectors, in_b = np.float32([x] * 8 + [y] * 2), np.arange(10) >= 5
    # 10 of 25 pairs differ between the sides, none within A, and 6 of 10 within B.
    assert graded_change(vectors, in_b, np.ones(10)) == pytest.approx(2 * 0.4 - 0.6 / 2)
    assert graded_change(vectors, in_b, np.array([1.0] * 8 + [0] * 2)) == pytest.approx(0)
    assert np.isnan(graded_change(vectors, np.arange(10) >= 6, np.ones(10)))


def test_a_dimension_that_is_large_for_all_words_does_not_swamp_the_rest():
    basis = np.float32([[[900, -1], [0, 0]], [[1100, 1], [0, 0]]])
    assert standardise(basis, basis)[:, 0].tolist() == [[-1, -1], [1, 1]]


def test_the_use_nearest_its_senses_mean_is_most_typical():
    angles = np.array([0, 0.3, 0.5, 2])
    rows = np.column_stack([np.cos(angles), np.sin(angles)])[:, None].repeat(2, 1)
    assert list(typicality_ranks(rows, np.array([0, 0, 0, 1]))) == [3, 1, 2, 1]
