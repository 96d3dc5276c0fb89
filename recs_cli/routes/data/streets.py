"""A city's streets as plain arrays: the points along them, and who may use each."""

from typing import NamedTuple

import numpy as np

Box = tuple[float, float, float, float]  # south, west, north, east
KM_PER_DEGREE = 111.195

# The bits of a street's access.
WALK, RIDE_FORWARD, RIDE_BACKWARD = 1, 2, 4


class Streets(NamedTuple):
    """The points of all streets, one street after another and only a few steps apart."""

    lat: np.ndarray
    lon: np.ndarray
    km: np.ndarray  # a running total; a difference within one street is a length
    street: np.ndarray  # the street that each point is on
    vertex: np.ndarray  # equal numbers where streets meet or end, and -1 in between
    access: np.ndarray  # for each street, its bits
    # For each street, its network: those joined on foot, numbered from the longest down.
    # -1 for a scrap, such as a courtyard's paths, and for a street that is closed to walkers.
    network: np.ndarray


def box_around(lat: np.ndarray | float, lon: np.ndarray | float, km: float) -> Box:
    """The smallest box that holds these positions and `km` on every side."""
    south, north, tall = float(np.min(lat)), float(np.max(lat)), km / KM_PER_DEGREE
    wide = tall / max(float(np.cos(np.radians(max(abs(south), abs(north))))), 0.01)
    return south - tall, float(np.min(lon)) - wide, north + tall, float(np.max(lon)) + wide


def inside(box: Box, lat: np.ndarray | float, lon: np.ndarray | float) -> np.ndarray:
    """Marks the positions within the box."""
    south, west, north, east = box
    return np.asarray((lat >= south) & (lat <= north) & (lon >= west) & (lon <= east))


def flat_km(lat: np.ndarray, lon: np.ndarray, around: float) -> np.ndarray:
    """Positions as rows of (north, east) in km, true to scale near the latitude `around`."""
    return KM_PER_DEGREE * np.column_stack([lat, lon * np.cos(np.radians(around))])
