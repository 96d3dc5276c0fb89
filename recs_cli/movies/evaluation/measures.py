"""Measures of films' lists beyond those that all systems share."""

import numpy as np

from recs_cli.core.evaluation.metrics import list_metrics
from recs_cli.core.maths.sparse import SparseRows
from recs_cli.movies.data.dataset import Dataset

_LISTS_COMPARED = 500  # enough for a mean, where audiences are long


def accuracy(hits: np.ndarray, relevant: np.ndarray, k: int) -> dict[str, np.ndarray]:
    """`list_metrics` of the first k places, with average precision and reciprocal rank."""
    hits = hits[:, :k]
    ranks = np.arange(1, hits.shape[1] + 1)
    precisions = hits * np.cumsum(hits, axis=1) / ranks
    return list_metrics(hits, relevant, k) | {
        "map": precisions.sum(axis=1) / np.minimum(relevant, k),
        "mrr": (hits / ranks).max(axis=1),
    }


def novelty(train: Dataset, lists: np.ndarray) -> float:
    """The mean surprise of a listed film, in bits: -log2 of the share of users who rated it."""
    counts, users = train.counts[lists[lists >= 0]], np.count_nonzero(train.by_user.lengths)
    return float(-np.log2(np.maximum(counts, 1) / users).mean()) if len(counts) else np.nan


def diversity(train: Dataset, lists: np.ndarray) -> float:
    """One minus the mean cosine of two films of a list: of their genres, or else their raters."""
    from scipy.sparse import csr_array

    lists = lists[(lists >= 0).sum(axis=1) > 1]
    if not len(lists):
        return np.nan
    if train.catalogue.genre_names:
        vectors = csr_array(train.catalogue.genre_directions)
    else:
        lists, raters = lists[:: -(-len(lists) // _LISTS_COMPARED)], train.by_film
        vectors = raters.with_values(
            raters.per_entry(np.maximum(raters.lengths, 1) ** -0.5)
        ).sparse()
    rows, places = np.nonzero(lists >= 0)
    shape = len(lists), train.film_count
    listed = SparseRows.of(rows, lists[rows, places], np.ones(len(rows)), shape)
    # The square of a sum of unit vectors is the sum of all their cosines, with themselves too.
    own = listed.sparse() @ (np.diff(vectors.indptr) > 0)
    pairs = (listed.sparse() @ vectors).power(2).sum(axis=1) - own
    return float(1 - np.mean(pairs / (listed.lengths * (listed.lengths - 1))))
