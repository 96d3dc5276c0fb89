import numpy as np
import pytest

from recs_cli.core.evaluation.splits import fold_numbers, hold_out
from recs_cli.core.geo.geography import chord, distance_km, unit_vectors
from recs_cli.core.maths.ranking import standardised, top_k, top_k_rows


@pytest.mark.parametrize("seed", range(40))
def test_top_k_equals_a_stable_sort(seed):
    rng = np.random.default_rng(seed)
    width, k = rng.choice([1, 5, 300, 1111]), rng.choice([0, 1, 10, 400, 2000])
    scores = rng.integers(0, rng.choice([2, 20, 10**6]), (7, width)).astype(np.float32)
    scores[rng.random(scores.shape) < rng.choice([0, 0.5, 0.999])] = -np.inf
    for row, found in zip(scores, top_k_rows(scores, k), strict=True):
        expected = [i for i in np.argsort(-row, kind="stable")[:k] if row[i] > -np.inf]
        assert top_k(row, k).tolist() == expected
        assert found.tolist() == expected + [-1] * (min(k, width) - len(expected))


def test_a_flat_row_standardises_to_zeros():
    np.testing.assert_allclose(standardised(np.array([[1.0, 3], [2, 2]])), [[-1, 1], [0, 0]])


def test_folds_are_even_and_seeded():
    assert np.bincount(fold_numbers(103, 10, 1)).tolist() == [11] * 3 + [10] * 7
    assert (fold_numbers(50, 5, 1) == fold_numbers(50, 5, 1)).all()


def test_hold_out_takes_a_share_of_each_large_enough_group():
    groups = np.random.default_rng(0).permutation(np.repeat([0, 1, 2, 4], [2, 3, 10, 21]))
    assert np.bincount(groups, hold_out(groups, 0.2, 0, least=3)).tolist() == [0, 1, 2, 0, 4]


def test_distances_on_the_sphere():
    assert distance_km(0, 179.5, 0, -179.5) == pytest.approx(111.195, abs=1e-3)
    ends = unit_vectors([48.2, 43.6], [16.4, -79.4])
    far = float(distance_km(48.2, 16.4, 43.6, -79.4))
    assert np.linalg.norm(ends[0] - ends[1]) == pytest.approx(chord(far))
