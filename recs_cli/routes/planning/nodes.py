"""The nodes of a plan's problem: the days' ends, the places in their hours, and the meals."""

from collections.abc import Sequence
from itertools import zip_longest
from typing import NamedTuple

import numpy as np

from recs_cli.core.errors import UsageError
from recs_cli.core.geo.geography import distance_km
from recs_cli.routes.clock import DAY_MINUTES, HALF_DAY, WEEKDAYS, clock, parse_time
from recs_cli.routes.data.city import Point
from recs_cli.routes.parsing.opening_hours import read_hours
from recs_cli.routes.planning import kinds
from recs_cli.routes.planning.request import Booking, Request
from recs_cli.routes.settings import Settings

Window = tuple[float, float]  # a stay may begin at the first time, and must be over by the second

SHUT, ANY_TIME = (0.0, -1.0), (0.0, np.inf)
MEAL_SPOTS = 8  # for each day, the parts of the city that the search may put a meal in
MEAL_SPOT_KM = 0.25  # and how far apart they lie at least
MEAL_LEEWAY_MIN = 45  # how much earlier or later a meal may be, to make way for a booking
FOOD_TOUR = 0.8  # where more of the places than this share serve food, they are the sights
MARKETS_FROM, MORNING_ENDS = 10.5 * 60, 13 * 60  # a market that shuts by then may be seen early


class Node(NamedTuple):
    point: Point | None  # None is "anywhere": no distance from any place
    visited: bool
    windows: list[Window]  # one for each day
    stay: float = 0
    meal: int | None = None  # a position in `Nodes.meals`

    @property
    def needs_table(self) -> bool:
        """Whether it is a meal whose place is still to be chosen."""
        return self.meal is not None and self.point is not None and self.point.place is None


class Meal(NamedTuple):
    """A meal that a day has room for, and when it may begin."""

    day: int
    name: str
    earliest: float
    latest: float
    minutes: float


class Nodes:
    """Makes the nodes of one request. What it had to assume on the way is in `notes`."""

    def __init__(self, request: Request, settings: Settings) -> None:
        self.request, self.places, self.plan = request, request.places, settings.plan
        self.days, self.settings = range(self.plan.days), settings
        self.stay = np.round(request.stay * getattr(settings.paces, self.plan.pace).stay, 1)
        self.notes: list[str] = []
        self.begins = [float(time) for time in self.plan.start_times]
        self.lengths = [60 * hours for hours in self.plan.day_hours]
        self.restaurants = kinds.restaurants(self.places)
        self.serves_food = self.restaurants | kinds.cafes(self.places)
        self.markets = kinds.markets(self.places)
        food_tour = self.serves_food.mean() > FOOD_TOUR
        if food_tour:
            self.restaurants = self.serves_food = np.zeros_like(self.restaurants)
        self.ends = self._day_ends()
        self.meals = [] if food_tour or settings.meals.skip else self._meals()

    def open_windows(self, place: int, day: int) -> list[Window]:
        """The day's windows that still leave room for the stay after the day begins."""
        text = str(self.places.hours[place])
        text = text if read_hours(text) else kinds.assumed_hours(self.places, place)
        stay, begins = self.stay[place], self.begins[day]
        windows: Sequence[Window] = self.request.calendar.windows(text, day)
        if hours := read_hours(text):
            windows = [(a, min(b, hours.last_entry(a, b) + stay)) for a, b in windows]
        return [(a, b) for a, b in windows if max(a, begins) + stay <= b]

    def visits(self, place: int) -> list[Node]:
        """A node for each stretch in which the place opens, as one that shuts for lunch has two."""
        point, stay = self.places.point(place), float(self.stay[place])
        days = self._visit_windows(place)
        return [Node(point, True, list(nth), stay) for nth in zip_longest(*days, fillvalue=SHUT)]

    def meal_nodes(self, near: list[Point]) -> tuple[list[Node], set[int]]:
        """The nodes that each meal chooses among, and the required places that are a meal.

        They are the places' own restaurants, or else stand for a table near one of `near`.
        """
        request, nodes = self.request, []
        tables = self._required_tables()
        own = np.flatnonzero(request.allowed & self.restaurants).tolist()
        own.sort(key=lambda place: -request.appeal[place])
        taken = {*request.must, *(end.place for end in request.ends)}
        own = [place for place in own if place not in taken]
        spots = _spread(near, MEAL_SPOTS * min(len(self.days), 3))
        for number, meal in enumerate(self.meals):
            if number in tables:
                nodes += self._tables(tables[number], number)
                continue
            # Each restaurant is offered to one meal only, so that none comes twice.
            for place in own[number :: len(self.meals)][:MEAL_SPOTS]:
                nodes += self._tables(place, number)
            stay = meal.minutes + self.settings.meals.detour_min
            windows = self._only_on(meal.day, (meal.earliest, meal.latest + stay))
            nodes += [Node(spot, False, windows, stay, number) for spot in spots]
        return nodes, set(tables.values())

    def _only_on(self, day: int, window: Window) -> list[Window]:
        return [window if other == day else SHUT for other in self.days]

    def _meals(self) -> list[Meal]:
        """A day has a meal if it begins in time for it, and goes on for a while after it."""
        meals = []
        for day in self.days:
            for name in ("lunch", "dinner") if self.plan.hours else ("lunch",):
                times = getattr(self.settings.meals, name)
                earliest, latest = parse_time(times.earliest), parse_time(times.latest)
                ends = self.begins[day] + self.lengths[day]
                if self.begins[day] <= earliest + 30 and ends > earliest + times.minutes + 30:
                    leeway = MEAL_LEEWAY_MIN * self._booked_over(day, earliest, latest)
                    meals.append(Meal(day, name, earliest - leeway, latest + leeway, times.minutes))
        return meals

    def _booked_over(self, day: int, first: float, last: float) -> bool:
        """Whether a ticket may take up some of the time between these two."""
        return any(
            time is not None
            and on in (day, None)
            and first - self.stay[place] < time <= last + MEAL_LEEWAY_MIN
            for place, (on, time) in self.request.bookings.items()
        )

    def _required_tables(self) -> dict[int, int]:
        """The meal at which each required restaurant is visited. Booked ones choose first."""
        tables: dict[int, int] = {}
        wanted = [place for place in self.request.must if self.restaurants[place]]
        for place in sorted(wanted, key=lambda place: place not in self.request.bookings):
            free = (n for n in range(len(self.meals)) if n not in tables and self._tables(place, n))
            if (number := next(free, None)) is not None:
                tables[number] = place
        return tables

    def _tables(self, place: int, number: int) -> list[Node]:
        """The restaurant as this meal, if it is open for it."""
        meal, stay = self.meals[number], float(self.stay[place])
        first, last = meal.earliest, meal.latest + stay
        cut = [(max(a, first), min(b, last)) for a, b in self._visit_windows(place)[meal.day]]
        point = self.places.point(place)
        fitting = [self._only_on(meal.day, (a, b)) for a, b in cut if a + stay <= b]
        return [Node(point, False, windows, stay, number) for windows in fitting]

    def _visit_windows(self, place: int) -> list[list[Window]]:
        day, time = self.request.bookings.get(place, Booking())
        chosen = self.days if day is None else [day]
        days = [self.open_windows(place, each) if each in chosen else [] for each in self.days]
        if time is not None:
            return self._booked(place, time, list(chosen), days)
        if place in self.request.must:
            if not any(days):
                raise UsageError(self._never_open(place, day))
        elif self.markets[place]:
            days = [_not_before(MARKETS_FROM, windows, MORNING_ENDS) for windows in days]
        elif self.restaurants[place]:
            lunch = parse_time(self.settings.meals.lunch.earliest)
            days = [_not_before(lunch, windows, lunch) for windows in days]
        return days

    def _booked(
        self, place: int, time: int, days: list[int], opened: list[list[Window]]
    ) -> list[list[Window]]:
        """A ticket holds even where the hours on record say that the place is shut."""
        name = self.places.names[place]
        if not (days := [day for day in days if self.begins[day] <= time]):
            raise UsageError(
                f"{name} is booked for {clock(time)}, before the day begins. Give an earlier "
                "--start-time."
            )
        fitting = [day for day in days if any(a <= time < b for a, b in opened[day])]
        note = f"By its hours, {name} is shut at {clock(time)}. Check your booking."
        if not fitting and note not in self.notes:
            self.notes.append(note)
        window = (time, time + self.stay[place])
        return [[window] if day in (fitting or days) else [] for day in self.days]

    def _never_open(self, place: int, day: int | None) -> str:
        calendar, day = self.request.calendar, day or 0
        weekday = calendar.weekday(day)
        when = "" if weekday is None else f"on {WEEKDAYS[weekday].title()} "
        when += f"{calendar.date(day)} " if calendar.date(day) else ""
        hours = self.places.hours[place] or f"usually {kinds.assumed_hours(self.places, place)}"
        return (
            f"{self.places.names[place]} ({hours}) is not open for a stay of "
            f"{self.stay[place]:g} minutes {when}after {clock(self.begins[day])}. "
            "Change --day or --start-time."
        )

    def _day_ends(self) -> list[Node]:
        """Two nodes a day. A place at either end is visited once: first thing, or last."""
        request, days = self.request, len(self.days)
        points = [request.start, request.end] * days
        points[0], points[-1] = request.first_start or points[0], request.last_end or points[-1]
        nodes = [Node(point, False, [ANY_TIME] * days) for point in points]
        for position, point in ((0, points[0]), (-1, points[-1])):
            if point is None or point.place is None or point.place in request.must:
                continue
            if position and point == points[0]:
                continue
            window = self._end_window(point.place) if position else self._start_window(point.place)
            if window:
                nodes[position] = Node(point, True, [window] * days, self.stay[point.place])
            else:
                self.notes.append(
                    f"{point.name} is not open for a visit then, so the route only passes it."
                )
        return nodes

    def _start_window(self, place: int) -> Window | None:
        """The start's first window. The day waits for it to open, but not until another day."""
        latest = max(DAY_MINUTES, self.begins[0] + HALF_DAY)
        window = next((each for each in self.open_windows(place, 0) if each[0] < latest), None)
        if window and window[0] > self.begins[0]:
            self.begins[0] = window[0]
            name = self.places.names[place]
            self.notes.append(f"The route starts at {clock(window[0])}, when {name} opens.")
        return window

    def _end_window(self, place: int) -> Window | None:
        """The end's latest window in which the stay can be over by the end of the last day."""
        deadline = self.begins[-1] + self.lengths[-1]
        opened = [each for each in self.open_windows(place, self.days[-1]) if each[0] < deadline]
        in_time = [each for each in opened if each[0] + self.stay[place] <= deadline]
        return in_time[-1] if in_time else next(iter(opened), None)


def _not_before(time: float, windows: list[Window], unless_over_by: float) -> list[Window]:
    return [(a if b <= unless_over_by else max(a, time), b) for a, b in windows]


def _spread(points: list[Point], count: int) -> list[Point]:
    """The first `count` of the points that are not beside an earlier one, as bare positions."""
    lat, lon = np.array([[point.lat for point in points], [point.lon for point in points]])
    close = distance_km(lat[:, None], lon[:, None], lat, lon) < MEAL_SPOT_KM
    kept: list[int] = []
    for number in range(len(points)):
        if len(kept) < count and not close[number, kept].any():
            kept.append(number)
    return [points[number]._replace(place=None) for number in kept]
