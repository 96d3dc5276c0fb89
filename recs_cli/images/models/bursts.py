"""Finds the photos of an album that show one shot again: bursts, crops and smaller copies."""

import numpy as np
from numpy.typing import NDArray

from recs_cli.core.maths.vectors import blocks, unit


def one_of_each(
    vectors: NDArray, layouts: NDArray, least_cosine: float, least_layout: float
) -> NDArray:
    """The rows to keep: the first of each group that a chain of near-copies joins.

    A chain, because the first and last frames of a burst can differ more than two shots do.
    Features alone would join any two views of a landmark, so the layouts of colours must agree too.
    """
    vectors, group = unit(vectors), np.arange(len(vectors))
    layouts = unit(layouts - layouts.mean(axis=1, keepdims=True, dtype=np.float32))
    for rows in blocks(np.arange(len(vectors))):
        alike = vectors[rows] @ vectors[: rows[-1] + 1].T >= least_cosine
        alike &= layouts[rows] @ layouts[: rows[-1] + 1].T >= least_layout
        for row, near in zip(rows.tolist(), alike, strict=True):
            joined = np.unique(group[:row][near[:row]])
            if len(joined) > 1:
                group[np.isin(group, joined)] = joined[0]
            if len(joined):
                group[row] = joined[0]
    return np.unique(group)
