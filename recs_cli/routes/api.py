"""The commands of `recs routes`, each as a function from settings to a report."""

from collections.abc import Iterator, Sequence

import numpy as np
from msgspec.structs import replace

from recs_cli.core.errors import UsageError
from recs_cli.core.maths.ranking import top_k
from recs_cli.core.progress import Progress, silent
from recs_cli.core.report import Column, Layer, Marker, Report, Row
from recs_cli.core.text import first_few
from recs_cli.routes.data.loading import as_city, load_city, read_city, visit_rows
from recs_cli.routes.queries.appeal import Guide, Wishes
from recs_cli.routes.queries.itinerary import fill_itinerary, make_request
from recs_cli.routes.queries.profile import fill_profile
from recs_cli.routes.readers.discovery import CityFiles, select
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
) -> Report:
    """Plan a route. Places are ids or names; `start` and `end` may also be `lat,lon`."""
    plan = settings.plan
    if not plan.hours and not plan.stops:
        plan = replace(plan, hours=plan.default_hours)
    settings = replace(settings, plan=plan, k=settings.length("routes"))
    report, guide = _begin("routes", settings, progress)
    wishes = guide.wishes(user, interests)
    request = make_request(guide, wishes, start, end, must, avoid)
    report.query |= {
        "start": request.start and request.start.name,
        "end": request.end and request.end.name,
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
    """Rank the places that a user has not visited. A list of users is a batch."""
    settings = replace(settings, k=settings.length("places"))
    report, guide = _begin("routes places", settings, progress)
    report.columns = [
        Column("rank", "#"),
        Column("id"),
        Column("name"),
        Column("category"),
        Column("score"),
        Column("why", below=True),
    ]
    report.title = f"Places in {guide.city.name}"
    if user is not None and not isinstance(user, str):
        report.query |= {
            "users": len(user),
            "interests": list(guide.wishes(None, interests).interests),
        }
        report.columns = [Column("query", "user"), *report.columns]
        report.results = _batch(report, guide, user, interests, progress)
        return report
    wishes = guide.wishes(user, interests)
    report.query |= {"user": user, "interests": list(wishes.interests)}
    report.title += f" for {user}" if user else ""
    report.results = rows = _ranked(guide, wishes)
    report.scores = {
        "visited": int(np.count_nonzero(wishes.traveller.visits)),
        "candidates": int(guide.open_to(wishes).sum()),
        "mean_score": round(sum(row["score"] for row in rows) / len(rows), 4) if rows else None,
    }
    markers = [
        Marker(row["lat"], row["lon"], row["name"], str(row["rank"]), row["why"]) for row in rows
    ]
    report.layers = [Layer("Places", markers)]
    if not rows:
        report.notes.append(f"{user} has been to every place. Leave out --user to rank them all.")
    return report


def profile(
    settings: Settings,
    user: str | None = None,
    interests: Sequence[str] = (),
    progress: Progress = silent,
) -> Report:
    """A user's interests, activity centres, terms and most similar users, as the paper has them."""
    settings = replace(settings, method="paper", k=settings.length("places"))
    report, guide = _begin("routes profile", settings, progress)
    wishes = guide.wishes(user, interests)
    report.query |= {"user": user, "interests": list(wishes.interests)}
    fill_profile(report, guide, wishes)
    return report


def match(settings: Settings, progress: Progress = silent) -> Report:
    """Match check-ins to places. The rows are visits, and the scores count every step."""
    report, files = _one_city("routes match", settings, progress)
    if "checkins" not in files.files:
        raise UsageError(f"{files.name} has no raw check-ins to match. Give --checkins FILE.")
    needed = {kind: files.files[kind] for kind in ("pois", "checkins")}
    entry = read_city(files._replace(files=needed), settings, progress)
    city = as_city(files.name, "", entry)
    report.title = f"Visits in {city.name}"
    report.results, report.scores = visit_rows(city), entry["counts"]
    report.notes += city.notes
    report.columns = [Column(key) for key in ("user", "trip", "name", "arrival", "check_ins")]
    return report


def _one_city(command: str, settings: Settings, progress: Progress) -> tuple[Report, CityFiles]:
    data, cities, notes = select(settings, progress)
    if len(cities) > 1:
        raise UsageError("Give one --city. Only `evaluate` takes several.")
    query = {"city": cities[0].name}
    return Report(command, data, settings.params(), query, notes=list(notes)), cities[0]


def _begin(command: str, settings: Settings, progress: Progress) -> tuple[Report, Guide]:
    report, files = _one_city(command, settings, progress)
    guide = Guide(load_city(files, settings, progress), settings)
    report.notes += guide.city.notes
    if settings.users and settings.method.lower() != "paper":
        report.notes.append("Only --method paper takes demographics into account.")
    if strays := guide.places.names[guide.strays()].tolist():
        report.notes.append(
            f"Far outside the city, so left out unless you go there: {first_few(strays)}."
        )
    if copies := guide.places.names[guide.original != np.arange(guide.city.size)].tolist():
        report.notes.append(f"Listed more than once, and taken as one place: {first_few(copies)}.")
    return report, guide


def _ranked(guide: Guide, wishes: Wishes) -> list[Row]:
    allowed, why = guide.open_to(wishes), guide.reasons(wishes)
    appeal = guide.appeal(wishes, allowed)
    best = top_k(np.where(allowed, appeal, -np.inf), guide.settings.length("places"))
    return [
        {
            "rank": rank,
            **guide.row(place),
            "score": round(float(appeal[place]), 6),
            "visitors": int(guide.visitors[place]),
            "stay_min": float(guide.stay[place]),
            "description": str(guide.places.descriptions[place]),
            "why": why(place),
        }
        for rank, place in enumerate(best.tolist(), 1)
    ]


def _batch(
    report: Report, guide: Guide, users: Sequence[str], interests: Sequence[str], progress: Progress
) -> Iterator[Row]:
    for done, user in enumerate(users, 1):
        try:
            wishes = guide.wishes(user, interests)
        except UsageError as error:
            report.failures.append(str(error))
        else:
            yield from ({"query": user, **row} for row in _ranked(guide, wishes))
        progress("Ranking places", done, len(users))
    report.scores = {"answered": len(users) - len(report.failures), "failed": len(report.failures)}
