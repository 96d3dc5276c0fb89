"""Turns ratings on any scale into the numbers that the models work with."""

from typing import NamedTuple

import numpy as np

LIKE = 0.8  # a like's place on the rating scale: four stars of five
_OUTLYING = 6  # standard deviations
_USUAL_TOPS = (5, 10, 100)
_COMMON = 0.05  # of all ratings
_FEWEST_FOR_A_SCALE = 5  # ratings


class RatingScale(NamedTuple):
    """The two ratings that count as no interest and as the most interest."""

    bottom: float  # 0, or the lowest rating if that is negative
    top: float  # one stray rating above the rest does not move it
    # Whether they are sums, such as seconds or weighted events. A small one is no dislike.
    amounts: bool = False

    def strength(self, ratings: np.ndarray) -> np.ndarray:
        """Ratings from 0 to 1. For five stars, that is rating / 5."""
        reach = self.top - self.bottom
        if reach <= 0:
            return np.ones(len(ratings), np.float32)
        if self.amounts:  # they span orders of magnitude
            return np.sqrt(np.clip(ratings / np.float32(reach), 0, 1))
        return np.minimum((ratings - np.float32(self.bottom)) / np.float32(reach), 1)


class Moments(NamedTuple):
    """The mean of all ratings, and their standard deviation (1 if they are all alike)."""

    mean: float
    spread: float

    def standardised(self, ratings: np.ndarray) -> np.ndarray:
        """Ratings as z-scores, with outliers clipped."""
        scores = (ratings - np.float32(self.mean)) / np.float32(self.spread)
        return np.clip(scores, -_OUTLYING, _OUTLYING)


def usual_scale(values: np.ndarray, amounts: bool) -> tuple[RatingScale, float]:
    """The scale of these ratings or amounts, and the least of them that is a like."""
    if amounts:
        # Any amount is a like, short of a mere glance: a tenth of the usual one.
        positive = values[values > 0]
        usual, top = np.percentile(positive, [50, 95]) if len(positive) else (1, 1)
        return RatingScale(0, float(top), amounts=True), float(f"{usual / 10:.3g}")
    bottom, like = min(float(values.min()), 0), _usual_like(values)
    return RatingScale(bottom, bottom + (like - bottom) / LIKE), like


def _usual_like(ratings: np.ndarray) -> float:
    """Four fifths of the way up the scale; or the median, where hardly a rating gets that far."""
    floor, top = min(float(ratings.min()), 0), float(ratings.max())
    threshold = round(floor + LIKE * (top - floor), 6)
    if np.count_nonzero(ratings >= threshold) < _COMMON * len(ratings):
        return float(np.median(ratings[ratings > floor]))
    return threshold


def strays(ratings: np.ndarray) -> np.ndarray | None:
    """Marks the rare ratings that are off the scale of all the rest, such as a mistyped 55."""
    count, rare = len(ratings), max(1, len(ratings) // 200)
    low, high = float(ratings.min()), float(ratings.max())
    if count < _FEWEST_FOR_A_SCALE or (low >= 0 and np.count_nonzero(ratings == high) > rare):
        return None
    bottom, top = np.partition(ratings, [rare, -1 - rare])[[rare, -1 - rare]].tolist()
    ends_there = np.count_nonzero(ratings == top) >= _COMMON * count
    stray = np.zeros(count, bool)
    if top in _USUAL_TOPS and ends_there and count >= 1 / _COMMON:
        stray = ratings > top
    elif top > 0 and high > top:  # only past a wide gap, which the long tail of counts lacks
        gap = 2 if ends_there and count >= 1 / _COMMON else 5
        stray = (ratings > top) & (ratings[ratings > top].min() > gap * top)
    if bottom >= 0 and count >= 1 / _COMMON:
        stray |= ratings < 0
    return stray if stray.any() else None
