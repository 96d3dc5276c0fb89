import numpy as np
import pytest

from recs_cli.routes.evaluation.measures import ranking_scores, trip_measures


def test_trip_measures_by_hand():
    assert trip_measures([1, 2, 3, 4], [1, 3, 9, 4]) == {
        "f1": 0.75,
        "pairs_f1": 0.5,
        "inner_f1": 0.5,
    }
    assert trip_measures([1, 2, 3, 4], [1, 3, 2, 4])["pairs_f1"] == pytest.approx(5 / 6)


def test_ranking_score_by_hand():
    scores = np.array([[-np.inf, 4, 3, 2, 1], [1, 1, 1, 1, 5]])
    hidden = np.array([[0, 1, 0, 0, 1], [1, 0, 0, 0, 0]], bool)
    assert ranking_scores(scores, hidden).tolist() == [2.5 / 4, 3.5 / 5]
