"""Turns what a traveller typed into a request for the planner."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from recs_cli.core.errors import UsageError
from recs_cli.core.text import counted
from recs_cli.routes.data.city import Point, Trip
from recs_cli.routes.parsing.bookings import split_booking
from recs_cli.routes.planning.calendar import Calendar
from recs_cli.routes.planning.kinds import indoors
from recs_cli.routes.planning.request import UNBOOKED, Booking, Request
from recs_cli.routes.queries.appeal import allowed_places, place_appeal, within_reach
from recs_cli.routes.queries.guide import Guide
from recs_cli.routes.queries.interests import Wishes, in_category, split_list


class Ends(NamedTuple):
    """Where the days begin and end, as typed."""

    start: str | None
    end: str | None
    hotel: str | None
    first_start: str | None
    last_end: str | None


def make_request(
    guide: Guide, wishes: Wishes, typed: Ends, must: Sequence[str], avoid: Sequence[str]
) -> tuple[Request, list[str]]:
    """Look up the named places and score the rest, with notes. A bad name is a UsageError."""
    places, plan = guide.places, guide.settings.plan
    start, end, first_start, last_end = _points(guide, typed)
    ends = list(filter(None, (first_start, start, end, last_end)))
    bookings = _bookings(guide, must)
    visited = {point.place for point in (first_start or start, last_end or end) if point}
    bookings = {p: when for p, when in bookings.items() if p not in visited or when != UNBOOKED}
    required = sorted(bookings)
    anchors = ends + [places.point(place) for place in required]
    allowed = allowed_places(guide, wishes, anchors)
    allowed &= ~_avoided(guide, avoid, [point.place for point in anchors])
    allowed, notes = within_reach(guide, allowed, anchors)
    if plan.indoor:
        allowed, more = _under_a_roof(guide, allowed)
        notes += more
    if plan.days > 1 and any(when.day is None and when.time for when in bookings.values()):
        notes.append("A booking without a day is put on any. Fix it as in 'PLACE@day 2 14:00'.")
    request = Request(
        places,
        guide.facts.stay,
        start,
        end,
        required,
        allowed,
        _appeal(guide, wishes, allowed, ends, required),
        wished=np.any([np.zeros(len(allowed)), *wishes.interests.values()], axis=0),
        calendar=Calendar(plan.day, *places.middle),
        map=guide.city.map,
        bookings={place: when for place, when in bookings.items() if when != UNBOOKED},
        first_start=first_start,
        last_end=last_end,
    )
    return request, notes


def _points(guide: Guide, typed: Ends) -> tuple[Point | None, ...]:
    start, end, hotel, first_start, last_end = (
        None if text is None else guide.lookup.point(text) for text in typed
    )
    if not hotel:
        return start, end, first_start, last_end
    if (start and first_start) or (end and last_end):
        raise UsageError(
            "With --hotel, --start is --first-start and --end is --last-end. Give one."
        )
    hotel = hotel._replace(place=None)  # slept at, not visited
    return hotel, hotel, first_start or start, last_end or end


def _bookings(guide: Guide, must: Sequence[str]) -> dict[int, Booking]:
    plan = guide.settings.plan
    bookings: dict[int, Booking] = {}
    for typed in must:
        name, *when = split_booking(typed, plan.day, plan.days)
        if typed in guide.places.names:
            name, when = typed, []
        place, booking = guide.lookup.place(name), Booking(*when)
        earlier = bookings.get(place, UNBOOKED)
        if UNBOOKED not in (earlier, booking) and earlier != booking:
            raise UsageError(f"{guide.places.names[place]} is booked twice. Keep one.")
        bookings[place] = earlier if booking == UNBOOKED else booking
    return bookings


def _avoided(guide: Guide, avoid: Sequence[str], asked: list[int | None]) -> np.ndarray:
    avoided = np.zeros(guide.city.size, bool)
    for typed in avoid:
        # A category gives way to a --must inside it. A place that is named both ways is a mistake.
        categories = [in_category(guide.places, part) for part in split_list(guide.places, typed)]
        if all(category.any() for category in categories):
            avoided |= np.any(categories, axis=0)
        elif (place := guide.lookup.place(typed)) in asked:
            raise UsageError(
                f"{guide.places.names[place]} is both asked for and in --avoid. Drop one."
            )
        else:
            avoided[place] = True
    return avoided


def _under_a_roof(guide: Guide, allowed: np.ndarray) -> tuple[np.ndarray, list[str]]:
    roofed = indoors(guide.places)
    if np.isnan(roofed).all():
        raise UsageError("--indoor needs a category column, to tell which places have a roof.")
    unknown = int((allowed & np.isnan(roofed)).sum())
    notes = [f"Left out {counted(unknown, 'place')} not known to have a roof."] if unknown else []
    return allowed & (roofed == 1), notes


def _appeal(
    guide: Guide, wishes: Wishes, allowed: np.ndarray, ends: list[Point], required: list[int]
) -> np.ndarray:
    appeal, plan = place_appeal(guide, wishes, allowed), guide.settings.plan
    if plan.hours or not plan.stops:
        return appeal
    # No time limit holds the stops together, so they are scored as stops of this very trip.
    anchors = [guide.lookup.nearest_place(point) for point in ends]
    anchors = anchors or required[:1] or [int(np.argmax(appeal * allowed))]
    between = max(plan.stops * plan.days - len(set(anchors)), 1)
    inner = allowed & ~np.isin(np.arange(len(allowed)), anchors)
    on_trip = place_appeal(guide, wishes, inner, Trip(anchors[0], anchors[-1], between))
    on_trip[anchors] = appeal[anchors]
    return on_trip
