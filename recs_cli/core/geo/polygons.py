"""Which points lie inside an outline."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray


def within_rings(rings: Sequence[NDArray], points: NDArray) -> NDArray[np.bool_]:
    """Marks the points inside an odd number of the rings. All are rows of (lat, lon)."""
    marks = np.zeros(len(points), bool)
    for ring in rings:
        start, end = ring, np.roll(ring, -1, axis=0)
        point, edge = np.nonzero((start[:, 0] > points[:, :1]) != (end[:, 0] > points[:, :1]))
        rise, run = (end[edge] - start[edge]).T
        crossing = start[edge, 1] + (points[point, 0] - start[edge, 0]) * run / rise
        marks ^= np.bincount(point[crossing > points[point, 1]], minlength=len(points)) % 2 == 1
    return marks
