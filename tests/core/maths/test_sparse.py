import numpy as np
import pytest

from recs_cli.core.maths.sparse import SparseRows


def test_rows_agree_with_the_dense_matrix():
    rng = np.random.default_rng(0)
    matrix = np.float32(rng.integers(1, 6, (9, 12)) * (rng.random((9, 12)) < 0.4))
    matrix[[0, 4, 8]] = 0
    rows = SparseRows.of(*np.nonzero(matrix), matrix[matrix > 0], matrix.shape)
    chosen, other = np.array([7, 0, 7, 2]), np.float32(rng.random((12, 3)))
    assert (rows.take(chosen).dense() == matrix[chosen]).all()
    assert (rows.select_columns(chosen[1:]).dense() == matrix[:, chosen[1:]]).all()
    assert (rows.where(rows.values > 3).dense() == matrix * (matrix > 3)).all()
    assert (rows.transposed().dense() == matrix.T).all()
    assert (rows.sums(rows.values) == matrix.sum(axis=1)).all()
    assert rows.times(other) == pytest.approx(matrix @ other, rel=1e-5)
