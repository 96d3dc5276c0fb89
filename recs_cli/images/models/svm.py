"""The multi-kernel SVM (the paper's equations 13 and 14) and its cross-domain form (15)."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from recs_cli.core.maths.vectors import blocks, softmax, squared_distances
from recs_cli.images.settings import Svm


class Machine(NamedTuple):
    """One SVM for each style against the rest, as plain arrays: using it needs no scikit-learn."""

    centre: NDArray
    scale: NDArray
    rows: NDArray  # of the training data that are support vectors
    support: NDArray  # those vectors, centred and scaled
    coefficients: NDArray  # support vectors x styles
    intercepts: NDArray

    def probabilities(self, vectors: NDArray, settings: Svm) -> NDArray:
        margins = [
            kernel((block - self.centre) / self.scale, self.support, settings) @ self.coefficients
            for block in blocks(vectors)
        ]
        return softmax(settings.sharpness * (np.concatenate(margins) + self.intercepts))


def kernel(a: NDArray, b: NDArray, settings: Svm) -> NDArray:
    """The chosen kernel, or the mean or weighted mean of all four.

    Vectors come centred, with a mean squared length of 1, so the four are on one scale.
    """
    products, distances = a @ b.T, squared_distances(a, b) / 2
    kernels = {
        "gaussian": lambda: np.exp(-settings.gamma * distances),
        "linear": lambda: products,
        "polynomial": lambda: ((products + 1) / 2) ** settings.degree,
        "laplacian": lambda: np.exp(-settings.gamma * np.sqrt(distances)),
    }
    if settings.kernel == "weighted":
        weights = {name: getattr(settings.weights, name) for name in kernels}
    else:
        weights = dict.fromkeys(kernels if settings.kernel == "sum" else [settings.kernel], 1)
    total = sum(weight * kernels[name]() for name, weight in weights.items() if weight)
    return np.asarray(total / sum(weights.values()))


def fit(
    vectors: NDArray, labels: NDArray, weights: NDArray | None, styles: int, settings: Svm
) -> Machine:
    """Train on `labels` from 0 to `styles` - 1. `weights` scale each photo's penalty."""
    from sklearn.svm import SVC

    centre = vectors.mean(axis=0)
    scale = np.sqrt(vectors.var(axis=0).sum()) + np.float32(1e-9)
    scaled = (vectors - centre) / scale
    gram = np.concatenate([kernel(b, scaled, settings) for b in blocks(scaled)], dtype=np.float64)
    coefficients = np.zeros((len(vectors), styles), np.float32)
    intercepts = np.full(styles, -np.inf, np.float32)  # a style without photos is never chosen
    for style in np.unique(labels):
        svc = SVC(C=settings.c, kernel="precomputed").fit(gram, labels == style, weights)
        coefficients[svc.support_, style] = svc.dual_coef_[0]
        intercepts[style] = svc.intercept_[0]
    rows = np.flatnonzero(coefficients.any(axis=1))
    return Machine(centre, np.array([scale]), rows, scaled[rows], coefficients[rows], intercepts)


def closeness(source: Machine, labelled: NDArray, beta: float) -> NDArray:
    """The cross-domain SVM's weight for each of the source's support vectors (Jiang et al. 2008).

    It is the mean of exp(-beta d²) over the labelled photos of the target, so that a support
    vector far from all of them costs little to get wrong.
    """
    distances = squared_distances(source.support, (labelled - source.centre) / source.scale) / 2
    # scikit-learn drops rows that weigh nothing, which would shift the support's numbering.
    return np.asarray(np.maximum(np.exp(-beta * distances).mean(axis=1), 1e-6))
