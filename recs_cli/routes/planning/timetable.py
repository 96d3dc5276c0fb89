"""From a day's tour to its timetable, with a table for each meal."""

from typing import NamedTuple

import numpy as np

from recs_cli.core.geo.geography import distance_km
from recs_cli.routes.data.city import Point
from recs_cli.routes.parsing.opening_hours import read_hours
from recs_cli.routes.planning.nodes import Node, Nodes
from recs_cli.routes.planning.request import Stop
from recs_cli.routes.planning.travel import NO_LEG, Router, positions

EATERIES_TRIED = 12  # of those nearest to the way
LONGEST_WAIT_MIN = {"lunch": 20, "dinner": 120}  # for a meal, after the last sight
EARLY_MIN = 10  # at the door before a booked time, where the day leaves room for it
# Minutes of detour that are worth it: for a restaurant, known hours, and being well mapped.
RESTAURANT_MIN, KNOWN_HOURS_MIN, PROMINENCE_MIN = 6, 2, 8


class _Call(NamedTuple):
    kind: str
    node: Node
    eatery: int | None = None


class Timetable:
    """Times the days of one route. No eatery comes twice in it."""

    def __init__(self, nodes: Nodes, router: Router, sights: list[str]) -> None:
        self.nodes, self.router, self.request = nodes, router, nodes.request
        self.sights = sights  # a famous beer hall may be one, and an eatery too
        self.eaten: set[int] = set()

    def day(self, day: int, tour: list[Node]) -> list[Stop]:
        """The stops of a day that runs through these nodes."""
        inner = ["visit" if node.meal is None else "meal" for node in tour[1:-1]]
        kinds = ["start", *inner, "end"]
        calls = [_Call(kind, node) for kind, node in zip(kinds, tour, strict=True) if node.point]
        meals = [at for at, call in enumerate(calls) if call.node.needs_table]
        for at in meals:  # until it has a table, a meal is where the day has got to
            if beside := (calls[:at][::-1] + calls[at + 1 :])[:1]:
                here = beside[0].node.point
                moved = calls[at].node._replace(point=here and here._replace(place=None))
                calls[at] = calls[at]._replace(node=moved)
        for at in reversed(meals):
            calls = self._with_table(day, calls, at)
        return self._timed(day, calls)

    def _with_table(self, day: int, calls: list[_Call], at: int) -> list[_Call]:
        """The calls with this meal at an eatery, or near a stop, or left out of a short day."""
        node, before, after = calls[at].node, calls[:at], calls[at + 1 :]
        assert node.meal is not None
        meal, without = self.nodes.meals[node.meal], self._timed(day, before + after)
        if not any(stop.visited for stop in without):
            return before + after
        # A number of stops is the whole day, unless they go on past the meal.
        wait = LONGEST_WAIT_MIN[meal.name] if self.nodes.plan.hours else -meal.minutes
        if _leaves(without[-1]) + wait <= meal.earliest:
            return before + after
        neighbours = [call.node.point for call in before[-1:] + after[:1] if call.node.point]
        windows = [(meal.earliest, meal.latest + node.stay)] * len(node.windows)
        table = node._replace(stay=meal.minutes, windows=windows)
        for eatery, point in self._eateries(neighbours):
            changed = [*before, _Call("meal", table._replace(point=point), eatery), *after]
            stops = self._timed(day, changed)
            if self._in_time(day, changed, stops) and self._is_open(eatery, stops[at]):
                self.eaten.add(eatery)
                return changed
        near = neighbours[0]
        point = Point(f"{meal.name.title()} near {near.name}", near.lat, near.lon)
        return [*before, _Call("meal", table._replace(point=point)), *after]

    def _eateries(self, neighbours: list[Point]) -> list[tuple[int, Point]]:
        """The map's eateries on the way between two stops, the most inviting first."""
        if not self.request.map:
            return []
        eateries, ends = self.request.map.eateries, positions(neighbours)
        km = distance_km(ends[:, :1], ends[:, 1:], eateries.lat, eateries.lon)
        known = eateries.hours != ""
        bonus = RESTAURANT_MIN * (eateries.categories == "Restaurant") + KNOWN_HOURS_MIN * known
        bonus = bonus + PROMINENCE_MIN * np.nan_to_num(eateries.prominence)
        pace = 60 * self.router.travel.detour / self.router.travel.walk.kmh
        minutes = pace * (km.sum(axis=0) + km.min(axis=0) / 2)
        order = np.argsort(minutes - bonus, kind="stable")[: EATERIES_TRIED + len(self.eaten)]
        near = pace * km.min(axis=0) <= self.nodes.settings.meals.detour_min
        fresh = [row for row in order.tolist() if near[row] and row not in self.eaten]
        fresh = [row for row in fresh if eateries.names[row] not in self.sights]
        return [(row, eateries.point(row)._replace(place=None)) for row in fresh]

    def _is_open(self, eatery: int, stop: Stop) -> bool:
        assert self.request.map
        text = str(self.request.map.eateries.hours[eatery])
        if stop.leg.estimated or (text and not read_hours(text)):
            return False
        windows = self.request.calendar.windows(text, stop.day)
        return any(a <= stop.arrival + stop.wait and _leaves(stop) <= b for a, b in windows)

    def _in_time(self, day: int, calls: list[_Call], stops: list[Stop]) -> bool:
        limits = [call.node.windows[day][1] for call in calls]
        limits[-1] = min(limits[-1], self.nodes.begins[day] + self.nodes.lengths[day])
        return all(_leaves(stop) <= limit + 1e-6 for stop, limit in zip(stops, limits, strict=True))

    def _timed(self, day: int, calls: list[_Call]) -> list[Stop]:
        stops: list[Stop] = []
        clock = self.nodes.begins[day]
        for kind, node, eatery in calls:
            assert node.point
            leg = self.router.leg(stops[-1].point, node.point) if stops else NO_LEG
            arrival = clock + leg.minutes
            wait = max(node.windows[day][0] - arrival, 0)
            if not any(stop.visited or stop.meal for stop in stops):
                # Set out later rather than wait for the first place to open.
                later = max(wait - EARLY_MIN * (node.point.place in self.request.timed), 0)
                stops = [stop._replace(arrival=stop.arrival + later) for stop in stops]
                arrival, wait = arrival + later, wait - later
            meal = "" if node.meal is None else self.nodes.meals[node.meal].name
            times = arrival, wait, float(node.stay)
            stops.append(Stop(day, kind, node.point, node.visited, *times, leg, meal, eatery))
            clock = _leaves(stops[-1])
        return stops


def _leaves(stop: Stop) -> float:
    return stop.arrival + stop.wait + stop.stay
