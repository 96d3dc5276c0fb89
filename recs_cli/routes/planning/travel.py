"""Turns points into legs: kilometres, minutes, the mode of travel and the line on the map.

Planning learns all that it knows about travel here. It may not assume that the way from A to B
equals the way back.
"""

from collections.abc import Callable, Sequence
from functools import cache, cached_property, partial
from typing import Any, NamedTuple

import numpy as np

from recs_cli.core.geo.geography import distance_km
from recs_cli.routes.data.city import Point
from recs_cli.routes.data.city_map import CityMap
from recs_cli.routes.models.street_paths import Paths
from recs_cli.routes.settings import Travel, Vehicle

DOORSTEP_KM = 0.05  # so much of the way from the street to a place is part of the stay

Position = tuple[float, float]  # (lat, lon)


class Leg(NamedTuple):
    """The way from one point to the next."""

    km: float
    minutes: float
    mode: str  # walk, cycle, drive or transit
    geometry: Sequence[Position]  # from the origin to the target
    estimated: bool = False  # from a straight line, which its km and geometry then are


NO_LEG = Leg(0.0, 0.0, "walk", ())  # before a day's first stop


class Legs(NamedTuple):
    """The ways between many points. Each matrix is origins x targets."""

    km: np.ndarray  # on a bicycle, a km of pushing counts as several
    minutes: np.ndarray
    walked: np.ndarray  # False where the leg is by the chosen mode's vehicle
    estimated: np.ndarray


def positions(points: Sequence[Point]) -> np.ndarray:
    """A row of (lat, lon) for each point."""
    return np.array([(point.lat, point.lon) for point in points], float).reshape(-1, 2)


class Router:
    """Finds legs. With a map, those on foot or by bicycle follow its streets.

    All others are estimated from straight lines. A leg is walked if that is quicker than the
    vehicle or, in the mode `auto`, if it is not a long walk.
    """

    def __init__(self, travel: Travel, city_map: CityMap | None = None) -> None:
        self.travel, self.map = travel, city_map
        self.vehicle = "transit" if travel.mode == "auto" else travel.mode
        self._paths = (
            Paths(city_map) if city_map and (city_map.streets.network >= 0).any() else None
        )
        self._pushing = travel.cycle.kmh / travel.walk.kmh
        self._rows: dict[tuple[float, ...], int] = {}  # of each position, in `_among`
        self._among: Legs | None = None
        self.leg = cache(self._leg)

    def legs_among(self, points: np.ndarray) -> Legs:
        """The legs between all of these positions. `leg` need not search for them again."""
        self._rows = {tuple(point): row for row, point in enumerate(points.tolist())}
        self._among = self.legs(points, points)
        return self._among

    def legs(self, origins: np.ndarray, targets: np.ndarray) -> Legs:
        """The legs from each origin to each target. Both are rows of (lat, lon)."""
        travel = self.travel
        straight = distance_km(origins[:, :1], origins[:, 1:], targets[:, 0], targets[:, 1])
        guess = straight * travel.detour
        longest = (
            np.inf if travel.mode == "walk" else travel.walk.kmh * travel.longest_walk_min / 60
        )
        foot = self._street_km(origins, targets, straight, longest, 0)
        on_foot = _minutes(np.where(np.isnan(foot), guess, foot), travel.walk)
        if travel.mode == "walk":
            walked, km, minutes = np.ones(straight.shape, bool), foot, on_foot
        else:
            ride = np.full(straight.shape, np.nan)
            if travel.mode == "cycle":
                ride = self._street_km(origins, targets, straight, np.inf, self._pushing)
            # Where a river makes the walk long, a vehicle has to go round too.
            guess = np.fmax(guess, np.minimum(foot, longest))
            ridden = _minutes(np.where(np.isnan(ride), guess, ride), getattr(travel, self.vehicle))
            if travel.mode == "auto":  # so that a longer leg never takes less time
                ridden = np.maximum(ridden, travel.longest_walk_min)
            walked = on_foot <= ridden + 1e-6
            km, minutes = np.where(walked, foot, ride), np.minimum(on_foot, ridden)
        return Legs(np.where(np.isnan(km), straight, km), minutes, walked, np.isnan(km))

    def _leg(self, origin: Point, target: Point) -> Leg:
        """One leg, with its geometry."""
        ends = positions([origin, target])
        cell = tuple(self._rows.get(tuple(end), -1) for end in ends.tolist())
        legs = self._among
        if legs is None or -1 in cell:
            legs, cell = self.legs(ends[:1], ends[1:]), (0, 0)
        km, minutes, walked, estimated = (each[cell].item() for each in legs)
        geometry: Sequence[Position] = _as_positions(ends)
        if (paths := self._paths) and km and not estimated:
            access = paths.access(ends)
            first, last = access.point.tolist()
            way = partial(paths.way, first, last, km + 1e-6, 0 if walked else self._pushing)
            geometry = _LazyLine(lambda: np.concatenate([ends[:1], way().round(6), ends[1:]]))
            if not walked:
                line = way()
                km = distance_km(*line[:-1].T, *line[1:].T).sum() + _off_street(access.km).sum()
        mode = "walk" if walked else self.vehicle
        return Leg(float(km), minutes, mode, geometry, estimated and km > 0)

    def cut_off(self, places: np.ndarray, anchors: np.ndarray) -> np.ndarray:
        """Marks the places on the map that no street joins to an anchor, as on another island.

        Both are rows of (lat, lon). Without an anchor on the streets, the network that has the
        most places counts.
        """
        if not self.map or not self._paths or not len(places):
            return np.zeros(len(places), bool)
        network, home = self._paths.access(places).network, self._paths.access(anchors).network
        if not (home >= 0).any():
            home = np.array([np.bincount(network[network >= 0], minlength=1).argmax()])
        return self.map.covers(*places.T) & ~np.isin(network, home[home >= 0])

    def _street_km(
        self,
        origins: np.ndarray,
        targets: np.ndarray,
        straight: np.ndarray,
        limit: float,
        pushing: float,
    ) -> np.ndarray:
        """The cost along the streets: inf past `limit`, and NaN where the map has no way."""
        if not self._paths or not straight.size:
            return np.full(straight.shape, np.nan)
        start, end = self._paths.access(origins), self._paths.access(targets)
        linked = (start.network[:, None] == end.network) & (end.network >= 0)
        # A search that stays near is quicker, and nearly always enough.
        for reach in np.minimum([2 * straight.max() + 0.2, 4 * straight.max() + 1, limit], limit):
            km = self._paths.costs(start.point, end.point, reach, pushing)
            if reach == limit or np.isfinite(km[linked]).all():
                break
        km = km + _off_street(start.km)[:, None] + _off_street(end.km)
        return np.where(linked, np.where(straight > 0, np.maximum(km, straight), 0), np.nan)


class _LazyLine(Sequence[Position]):
    """A line that is searched for only if it is drawn or exported."""

    def __init__(self, find: Callable[[], np.ndarray]) -> None:
        self._find = find

    @cached_property
    def _points(self) -> tuple[Position, ...]:
        return _as_positions(self._find())

    def __getitem__(self, index: Any) -> Any:
        return self._points[index]

    def __reduce__(self) -> tuple[type, tuple[list[Position]]]:
        """Pickled or copied, it is a plain list."""
        return list, (list(self),)

    def __len__(self) -> int:
        return len(self._points)


def _as_positions(line: np.ndarray) -> tuple[Position, ...]:
    return tuple((lat, lon) for lat, lon in line.tolist())


def _off_street(km: np.ndarray) -> np.ndarray:
    return np.maximum(km - DOORSTEP_KM, 0)


def _minutes(km: np.ndarray, vehicle: Vehicle) -> np.ndarray:
    return np.where(km > 0, 60 * km / vehicle.kmh + vehicle.overhead_min, 0)
