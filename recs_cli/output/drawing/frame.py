"""The part of the world that a map shows, and how positions become its SVG units."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from recs_cli.core.report import Box

SIZE = 4000  # units across the markers; paths are rounded to whole ones
EQUATOR_KM = 40_075
MARGIN = 0.9  # of the markers' span, drawn on each side of them


class Frame:
    """Web Mercator around some (lat, lon) positions, in one piece across the date line."""

    def __init__(self, positions: Sequence[tuple[float, float]], least_km: float) -> None:
        points = np.array(positions or [(-50, -160), (65, 0), (65, 170)], float)
        # The map's seam goes in the middle of the widest gap between the longitudes.
        lon = np.sort(points[:, 1])
        gaps = np.diff(lon, append=lon[0] + 360)
        self.middle = (lon[gaps.argmax()] + gaps.max() / 2) % 360 - 180
        world = _mercator(points[:, 0], self.near(points[:, 1]))
        self.world_km = EQUATOR_KM * float(
            np.cos(np.radians(np.clip(points[:, 0].mean(), -80, 80)))
        )
        span = max(float(np.ptp(world, axis=0).max()), least_km / self.world_km)
        self.centre = (world.min(axis=0) + world.max(axis=0)) / 2  # the world runs from 0 to 1
        self.scale, self.km = SIZE / span, span * self.world_km
        self.extent = np.maximum(np.ptp(world, axis=0) * self.scale, least_km / self.km * SIZE)

    def near(self, lon: Any) -> Any:
        """The longitude, give or take 360, that is nearest to the middle of the map."""
        return (lon - self.middle + 180) % 360 - 180 + self.middle

    @property
    def box(self) -> Box:
        """What is worth drawing. Its longitudes may run past 180."""
        reach = (0.5 + MARGIN) * SIZE / self.scale
        west, east = (360 * (self.centre[0] + side - 0.5) for side in (-reach, reach))
        south, north = (
            float(np.degrees(np.arctan(np.sinh(np.pi * (1 - 2 * (self.centre[1] + side))))))
            for side in (reach, -reach)
        )
        return south, float(west), north, float(east)

    def units(self, points: Any, wrap: bool = True) -> np.ndarray:
        """Rows of (x, y) for rows of (lat, lon)."""
        lat, lon = np.asarray(points, float).reshape(-1, 2).T
        return (_mercator(lat, self.near(lon) if wrap else lon) - self.centre) * self.scale

    def path(self, parts: Sequence[Any], wrap: bool = True) -> str:
        """SVG path data for lines of (lat, lon)."""
        parts = [part for part in parts if len(part) > 1]
        if not parts:
            return ""
        points = self.units(np.concatenate(parts), wrap).round().astype(np.int64)
        steps = np.diff(points, axis=0, prepend=points[:1])
        starts = np.cumsum([0, *map(len, parts[:-1])])
        letters = np.where(steps.any(axis=1), "l", "")
        letters[starts], steps[starts] = "M", points[starts]
        drawn = letters != ""
        commands = zip(letters[drawn].tolist(), steps[drawn].tolist(), strict=True)
        return "".join(f"{letter}{x} {y}" for letter, (x, y) in commands).replace(" -", "-")


def _mercator(lat: np.ndarray, lon: np.ndarray) -> np.ndarray:
    y = np.arcsinh(np.tan(np.radians(np.clip(lat, -85, 85))))
    return np.column_stack([lon / 360 + 0.5, 0.5 - y / (2 * np.pi)])
