"""A stop of a route as a row of the report."""

from collections.abc import Callable

from recs_cli.core.report import Row
from recs_cli.routes.clock import DAY_MINUTES, WEEKDAYS, clock
from recs_cli.routes.data.city import Places
from recs_cli.routes.parsing.opening_hours import read_hours
from recs_cli.routes.planning.calendar import Calendar
from recs_cli.routes.planning.request import UNBOOKED, Request, Stop

BY_MODE = {
    "walk": "on foot",
    "cycle": "by bicycle",
    "drive": "by car",
    "transit": "by public transport",
}


def day_name(calendar: Calendar, day: int) -> str:
    """`Friday 14 May 2027`, `Friday`, or nothing for a plan without a day."""
    weekday, date = calendar.weekday(day), calendar.date(day)
    name = "" if weekday is None else WEEKDAYS[weekday].title()
    return f"{name} {date.day} {date:%B %Y}" if date else name


def stop_score(request: Request, stop: Stop) -> float:
    return float(request.appeal[stop.point.place]) if stop.visited else 0.0


def stop_cell(request: Request, stop: Stop, column: str) -> str | None:
    """A column of Places for the stop's place or eatery. None for a bare position."""
    places: Places = request.places
    row = stop.point.place
    if stop.eatery is not None and request.map:
        places, row = request.map.eateries, stop.eatery
    return None if row is None else str(getattr(places, column)[row])


def stop_row(request: Request, why: Callable[[int], str], stop: Stop) -> Row:
    begins, date = stop.arrival + stop.wait, request.calendar.date(stop.day)
    text = (stop_cell(request, stop, "hours") or "") if stop.stay else ""
    hours = read_hours(text)
    reason = _reason(request, why, stop)
    if text and not hours:
        reason = f"hours not understood, check: {text[:60]}; {reason}"
    elif hours and hours.doubtful:
        reason = f"check its hours: {text[:80]}; {reason}"
    windows = request.calendar.windows(text, stop.day) if hours else ()
    closes = [b for a, b in windows if a <= begins + 1e-6 < b < 2 * DAY_MINUTES]
    return {
        "day": stop.day + 1,
        "id": stop_cell(request, stop, "ids"),
        "name": stop.point.name,
        "category": stop_cell(request, stop, "categories"),
        "kind": stop.kind,
        "arrival": clock(stop.arrival),
        "wait_min": round(stop.wait, 1),
        "stay_min": round(stop.stay, 1),
        "departure": clock(begins + stop.stay),
        "leg_km": round(stop.leg.km, 3),
        "leg_min": round(stop.leg.minutes, 1),
        "leg_by": stop.leg.mode,
        "score": round(stop_score(request, stop), 6),
        "lat": stop.point.lat,
        "lon": stop.point.lon,
        "why": reason,
        "date": date and date.isoformat(),
        "leg_estimated": bool(stop.leg.estimated),
        "closes": clock(closes[0]) if closes else None,
        "hours_unread": bool(text and not hours),
    }


def _reason(request: Request, why: Callable[[int], str], stop: Stop) -> str:
    place, begins = stop.point.place, clock(stop.arrival + stop.wait)
    booking = UNBOOKED if place is None else request.bookings.get(place, UNBOOKED)
    if booking.time is not None and stop.stay:
        return f"{stop.meal} booked for {begins}".strip()
    if stop.kind == "meal":
        cuisine = stop_cell(request, stop, "descriptions") if stop.eatery is not None else ""
        reason = f"{stop.meal} at {begins}" if stop.wait >= 1 else stop.meal
        return f"{reason}: {cuisine}" if cuisine else reason
    if stop.kind == "visit":
        assert place is not None
        reason = "you asked for it" if place in request.must else why(place)
    else:
        returning = stop.kind == "end" and stop.point == request.start
        reason = "back at your start" if returning else f"your {stop.kind}"
    if stop.wait < 1:
        return reason
    return f"{'opens' if stop_cell(request, stop, 'hours') else 'from'} {begins}; {reason}"
