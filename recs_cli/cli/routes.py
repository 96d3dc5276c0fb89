"""`recs routes`: plan a route, rank places, show a profile, match check-ins, evaluate."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from recs_cli.cli.commands import NoQuery, group, ids_from, query, subcommand
from recs_cli.cli.consent import YES, with_consent
from recs_cli.cli.flags import (
    EXPERIMENT,
    EXPORT_SPLITS,
    MAP,
    PARALLEL,
    Flag,
    K,
    method_flag,
    methods_flag,
)
from recs_cli.core.errors import UsageError

if TYPE_CHECKING:
    from recs_cli.cli.run import Run
    from recs_cli.core.report import Report

app = group("routes")

METHODS = ("ranker", "paper", "fuzzy", "ease", "popular")
PACES = ("relaxed", "normal", "packed")
CITY = Flag("--city", "city", "A city of the data, or any other town.", list[str], "NAME")
POIS = Flag("--pois", "pois", "Your places: a table, GeoJSON, KML, GPX or names.", Path, "FILE")
CHECK_INS = Flag("--checkins", "checkins", "Your check-ins: user, time, lat, lon.", Path, "FILE")
OSM = Flag("--osm", "osm", "An OpenStreetMap extract: sights and streets.", Path, "FILE")
FILES = (
    OSM,
    YES,
    POIS,
    Flag("--visits", "visits", "Your visits: user, place, time.", Path, "FILE"),
    CHECK_INS,
    Flag("--users", "users", "Demographics: user and any attributes.", Path, "FILE"),
)
LENGTH = (
    Flag("--hours", "plan.hours", "Hours for each day, with stays; or 8,8,3.", str, "H"),
    Flag("--stops", "plan.stops", "Places a day, with the start and the end.", int, "N"),
    Flag("--days", "plan.days", "Plan several days; no place repeats.", int, "N"),
    Flag("--day", "plan.day", "First weekday or date, for opening hours.", str, "DAY"),
    Flag("--start-time", "plan.start_time", "When a day begins.", str, "HH:MM"),
    Flag(
        "--mode",
        "travel.mode",
        "auto (walk, but ride long legs), walk, cycle, drive or transit.",
        str,
        "MODE",
        ("auto", "walk", "cycle", "drive", "transit"),
    ),
    Flag("--pace", "plan.pace", "relaxed, normal or packed.", str, "PACE", PACES),
    Flag("--no-meals", "meals.skip", "Keep no time for lunch or dinner.", bool),
    Flag("--indoor", "plan.indoor", "Only places under a roof, for rain.", bool),
)
PREVIEW_ROWS = 15


def _option(name: str, metavar: str, text: str) -> object:
    return typer.Option(name, metavar=metavar, help=text, show_default=False)


User = Annotated[str | None, _option("--user", "ID", "A user of the data.")]
Interests = Annotated[
    list[str] | None,
    _option("--interest", "WORD", "A category or a word, such as art. Repeatable."),
]


def _exporter(path: Path, day: str | None) -> Callable[["Report"], str]:
    from recs_cli.output import tracks
    from recs_cli.output.calendars import icalendar
    from recs_cli.routes.clock import parse_date

    if path.suffix.lower() == ".ics":
        if not parse_date(day or ""):
            raise UsageError("A calendar needs dates. Give the first, as in --day 2027-05-14.")
        return icalendar
    writers = {".gpx": tracks.gpx, ".geojson": tracks.geojson, ".json": tracks.geojson}
    if not (write := writers.get(path.suffix.lower())):
        raise UsageError(f"--export writes .gpx, .geojson or .ics, not '{path.name}'.")
    return lambda report: write(report.title, report.layers, report.data.get("credit", ""))


@query(
    app,
    CITY,
    *LENGTH,
    Flag("--k", "k", "How many routes that really differ.", int, "N"),
    method_flag(*METHODS),
    MAP,
    Flag("--export", "", "Also save the routes as .gpx, .geojson or .ics.", Path, "FILE"),
    *FILES,
    examples=[
        'recs routes --city toronto --start "CN Tower" --hours 5',
        "recs routes --city vienna --days 2 --day saturday --mode transit",
        "recs routes --interest art --stops 5 --k 3",
        "recs routes --pois places.csv --start 48.2,16.37 --end 48.2,16.37",
    ],
)
def routes(
    run: "Run",
    start: Annotated[str | None, _option("--start", "PLACE", "A name, an id or lat,lon.")] = None,
    end: Annotated[
        str | None, _option("--end", "PLACE", "Likewise; the start for a round trip.")
    ] = None,
    hotel: Annotated[
        str | None, _option("--hotel", "PLACE", "A name or address: days start and end here.")
    ] = None,
    first_start: Annotated[
        str | None, _option("--first-start", "PLACE", "Where the first day starts instead.")
    ] = None,
    last_end: Annotated[
        str | None, _option("--last-end", "PLACE", "Where the last day ends instead.")
    ] = None,
    user: User = None,
    interests: Interests = None,
    must: Annotated[
        list[str] | None,
        _option("--must", "PLACE", "A place to include; PLACE@14:00 if booked. Repeatable."),
    ] = None,
    avoid: Annotated[
        list[str] | None, _option("--avoid", "PLACE", "A place or category to skip. Repeatable.")
    ] = None,
) -> "Report":
    """Plan a day or several in a city, from where other travellers went."""
    from recs_cli import routes

    settings = run.settings(routes.Settings)
    ends = {"hotel": hotel, "first_start": first_start, "last_end": last_end}
    asked = (
        start,
        end,
        *ends.values(),
        user,
        interests,
        must,
        avoid,
        settings.plan.hours,
        settings.plan.stops,
    )
    if not any(asked) and not any(run.typed(flag.option) for flag in (CITY, OSM, POIS, *LENGTH)):
        raise NoQuery("Name a city, where to start, or for how long.")
    if export := run.typed("--export"):
        run.also_write(export, _exporter(export, settings.plan.day))
    return with_consent(
        settings,
        lambda agreed: routes.recommend(
            agreed, start, end, user, interests or (), must or (), avoid or (), run.progress, **ends
        ),
    )


@subcommand(
    app,
    CITY,
    K,
    method_flag(*METHODS),
    MAP,
    *FILES,
    examples=[
        "recs routes places --city vienna --user u7",
        "recs routes places --interest museum --k 5",
        "recs routes places --user - --format csv < users.txt",
    ],
)
def places(
    run: "Run",
    users: Annotated[
        list[str] | None, _option("--user", "ID", "Repeatable; - reads ids from stdin.")
    ] = None,
    interests: Interests = None,
) -> "Report":
    """Rank the places that a user has not visited."""
    from recs_cli import routes

    batch = users and (len(users) > 1 or users == ["-"])
    if batch and run.typed("--map"):
        raise UsageError("--map draws one user's places. Give one --user.")
    user = None if not users else ids_from(users) if batch else users[0]
    return with_consent(
        run.settings(routes.Settings),
        lambda agreed: routes.places(agreed, user, interests or (), run.progress),
    )


@subcommand(
    app,
    CITY,
    Flag("--k", "k", "How many terms and similar users.", int, "N"),
    *FILES,
    examples=[
        "recs routes profile --user u7",
        "recs routes profile --city vienna --interest music",
    ],
)
def profile(run: "Run", user: User = None, interests: Interests = None) -> "Report":
    """Show a user's interests, centres, terms and similar users."""
    if user is None and not interests:
        raise NoQuery("Name a --user, or a newcomer's --interest.")
    from recs_cli import routes

    return routes.profile(run.settings(routes.Settings), user, interests or (), run.progress)


@subcommand(
    app,
    CITY,
    OSM,
    POIS,
    CHECK_INS,
    Flag("--radius", "match.radius_m", "How near a place must be.", float, "METRES"),
    *PARALLEL,
    examples=[
        "recs routes match --city vienna --output visits.csv",
        "recs routes match --pois places.csv --checkins photos.csv --format csv",
    ],
)
def match(run: "Run") -> "Report":
    """Turn raw check-ins into visits and trips."""
    import sys
    from itertools import islice

    from recs_cli import routes

    report = routes.match(run.settings(routes.Settings), run.progress)
    on_screen = sys.stdout.isatty() and not any(map(run.typed, ("--output", "--format", "--json")))
    if on_screen and report.scores["visits"] > PREVIEW_ROWS:
        report.results = list(islice(report.results, PREVIEW_ROWS))
        report.caption = f"The first {PREVIEW_ROWS} visits. --output visits.csv saves them all."
    return report


@subcommand(
    app,
    Flag("--city", "city", "Repeatable, or all; several get a pooled row.", list[str], "NAME"),
    Flag("--task", "evaluate.task", "trips or places.", str, "TASK", ("trips", "places")),
    Flag(
        "--split",
        "evaluate.split",
        "For trips: folds or leave-one-out.",
        str,
        "SPLIT",
        ("folds", "leave-one-out"),
    ),
    Flag("--folds", "evaluate.folds", "For trips.", int, "N"),
    Flag("--k", "k", "For places: the list length.", int, "N"),
    methods_flag(*METHODS),
    Flag(
        "--recommendations",
        "evaluate.recommendations",
        "Also score another tool's lists.",
        Path,
        "FILE",
    ),
    EXPORT_SPLITS,
    *EXPERIMENT,
    *FILES,
    examples=[
        "recs routes evaluate --city toronto --city vienna",
        "recs routes evaluate --task places --sweep k=3,5,10",
        "recs routes evaluate --data flickr --city all --fail-under f1=0.7",
    ],
)
def evaluate(run: "Run") -> "Report":
    """Measure the methods on hidden trips or hidden places."""
    from recs_cli.cli.evaluation import evaluation, export_splits
    from recs_cli.routes import Settings, splits
    from recs_cli.routes.evaluation.plan import plan

    export_splits(run, Settings, splits)
    return evaluation(run, Settings, lambda point: plan(point, run.progress))
