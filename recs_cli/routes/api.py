"""The commands of `recs routes`, each as a function from settings to a report.

Each imports its own query module, so that no command pays at start-up for the others.
"""

from collections.abc import Iterable, Iterator, Sequence

from msgspec.structs import astuple, replace

from recs_cli.core.errors import UsageError
from recs_cli.core.progress import Progress, silent
from recs_cli.core.report import Column, Report, Row
from recs_cli.routes.data.files import CityFiles
from recs_cli.routes.data.loading import load_city, load_map
from recs_cli.routes.queries.guide import Guide
from recs_cli.routes.readers.discovery import select
from recs_cli.routes.settings import Settings


def recommend(
    settings: Settings,
    start: str | None = None,
    end: str | None = None,
    user: str | None = None,
    interests: Sequence[str] = (),
    must: Sequence[str] = (),
    avoid: Sequence[str] = (),
    progress: Progress = silent,
    *,
    hotel: str | None = None,
    first_start: str | None = None,
    last_end: str | None = None,
) -> Report:
    """Plan a route of one day or several.

    Args:
        settings: The city, its data and every parameter.
        start: Where each day begins: a place's id or name, or `lat,lon`. None for anywhere.
        end: Where each day ends, likewise.
        user: The id of a user of the data. Places that they have visited are left out.
        interests: Categories or words to favour, such as `museum` or `art`.
        must: Ids or names of places to include; `PLACE@day 2 14:00` for a booked ticket.
        avoid: Places or categories to leave out.
        progress: Called as long steps advance.
        hotel: Where the nights are spent. `start` and `end` are then those of the whole trip.
        first_start: Where the first day begins instead, such as a station.
        last_end: Where the last day ends instead.

    Returns:
        A report with a row for each stop of each route, and the best route's totals as scores.

    Raises:
        UsageError: A name is unknown or ambiguous, or no route fits. The message says what would.
        DataError: A file is missing or can't be used.
    """
    from recs_cli.routes.queries.itinerary import fill_itinerary
    from recs_cli.routes.queries.request import Ends, make_request

    plan = settings.plan
    if not plan.hours and not plan.stops:
        plan = replace(plan, hours=plan.default_hours)
    settings = replace(settings, plan=plan, k=settings.length("routes"))
    near = hotel or start or end or first_start or last_end
    report, guide = _report_and_guide("routes", settings, progress, near, may_fetch=not user)
    wishes = guide.wishes(user, interests)
    ends = Ends(start, end, hotel, first_start, last_end)
    request, notes = make_request(guide, wishes, ends, must, avoid)
    report.notes += guide.lookup.notes + wishes.notes + notes
    report.query |= {
        "start": request.start and request.start.name,
        "end": request.end and request.end.name,
        "first_start": request.first_start and request.first_start.name,
        "last_end": request.last_end and request.last_end.name,
        "user": user,
        "interests": list(wishes.interests),
        "must": guide.places.names[request.must].tolist(),
        "avoid": list(avoid),
    }
    fill_itinerary(report, guide, wishes, request)
    return report


def places(
    settings: Settings,
    user: str | Sequence[str] | None = None,
    interests: Sequence[str] = (),
    progress: Progress = silent,
) -> Report:
    """Rank the places that a user has not visited.

    Args:
        settings: The city, its data and every parameter.
        user: A user's id, a list of ids for a batch, or None for a newcomer.
        interests: Categories or words to favour, such as `museum` or `art`.
        progress: Called as long steps advance.

    Returns:
        A report with a row for each place, best first. A batch's rows are made as they are
        read, and its unknown users are listed in `failures`.

    Raises:
        UsageError: The city, the method, an interest or a single user is unknown.
        DataError: A file is missing or can't be used.
    """
    from recs_cli.routes.queries.places import fill_places, fill_places_batch

    settings = replace(settings, k=settings.length("places"))
    report, guide = _report_and_guide("routes places", settings, progress, may_fetch=not user)
    if user is None or isinstance(user, str):
        fill_places(report, guide, user, interests)
    else:
        fill_places_batch(report, guide, user, interests, progress)
    return report


def profile(
    settings: Settings,
    user: str | None = None,
    interests: Sequence[str] = (),
    progress: Progress = silent,
) -> Report:
    """Describe a traveller as the paper's user model does.

    Args:
        settings: The city, its data and every parameter.
        user: A user's id, or None for a newcomer.
        interests: Categories or words to favour, such as `museum` or `art`.
        progress: Called as long steps advance.

    Returns:
        A report with a row for each category of interest. Its details are the activity
        centres, the terms and the most similar users.

    Raises:
        UsageError: The city, the user or an interest is unknown.
        DataError: A file is missing or can't be used.
    """
    from recs_cli.routes.queries.profile import fill_profile

    settings = replace(settings, method="paper", k=settings.length("places"))
    report, guide = _report_and_guide("routes profile", settings, progress)
    wishes = guide.wishes(user, interests)
    report.query |= {"user": user, "interests": list(wishes.interests)}
    report.notes += wishes.notes
    fill_profile(report, guide, wishes)
    return report


def match(settings: Settings, progress: Progress = silent) -> Report:
    """Match raw check-ins to places, and group them into visits and trips.

    Args:
        settings: The city, its data and every parameter.
        progress: Called as long steps advance.

    Returns:
        A report with a row for each visit. Its scores count what each step kept and dropped.

    Raises:
        UsageError: The city is unknown or has no raw check-ins.
        DataError: A file is missing or can't be used.
    """
    from recs_cli.routes.queries.visits import visit_rows
    from recs_cli.routes.readers.city import read_city

    report, files = _one_city("routes match", settings, progress)
    if "checkins" not in files.files:
        raise UsageError(f"{files.name} has no raw check-ins to match. Give --checkins FILE.")
    needed = {kind: file for kind, file in files.files.items() if kind in ("pois", "checkins")}
    city_map = files.extract and load_map(files.extract, settings, progress)
    city, counts = read_city(files._replace(files=needed), settings, progress, city_map)
    report.title = f"Visits in {city.name}"
    report.results, report.scores = visit_rows(city), counts
    report.notes += city.notes
    report.columns = [
        *map(Column, ("user", "trip", "name", "arrival")),
        Column("check_ins", "check-ins"),
    ]
    return report


def evaluate(settings: Settings, progress: Progress = silent) -> Report:
    """Measure methods on hidden trips or hidden places, as `settings.evaluate` says.

    Args:
        settings: The city, its data and every parameter.
        progress: Called as long steps advance.

    Returns:
        A report with a row of metrics for each method and city.

    Raises:
        UsageError: A city or a method is unknown.
        DataError: A file is missing or can't be used.
    """
    from recs_cli.core.evaluation.experiment import run_experiment
    from recs_cli.routes.evaluation.plan import plan

    return run_experiment(settings, lambda point: plan(point, progress), progress)


def splits(settings: Settings, progress: Progress = silent) -> Iterator[tuple[str, Iterable[Row]]]:
    """The training and test parts that `evaluate` uses, for another tool to work on.

    Args:
        settings: The city, its data and every parameter.
        progress: Called as long steps advance.

    Returns:
        For each part, a file name and the rows of a visits file. Test rows begin with the
        `city`, `fold` and `query` that a list for them must carry.

    Raises:
        UsageError: A city is unknown.
        DataError: A file is missing or can't be used.
    """
    from recs_cli.routes.evaluation.external import split_files

    return split_files(settings, progress)


def fetch_city(
    settings: Settings, name: str, origin: str | None = None, progress: Progress = silent
) -> Report:
    """Keep a city's map in the data folder, or refresh the one that is there.

    Args:
        settings: Its `extracts` block names the publishers and the size of a city.
        name: A town, a small country, or a name or id that `recs destinations` prints.
        origin: The path or address of an extract to cut it from, instead of a publisher's.
        progress: Called as long steps advance.

    Returns:
        A report with a row for the kept city.

    Raises:
        UsageError: The name is unknown, or the download is large and `extracts.agreed` is false.
        DataError: The download failed, or the extract can't be used.
    """
    from recs_cli.routes.data.areas import Area, find_area
    from recs_cli.routes.readers.osm.keeping import keep_city
    from recs_cli.storage.datasets import cities, inventory

    kept = [
        Area._make(astuple(city.header)[: len(Area._fields)]) for city in cities.kept_cities(name)
    ]
    areas = kept or [find_area(name, settings.extracts.radius_km)]
    paths = [keep_city(area, settings.extracts, progress, origin) for area in areas]
    return inventory.fetched_cities(name, origin, paths)


def _one_city(
    command: str,
    settings: Settings,
    progress: Progress,
    near: str | None = None,
    may_fetch: bool = False,
) -> tuple[Report, CityFiles]:
    data, cities, notes = select(settings, progress, near, may_fetch)
    if len(cities) > 1:
        raise UsageError("Give one --city. Only `evaluate` takes several.")
    query = {"city": cities[0].name}
    return Report(command, data, settings.params(), query, notes=list(notes)), cities[0]


def _report_and_guide(
    command: str,
    settings: Settings,
    progress: Progress,
    near: str | None = None,
    may_fetch: bool = False,
) -> tuple[Report, Guide]:
    report, files = _one_city(command, settings, progress, near, may_fetch)
    guide = Guide(load_city(files, settings, progress), settings)
    report.notes += guide.notes()
    report.basemap = guide.city.map.shapes.within if guide.city.map else None
    return report, guide
