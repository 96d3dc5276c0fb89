"""Measures of ranked lists, one value a list, so that callers can average and compare them."""

import numpy as np
from numpy.typing import NDArray


def list_metrics(hits: NDArray[np.bool_], relevant: NDArray, k: int) -> dict[str, NDArray]:
    """Binary nDCG, recall, precision and hit rate at k.

    `hits` has a row a list and at most k columns, true where that place holds a relevant item.
    `relevant` counts each list's relevant items, at least one. A short list is not excused.
    """
    ideal_length = np.minimum(relevant, k)
    longest = max(hits.shape[1], int(ideal_length.max(initial=0)))
    discounts = 1 / np.log2(np.arange(longest) + 2)
    found = hits.sum(axis=1)
    return {
        "ndcg": hits @ discounts[: hits.shape[1]] / np.cumsum(discounts)[ideal_length - 1],
        "recall": found / relevant,
        "precision": found / k,
        "hit_rate": (found > 0).astype(np.float64),
    }


def error_metrics(predicted: NDArray, actual: NDArray) -> dict[str, NDArray]:
    """Each prediction's error, under the names whose means an experiment reports."""
    errors = np.abs(np.asarray(predicted, np.float64) - actual)
    return {"rmse": errors**2, "mae": errors}


def coverage(lists: NDArray, items: int) -> float:
    """The share of the catalogue that is in any list. Lists hold positions, padded with -1."""
    return np.count_nonzero(np.bincount(lists[lists >= 0].ravel())) / max(items, 1)
