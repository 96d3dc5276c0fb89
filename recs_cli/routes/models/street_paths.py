"""Shortest ways along the streets. Every answer is cached, so a repeated plan needs no SciPy."""

import hashlib
import weakref
from collections.abc import Callable
from contextlib import ExitStack
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from recs_cli.routes.data.city_map import CityMap
from recs_cli.routes.data.streets import (
    RIDE_BACKWARD,
    RIDE_FORWARD,
    WALK,
    box_around,
    flat_km,
    inside,
)
from recs_cli.storage.cache import code_stamp
from recs_cli.storage.records import Records, records

FURTHEST_KM = 0.5  # from a position to the street that serves it
_BATCH_CELLS = 5_000_000  # sources x vertices in one search


class Access(NamedTuple):
    """Where each of some positions joins the streets."""

    point: np.ndarray  # of the streets
    km: np.ndarray  # from the position to that point
    network: np.ndarray  # -1 if no street is near


class _Graph(NamedTuple):
    """Streets as links between vertices. A link runs from one point of a street to another."""

    costs: Any  # a sparse matrix, vertices x vertices
    first: np.ndarray  # the points of each link, in the order of the matrix's entries
    last: np.ndarray
    stops: np.ndarray  # the vertex of each point that was asked for


class Paths:
    """Searches one map. A cost is in km on foot; with `pushing`, in km on a bicycle.

    `pushing` is what a km costs where the bicycle must be pushed, as on steps or against a
    one-way street.
    """

    def __init__(self, city_map: CityMap) -> None:
        self.streets, self._key = city_map.streets, city_map.key
        self._access: dict[tuple[float, float], list[float]] = {}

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
        from scipy.sparse.csgraph import dijkstra

        graph = self._graph(np.concatenate([origins, targets]), limit, pushing)
        sources, sinks, costs = (
            graph.stops[: len(origins)],
            graph.stops[len(origins) :],
            graph.costs,
        )
        if backwards := len(sinks) < len(sources):
            sources, sinks, costs = sinks, sources, costs.T.tocsr()
        sources, source = np.unique(sources, return_inverse=True)
        batches = np.array_split(sources, 1 + len(sources) * costs.shape[0] // _BATCH_CELLS)
        rows = [
            dijkstra(costs, indices=each, limit=limit)[:, sinks] for each in batches if len(each)
        ]
        found = np.concatenate(rows)[source]
        return found.T if backwards else found

    def _way(self, origin: int, target: int, limit: float, pushing: float) -> np.ndarray:
        from scipy.sparse.csgraph import dijkstra

        graph = self._graph(np.array([origin, target]), limit, pushing)
        (source, vertex), costs = graph.stops, graph.costs
        _, previous = dijkstra(costs, indices=source, limit=limit, return_predecessors=True)
        points = [target]
        while vertex != source:
            row = slice(*costs.indptr[previous[vertex] :][:2])
            link = row.start + np.searchsorted(costs.indices[row], vertex)
            first, last = graph.first[link], graph.last[link]
            step = 1 if first > last else -1
            points += range(last + step, first + step, step)
            vertex = previous[vertex]
        return np.column_stack([self.streets.lat[points], self.streets.lon[points]])[::-1]

    def _graph(self, stops: np.ndarray, limit: float, pushing: float) -> _Graph:
        """The streets that a way of up to `limit` between these points can take."""
        from scipy.sparse import csr_array

        streets = self.streets
        box = box_around(streets.lat[stops], streets.lon[stops], limit / 2)
        near = np.zeros(len(streets.access), bool)
        near[streets.street[inside(box, streets.lat, streets.lon)]] = True
        kept = (streets.vertex >= 0) & near[streets.street]
        kept[stops] = True
        points = np.flatnonzero(kept)
        labels = np.where(streets.vertex[points] >= 0, streets.vertex[points], -1 - points)
        labels, vertex = np.unique(labels, return_inverse=True)

        link = np.flatnonzero(np.diff(streets.street[points]) == 0)
        km = np.tile(np.diff(streets.km[points])[link], 2)
        bits = streets.access[streets.street[points[link]]]
        cost = np.where(np.tile(bits & WALK, 2), km * (pushing or 1), np.inf)
        if pushing:
            cost = np.where(np.append(bits & RIDE_FORWARD, bits & RIDE_BACKWARD), km, cost)
        tail, head = np.append(link, link + 1), np.append(link + 1, link)
        # Of several links between two vertices, only the cheapest stays.
        pair = vertex[tail] * len(labels) + vertex[head]
        order = np.lexsort((cost, pair))
        order = order[(np.diff(pair[order], prepend=-1) != 0) & np.isfinite(cost[order])]
        tail, head = tail[order], head[order]
        starts = np.searchsorted(vertex[tail], np.arange(len(labels) + 1))
        entries = cost[order], vertex[head].astype(np.int32), starts.astype(np.int32)
        costs = csr_array(entries, (len(labels), len(labels)))
        return _Graph(costs, points[tail], points[head], vertex[np.searchsorted(points, stops)])
