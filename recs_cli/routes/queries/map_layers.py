"""The layers that draw routes on a map, or go to a GPX, GeoJSON or calendar file."""

from datetime import datetime, time, timedelta
from itertools import groupby

import numpy as np

from recs_cli.core.maths.ranking import top_k
from recs_cli.core.report import Layer, Marker, Row, Way
from recs_cli.core.text import duration
from recs_cli.routes.planning.request import Request, Stop
from recs_cli.routes.queries.stop_rows import BY_MODE, day_name, stop_cell
from recs_cli.routes.queries.tables import distance

BACKDROP_PLACES = 100


def route_layers(
    request: Request, routes: list[list[Stop]], tables: list[list[Row]]
) -> list[Layer]:
    """A line for each day of each route. Alternative routes start hidden."""
    layers = []
    for number, (route, table) in enumerate(zip(routes, tables, strict=True), 1):
        several = any(stop.day for stop in route)
        for day, pairs in groupby(zip(route, table, strict=True), lambda pair: pair[0].day):
            parts = [f"route {number}" if len(routes) > 1 else ""]
            parts += [f"day {day + 1}" if several else "", day_name(request.calendar, day)]
            name = ", ".join(filter(None, parts)) or "route"
            markers = [_marker(request, order, *pair) for order, pair in enumerate(pairs, 1)]
            layers.append(Layer(name[0].upper() + name[1:], markers, True, hidden=number > 1))
    return layers


def _marker(request: Request, order: int, stop: Stop, row: Row) -> Marker:
    leg, way, period = stop.leg, None, None
    if leg.km:
        about = "about " if leg.estimated else ""
        text = f"{about}{duration(max(leg.minutes, 1))} {BY_MODE[leg.mode]}, {distance(leg.km)}"
        way = Way(leg.geometry, leg.mode, text, leg.estimated)
    if date := request.calendar.date(stop.day):
        begins = stop.arrival + stop.wait
        first, last = (
            datetime.combine(date, time()) + timedelta(minutes=round(minutes))
            for minutes in (begins, begins + stop.stay)
        )
        period = first, last
    description = stop_cell(request, stop, "descriptions") if stop.eatery is None else ""
    local_name = (stop_cell(request, stop, "other_names") or "").partition(";")[0]
    facts = [row["category"], local_name, row["closes"] and f"closes {row['closes']}"]
    why = row["why"][:1].upper() + row["why"][1:]
    why = "" if why == row["category"] else why
    return Marker(
        row["lat"],
        row["lon"],
        row["name"],
        str(order),
        "\n".join(filter(None, [" · ".join(filter(None, facts)), description, why])),
        category="Restaurant" if stop.meal else row["category"] or "",
        when=f"{row['arrival']} to {row['departure']}" if stop.stay else row["arrival"],
        period=period,
        way=way,
    )


def backdrop_layer(request: Request, route: list[Stop]) -> Layer:
    """The best of the other places, which give a map its bearings."""
    others = request.allowed.copy()
    others[[stop.point.place for stop in route if stop.point.place is not None]] = False
    best = top_k(np.where(others, request.appeal, -np.inf), BACKDROP_PLACES).tolist()
    points = {
        request.places.point(place): str(request.places.descriptions[place]) for place in best
    }
    markers = [
        Marker(point.lat, point.lon, point.name, text=text) for point, text in points.items()
    ]
    return Layer("Other places", markers, faint=True)
