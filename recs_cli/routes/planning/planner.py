"""From a traveller's request to orienteering problems, and from their solutions to routes."""

from dataclasses import dataclass, replace
from itertools import zip_longest
from typing import NamedTuple

import numpy as np

from recs_cli.core.errors import UsageError
from recs_cli.core.geo.geography import distance_km
from recs_cli.core.maths.ranking import top_k
from recs_cli.routes.planning.opening_hours import (
    DAY_MINUTES,
    HALF_DAY,
    WEEKDAYS,
    clock,
    parse_time,
    parse_week,
    parse_weekday,
    windows_on,
)
from recs_cli.routes.planning.orienteering import Day, Problem, Tour, inner_nodes, solve
from recs_cli.routes.queries.appeal import Guide, Point
from recs_cli.routes.settings import Settings, Travel

REPEAT_DISCOUNTS = (0.25, 0.03, 0.0)  # tried in turn on the places of earlier routes


@dataclass(frozen=True)
class Request:
    start: Point | None
    end: Point | None
    must: list[int]
    allowed: np.ndarray  # marks the places that may be chosen
    appeal: np.ndarray

    @property
    def ends(self) -> list[Point]:
        return [point for point in (self.start, self.end) if point]


class Stop(NamedTuple):
    day: int  # from 0
    kind: str  # start, visit or end
    point: Point
    visited: bool  # false where the day only leaves from or returns to the point
    arrival: float
    wait: float
    stay: float
    leg_km: float
    leg_min: float


class _Node(NamedTuple):
    point: Point | None  # None is "anywhere": no distance from any place
    visited: bool
    windows: list[tuple[float, float]]  # one for each day


_SHUT = (0.0, -1.0)
_ANY_TIME = (0.0, np.inf)


def leg_minutes(km: np.ndarray, travel: Travel, mode: str) -> np.ndarray:
    """The time that straight-line distances take by `mode`, or on foot if that is quicker."""
    ways = (travel.walk, getattr(travel, mode))
    minutes = np.minimum(*(60 * km * travel.detour / way.kmh + way.overhead_min for way in ways))
    return np.where(km > 0, minutes, 0)


class Planner:
    """Plans one request. What it had to assume on the way is in `notes`."""

    def __init__(self, guide: Guide, request: Request, settings: Settings) -> None:
        self.guide, self.request = guide, request
        self.plan, self.travel, self.seed = settings.plan, settings.travel, settings.seed
        self.notes: list[str] = []
        self.begins = [float(parse_time(self.plan.start_time))] * self.plan.days
        self.minutes = 60 * (self.plan.hours or self.plan.longest_hours)
        self.nodes = self._day_ends()
        self.ends = len(self.nodes)
        for place in [*request.must, *self._candidates()]:
            self.nodes += self._visits(place)
        self.km, self.problem = self._problem()

    def routes(self, count: int) -> list[list[Stop]]:
        """The best route, then up to `count - 1` that share few of their stops with any other.

        There are none if the request is impossible.
        """
        best = self._solve(self.problem)
        if best is None:
            return []
        found = [best]
        while len(found) < count and (other := self._alternative(found)):
            found.append(other)
        found.sort(key=lambda tours: -round(self.problem.score[inner_nodes(tours)].sum(), 9))
        return [self._stops(tours) for tours in found]

    @property
    def required_stops(self) -> int:
        return len(self.request.must) + sum(node.visited for node in self.nodes[: self.ends])

    def _usable(self, place: int, day: int) -> list[tuple[float, float]]:
        """The day's windows that still leave room for the stay after the day begins."""
        week = parse_week(str(self.guide.places.hours[place]))
        weekday = parse_weekday(self.plan.day) + day if self.plan.day else None
        stay, begins = self.guide.stay[place], self.begins[day]
        return [(a, b) for a, b in windows_on(week, weekday) if max(a, begins) + stay <= b]

    def _day_ends(self) -> list[_Node]:
        """Two nodes a day. A place at either end is visited once: first thing, or last."""
        start, end, days = self.request.start, self.request.end, self.plan.days
        nodes = [_Node(point, False, [_ANY_TIME] * days) for point in [start, end] * days]
        for position, point in ((0, start), (-1, None if end == start else end)):
            if point is None or point.place is None:
                continue
            window = self._last_call(point.place) if position else self._first_call(point.place)
            if window:
                nodes[position] = _Node(point, True, [window] * days)
            else:
                self.notes.append(
                    f"{point.name} is not open for a visit then, so the route only passes it."
                )
        return nodes

    def _first_call(self, place: int) -> tuple[float, float] | None:
        """The start's first window. The day waits for it to open, but not until another day."""
        latest = max(DAY_MINUTES, self.begins[0] + HALF_DAY)
        window = next((each for each in self._usable(place, 0) if each[0] < latest), None)
        if window and window[0] > self.begins[0]:
            self.begins[0] = window[0]
            name = self.guide.places.names[place]
            self.notes.append(f"The route starts at {clock(window[0])}, when {name} opens.")
        return window

    def _last_call(self, place: int) -> tuple[float, float] | None:
        """The end's latest window in which the stay can be over by the end of the last day."""
        deadline = self.begins[-1] + self.minutes
        opened = [each for each in self._usable(place, self.plan.days - 1) if each[0] < deadline]
        in_time = [each for each in opened if each[0] + self.guide.stay[place] <= deadline]
        return in_time[-1] if in_time else next(iter(opened), None)

    def _candidates(self) -> list[int]:
        """The places worth a look: the best ones, and the best for the time they take."""
        request, places = self.request, self.guide.places
        allowed = request.allowed.copy()
        allowed[request.must + [end.place for end in request.ends if end.place is not None]] = False
        if not allowed.any():
            return []
        best = int(np.argmax(request.appeal * allowed))
        anchors = request.ends or [self.guide.at(request.must[0] if request.must else best)]
        km = np.array([distance_km(end.lat, end.lon, places.lat, places.lon) for end in anchors])
        cost = self.guide.stay + leg_minutes(km, self.travel, self.travel.mode).sum(axis=0)
        if request.ends:
            allowed &= cost <= self.minutes
        thrifty = np.where(allowed, request.appeal / (cost + 1), -np.inf)
        chosen = top_k(thrifty, (self.plan.candidates + 1) // 2)
        allowed[chosen] = False
        # Equal scores are told apart by the time that they cost.
        finest = np.where(allowed, request.appeal + 1e-6 * thrifty, -np.inf)
        return sorted([*chosen.tolist(), *top_k(finest, self.plan.candidates // 2).tolist()])

    def _visits(self, place: int) -> list[_Node]:
        """A node for each stretch in which the place opens, as one that shuts for lunch has two."""
        days = [self._usable(place, day) for day in range(self.plan.days)]
        point = self.guide.at(place)
        if place in self.request.must and not any(days):
            when = f"on {WEEKDAYS[parse_weekday(self.plan.day)].title()} " if self.plan.day else ""
            raise UsageError(
                f"{point.name} ({self.guide.places.hours[place]}) is not open for a stay of "
                f"{self.guide.stay[place]:g} minutes {when}after {clock(self.begins[-1])}. "
                "Change --day or --start-time."
            )
        return [_Node(point, True, list(nth)) for nth in zip_longest(*days, fillvalue=_SHUT)]

    def _problem(self) -> tuple[np.ndarray, Problem]:
        nodes, plan, travel = self.nodes, self.plan, self.travel
        lat, lon = np.array([node.point[1:3] if node.point else (np.nan,) * 2 for node in nodes]).T
        km = np.nan_to_num(distance_km(lat[:, None], lon[:, None], lat, lon))
        place = np.array(
            [node.point.place if node.point and node.visited else -1 for node in nodes]
        )
        optional = np.arange(len(nodes)) >= self.ends
        windows = np.array([node.windows for node in nodes], float)
        days = []
        for day, begins in enumerate(self.begins):
            visited = nodes[2 * day].visited + nodes[2 * day + 1].visited
            room = (plan.stops or len(nodes)) - visited
            days.append(Day(2 * day, 2 * day + 1, begins, begins + self.minutes, room))
        return km, Problem(
            travel=leg_minutes(km, travel, travel.mode),
            stay=np.where(place >= 0, self.guide.stay[place], 0),
            score=self.request.appeal[place] * optional,
            place=place,
            opens=windows[..., 0].T.copy(),
            closes=windows[..., 1].T.copy(),
            required=np.isin(place, self.request.must) & optional,
            days=days,
        )

    def _solve(self, problem: Problem) -> list[Tour] | None:
        if any(day.max_stops < 0 for day in problem.days):
            return None
        rounds, seed = self.plan.rounds * self.plan.days, self.seed
        tours = solve(problem, rounds, seed)
        room = sum(day.max_stops for day in problem.days)
        if tours and not self.plan.hours and len(inner_nodes(tours)) < room:
            # Long stays crowded some stops out, and their number is all that was asked for.
            fuller = solve(
                replace(problem, score=problem.score + (problem.score > 0)), rounds, seed
            )
            return fuller if fuller and len(inner_nodes(fuller)) == room else tours
        return tours

    def _alternative(self, found: list[list[Tour]]) -> list[Tour] | None:
        problem = self.problem

        def chosen(tours: list[Tour]) -> set[int]:
            return set(problem.place[inner_nodes(tours)].tolist()) - set(self.request.must)

        earlier = [chosen(tours) for tours in found]
        repeats = np.sum([np.isin(problem.place, list(places)) for places in earlier], axis=0)
        for discount in REPEAT_DISCOUNTS:
            tours = self._solve(replace(problem, score=problem.score * discount**repeats))
            own = chosen(tours or [])
            most = self.plan.max_overlap
            if own and all(
                own != old and len(own & old) <= most * min(len(own), len(old)) for old in earlier
            ):
                return tours
        return None

    def _stops(self, tours: list[Tour]) -> list[Stop]:
        stops: list[Stop] = []
        for day, tour in enumerate(tours):
            nodes, begin = tour.nodes, list(tour.begin)
            if not self.nodes[nodes[0]].visited:
                # Nobody waits at a closed door who could have set out later.
                begin[0] = begin[1] - self.problem.travel[nodes[0], nodes[1]]
            leaves = begin[0]
            for position, (before, node) in enumerate(zip([nodes[0], *nodes], nodes, strict=False)):
                point, visited, _ = self.nodes[node]
                minutes, stay = (
                    float(self.problem.travel[before, node]),
                    float(self.problem.stay[node]),
                )
                arrival, leaves = leaves + minutes, begin[position] + stay
                if point:
                    kind = "visit" if node >= self.ends else ("start", "end")[node % 2]
                    wait, km = max(begin[position] - arrival, 0), float(self.km[before, node])
                    stops.append(Stop(day, kind, point, visited, arrival, wait, stay, km, minutes))
        return stops
