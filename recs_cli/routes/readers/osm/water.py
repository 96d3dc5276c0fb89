"""Closes the shores that an extract cuts off, so that the sea and large rivers can be filled."""

import numpy as np

from recs_cli.core.geo.polygons import within_rings
from recs_cli.routes.data.streets import Box
from recs_cli.routes.readers.osm.scan import is_ring, joined

MOST_STREETS_IN_WATER = 0.1  # bridges and piers; a larger share means that the shore has gaps
_RIM_STEP = np.pi / 16


def closed_water(lines: list[np.ndarray], bounds: Box, land: np.ndarray) -> list[np.ndarray] | None:
    """Rings that enclose the water, or None if these lines make no sense as its shores.

    Each loose end runs straight out to a circle around the map, and along it to the next end.
    That divides the map in two, and the water is the side with few of the points on `land`.
    """
    rings = [line for line in lines if is_ring(line)]
    loose = [line for line in lines if not is_ring(line)]
    corners = np.reshape(bounds, (2, 2))
    middle = corners.mean(axis=0)
    radius = 1.1 * np.hypot(*(np.concatenate([corners, *lines]) - middle).T).max()

    def rim(first: float, last: float) -> np.ndarray:
        angles = np.append(np.arange(first, last, _RIM_STEP), last)
        return np.asarray(middle + radius * np.column_stack([np.sin(angles), np.cos(angles)]))

    ends = [line[end] for line in loose for end in (0, -1)]
    bearings = [float(np.arctan2(*(end - middle))) for end in ends]
    arcs = [
        np.vstack([ends[one], rim(bearings[one], bearings[other]), ends[other]])
        for one, other in np.argsort(bearings, stable=True).reshape(-1, 2)
    ]
    rings += joined(loose + arcs)
    share = within_rings(rings, land).mean()
    if share > 1 - MOST_STREETS_IN_WATER:
        circle = rim(0, 2 * np.pi)
        return [*rings, np.vstack([circle, circle[:1]])]
    return rings if share < MOST_STREETS_IN_WATER else None
