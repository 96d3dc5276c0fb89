"""Style profiles, the travellers whose profiles are most alike, and what those travellers like."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from recs_cli.core.maths.ranking import top_k_rows
from recs_cli.core.maths.vectors import unit
from recs_cli.images.data.folders import Groups
from recs_cli.images.models.styles import StyledPhotos


def album_counts(styled: StyledPhotos, albums: Groups, without: Iterable[int] = ()) -> NDArray:
    """Photos by album and style, with no column for `other`. Copies in an album count once.

    The photos at the rows in `without`, and all copies of them, don't count at all.
    """
    features = styled.features
    left_out = {features.digests[row] for row in without}
    numbers = {name: number for number, name in enumerate(albums.names)}
    counts = np.zeros((len(numbers), len(styled.names)), int)
    photos = zip(features.photos, features.digests, styled.styles.tolist(), strict=True)
    for name, digest, style in {(albums.of.get(photo), d, s) for photo, d, s in photos}:
        if name and digest not in left_out:
            counts[numbers[name], style] += 1
    return counts[:, 1:]


def shares(counts: NDArray) -> NDArray:
    """Each row as shares of its total: a profile."""
    return np.asarray(counts / np.maximum(counts.sum(axis=-1, keepdims=True), 1e-12))


def cosine(own: NDArray, others: NDArray) -> NDArray:
    """The paper's similarity between travellers. Rounded, so that equal profiles tie exactly."""
    return np.asarray((unit(own) @ unit(others).T).round(9))


def jaccard(own: NDArray, others: NDArray) -> NDArray:
    """Plain collaborative filtering's similarity: which styles were seen, not how much."""
    a, b = (own > 0).astype(float), (others > 0).astype(float)
    both = a @ b.T
    return np.asarray(both / np.maximum(a.sum(axis=1)[:, None] + b.sum(axis=1) - both, 1))


def neighbour_weights(similarities: NDArray, neighbours: int) -> NDArray:
    """Weights that add up to 1 in each row: by similarity for the nearest, and 0 for the rest."""
    nearest = top_k_rows(np.where(similarities > 0, similarities, -np.inf), neighbours)
    rows, places = np.nonzero(nearest >= 0)
    weights = np.zeros_like(similarities)
    weights[rows, nearest[rows, places]] = similarities[rows, nearest[rows, places]]
    return shares(weights)
