"""The MMD and transfer component analysis, against their formulas."""

import numpy as np
import pytest
import scipy.linalg

from recs_cli.core.maths.vectors import unit
from recs_cli.images.models import mmd


def test_mmd_matches_the_double_sum(domain):
    a, b = domain(1, 3).vectors, domain(2, 2, shift=1).vectors
    width = 2 * np.concatenate([a, b]).var(axis=0).sum()

    def mean(x, y):
        pairs = [(p, q) for i, p in enumerate(x) for j, q in enumerate(y) if x is not y or i != j]
        return np.mean([np.exp(-((p - q) ** 2).sum() / width) for p, q in pairs])

    expected = mean(a, a) + mean(b, b) - 2 * mean(a, b)
    assert mmd.discrepancy(a, b) == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize("count", [3, 30])
def test_the_projection_solves_tca_as_published(domain, count):
    a, b = (domain(seed, count, seed - 1).vectors.astype(float) for seed in (1, 2))
    x, n = np.concatenate([a, b]), len(a)
    signs = np.repeat([1 / n, -1 / n], n)[:, None]
    centring = np.eye(2 * n) - 1 / (2 * n)
    _, axes = scipy.linalg.eigh(x.T @ centring @ x, x.T @ signs @ signs.T @ x + 0.01 * np.eye(40))
    expected = unit(centring @ x @ axes[:, -4:])
    ours = mmd.transfer(a, b, mmd.overall_gap(a, b), 4, 0.01)(x)
    np.testing.assert_allclose(ours @ ours.T, expected @ expected.T, atol=1e-3)
