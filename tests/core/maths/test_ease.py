import numpy as np
import pytest

from recs_cli.core.maths.ease import ease_weights


@pytest.mark.parametrize("penalty", [3.0, np.arange(1.0, 9.0)])
def test_each_column_is_a_ridge_regression_on_the_others(penalty):
    x = (np.random.default_rng(0).random((40, 8)) < 0.4).astype(float)
    gram = x.T @ x
    weights = ease_weights(gram, penalty)
    for item in range(8):
        rest = np.arange(8) != item
        ridge = np.diag(np.broadcast_to(penalty, 8)[rest])
        expected = np.linalg.solve(x[:, rest].T @ x[:, rest] + ridge, x[:, rest].T @ x[:, item])
        assert weights[rest, item] == pytest.approx(expected)
        assert weights[item, item] == 0
    assert np.array_equal(gram, x.T @ x)


def test_single_precision_stays_single():
    assert ease_weights(np.eye(3, dtype=np.float32), 1.0).dtype == np.float32


def test_a_singular_problem_is_refused():
    with pytest.raises(np.linalg.LinAlgError, match="regularisation"):
        ease_weights(np.ones((3, 3)), 0.0)
