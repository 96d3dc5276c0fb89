"""`recs routes`: the planner's routes as a report, with a timetable, totals and notes."""

from collections.abc import Callable
from itertools import groupby
from operator import attrgetter

from recs_cli.core.errors import UsageError
from recs_cli.core.report import Column, Report, Row, Section
from recs_cli.core.text import counted, first_few
from recs_cli.routes.clock import WEEKDAYS, clock, parse_weekday
from recs_cli.routes.parsing.opening_hours import parse_week
from recs_cli.routes.planning.planner import Planner
from recs_cli.routes.planning.remedies import remedy
from recs_cli.routes.planning.request import Request, Stop
from recs_cli.routes.queries.guide import Guide
from recs_cli.routes.queries.interests import Wishes
from recs_cli.routes.queries.map_layers import backdrop_layer, route_layers
from recs_cli.routes.queries.reasons import reasons

LONG_WALK_MIN = 40
_BY = {
    "walk": "on foot",
    "cycle": "by bicycle",
    "drive": "by car",
    "transit": "by public transport",
}


def fill_itinerary(report: Report, guide: Guide, wishes: Wishes, request: Request) -> None:
    """Plan the request, and put the routes in the report."""
    settings = guide.settings
    planner = Planner(request, settings)
    if not (routes := planner.routes(settings.length("routes"))):
        raise UsageError(remedy(request, settings))
    why = reasons(guide, wishes, for_trip=not settings.plan.hours)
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
    report.layers = [*route_layers(tables, settings.plan.days), backdrop_layer(request, routes[0])]
    report.title = _title(guide)
    report.notes.append(planner.router.note)
    report.columns = _columns(len(routes), settings.plan.days, settings.travel.mode)
    if len(routes) > 1:
        totals = [{"route": n, **_totals(route, request)} for n, route in enumerate(routes, 1)]
        columns = [Column(key, format="{:.1f}" if "_" in key else "") for key in totals[0]]
        report.details.append(Section("routes", "Routes compared", totals, columns))


def _columns(routes: int, days: int, mode: str) -> list[Column]:
    columns = []
    if routes > 1:
        columns.append(Column("route"))
    if days > 1:
        columns.append(Column("day"))
    columns += [
        Column("arrival", "arrive"),
        Column("name"),
        Column("stay_min", "stay", "{:.0f} min"),
        Column("leg_km", "leg", "{:.1f} km"),
    ]
    if mode != "walk":
        columns.append(Column("leg_by", "by"))
    return [*columns, Column("why", below=True)]


def _row(guide: Guide, request: Request, why: Callable[[int], str], stop: Stop) -> Row:
    place = stop.point.place
    if stop.kind != "visit":
        returning = stop.kind == "end" and request.start == request.end
        reason = "back at your start" if returning else f"your {stop.kind}"
    else:
        assert place is not None
        reason = "you asked for it" if place in request.must else why(place)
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
        "leg_km": round(stop.leg.km, 3),
        "leg_min": round(stop.leg.minutes, 1),
        "leg_by": stop.leg.mode,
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
    days = [sum(stop.leg.minutes + stop.wait + stop.stay for stop in day) for day in _days(route)]
    return {
        "stops": sum(stop.visited for stop in route),
        "total_min": round(sum(days), 1),
        **({"longest_day_min": round(max(days), 1)} if len(days) > 1 else {}),
        "travel_min": round(sum(stop.leg.minutes for stop in route), 1),
        "distance_km": round(sum(stop.leg.km for stop in route), 2),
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
    longest = max((stop.leg.minutes for stop in best), default=0)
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
