"""The maximum mean discrepancy (the paper's equations 5 and 12), and projections that lower it."""

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from recs_cli.core.maths.vectors import evenly_spaced, squared_distances, unit

_SAMPLE = 1000  # photos of each domain: more change these statistics little
_AXES = 300  # principal axes among which the projection is sought


class Projection(Struct, frozen=True):
    """A linear map into a space where two domains look alike."""

    matrix: NDArray  # features x dimensions
    origin: NDArray  # where the matrix takes the mean of both domains

    def __call__(self, vectors: NDArray) -> NDArray:
        """The projected vectors, at unit length."""
        return unit(vectors @ self.matrix - self.origin)


def discrepancy(source: NDArray, target: NDArray) -> float:
    """The unbiased estimate of the squared MMD, in a Gaussian kernel as wide as the data's spread.

    The width follows the data, so values before and after a projection can be compared.
    """
    a, b = evenly_spaced(source, _SAMPLE), evenly_spaced(target, _SAMPLE)
    width = 2 * np.concatenate([a, b]).var(axis=0).sum() + 1e-12

    def mean_kernel(x: NDArray, y: NDArray) -> float:
        values = np.exp(-squared_distances(x, y) / width)
        itself = len(x) if x is y and len(x) > 1 else 0
        return float((values.sum() - itself) / (values.size - itself))

    return max(0.0, mean_kernel(a, a) + mean_kernel(b, b) - 2 * mean_kernel(a, b))


def overall_gap(source: NDArray, target: NDArray) -> NDArray:
    """The difference of the two domains' means. Closing it is TCA (Pan et al. 2011)."""
    return np.asarray(target.mean(axis=0) - source.mean(axis=0))[None]


def gaps_by_style(source: NDArray, labels: NDArray, target: NDArray, guesses: NDArray) -> NDArray:
    """The difference of means within each style, going by the styles guessed for the target.

    Closing these (Long et al. 2013) does not mistake a taste for beaches for a difference between
    cameras, as closing the overall gap does.
    """
    return np.concatenate(
        [
            overall_gap(source[labels == style], target[guesses == style])
            * float(np.mean(guesses == style)) ** 0.5
            for style in np.intersect1d(guesses, labels)
        ]
    )


def transfer(
    source: NDArray, target: NDArray, gaps: NDArray, dimensions: int, regularisation: float
) -> Projection:
    """Transfer component analysis with a linear kernel.

    It keeps the directions with the most variance for the least squared gap between the domains.
    """
    both = np.concatenate([evenly_spaced(source, _SAMPLE), evenly_spaced(target, _SAMPLE)])
    centre = both.mean(axis=0)
    variances, axes = _principal_axes((both - centre).astype(np.float64))
    gaps = gaps @ axes
    costs, rotation = np.linalg.eigh(gaps.T @ gaps + regularisation * np.eye(len(variances)))
    whiten = rotation / np.sqrt(costs)
    _, best = np.linalg.eigh(whiten.T * variances @ whiten)
    matrix = (axes @ whiten @ best[:, ::-1][:, :dimensions]).astype(np.float32)
    return Projection(matrix, centre @ matrix)


def _principal_axes(centred: NDArray) -> tuple[NDArray, NDArray]:
    wide = len(centred) < centred.shape[1]  # then the Gram matrix is the smaller problem
    variances, axes = np.linalg.eigh(centred @ centred.T if wide else centred.T @ centred)
    variances, axes = variances[::-1][:_AXES], axes[:, ::-1][:, :_AXES]
    return variances, unit(axes.T @ centred).T if wide else axes
