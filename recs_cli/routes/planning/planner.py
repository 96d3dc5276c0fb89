"""From a traveller's request to orienteering problems, and from their solutions to routes."""

import math
from collections import Counter
from hashlib import sha256
from typing import Any

import numpy as np
from msgspec.structs import astuple, replace

from recs_cli.routes.planning.annealing import anneal
from recs_cli.routes.planning.candidates import shortlist
from recs_cli.routes.planning.comfort import NEVER_MIN, Comfort
from recs_cli.routes.planning.kinds import kinds
from recs_cli.routes.planning.nodes import Node, Nodes
from recs_cli.routes.planning.orienteering import Day, Problem, solve
from recs_cli.routes.planning.request import Request, Stop
from recs_cli.routes.planning.timetable import EARLY_MIN, Timetable
from recs_cli.routes.planning.travel import Router, positions
from recs_cli.routes.settings import Settings
from recs_cli.storage.cache import cached

REPEAT_DISCOUNTS = (0.25, 0.03, 0.0)  # tried in turn on the places of earlier routes
CANDIDATES_A_DAY = 30  # and as many again, whatever the days; the rest score too little to matter
FIRST_SEARCH = 160  # the search for scores gets one in so many rounds
MOVES = 4  # the annealing's effort, for each round
LONG_TRIP = 6  # days; a longer one gets no more moves, as each costs more

Tours = list[list[int]]  # the nodes of each day


class Planner:
    """Plans one request. What it had to assume on the way is in `notes`."""

    def __init__(self, request: Request, settings: Settings) -> None:
        self.request, self.settings, self.plan = request, settings, settings.plan
        self.router = Router(settings.travel, request.map)
        self.maker = Nodes(request, settings)
        self.notes, self.ends = self.maker.notes, len(self.maker.ends)
        self.nodes = self.maker.ends + self._inner_nodes()
        self.problem = self._problem(easy=True)
        self.comfort = self._comfort()

    def routes(self, count: int) -> list[list[Stop]]:
        """The best route, then up to `count - 1` that share few of their stops with any other.

        There are none if the request is impossible.
        """
        best = self._solve(self.problem)
        if self._busy_days(best) < self.plan.days:
            tight = self._problem(easy=False)
            if self._busy_days(other := self._solve(tight)) > self._busy_days(best):
                self.problem, best = tight, other
        if best is None:
            return []
        found = [best]
        while len(found) < count and (other := self._alternative(found)):
            found.append(other)
        visited = self.problem.score * [node.visited for node in self.nodes]
        found.sort(key=lambda tours: -round(visited[_inner(tours)].sum(), 9))
        return [self._stops(tours) for tours in found]

    def full_days(self, route: list[Stop]) -> list[int]:
        """The days of a route that have as many sights as the pace allows."""
        sights = Counter(stop.day for stop in route if stop.kind == "visit")
        return [n for n, day in enumerate(self.problem.days) if 0 < day.max_stops <= sights[n]]

    @property
    def required_stops(self) -> int:
        return len(self.request.must) + sum(node.visited for node in self.maker.ends)

    def _busy_days(self, tours: Tours | None) -> int:
        """The days with a sight between their ends; -1 if there is no route."""
        if tours is None:
            return -1
        return sum(any(self.nodes[node].visited for node in tour[1:-1]) for tour in tours)

    def _inner_nodes(self) -> list[Node]:
        request, maker, plan = self.request, self.maker, self.plan
        sights = request.allowed & ~maker.restaurants if maker.meals else request.allowed
        count = max(CANDIDATES_A_DAY * (plan.days + 1), 2 * (plan.stops or 0) * plan.days)
        count = min(count * self.settings.length("routes"), plan.candidates)
        # Some will turn out to be shut, so more are drawn until enough are open.
        for drawn in (count, plan.candidates):
            optional = shortlist(request, sights, self.router, max(maker.lengths), drawn)
            visits = {place: nodes for place in optional if (nodes := maker.visits(place))}
            if 2 * len(visits) >= len(optional):
                break
        best = sorted(visits, key=lambda place: -request.appeal[place])
        near = [*map(request.places.point, request.must + best), *request.ends]
        meals, tables = maker.meal_nodes(near)
        required = [maker.visits(place) for place in request.must if place not in tables]
        return [node for nodes in (*required, *visits.values(), meals) for node in nodes]

    def _problem(self, easy: bool) -> Problem:
        """An easy problem keeps time in hand, and arrives early for bookings."""
        request, nodes, plan = self.request, self.nodes, self.plan
        optional = np.arange(len(nodes)) >= self.ends
        own = [node.point.place if node.point else None for node in nodes]
        place = np.array([-1 if each is None else each for each in own])
        place[~optional & ~np.array([node.visited for node in nodes])] = -1
        slot = np.array([-1 if node.meal is None else node.meal for node in nodes])
        meal, known = slot >= 0, place >= 0
        required = np.isin(place, request.must) & optional

        travel = self._travel_minutes()
        food = meal | (known & self.maker.serves_food[place])
        apart = food[:, None] & food
        if not easy:
            apart &= ~np.outer(required | ~optional, required | ~optional)
        travel[apart] = NEVER_MIN
        travel[np.ix_(place >= 0, np.isin(place, request.timed))] += EARLY_MIN * easy

        windows = np.array([node.windows for node in nodes], float)
        return Problem(
            travel=travel,
            stay=np.array([node.stay for node in nodes], float),
            score=request.appeal[place] * (optional & known),
            place=np.where(meal, len(request.appeal) + slot, place),
            opens=windows[..., 0].T.copy(),
            closes=windows[..., 1].T.copy(),
            required=required,
            days=[self._day(day, easy) for day in range(plan.days)],
            meals=meal,
        )

    def _comfort(self) -> Comfort:
        request, plan, meal = self.request, self.plan, self.problem.meal
        place = np.where(meal, -1, self.problem.place)
        names = np.where((place >= 0) & ~request.wished[place], kinds(request.places)[place], "")
        kind = np.where(names == "", -1, np.unique(names, return_inverse=True)[1])
        anywhere = np.array([node.needs_table for node in self.nodes])
        return Comfort(kind, anywhere, plan.repeat_share, plan.travel_cost, bool(plan.stops))

    def _day(self, day: int, easy: bool) -> Day:
        visited = self.nodes[2 * day].visited + self.nodes[2 * day + 1].visited
        room = (self.plan.stops or len(self.nodes)) - visited
        pace = getattr(self.settings.paces, self.plan.pace)
        spare = pace.spare * easy
        most = math.ceil(pace.stops_an_hour * self.plan.day_hours[day]) + 1
        # A city has small sights enough to fill every gap. A short list is there to be seen.
        if easy and not self.plan.stops and self.request.allowed.sum() > 3 * most * self.plan.days:
            room = min(room, most)
        begins = self.maker.begins[day]
        return Day(
            2 * day, 2 * day + 1, begins, begins + self.maker.lengths[day] * (1 - spare), room
        )

    def _travel_minutes(self) -> np.ndarray:
        """From each node to each node. A free start or end is no distance from any."""
        located = [index for index, node in enumerate(self.nodes) if node.point]
        minutes = np.zeros((len(self.nodes), len(self.nodes)))
        if located:
            everywhere = positions([node.point for node in self.nodes if node.point])
            points, rows = np.unique(everywhere, axis=0, return_inverse=True)
            legs = self.router.legs_among(points)
            minutes[np.ix_(located, located)] = legs.minutes[np.ix_(rows, rows)]
        return minutes

    def _solve(self, problem: Problem) -> Tours | None:
        if any(day.max_stops < 0 for day in problem.days):
            return None
        tours = self._search(problem, self.comfort)
        room = sum(day.max_stops for day in problem.days)

        def sights(tours: Tours) -> int:
            return sum(self.nodes[node].visited for node in _inner(tours))

        if tours and not self.plan.hours and sights(tours) < room:
            # Long stays crowded some stops out, and their number is all that was asked for.
            raised = problem.score + 10 * (problem.score > 0)
            fuller = self._search(replace(problem, score=raised), self.comfort)
            return fuller if fuller and sights(fuller) == room else tours
        return tours

    def _search(self, problem: Problem, comfort: Comfort) -> Tours | None:
        """The tours with the highest score, made pleasant. From the cache, on a second run."""
        rounds, seed = self.plan.rounds * self.plan.days, self.settings.seed

        def search() -> dict[str, Any]:
            if not comfort.travel_cost:
                return {"tours": [tour.nodes for tour in solve(problem, rounds, seed) or []]}
            # A short search is start enough, unless it finds no room for the required stops.
            found = solve(problem, rounds // FIRST_SEARCH, seed) or solve(problem, rounds, seed)
            tours = [tour.nodes for tour in found or []]
            effort = MOVES * self.plan.rounds * min(self.plan.days, LONG_TRIP)
            return {"tours": found and anneal(problem, comfort, tours, effort, seed)}

        fields = [*astuple(problem), *astuple(comfort)]
        key = [sha256(f.tobytes()).hexdigest() if isinstance(f, np.ndarray) else f for f in fields]
        return cached("routes/tours", [key, rounds, seed], search)["tours"] or None

    def _alternative(self, found: list[Tours]) -> Tours | None:
        """A route that shares few stops with those found, by lowering their scores."""
        problem = self.problem

        def chosen(tours: Tours) -> set[int]:
            sights = [node for node in _inner(tours) if self.nodes[node].visited]
            return set(problem.place[sights].tolist()) - set(self.request.must)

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

    def _stops(self, tours: Tours) -> list[Stop]:
        inner = (self.nodes[node] for node in _inner(tours))
        sights = [node.point.name for node in inner if node.point and node.visited]
        timetable = Timetable(self.maker, self.router, sights)
        days = ([self.nodes[node] for node in tour] for tour in tours)
        return [stop for day, nodes in enumerate(days) for stop in timetable.day(day, nodes)]


def _inner(tours: Tours) -> list[int]:
    return [node for tour in tours for node in tour[1:-1]]
