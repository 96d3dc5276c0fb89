import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from recs_cli.routes.models.paper.fuzzy import complementary, consistent, interest_weights, weights

strengths = arrays(float, st.integers(2, 12), elements=st.floats(0.001, 50))
quick = settings(max_examples=60, derandomize=True, deadline=None)


def is_consistent(r):
    """The paper's Definition 1: r_ij = r_ik - r_jk + 0.5 for every k."""
    return np.allclose(r[:, :, None], r[:, None, :] - r[None, :, :] + 0.5)


@quick
@given(strengths)
def test_the_transform_makes_a_complementary_matrix_consistent(x):
    f = complementary(x)
    r = consistent(f)
    assert np.allclose(f + f.T, 1) and np.allclose(r + r.T, 1)
    assert is_consistent(r)
    assert r.min() >= 0 and r.max() <= 1


@quick
@given(strengths, st.booleans())
def test_lemma_1_consistent_exactly_when_rows_differ_by_constants(x, transformed):
    matrix = (
        consistent(complementary(x)) if transformed else complementary(np.append(x, [1e-4, 99]))
    )
    differences = matrix[:, None] - matrix[None, :]
    assert np.allclose(differences, differences[:, :, :1]) == is_consistent(matrix) == transformed


@quick
@given(strengths, st.floats(0, 20))
def test_lemma_2_weight_differences_give_a_consistent_matrix(x, extra):
    w, a = x / x.sum(), (len(x) - 1) / 2 + extra
    r = a * (w[:, None] - w) + 0.5
    assert is_consistent(r)
    assert np.allclose(weights(r, a), w)


@quick
@given(strengths)
def test_weights_are_shares_in_the_order_of_the_strengths(x):
    w = weights(consistent(complementary(x)), (len(x) - 1) / 2)
    assert np.isclose(w.sum(), 1) and w.min() >= 0
    assert (np.diff(w[np.argsort(x)]) >= -1e-12).all()


def test_the_fast_weights_equal_those_of_the_full_matrices():
    rng = np.random.default_rng(0)
    visits, share = rng.poisson(0.3, (40, 15)), rng.dirichlet(np.ones(15))
    naive = [weights(consistent(complementary(row + share)), 7) for row in visits]
    assert np.allclose(interest_weights(visits, share), naive, atol=1e-12)
