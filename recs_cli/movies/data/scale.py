"""Turns ratings on any scale into the numbers that the models work with."""

from typing import NamedTuple

import numpy as np

LIKE = 0.8  # a like's place on the rating scale: four stars of five
_OUTLYING = 6  # standard deviations


class RatingScale(NamedTuple):
    """The two ratings that count as no interest and as the most interest."""

    bottom: float  # 0, or the lowest rating if that is negative
    top: float  # one stray rating above the rest does not move it

    def strength(self, ratings: np.ndarray) -> np.ndarray:
        """Ratings from 0 to 1. For five stars, that is rating / 5."""
        reach = self.top - self.bottom
        if reach <= 0:
            return np.ones(len(ratings), np.float32)
        return np.minimum((ratings - np.float32(self.bottom)) / np.float32(reach), 1)


class Moments(NamedTuple):
    """The mean of all ratings, and their standard deviation (1 if they are all alike)."""

    mean: float
    spread: float

    def standardised(self, ratings: np.ndarray) -> np.ndarray:
        """Ratings as z-scores, with outliers clipped."""
        scores = (ratings - np.float32(self.mean)) / np.float32(self.spread)
        return np.clip(scores, -_OUTLYING, _OUTLYING)


def usual_like(ratings: np.ndarray) -> float:
    """Four fifths of the way up the scale; or the median, where hardly a rating gets that far.

    That happens with play counts, and with one mistyped 55.
    """
    floor, top = min(float(ratings.min()), 0), float(ratings.max())
    threshold = round(floor + LIKE * (top - floor), 6)
    if np.count_nonzero(ratings >= threshold) < 0.05 * len(ratings):
        return float(np.median(ratings[ratings > floor]))
    return threshold
