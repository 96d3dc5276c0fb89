"""`recs routes places`: the best places that a traveller has not visited."""

from collections.abc import Iterator, Sequence

import numpy as np

from recs_cli.core.errors import UsageError
from recs_cli.core.maths.ranking import top_k
from recs_cli.core.progress import Progress
from recs_cli.core.report import Column, Layer, Marker, Report, Row
from recs_cli.routes.queries.appeal import allowed_places, place_appeal
from recs_cli.routes.queries.guide import Guide
from recs_cli.routes.queries.interests import Wishes
from recs_cli.routes.queries.reasons import reasons

COLUMNS = (
    Column("rank", "#"),
    Column("id"),
    Column("name"),
    Column("category"),
    Column("score"),
    Column("why", below=True),
)


def fill_places(report: Report, guide: Guide, user: str | None, interests: Sequence[str]) -> None:
    """Put one traveller's best places in the report."""
    wishes = guide.wishes(user, interests)
    report.query |= {"user": user, "interests": list(wishes.interests)}
    report.notes += wishes.notes
    report.title = f"Places in {guide.city.name}" + (f" for {user}" if user else "")
    report.columns = list(COLUMNS)
    report.results = rows = _ranked(guide, wishes)
    report.scores = {
        "visited": int(np.count_nonzero(wishes.traveller.visits)),
        "candidates": int(allowed_places(guide, wishes).sum()),
        "mean_score": round(sum(row["score"] for row in rows) / len(rows), 4) if rows else None,
    }
    report.untold = () if user else ("visited",)
    markers = [
        Marker(row["lat"], row["lon"], row["name"], str(row["rank"]), row["why"]) for row in rows
    ]
    report.layers = [Layer("Places", markers)]
    if not rows:
        report.notes.append(f"{user} has been to every place. Leave out --user to rank them all.")


def fill_places_batch(
    report: Report, guide: Guide, users: Sequence[str], interests: Sequence[str], progress: Progress
) -> None:
    """Put each user's best places in the report. The rows are made as they are read."""
    report.query |= {
        "users": len(users),
        "interests": list(guide.wishes(None, interests).interests),
    }
    report.title = f"Places in {guide.city.name}"
    report.columns = [Column("query", "user"), *COLUMNS]
    report.results = _batch(report, guide, users, interests, progress)


def _ranked(guide: Guide, wishes: Wishes) -> list[Row]:
    allowed, why = allowed_places(guide, wishes), reasons(guide, wishes)
    appeal = place_appeal(guide, wishes, allowed)
    best = top_k(np.where(allowed, appeal, -np.inf), guide.settings.length("places"))
    return [
        {
            "rank": rank,
            **guide.row(place),
            "score": round(float(appeal[place]), 6),
            "visitors": int(guide.facts.visitors[place]),
            "stay_min": float(guide.facts.stay[place]),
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
