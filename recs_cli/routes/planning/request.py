"""What the planner is asked, and the stops that it answers with."""

from typing import NamedTuple

import numpy as np
from msgspec import Struct, field

from recs_cli.routes.data.city import Places, Point
from recs_cli.routes.data.city_map import CityMap
from recs_cli.routes.planning.calendar import Calendar
from recs_cli.routes.planning.travel import Leg


class Booking(NamedTuple):
    """When a required place is to be visited. None leaves the choice to the planner."""

    day: int | None = None  # from 0
    time: int | None = None  # minutes after midnight


UNBOOKED = Booking()


class Request(Struct, frozen=True):
    """The places to choose from, and what the traveller has fixed."""

    places: Places
    stay: np.ndarray  # minutes at each place
    start: Point | None  # of each day; None lets the planner choose
    end: Point | None
    must: list[int]
    allowed: np.ndarray  # marks the places that may be chosen
    appeal: np.ndarray  # each place's score, which a route adds up
    wished: np.ndarray  # marks the places that fit an interest, of which there can't be too many
    calendar: Calendar
    map: CityMap | None = None
    bookings: dict[int, Booking] = field(default_factory=dict)  # for places of `must`
    first_start: Point | None = None  # instead of `start`, on the first day
    last_end: Point | None = None

    @property
    def timed(self) -> list[int]:
        """The places that are booked for a time."""
        return [place for place, booking in self.bookings.items() if booking.time is not None]

    @property
    def ends(self) -> list[Point]:
        return list(filter(None, (self.first_start, self.start, self.end, self.last_end)))


class Stop(NamedTuple):
    """One line of a timetable. Times are in minutes."""

    day: int  # from 0
    kind: str  # start, visit, meal or end
    point: Point
    visited: bool  # false for a meal, and where the day only leaves from or returns to the point
    arrival: float  # after midnight
    wait: float  # for the place to open
    stay: float
    leg: Leg  # from the stop before
    meal: str = ""  # lunch or dinner
    eatery: int | None = None  # a meal's place among the map's eateries
