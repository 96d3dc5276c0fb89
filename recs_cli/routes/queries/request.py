"""Turns what a traveller typed into a request for the planner."""

from collections.abc import Sequence

import numpy as np

from recs_cli.core.errors import UsageError
from recs_cli.routes.data.city import Trip
from recs_cli.routes.planning.request import Request
from recs_cli.routes.queries.appeal import allowed_places, place_appeal
from recs_cli.routes.queries.guide import Guide
from recs_cli.routes.queries.interests import Wishes, in_category, split_list


def make_request(
    guide: Guide,
    wishes: Wishes,
    start: str | None,
    end: str | None,
    must: Sequence[str],
    avoid: Sequence[str],
) -> Request:
    """Look up the named places, and score the rest. Raises UsageError for a bad name."""
    first, last = (None if typed is None else guide.lookup.point(typed) for typed in (start, end))
    ends = [point for point in (first, last) if point]
    required = sorted(
        {guide.lookup.place(typed) for typed in must} - {point.place for point in ends}
    )
    allowed = allowed_places(
        guide, wishes, ends + [guide.places.point(place) for place in required]
    )
    for typed in avoid:
        # A category gives way to a --must inside it. A place that is named both ways is a mistake.
        categories = [in_category(guide.places, part) for part in split_list(guide.places, typed)]
        if all(category.any() for category in categories):
            allowed &= ~np.any(categories, axis=0)
        elif (place := guide.lookup.place(typed)) in required + [point.place for point in ends]:
            raise UsageError(
                f"{guide.places.names[place]} is both asked for and in --avoid. Drop one."
            )
        else:
            allowed[place] = False
    appeal = place_appeal(guide, wishes, allowed)
    plan = guide.settings.plan
    if plan.stops and not plan.hours:
        # No time limit holds the stops together, so they are scored as stops of this very trip.
        anchors = [guide.lookup.nearest_place(point) for point in ends]
        anchors = anchors or required[:1] or [int(np.argmax(appeal * allowed))]
        between = max(plan.stops * plan.days - len(set(anchors)), 1)
        inner = allowed & ~np.isin(np.arange(len(allowed)), anchors)
        on_trip = place_appeal(guide, wishes, inner, Trip(anchors[0], anchors[-1], between))
        on_trip[anchors] = appeal[anchors]
        appeal = on_trip
    return Request(guide.places, guide.facts.stay, first, last, required, allowed, appeal)
