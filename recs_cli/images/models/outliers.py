"""Finds the photos that resemble none of the examples, so that they get the style `other`."""

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from recs_cli.core.maths.vectors import blocks, evenly_spaced, unit


class Outliers(Struct, frozen=True):
    """A photo is an outlier if its mean cosine to the nearest examples is under a threshold."""

    examples: NDArray  # examples x features, at unit length
    neighbours: int  # how many of the nearest count
    threshold: float

    def score(self, vectors: NDArray) -> NDArray:
        """Each photo's probability of `other`: 0, or for an outlier from a half upwards."""
        likeness = _mean_cosine(vectors, self.examples, 0, self.neighbours) / self.threshold
        return np.where(likeness < 1, 1 - np.maximum(likeness, 1e-3) / 2, 0)


def fit(vectors: NDArray, neighbours: int, threshold: float) -> Outliers:
    """Keep the examples, and lower the threshold if they are far even from each other."""
    examples, count = unit(vectors), min(neighbours, len(vectors) - 1)
    # In a small gallery every photo is far from the rest, and so are the good ones of an album.
    among_themselves = _mean_cosine(evenly_spaced(examples, 1000), examples, 1, count)
    highest = 0.8 * float(np.quantile(among_themselves, 0.1))
    return Outliers(examples, count, max(min(threshold, highest), 1e-6))


def _mean_cosine(vectors: NDArray, examples: NDArray, skip: int, count: int) -> NDArray:
    """Each vector's mean cosine to `count` examples: the nearest after the first `skip`."""
    ranked = (-np.sort(-unit(block) @ examples.T) for block in blocks(vectors))
    return np.concatenate([cosines[:, skip : skip + count].mean(axis=1) for cosines in ranked])
