"""Shortest ways along the streets. Every answer is cached."""

import hashlib
import weakref
from collections.abc import Callable
from contextlib import ExitStack
from functools import cache, cached_property, partial
from typing import Any, NamedTuple

import numpy as np

from recs_cli.routes.data.city_map import CityMap
from recs_cli.routes.data.streets import flat_km
from recs_cli.routes.models.street_graph import StreetGraph
from recs_cli.storage.cache import code_stamp
from recs_cli.storage.records import Records, records

FURTHEST_KM = 0.5  # from a position to the street that serves it


class Access(NamedTuple):
    """Where each of some positions joins the streets."""

    point: np.ndarray  # of the streets
    km: np.ndarray  # from the position to that point
    network: np.ndarray  # -1 if no street is near


class Paths:
    """Searches one map. Costs and `pushing` are as in `StreetGraph`."""

    def __init__(self, city_map: CityMap) -> None:
        self.streets, self._key = city_map.streets, city_map.key
        self._access: dict[tuple[float, float], list[float]] = {}
        self._graph = cache(partial(StreetGraph, self.streets))

    def access(self, positions: np.ndarray) -> Access:
        """The nearest point of a network to each row of (lat, lon)."""
        rows = [(lat, lon) for lat, lon in positions.tolist()]
        if new := [row for row in dict.fromkeys(rows) if row not in self._access]:
            found = self._remembered(self._nearest, np.array(new)).reshape(-1, 3)
            self._access.update(zip(new, found.tolist(), strict=True))
        point, km, network = np.reshape([self._access[row] for row in rows], (-1, 3)).T
        return Access(point.astype(int), km, network.astype(int))

    def costs(
        self, origins: np.ndarray, targets: np.ndarray, limit: float, pushing: float = 0
    ) -> np.ndarray:
        """The least cost between points of the streets, origins x targets; inf past `limit`."""
        found = self._remembered(self._costs, origins, targets, limit, pushing)
        return found.reshape(len(origins), len(targets))

    def way(self, origin: int, target: int, limit: float, pushing: float = 0) -> np.ndarray:
        """The cheapest way, which must cost no more than `limit`, as rows of (lat, lon)."""
        return self._remembered(self._way, origin, target, limit, pushing).reshape(-1, 2)

    def _remembered(self, search: Callable[..., np.ndarray], *arguments: Any) -> np.ndarray:
        key = hashlib.sha256(f"{code_stamp('routes')} {self._key} {search.__name__}".encode())
        for argument in map(np.asarray, arguments):
            key.update(b"%d:%s" % (argument.size, argument.astype(float).tobytes()))
        if (value := self._kept.get(key.hexdigest())) is None:
            value = search(*arguments).astype(float).tobytes()
            self._kept.put(key.hexdigest(), value)
        return np.frombuffer(value)

    @cached_property
    def _kept(self) -> Records:
        """The cache, open for as long as this object lives: opening it costs more than a search."""
        stack = ExitStack()
        weakref.finalize(self, stack.close)
        return stack.enter_context(records("routes/paths"))

    @cached_property
    def _northwards(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The points of the networks from south to north, with their km north and east."""
        streets = self.streets
        points = np.flatnonzero(streets.network[streets.street] >= 0)
        points = points[np.argsort(streets.lat[points], stable=True)]
        north, east = flat_km(streets.lat[points], streets.lon[points], streets.lat[0]).T.copy()
        return points, north, east

    def _nearest(self, positions: np.ndarray) -> np.ndarray:
        # Looking through a strip takes less time than importing SciPy's trees.
        streets, (points, north, east), found = self.streets, self._northwards, []
        for y, x in flat_km(positions[:, 0], positions[:, 1], streets.lat[0]).tolist():
            for reach in (FURTHEST_KM / 16, FURTHEST_KM):
                low, high = north.searchsorted((y - reach, y + reach)).tolist()
                strip = slice(max(low - 1, 0), high + 1)  # never empty
                squares = (north[strip] - y) ** 2 + (east[strip] - x) ** 2
                nearest = squares.argmin()
                if (km := squares[nearest] ** 0.5) <= reach:
                    break
            point = points[strip][nearest]
            network = streets.network[streets.street[point]] if km <= FURTHEST_KM else -1
            found.append((point, km, network))
        return np.array(found)

    def _costs(
        self, origins: np.ndarray, targets: np.ndarray, limit: float, pushing: float
    ) -> np.ndarray:
        return self._graph(pushing).costs(origins, targets, limit)

    def _way(self, origin: int, target: int, limit: float, pushing: float) -> np.ndarray:
        points = self._graph(pushing).way(origin, target, limit)
        return np.column_stack([self.streets.lat[points], self.streets.lon[points]])
