"""Chooses the places that the route search looks at, so that a large city plans quickly."""

import numpy as np

from recs_cli.core.geo.geography import distance_km
from recs_cli.core.maths.ranking import top_k
from recs_cli.routes.planning.request import Request
from recs_cli.routes.planning.travel import Router, positions

TWINS_KM = 0.04


def shortlist(
    request: Request, allowed: np.ndarray, router: Router, day_minutes: float, count: int
) -> list[int]:
    """Up to `count` optional places: the best ones, and the best for the time that they take."""
    allowed = allowed.copy()
    allowed[request.must + [end.place for end in request.ends if end.place is not None]] = False
    if not allowed.any():
        return []
    cost = request.stay + _travel_minutes(request, router, allowed)
    if request.ends and not (request.first_start or request.last_end):
        allowed &= cost <= day_minutes
    per_minute = np.where(allowed, request.appeal / (cost + 1), -np.inf)
    chosen = top_k(per_minute, (count + 1) // 2)
    allowed[chosen] = False
    # Equal scores are told apart by the time that they cost.
    appeal = np.where(allowed, request.appeal + 1e-6 * per_minute, -np.inf)
    return _without_twins(request, [*chosen.tolist(), *top_k(appeal, count // 2).tolist()])


def _without_twins(request: Request, chosen: list[int]) -> list[int]:
    """Without the lesser of two indoor sights of the map that are of one kind and side by side.

    Reading the map merges only what is surely one sight. These may be two, as with twin churches,
    so both can be asked for; but one of them is enough for a plan.
    """
    if not request.map:
        return sorted(chosen)
    places = request.places
    kept = list(request.must)
    for place in sorted(chosen, key=lambda place: -request.appeal[place]):
        km = distance_km(places.lat[place], places.lon[place], places.lat[kept], places.lon[kept])
        twins = (km < TWINS_KM) & (places.categories[kept] == places.categories[place])
        if not (places.indoor[place] == 1 and twins.any()):
            kept.append(place)
    return sorted(kept[len(request.must) :])


def _travel_minutes(request: Request, router: Router, allowed: np.ndarray) -> np.ndarray:
    """The time from the start to each place and on to the end.

    With neither, it is the time from a required place, or else from the best one.
    """
    places, start = request.places, request.start
    if not start and not request.end:
        best = int(np.argmax(request.appeal * allowed))
        start = places.point(request.must[0] if request.must else best)
    everywhere, minutes = np.column_stack([places.lat, places.lon]), np.zeros(len(allowed))
    if start:
        minutes += router.legs(positions([start]), everywhere).minutes[0]
    if request.end:
        minutes += router.legs(everywhere, positions([request.end])).minutes[:, 0]
    return minutes
