"""Distances on the Earth, taken as a sphere of its mean radius."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

EARTH_RADIUS_KM = 6371.0088


def distance_km(lat1: ArrayLike, lon1: ArrayLike, lat2: ArrayLike, lon2: ArrayLike) -> NDArray:
    """Great-circle distance between positions in degrees. Arguments broadcast."""
    north1, east1, north2, east2 = (np.radians(degrees) for degrees in (lat1, lon1, lat2, lon2))
    across = np.cos(north1) * np.cos(north2) * np.sin((east2 - east1) / 2) ** 2
    haversine = np.minimum(np.sin((north2 - north1) / 2) ** 2 + across, 1)
    return np.asarray(2 * EARTH_RADIUS_KM * np.arcsin(np.sqrt(haversine)))


def unit_vectors(lat: ArrayLike, lon: ArrayLike) -> NDArray:
    """Positions on the unit sphere, where straight-line order is great-circle order."""
    north, east = np.radians(lat), np.radians(lon)
    ring = np.cos(north)
    return np.stack([ring * np.cos(east), ring * np.sin(east), np.sin(north)], axis=-1)


def chord(km: float) -> float:
    """The straight-line distance between unit vectors that lie `km` apart on the ground."""
    return float(2 * np.sin(min(km / EARTH_RADIUS_KM, np.pi) / 2))
