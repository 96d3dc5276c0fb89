"""`recs routes`: turns what a traveller typed into a request, and its routes into a report."""

from collections.abc import Callable, Sequence
from itertools import groupby
from operator import attrgetter, itemgetter

import numpy as np

from recs_cli.core.errors import UsageError
from recs_cli.core.geo.geography import distance_km
from recs_cli.core.maths.ranking import top_k
from recs_cli.core.report import Column, Layer, Marker, Report, Row, Section
from recs_cli.core.text import counted, first_few
from recs_cli.routes.data.city import Trip
from recs_cli.routes.models.paper.terms import in_category
from recs_cli.routes.planning.opening_hours import WEEKDAYS, clock, parse_week, parse_weekday
from recs_cli.routes.planning.planner import Planner, Request, Stop, leg_minutes
from recs_cli.routes.planning.remedies import remedy
from recs_cli.routes.queries.appeal import Guide, Point, Wishes

LONG_WALK_MIN = 40
BACKDROP_PLACES = 100
_BY = {
    "walk": "on foot",
    "cycle": "by bicycle",
    "drive": "by car",
    "transit": "by public transport",
}


def make_request(
    guide: Guide,
    wishes: Wishes,
    start: str | None,
    end: str | None,
    must: Sequence[str],
    avoid: Sequence[str],
) -> Request:
    first, last = (None if typed is None else guide.point(typed) for typed in (start, end))
    ends = [point for point in (first, last) if point]
    required = sorted({guide.place(typed) for typed in must} - {point.place for point in ends})
    allowed = guide.open_to(wishes, ends + [guide.at(place) for place in required])
    for typed in avoid:
        # A category gives way to a --must inside it. A place that is named both ways is a mistake.
        categories = [in_category(guide.places, part) for part in guide.listed(typed)]
        if all(category.any() for category in categories):
            allowed &= ~np.any(categories, axis=0)
        elif (place := guide.place(typed)) in required + [point.place for point in ends]:
            raise UsageError(
                f"{guide.places.names[place]} is both asked for and in --avoid. Drop one."
            )
        else:
            allowed[place] = False
    appeal = guide.appeal(wishes, allowed)
    plan = guide.settings.plan
    if plan.stops and not plan.hours:
        # No time limit holds the stops together, so they are scored as stops of this very trip.
        anchors = [_nearest(guide, point) for point in ends]
        anchors = anchors or required[:1] or [int(np.argmax(appeal * allowed))]
        between = max(plan.stops * plan.days - len(set(anchors)), 1)
        inner = allowed & ~np.isin(np.arange(len(allowed)), anchors)
        appeal, alone = guide.appeal(wishes, inner, Trip(anchors[0], anchors[-1], between)), appeal
        appeal[anchors] = alone[anchors]
    return Request(first, last, required, allowed, appeal)


def fill_itinerary(report: Report, guide: Guide, wishes: Wishes, request: Request) -> None:
    """Plan the request, and put the routes in the report."""
    settings = guide.settings
    planner = Planner(guide, request, settings)
    if not (routes := planner.routes(settings.length("routes"))):
        raise UsageError(remedy(guide, request))
    why = guide.reasons(wishes, for_trip=not settings.plan.hours)
    tables = [
        [
            {"route": number, "rank": rank, **_row(guide, request, why, stop)}
            for rank, stop in enumerate(route, 1)
        ]
        for number, route in enumerate(routes, 1)
    ]
    report.results = [row for table in tables for row in table]
    report.scores = _totals(routes[0], request)
    report.notes += planner.notes + _notes(guide, routes)
    report.layers = [*_layers(guide, tables), _backdrop(guide, request, routes)]
    report.title = _title(guide)
    report.notes.append(
        "Legs are estimated from straight lines; their times allow "
        f"{settings.travel.detour - 1:.0%} more for streets."
    )
    report.columns = [
        *[Column("route")] * (len(routes) > 1),
        *[Column("day")] * (settings.plan.days > 1),
        Column("arrival", "arrive"),
        Column("name"),
        Column("stay_min", "stay", "{:.0f} min"),
        Column("leg_km", "leg", "{:.1f} km"),
        *[Column("leg_by", "by")] * (settings.travel.mode != "walk"),
        Column("why", below=True),
    ]
    if len(routes) > 1:
        totals = [{"route": n, **_totals(route, request)} for n, route in enumerate(routes, 1)]
        columns = [Column(key, format="{:.1f}" if "_" in key else "") for key in totals[0]]
        report.details.append(Section("routes", "Routes compared", totals, columns))


def _nearest(guide: Guide, point: Point) -> int:
    if point.place is not None:
        return point.place
    return int(distance_km(point.lat, point.lon, guide.places.lat, guide.places.lon).argmin())


def _row(guide: Guide, request: Request, why: Callable[[int], str], stop: Stop) -> Row:
    place, travel = stop.point.place, guide.settings.travel
    if stop.kind != "visit":
        returning = stop.kind == "end" and request.start == request.end
        reason = "back at your start" if returning else f"your {stop.kind}"
    else:
        assert place is not None
        reason = "you asked for it" if place in request.must else why(place)
    walked = stop.leg_min >= leg_minutes(np.array(stop.leg_km), travel, "walk") - 1e-6
    if stop.wait >= 1:
        reason = f"opens {clock(stop.arrival + stop.wait)}; {reason}"
    return {
        "day": stop.day + 1,
        "id": None if place is None else str(guide.places.ids[place]),
        "name": stop.point.name,
        "category": None if place is None else str(guide.places.categories[place]),
        "kind": stop.kind,
        "arrival": clock(stop.arrival),
        "wait_min": round(stop.wait, 1),
        "stay_min": round(stop.stay, 1),
        "departure": clock(stop.arrival + stop.wait + stop.stay),
        "leg_km": round(stop.leg_km, 3),
        "leg_min": round(stop.leg_min, 1),
        "leg_by": "walk" if walked else travel.mode,
        "score": round(_score(request, stop), 6),
        "lat": stop.point.lat,
        "lon": stop.point.lon,
        "why": reason,
    }


def _score(request: Request, stop: Stop) -> float:
    return float(request.appeal[stop.point.place]) if stop.visited else 0.0


def _days(route: list[Stop]) -> list[list[Stop]]:
    return [list(stops) for _, stops in groupby(route, attrgetter("day"))]


def _totals(route: list[Stop], request: Request) -> Row:
    days = [sum(stop.leg_min + stop.wait + stop.stay for stop in day) for day in _days(route)]
    return {
        "stops": sum(stop.visited for stop in route),
        "total_min": round(sum(days), 1),
        **({"longest_day_min": round(max(days), 1)} if len(days) > 1 else {}),
        "travel_min": round(sum(stop.leg_min for stop in route), 1),
        "distance_km": round(sum(stop.leg_km for stop in route), 2),
        "score": round(sum(_score(request, stop) for stop in route), 6),
    }


def _title(guide: Guide) -> str:
    plan = guide.settings.plan
    length = counted(plan.stops or 0, "stop")
    if plan.hours:
        length = "1 hour" if plan.hours == 1 else f"{plan.hours:g} hours"
    days = f"{plan.days} days of " if plan.days > 1 else ""
    title = f"{guide.city.name}: {days}{length} {_BY[guide.settings.travel.mode]}"
    if plan.day:
        title += f", {'from' if days else 'on'} {WEEKDAYS[parse_weekday(plan.day)].title()}"
    return title


def _notes(guide: Guide, routes: list[list[Stop]]) -> list[str]:
    settings, best, notes = guide.settings, routes[0], []
    plan, loosen = settings.plan, "Give more --hours, a faster --mode or another --start-time"
    visited = [stop for stop in best if stop.visited]
    if plan.stops and len(visited) < plan.stops * plan.days:
        notes.append(
            f"Only {len(visited)} of {plan.stops * plan.days} stops are open, new and within "
            "reach. Spread them over more --days, or take a faster --mode."
        )
    elif not plan.stops and (idle := plan.days - len({s.day for s in best if s.kind == "visit"})):
        when = "" if idle == plan.days else f" on {counted(idle, 'day')}"
        notes.append(f"No further place is open, new and within reach{when}. {loosen}.")
    if len(routes) < settings.length("routes"):
        notes.append(f"Only {counted(len(routes), 'route')} with really different stops came up.")
    longest = max((stop.leg_min for stop in best), default=0)
    if settings.travel.mode == "walk" and longest > LONG_WALK_MIN:
        notes.append(f"One leg is a {longest:.0f}-minute walk. --mode transit rides the long ones.")
    places = [stop.point.place for stop in visited if stop.point.place is not None]
    closures = [closure for place in places if (closure := _closure(guide, place))]
    if closures and not plan.day:
        notes.append(f"Closed on some days: {first_few(closures, 4)}. --day plans around that.")
    return notes


def _closure(guide: Guide, place: int) -> str:
    week = parse_week(str(guide.places.hours[place]))
    shut = [day[:3].title() for day, windows in zip(WEEKDAYS, week, strict=True) if not windows]
    return f"{guide.places.names[place]} ({', '.join(shut)})" if shut else ""


def _layers(guide: Guide, tables: list[list[Row]]) -> list[Layer]:
    """A line for each day of each route. Alternatives wait until the reader ticks them."""
    layers = []
    for number, table in enumerate(tables, 1):
        route = f"Route {number}" if len(tables) > 1 else "Route"
        for day, rows in groupby(table, itemgetter("day")):
            name = f"{route}, day {day}" if guide.settings.plan.days > 1 else route
            markers = [_marker(order, row) for order, row in enumerate(rows, 1)]
            layers.append(Layer(name, markers, joined=True, hidden=number > 1))
    return layers


def _marker(order: int, row: Row) -> Marker:
    text = f"{row['arrival']} to {row['departure']}: {row['why']}"
    return Marker(row["lat"], row["lon"], row["name"], str(order), text)


def _backdrop(guide: Guide, request: Request, routes: list[list[Stop]]) -> Layer:
    """The best of the other places, which give a map its bearings even without its tiles."""
    others = request.allowed.copy()
    others[[stop.point.place for stop in routes[0] if stop.point.place is not None]] = False
    best = top_k(np.where(others, request.appeal, -np.inf), BACKDROP_PLACES).tolist()
    points = {guide.at(place): str(guide.places.descriptions[place]) for place in best}
    markers = [
        Marker(point.lat, point.lon, point.name, text=text) for point, text in points.items()
    ]
    return Layer("Other places", markers, faint=True)
