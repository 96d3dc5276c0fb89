"""The multi-kernel SVM (the paper's equations 13 and 14) and its cross-domain form (15)."""

import msgspec
import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from recs_cli.core.maths.vectors import blocks, softmax, squared_distances
from recs_cli.images.settings import Svm


class Kernel(Struct, frozen=True):
    """A weighted mean of Gaussian, linear, polynomial and Laplacian kernels."""

    weights: dict[str, float]  # by the kernel's name
    gamma: float  # of the Gaussian and Laplacian kernels
    degree: int  # of the polynomial kernel

    @classmethod
    def of(cls, settings: Svm) -> "Kernel":
        """The chosen kernel, or the mean or weighted mean of all four."""
        weights = msgspec.structs.asdict(settings.weights)
        if settings.kernel != "weighted":
            weights = dict.fromkeys(weights if settings.kernel == "sum" else [settings.kernel], 1)
        return cls(weights, settings.gamma, settings.degree)

    def between(self, a: NDArray, b: NDArray) -> NDArray:
        """The kernel's value for each row of `a` and each row of `b`.

        Vectors come centred, with a mean squared length of 1, so the four are on one scale.
        """
        products, distances = a @ b.T, squared_distances(a, b) / 2
        kernels = {
            "gaussian": lambda: np.exp(-self.gamma * distances),
            "linear": lambda: products,
            "polynomial": lambda: ((products + 1) / 2) ** self.degree,
            "laplacian": lambda: np.exp(-self.gamma * np.sqrt(distances)),
        }
        total = sum(weight * kernels[name]() for name, weight in self.weights.items() if weight)
        return np.asarray(total / sum(self.weights.values()))


class Machine(Struct, frozen=True):
    """One SVM for each style against the rest, as plain arrays: using it needs no scikit-learn."""

    centre: NDArray  # the mean of the training vectors
    scale: NDArray  # one number: their root mean squared distance from the centre
    rows: NDArray  # which training vectors are support vectors
    support: NDArray  # those vectors, centred and scaled
    coefficients: NDArray  # support vectors x styles
    intercepts: NDArray  # one for each style
    kernel: Kernel
    sharpness: float  # multiplies the margins before their softmax

    def score(self, vectors: NDArray) -> NDArray:
        """Each photo's probability of each style."""
        scaled = ((block - self.centre) / self.scale for block in blocks(vectors))
        margins = [self.kernel.between(rows, self.support) @ self.coefficients for rows in scaled]
        return softmax(self.sharpness * (np.concatenate(margins) + self.intercepts))


def fit(
    vectors: NDArray, labels: NDArray, weights: NDArray | None, styles: int, settings: Svm
) -> Machine:
    """Train on `labels` from 0 to `styles` - 1. `weights` scale each photo's penalty."""
    from sklearn.svm import SVC

    centre = vectors.mean(axis=0)
    scale = np.sqrt(vectors.var(axis=0).sum()) + np.float32(1e-9)
    scaled = (vectors - centre) / scale
    kernel = Kernel.of(settings)
    gram = np.concatenate([kernel.between(b, scaled) for b in blocks(scaled)], dtype=np.float64)
    coefficients = np.zeros((len(vectors), styles), np.float32)
    intercepts = np.full(styles, -np.inf, np.float32)  # a style without photos is never chosen
    for style in np.unique(labels):
        svc = SVC(C=settings.c, kernel="precomputed").fit(gram, labels == style, weights)
        coefficients[svc.support_, style] = svc.dual_coef_[0]
        intercepts[style] = svc.intercept_[0]
    rows = np.flatnonzero(coefficients.any(axis=1))
    return Machine(
        centre,
        np.array([scale]),
        rows,
        scaled[rows],
        coefficients[rows],
        intercepts,
        kernel,
        settings.sharpness,
    )


def closeness(source: Machine, labelled: NDArray, beta: float) -> NDArray:
    """The cross-domain SVM's weight for each of the source's support vectors (Jiang et al. 2008).

    It is the mean of exp(-beta d²) over the labelled photos of the target, so that a support
    vector far from all of them costs little to get wrong.
    """
    distances = squared_distances(source.support, (labelled - source.centre) / source.scale) / 2
    # scikit-learn drops rows that weigh nothing, which would shift the support's numbering.
    return np.asarray(np.maximum(np.exp(-beta * distances).mean(axis=1), 1e-6))
