"""`recs routes`: the planner's routes as a report, with a timetable, totals and notes."""

from itertools import groupby
from operator import attrgetter

from recs_cli.core.errors import UsageError
from recs_cli.core.report import Report, Row, Section
from recs_cli.core.text import counted, duration, first_few
from recs_cli.routes.clock import WEEKDAYS
from recs_cli.routes.parsing.opening_hours import Hours, is_unread, read_hours
from recs_cli.routes.planning.calendar import opens_by_day, usual_week
from recs_cli.routes.planning.planner import Planner
from recs_cli.routes.planning.remedies import remedy
from recs_cli.routes.planning.request import Request, Stop
from recs_cli.routes.queries.guide import Guide
from recs_cli.routes.queries.interests import Wishes
from recs_cli.routes.queries.map_layers import backdrop_layer, route_layers
from recs_cli.routes.queries.reasons import reasons
from recs_cli.routes.queries.stop_rows import BY_MODE, day_name, stop_row, stop_score
from recs_cli.routes.queries.tables import stop_columns, total_columns

LONG_WALK_MIN = 40
EARLY_END_MIN = 90  # a day that leaves so much of its time unused says why
SHORT_LIST_GAP = 1 / 3  # a plan that lacks no more than this share of the places names them


def fill_itinerary(report: Report, guide: Guide, wishes: Wishes, request: Request) -> None:
    """Plan the request, and put the routes in the report."""
    settings = guide.settings
    planner = Planner(request, settings)
    if not (routes := planner.routes(settings.length("routes"))):
        raise UsageError(remedy(request, settings))
    why = reasons(guide, wishes, for_trip=not settings.plan.hours)
    tables = [
        [
            {"route": number, "rank": rank, **stop_row(request, why, stop)}
            for rank, stop in enumerate(route, 1)
        ]
        for number, route in enumerate(routes, 1)
    ]
    report.results = rows = [row for table in tables for row in table]
    report.scores = _totals(routes[0], request)
    report.notes += planner.notes + _notes(guide, routes) + _hours_notes(request, routes[0])
    report.notes += _early_ends(planner, routes[0]) + _left_out(planner, routes[0])
    report.layers = [*route_layers(request, routes, tables), backdrop_layer(request, routes[0])]
    report.time_zone = request.calendar.time_zone
    report.title = _title(guide, request, rows)
    report.columns = stop_columns(rows, len(routes), settings.plan.days)
    if len(routes) > 1:
        totals = [{"route": n, **_totals(route, request)} for n, route in enumerate(routes, 1)]
        report.details.append(
            Section("routes", "Routes compared", totals, total_columns(totals[0]))
        )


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
        "score": round(sum(stop_score(request, stop) for stop in route), 6),
    }


def _title(guide: Guide, request: Request, rows: list[Row]) -> str:
    plan, mode = guide.settings.plan, guide.settings.travel.mode
    length = counted(plan.stops or 0, "stop")
    if plan.hours:
        hours = plan.day_hours if isinstance(plan.hours, list) else [plan.hours]
        length = "1 hour" if hours == [1] else f"{', '.join(f'{each:g}' for each in hours)} hours"
    days = f"{plan.days} days of " if plan.days > 1 else ""
    by = BY_MODE.get(mode, BY_MODE["walk"])
    if mode == "auto" and any(row["leg_by"] == "transit" for row in rows):
        by += f" and {BY_MODE['transit']}"
    title = f"{guide.city.name}: {days}{length} {by}"
    if plan.day:
        title += f", {'from' if days else 'on'} {day_name(request.calendar, 0)}"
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
        notes.append(f"One leg is a walk of {duration(longest)}. --mode auto rides the long ones.")
    return notes


def _early_ends(planner: Planner, route: list[Stop]) -> list[str]:
    """The note for days that run out of sights allowed long before they run out of time."""
    plan = planner.plan
    ends = {stop.day: stop.arrival + stop.wait + stop.stay for stop in route}
    early = [
        day
        for day in ([] if plan.stops else planner.full_days(route))
        if plan.start_times[day] + 60 * plan.day_hours[day] - ends[day] > EARLY_END_MIN
    ]
    if not early:
        return []
    which = "The day ends" if plan.days == 1 else counted(len(early), "day ends", "days end")
    return [f"{which} early, with the most sights of a {plan.pace} pace. --pace packed adds more."]


def _left_out(planner: Planner, route: list[Stop]) -> list[str]:
    """The note for a list so short that the plan holds most of it, and a gap is easily missed."""
    request, seen = planner.request, {stop.point.place for stop in route}
    sights = (request.allowed & ~planner.maker.restaurants).nonzero()[0].tolist()
    missing = [str(request.places.names[place]) for place in sights if place not in seen]
    if planner.plan.stops or not 0 < len(missing) <= len(sights) * SHORT_LIST_GAP:
        return []
    return [f"Not in the plan: {first_few(missing)}. --must keeps a place, or says why it can't."]


def _hours_notes(request: Request, route: list[Stop]) -> list[str]:
    """What the plan could not know about opening hours, and the holidays that it did."""
    places, calendar, notes = request.places, request.calendar, []
    if not (places.hours != "").any():
        return ["The data has no opening hours at all: check them before you go."]
    visited = [s.point.place for s in route if s.visited and s.point.place is not None]
    texts = {str(places.names[place]): str(places.hours[place]) for place in visited}
    known = {name: hours for name, text in texts.items() if (hours := read_hours(text))}
    if request.map and (lacking := sum(not text or is_unread(text) for text in texts.values())):
        notes.append(f"Hours are guessed for {lacking} of the {len(texts)} stops: check them.")
    closures = _closures(known) if calendar.first_weekday is None else []
    if closures:
        notes.append(f"Closed on some days: {first_few(closures, 4)}. Give --day a date.")
    elif not calendar.first_date:
        if seasonal := [name for name, hours in known.items() if hours.seasonal]:
            notes.append(f"Hours vary by date at {first_few(seasonal, 3)}. Give --day a date.")
    elif not calendar.knows_holidays:
        notes.append("This country's public holidays are not known: check for them.")
    else:
        days = filter(calendar.is_holiday, sorted({stop.day for stop in route}))
        notes += [
            f"{day_name(calendar, day)} is a public holiday: more may be shut than the data says."
            for day in days
        ]
    return notes


def _closures(known: dict[str, Hours]) -> list[str]:
    """The places that are shut on some weekdays, each like `Albertina (Mon, Tue)`."""
    closures = []
    for name, hours in known.items():
        week = zip(WEEKDAYS, usual_week(hours), strict=True)
        if days := [day[:3].title() for day, windows in week if not opens_by_day(windows)]:
            closures.append(f"{name} ({', '.join(days)})")
    return closures
