"""The streets as a graph: its vertices are where streets meet or end."""

from typing import NamedTuple

import numpy as np

from recs_cli.core.maths.graphs import least_costs
from recs_cli.core.maths.sparse import SparseRows
from recs_cli.routes.data.streets import RIDE_BACKWARD, RIDE_FORWARD, WALK, Streets

_BATCH_CELLS = 5_000_000  # searches x vertices at once


class _Ends(NamedTuple):
    """For each of some points of the streets, the junction before it and the one after it."""

    points: np.ndarray
    vertices: np.ndarray
    leaving: np.ndarray  # the cost from the point to each
    arriving: np.ndarray  # and from each to the point


class StreetGraph:
    """Searches between points of the streets. A cost is in km on foot, or on a bicycle.

    `pushing` is 0 on foot. Otherwise it is what a km costs where the bicycle must be pushed, as on
    steps or against a one-way street.
    """

    def __init__(self, streets: Streets, pushing: float) -> None:
        self.streets, bits = streets, streets.access[:, None]
        # The cost of a km of each street: backwards, and forwards.
        self._rates = np.where(bits & [WALK, WALK], pushing or 1, np.inf)
        if pushing:
            self._rates[(bits & [RIDE_BACKWARD, RIDE_FORWARD]) > 0] = 1
        self._junctions = points = np.flatnonzero(streets.vertex >= 0)
        link = np.flatnonzero(np.diff(streets.street[points]) == 0)
        tails, heads = points[np.append(link, link + 1)], points[np.append(link + 1, link)]
        order = np.argsort(streets.vertex[tails], stable=True)
        self._tails, self._heads = tails, heads = tails[order], heads[order]
        size = int(streets.vertex.max()) + 1
        ends = streets.vertex[tails], streets.vertex[heads]
        self._onward = SparseRows.of(*ends, self._along(tails, heads), (size, size))
        self._back = SparseRows.of(*ends, self._along(heads, tails), (size, size))

    def costs(self, origins: np.ndarray, targets: np.ndarray, limit: float) -> np.ndarray:
        """The least costs, origins x targets; inf past `limit`."""
        start, end = self._ends(origins), self._ends(targets)
        if len(targets) < len(origins):  # fewer searches, from the targets backwards
            found = _between(self._back, end.vertices, end.arriving, start, start.leaving, limit).T
        else:
            found = _between(self._onward, start.vertices, start.leaving, end, end.arriving, limit)
        found = np.minimum(found, self._direct(origins, targets, start, end))
        return np.where(found <= limit, found, np.inf)

    def way(self, origin: int, target: int, limit: float) -> list[int]:
        """The points of the cheapest way, which must cost no more than `limit`."""
        origins, targets = np.array([origin]), np.array([target])
        start, end = self._ends(origins), self._ends(targets)
        # Searched from the target, so that each vertex's best link leads on towards it.
        (left,) = least_costs(self._back, end.vertices, end.arriving, start.vertices, limit)
        totals = start.leaving[0] + left[start.vertices[0]]
        if self._direct(origins, targets, start, end).item() <= totals.min():
            return [origin, *_after(origin, target)]
        vertex, graph = start.vertices[0, totals.argmin()], self._onward
        points = [origin, *_after(origin, start.points[0, totals.argmin()])]
        while not (
            arrived := (end.vertices[0] == vertex) & (end.arriving[0] <= left[vertex])
        ).any():
            others, costs = graph.row(vertex)
            link = graph.starts[vertex] + (costs + left[others]).argmin()
            points += _after(self._tails[link], self._heads[link])
            vertex = graph.columns[link]
        return [*points, *_after(end.points[0, arrived.argmax()], target)]

    def _ends(self, points: np.ndarray) -> _Ends:
        junctions, column = self._junctions, points[:, None]
        places = junctions.searchsorted(points, "right") - 1, junctions.searchsorted(points)
        around = junctions[np.column_stack(places)]
        vertices = self.streets.vertex[around]
        return _Ends(around, vertices, self._along(column, around), self._along(around, column))

    def _direct(
        self, origins: np.ndarray, targets: np.ndarray, start: _Ends, end: _Ends
    ) -> np.ndarray:
        """The cost between points with no junction between them; otherwise inf."""
        same = (start.points[:, None] == end.points).all(axis=2)
        return np.where(same, self._along(origins[:, None], targets), np.inf)

    def _along(self, origins: np.ndarray, targets: np.ndarray) -> np.ndarray:
        """The cost from points to others of the same street."""
        km = self.streets.km[targets] - self.streets.km[origins]
        rates = self._rates[self.streets.street[origins], (km > 0).astype(int)]
        return np.abs(km) * np.where(km == 0, 0, rates)


def _between(
    graph: SparseRows,
    seeds: np.ndarray,
    head_starts: np.ndarray,
    goals: _Ends,
    last_costs: np.ndarray,
    limit: float,
) -> np.ndarray:
    """The least cost from each row of seeds to each point of `goals`, through either end."""
    rows, size = [], max(_BATCH_CELLS // graph.width, 1)
    for at in range(0, len(seeds), size):
        batch = slice(at, at + size)
        costs = least_costs(graph, seeds[batch], head_starts[batch], goals.vertices, limit)
        rows.append((costs[:, goals.vertices] + last_costs).min(axis=2))
    return np.concatenate(rows)


def _after(first: int, last: int) -> range:
    """The points of a street from the one after `first` up to `last`, in either direction."""
    step = 1 if last > first else -1
    return range(first + step, last + step, step)
