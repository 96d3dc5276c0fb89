"""What the planner is asked, and the stops that it answers with."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from recs_cli.routes.data.city import Places, Point
from recs_cli.routes.planning.travel import Leg


@dataclass(frozen=True)
class Request:
    """The places to choose from, and what the traveller has fixed."""

    places: Places
    stay: np.ndarray  # minutes at each place
    start: Point | None  # None lets the planner choose
    end: Point | None
    must: list[int]
    allowed: np.ndarray  # marks the places that may be chosen
    appeal: np.ndarray  # each place's score, which a route adds up

    @property
    def ends(self) -> list[Point]:
        return [point for point in (self.start, self.end) if point]


class Stop(NamedTuple):
    """One line of a timetable. Times are in minutes."""

    day: int  # from 0
    kind: str  # start, visit or end
    point: Point
    visited: bool  # false where the day only leaves from or returns to the point
    arrival: float  # after midnight
    wait: float  # for the place to open
    stay: float
    leg: Leg  # from the stop before
