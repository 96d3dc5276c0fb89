import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from recs_cli.core.maths.logit import Choices, fit_choices, gather


def test_a_choice_between_two_is_logistic_regression():
    rng = np.random.default_rng(0)
    features = rng.normal(size=(3000, 2, 3)).astype(np.float32)
    difference = features[:, 1] - features[:, 0]
    chosen = (difference @ [2, -1, 0] + rng.logistic(size=3000) > 0).astype(int)
    ours = fit_choices(
        gather([Choices(features, np.ones((3000, 2), bool), chosen, np.ones(3000))]),
        np.zeros(3),
        1e-6,
    )
    theirs = LogisticRegression(C=1e9, fit_intercept=False).fit(difference, chosen).coef_[0]
    assert ours == pytest.approx(theirs, abs=0.02)
