"""Measures of lists: accuracy against known pairs, and consistency with the catalogue."""

import numpy as np
from numpy.typing import NDArray

from recs_cli.core.evaluation.metrics import list_metrics
from recs_cli.destinations.data.catalogue import Catalogue, country_numbers
from recs_cli.destinations.queries.agreement import agreement, list_means


def accuracy(
    catalogue: Catalogue, _queries: NDArray, lists: NDArray, truths: list[list[int]], k: int
) -> dict[str, NDArray]:
    """Each list's ranking metrics against its relevant places. A duplicate of one is a hit too."""
    found = np.where(lists >= 0, catalogue.canonical[lists], -1).tolist()
    hits = [[place in truth for place in row] for row, truth in zip(found, truths, strict=True)]
    return list_metrics(np.array(hits), np.array([len(truth) for truth in truths]), k)


def chance_accuracy(
    catalogue: Catalogue, queries: NDArray, _lists: NDArray, truths: list[list[int]], k: int
) -> dict[str, NDArray]:
    """The exact means over all random lists. One draw would be mostly noise."""
    relevant = np.array([len(truth) for truth in truths])
    candidates = len(np.unique(catalogue.canonical)) - (queries < len(catalogue))  # a wish is none
    length = min(k, int(candidates.min()))
    perfect = list_metrics(np.ones((len(relevant), length), bool), relevant, k)
    expected = {name: values * relevant / candidates for name, values in perfect.items()}
    misses = np.maximum(1 - relevant[:, None] / (candidates[:, None] - np.arange(length)), 0)
    return expected | {"hit_rate": 1 - misses.prod(axis=1)}


def consistency(catalogue: Catalogue, queries: NDArray, lists: NDArray) -> dict[str, NDArray]:
    """Each list's mean agreement with its query, and its diversity of countries."""
    rows, ranks = np.nonzero(lists >= 0)
    picks = lists[rows, ranks]
    is_place = queries[rows] < len(catalogue)  # a wish has no columns to agree with
    agreed = agreement(catalogue, np.where(is_place, queries[rows], picks), picks)
    measures = {name: np.where(is_place, values, np.nan) for name, values in agreed.items()}
    # Diversity is the share of a list's places that are the first of their country in it.
    first = np.zeros(len(picks))
    countries = country_numbers(catalogue.country_at, catalogue.country)[picks]
    first[np.unique([rows, countries], axis=1, return_index=True)[1]] = 1
    measures["diversity"] = np.where(catalogue.country.map(bool, bool)[picks], first, np.nan)
    return {name: list_means(values, rows, len(queries)) for name, values in measures.items()}
