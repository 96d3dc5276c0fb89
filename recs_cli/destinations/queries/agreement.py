"""How closely listed places agree with their query in categories, budget and season."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from recs_cli.destinations.data.catalogue import Catalogue

_FAR_OFF = 2  # a budget more than this many times another is far off


def agreement(catalogue: Catalogue, queries: NDArray, picks: NDArray) -> dict[str, NDArray]:
    """Measures of each (query, pick) pair, NaN where a column is missing.

    `budget_error` is the log of the dearer budget over the cheaper: 0.1 is about 10% apart.
    """
    apart = np.abs(catalogue.log_budget[queries] - catalogue.log_budget[picks]).astype(float)
    months, other = catalogue.months[queries], catalogue.months[picks]
    either = np.where((months > 0) & (other > 0), np.bitwise_count(months | other), np.nan)
    return {
        "category_agreement": _shared_labels(catalogue, queries.tolist(), picks.tolist()),
        "budget_error": apart,
        "far_off": np.where(np.isnan(apart), np.nan, apart > np.log(_FAR_OFF) + 1e-5),
        "season_overlap": np.bitwise_count(months & other) / either,
    }


def list_means(values: NDArray, lists: NDArray, count: int) -> NDArray:
    """The mean of the known values in each of `count` lists; NaN for a list with none."""
    known = ~np.isnan(values)
    sums = np.bincount(lists[known], values[known], count)
    sizes = np.bincount(lists[known], minlength=count)
    means: NDArray = sums / np.where(sizes, sizes, np.nan)
    return means


def _shared_labels(catalogue: Catalogue, queries: Sequence[int], picks: Sequence[int]) -> NDArray:
    """The Jaccard index of each pair's categories."""
    labels = {
        place: set(catalogue.listed.by_place.row(place)[0].tolist()) for place in {*queries, *picks}
    }
    pairs = ((labels[query], labels[pick]) for query, pick in zip(queries, picks, strict=True))
    return np.array([len(a & b) / len(a | b) if a else np.nan for a, b in pairs], float)
