"""Measures of an answer against the hidden trip or the hidden places."""

from itertools import combinations

import numpy as np


def trip_measures(truth: list[int], answer: list[int]) -> dict[str, float]:
    """F1 on places, with and without the two ends, and F1 on pairs in the right order."""
    ends = {truth[0], truth[-1]}
    return {
        "f1": _f1(set(truth), set(answer)),
        "pairs_f1": _f1(set(combinations(truth, 2)), set(combinations(answer, 2))),
        "inner_f1": _f1(set(truth) - ends, set(answer) - ends),
    }


def ranking_scores(scores: np.ndarray, hidden: np.ndarray) -> np.ndarray:
    """Each row's mean position of its hidden places, over its number of candidates.

    Minus infinity marks what is no candidate. Places that tie share their positions' mean.
    """
    rows, places = np.nonzero(hidden)
    own = scores[rows, places, None]
    position = (scores[rows] > own).sum(axis=1) + ((scores[rows] == own).sum(axis=1) + 1) / 2
    return np.bincount(rows, position) / hidden.sum(axis=1) / (scores > -np.inf).sum(axis=1)


def _f1(truth: set, answer: set) -> float:
    return 2 * len(truth & answer) / (len(truth) + len(answer))
