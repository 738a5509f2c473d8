import numpy as np
import pytest
from scipy.linalg import orthogonal_procrustes
from scipy.spatial.distance import cosine
from scipy.stats import ortho_group

from lexhouse.analysis.spaces import measures


def unit(rows):
    return (rows / np.linalg.norm(rows, axis=1, keepdims=True)).astype(np.float32)


RANDOM = np.random.default_rng(0)
A = unit(RANDOM.normal(size=(300, 12)))
B = unit(A + RANDOM.normal(0, 0.2, A.shape))


def nearest(space, word, k):
    return set(np.argsort(-(space @ space[word]))[1 : k + 1])


def test_procrustes_agrees_with_scipy():
    turned = A @ orthogonal_procrustes(A, B)[0]
    assert measures.procrustes(A, B) == pytest.approx(list(map(cosine, turned, B)), abs=1e-5)


def test_the_local_measure_agrees_with_a_loop():
    unions = [sorted(nearest(A, word, 25) | nearest(B, word, 25)) for word in range(300)]
    expected = [cosine(A[union] @ A[word], B[union] @ B[word]) for word, union in enumerate(unions)]
    assert measures.local(A, B) == pytest.approx(expected, abs=1e-5)


def test_overlap_agrees_with_a_loop():
    expected = [1 - len(nearest(A, word, 40) & nearest(B, word, 40)) / 40 for word in range(300)]
    assert measures.overlap(A, B, 40) == pytest.approx(expected)


def test_rsa_agrees_with_the_whole_matrices():
    x, y = ((space @ space.T)[~np.eye(300, dtype=bool)].reshape(300, 299) for space in (A, B))
    expected = [1 - np.corrcoef(one, other)[0, 1] for one, other in zip(x, y, strict=True)]
    assert measures.rsa(A, B) == pytest.approx(expected, abs=1e-5)
    assert measures.overall_rsa(A, B) == pytest.approx(np.corrcoef(x.ravel(), y.ravel())[0, 1])


@pytest.mark.parametrize("name", measures.BY_NAME)
def test_a_rotated_copy_shows_no_change(name):
    rotated = unit(A @ ortho_group.rvs(12, random_state=1))
    assert measures.BY_NAME[name](A, rotated) == pytest.approx(0, abs=1e-5)
