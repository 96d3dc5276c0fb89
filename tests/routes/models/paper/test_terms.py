import numpy as np
import pytest
from scipy.stats import chi2_contingency

from recs_cli.routes.models.paper.terms import chi_square


def test_chi_square_equals_scipy():
    rng = np.random.default_rng(0)
    present, classes = rng.random((60, 5)) < 0.4, rng.integers(3, size=60)

    def statistic(term, inside):
        table = [[(a & b).sum() for a in (term, ~term)] for b in (inside, ~inside)]
        return chi2_contingency(table, correction=False).statistic

    expected = [max(statistic(term, classes == c) for c in range(3)) for term in present.T]
    assert chi_square(present, classes) == pytest.approx(expected)
