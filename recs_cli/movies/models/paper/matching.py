"""The paper's last step: films in both N1 and N2 come first.

Zubi, Elrowayati and Abu Fanas (2022), sections 6 and 8.
"""

from collections.abc import Callable

import numpy as np

from recs_cli.core.maths.sparse import SparseRows
from recs_cli.movies.data.dataset import Dataset
from recs_cli.movies.models.paper import knn

# Turns a score for every film into one or more lists (rows) of the best films that each list may
# hold, padded with -1. A query has one list; an evaluation has one for each user.
Pick = Callable[[np.ndarray], np.ndarray]


def matches(data: Dataset, links: SparseRows, film: int, pick: Pick) -> np.ndarray | None:
    """N1, with -1 in place of the films that are not in N2. None if there can be no match."""
    in_n2 = links.row(film)[0]
    if not len(in_n2) or not data.catalogue.genre_names:
        return None
    n1 = pick(-knn.fit(data).distances(film))
    return np.where(np.isin(n1, in_n2, kind="table"), n1, -1)


def matches_first(matched: np.ndarray | None, lists: np.ndarray) -> np.ndarray:
    """Each row's matches, filled up from the same row of `lists`."""
    if matched is None:
        return lists
    joined = np.hstack((matched, np.where(among(lists, matched), -1, lists)))
    order = np.argsort(joined < 0, axis=1, kind="stable")[:, : lists.shape[1]]
    return np.take_along_axis(joined, order, axis=1)


def among(lists: np.ndarray, matched: np.ndarray | None) -> np.ndarray:
    """Which places of each list hold one of that row's matches."""
    if matched is None:
        return np.zeros(lists.shape, bool)
    offsets = np.arange(len(lists))[:, None] * (
        max(lists.max(initial=0), matched.max(initial=0)) + 2
    )
    # By a search, since np.isin would import numpy.ma: slow for a repeated query.
    held, wanted = np.sort((matched + offsets).ravel()), lists + offsets
    return (held.searchsorted(wanted, "right") > held.searchsorted(wanted)) & (lists >= 0)
