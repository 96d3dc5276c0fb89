"""Means of per-case measures, with 95% intervals that allow for cases from the same person."""

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray


class Estimate(Struct, frozen=True):
    """A measured value, and each independent unit's share of its error."""

    value: float
    influence: NDArray

    @classmethod
    def mean(cls, samples: NDArray, weights: NDArray, units: NDArray) -> "Estimate":
        """The weighted mean of the samples that are not NaN. `units` number them from 0."""
        weights = np.where(np.isnan(samples), 0, weights)
        if not weights.any():
            return cls(np.nan, np.zeros(units.max(initial=-1) + 1))
        weights, samples = weights / weights.sum(), np.nan_to_num(samples)
        value = float((weights * samples).sum())
        return cls(value, np.bincount(units, weights * (samples - value)))

    def root(self) -> "Estimate":
        """The square root, by the delta method: RMSE from a mean of squares."""
        value = self.value**0.5
        return Estimate(value, self.influence / (2 * value or 1))

    def minus(self, other: "Estimate") -> "Estimate":
        """The paired difference from an estimate over the same units."""
        return Estimate(self.value - other.value, self.influence - other.influence)

    def interval(self) -> tuple[float, float]:
        """Student's t interval on the cluster-robust standard error. NaN with one unit."""
        from scipy.special import stdtrit

        units = len(self.influence)
        if units < 2:
            return np.nan, np.nan
        error = np.sqrt((self.influence**2).sum() * units / (units - 1))
        half = float(stdtrit(units - 1, 0.975) * error)
        return self.value - half, self.value + half
