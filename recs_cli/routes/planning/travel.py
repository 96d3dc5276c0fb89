"""Turns points into legs: kilometres, minutes, the mode of travel and the line on the map.

Planning learns all that it knows about travel here. It may not assume that the way from A to B
equals the way back.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from recs_cli.core.geo.geography import distance_km
from recs_cli.routes.data.city import Point
from recs_cli.routes.settings import Travel, Vehicle


class Leg(NamedTuple):
    """The way from one point to the next."""

    km: float
    minutes: float
    mode: str
    geometry: tuple[tuple[float, float], ...]  # (lat, lon), from the origin to the target


NO_LEG = Leg(0.0, 0.0, "walk", ())  # before a day's first stop


class Legs(NamedTuple):
    """The ways between many points. Each matrix is origins x targets."""

    km: np.ndarray
    minutes: np.ndarray
    walked: np.ndarray  # False where the leg is by the chosen mode's vehicle


def positions(points: Sequence[Point]) -> np.ndarray:
    """A row of (lat, lon) for each point."""
    return np.array([(point.lat, point.lon) for point in points], float).reshape(-1, 2)


class Router:
    """Estimates legs from straight lines. A leg is walked if that is quicker than the vehicle."""

    def __init__(self, travel: Travel) -> None:
        self.travel = travel

    @property
    def note(self) -> str:
        """Tells the traveller how the legs were worked out."""
        return (
            "Legs are estimated from straight lines; their times allow "
            f"{self.travel.detour - 1:.0%} more for streets."
        )

    def legs(self, origins: np.ndarray, targets: np.ndarray) -> Legs:
        """The legs from each origin to each target. Both are rows of (lat, lon)."""
        km = distance_km(origins[:, :1], origins[:, 1:], targets[:, 0], targets[:, 1])
        on_foot = self._minutes(km, self.travel.walk)
        minutes = np.minimum(on_foot, self._minutes(km, getattr(self.travel, self.travel.mode)))
        return Legs(km, minutes, minutes >= on_foot - 1e-6)

    def leg(self, origin: Point, target: Point) -> Leg:
        """One leg, with its geometry."""
        km, minutes, walked = self.legs(positions([origin]), positions([target]))
        line = (origin.lat, origin.lon), (target.lat, target.lon)
        return Leg(km.item(), minutes.item(), "walk" if walked.item() else self.travel.mode, line)

    def _minutes(self, km: np.ndarray, vehicle: Vehicle) -> np.ndarray:
        return np.where(
            km > 0, 60 * km * self.travel.detour / vehicle.kmh + vehicle.overhead_min, 0
        )
