"""Which places may be recommended to a traveller, and how much each appeals to them."""

from collections.abc import Sequence

import numpy as np

from recs_cli.core.text import first_few
from recs_cli.routes.data.city import Point, Trip
from recs_cli.routes.data.cleaning import strays
from recs_cli.routes.data.streets import box_around, inside
from recs_cli.routes.models.methods import trip_scores
from recs_cli.routes.planning.travel import positions
from recs_cli.routes.queries.guide import Guide
from recs_cli.routes.queries.interests import Wishes


def allowed_places(guide: Guide, wishes: Wishes, near: Sequence[Point] = ()) -> np.ndarray:
    """Marks what may be recommended: no duplicate, no stray, and nothing already seen."""
    allowed = (guide.facts.original == np.arange(guide.city.size)) & ~strays(guide.places, near)
    if guide.method.drops_unvisited and len(guide.city.visits.user):
        allowed &= guide.facts.visitors > 0
    return allowed & (wishes.traveller.visits[0] == 0)


def within_reach(
    guide: Guide, allowed: np.ndarray, anchors: Sequence[Point]
) -> tuple[np.ndarray, list[str]]:
    """The allowed places that streets join to these points, and a note on the rest.

    Of a whole country's sights, only those around the points count.
    """
    places = guide.places
    if anchors and guide.city.map and np.array_equal(guide.city.map.sights.ids, places.ids):
        radius = guide.settings.extracts.radius_km
        boxes = [box_around(point.lat, point.lon, radius) for point in anchors]
        allowed = allowed & np.any([inside(box, places.lat, places.lon) for box in boxes], axis=0)
    everywhere = np.column_stack([places.lat, places.lon])
    lost = np.zeros_like(allowed)
    lost[allowed] = guide.router.cut_off(everywhere[allowed], positions(anchors))
    if not lost.any():
        return allowed, []
    names = places.names[lost][np.argsort(-np.nan_to_num(places.prominence[lost]), stable=True)]
    note = f"No street of the map leads there, so left out: {first_few(names.tolist(), 3)}."
    return allowed & ~lost, [note]


def place_appeal(
    guide: Guide, wishes: Wishes, allowed: np.ndarray, trip: Trip | None = None
) -> np.ndarray:
    """Each place's score, from the floor to 1 over the allowed places.

    With `trip`, the score is for a trip of that length between those ends.
    """
    method, block, traveller = guide.method, guide.settings.appeal, wishes.traveller
    if guide.by_prominence:
        raw, trip = np.nan_to_num(guide.places.prominence), None
    elif trip:
        raw = trip_scores(method, guide.fitted, traveller, [trip])[0]
    else:
        raw = guide.fitted(method).score(traveller)[0]
    if not allowed.any():
        return np.ones(len(raw))
    low, high = min(raw[allowed].min(), 0), raw[allowed].max()
    scaled = np.clip((raw - low) / (high - low), 0, 1) if high > low else np.ones(len(raw))
    # A trip's probabilities fall off so steeply that no interest could outweigh them.
    scaled = scaled.astype(float) ** (1 / 3 if trip and method.trip_method else 1)
    if guide.rated_by_user and not guide.by_prominence:
        scaled = (scaled + np.nan_to_num(guide.places.prominence)) / 2
    boost = 1 + block.interest_boost * traveller.interests[0].astype(float) ** 2
    appeal = (block.floor + (1 - block.floor) * scaled) * boost
    return np.minimum(appeal / appeal[allowed].max(), 1) ** block.contrast
