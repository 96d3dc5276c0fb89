"""From a traveller's request to orienteering problems, and from their solutions to routes."""

from dataclasses import replace
from itertools import zip_longest
from typing import NamedTuple

import numpy as np

from recs_cli.core.errors import UsageError
from recs_cli.routes.clock import DAY_MINUTES, HALF_DAY, WEEKDAYS, clock, parse_time, parse_weekday
from recs_cli.routes.data.city import Point
from recs_cli.routes.parsing.opening_hours import parse_week, windows_on
from recs_cli.routes.planning.candidates import shortlist
from recs_cli.routes.planning.orienteering import Day, Problem, Tour, inner_nodes, solve
from recs_cli.routes.planning.request import Request, Stop
from recs_cli.routes.planning.travel import NO_LEG, Router, positions
from recs_cli.routes.settings import Settings

REPEAT_DISCOUNTS = (0.25, 0.03, 0.0)  # tried in turn on the places of earlier routes


class _Node(NamedTuple):
    point: Point | None  # None is "anywhere": no distance from any place
    visited: bool
    windows: list[tuple[float, float]]  # one for each day


_SHUT = (0.0, -1.0)
_ANY_TIME = (0.0, np.inf)


class Planner:
    """Plans one request. What it had to assume on the way is in `notes`."""

    def __init__(self, request: Request, settings: Settings) -> None:
        self.request, self.places, self.stay = request, request.places, request.stay
        self.plan, self.router, self.seed = settings.plan, Router(settings.travel), settings.seed
        self.notes: list[str] = []
        self.begins = [float(parse_time(self.plan.start_time))] * self.plan.days
        self.minutes = 60 * (self.plan.hours or self.plan.longest_hours)
        self.nodes = self._day_ends()
        self.ends = len(self.nodes)
        optional = shortlist(request, self.router, self.minutes, self.plan.candidates)
        for place in [*request.must, *optional]:
            self.nodes += self._visit_nodes(place)
        self.problem = self._problem()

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

    def _usable_windows(self, place: int, day: int) -> list[tuple[float, float]]:
        """The day's windows that still leave room for the stay after the day begins."""
        week = parse_week(str(self.places.hours[place]))
        weekday = parse_weekday(self.plan.day) + day if self.plan.day else None
        stay, begins = self.stay[place], self.begins[day]
        return [(a, b) for a, b in windows_on(week, weekday) if max(a, begins) + stay <= b]

    def _day_ends(self) -> list[_Node]:
        """Two nodes a day. A place at either end is visited once: first thing, or last."""
        start, end, days = self.request.start, self.request.end, self.plan.days
        nodes = [_Node(point, False, [_ANY_TIME] * days) for point in [start, end] * days]
        for position, point in ((0, start), (-1, None if end == start else end)):
            if point is None or point.place is None:
                continue
            window = self._end_window(point.place) if position else self._start_window(point.place)
            if window:
                nodes[position] = _Node(point, True, [window] * days)
            else:
                self.notes.append(
                    f"{point.name} is not open for a visit then, so the route only passes it."
                )
        return nodes

    def _start_window(self, place: int) -> tuple[float, float] | None:
        """The start's first window. The day waits for it to open, but not until another day."""
        latest = max(DAY_MINUTES, self.begins[0] + HALF_DAY)
        window = next((each for each in self._usable_windows(place, 0) if each[0] < latest), None)
        if window and window[0] > self.begins[0]:
            self.begins[0] = window[0]
            name = self.places.names[place]
            self.notes.append(f"The route starts at {clock(window[0])}, when {name} opens.")
        return window

    def _end_window(self, place: int) -> tuple[float, float] | None:
        """The end's latest window in which the stay can be over by the end of the last day."""
        deadline = self.begins[-1] + self.minutes
        opened = [
            each for each in self._usable_windows(place, self.plan.days - 1) if each[0] < deadline
        ]
        in_time = [each for each in opened if each[0] + self.stay[place] <= deadline]
        return in_time[-1] if in_time else next(iter(opened), None)

    def _visit_nodes(self, place: int) -> list[_Node]:
        """A node for each stretch in which the place opens, as one that shuts for lunch has two."""
        days = [self._usable_windows(place, day) for day in range(self.plan.days)]
        point = self.places.point(place)
        if place in self.request.must and not any(days):
            when = f"on {WEEKDAYS[parse_weekday(self.plan.day)].title()} " if self.plan.day else ""
            raise UsageError(
                f"{point.name} ({self.places.hours[place]}) is not open for a stay of "
                f"{self.stay[place]:g} minutes {when}after {clock(self.begins[-1])}. "
                "Change --day or --start-time."
            )
        return [_Node(point, True, list(nth)) for nth in zip_longest(*days, fillvalue=_SHUT)]

    def _travel_minutes(self) -> np.ndarray:
        """From each node to each node. A free start or end is no distance from any."""
        located = [index for index, node in enumerate(self.nodes) if node.point]
        points = positions([node.point for node in self.nodes if node.point])
        minutes = np.zeros((len(self.nodes), len(self.nodes)))
        minutes[np.ix_(located, located)] = self.router.legs(points, points).minutes
        return minutes

    def _problem(self) -> Problem:
        nodes, plan = self.nodes, self.plan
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
        return Problem(
            travel=self._travel_minutes(),
            stay=np.where(place >= 0, self.stay[place], 0),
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
        """A route that shares few stops with those found, by lowering their scores."""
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
                # Set out later rather than wait for the first place to open.
                begin[0] = begin[1] - self.problem.travel[nodes[0], nodes[1]]
            leaves = begin[0]
            for position, (before, node) in enumerate(zip([nodes[0], *nodes], nodes, strict=False)):
                origin, (point, visited, _) = self.nodes[before].point, self.nodes[node]
                stay = float(self.problem.stay[node])
                arrival = leaves + float(self.problem.travel[before, node])
                leaves = begin[position] + stay
                if point:
                    kind = "visit" if node >= self.ends else ("start", "end")[node % 2]
                    leg = self.router.leg(origin, point) if origin and position else NO_LEG
                    wait = max(begin[position] - arrival, 0)
                    stops.append(Stop(day, kind, point, visited, arrival, wait, stay, leg))
        return stops
