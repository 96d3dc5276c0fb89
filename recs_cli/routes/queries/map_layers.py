"""The layers that draw routes on a map, or go to a GPX or GeoJSON file."""

from itertools import groupby
from operator import itemgetter

import numpy as np

from recs_cli.core.maths.ranking import top_k
from recs_cli.core.report import Layer, Marker, Row
from recs_cli.routes.planning.request import Request, Stop

BACKDROP_PLACES = 100


def route_layers(tables: list[list[Row]], days: int) -> list[Layer]:
    """A line for each day of each route. Alternative routes start hidden."""
    layers = []
    for number, table in enumerate(tables, 1):
        route = f"Route {number}" if len(tables) > 1 else "Route"
        for day, rows in groupby(table, itemgetter("day")):
            name = f"{route}, day {day}" if days > 1 else route
            markers = [_marker(order, row) for order, row in enumerate(rows, 1)]
            layers.append(Layer(name, markers, joined=True, hidden=number > 1))
    return layers


def _marker(order: int, row: Row) -> Marker:
    text = f"{row['arrival']} to {row['departure']}: {row['why']}"
    return Marker(row["lat"], row["lon"], row["name"], str(order), text)


def backdrop_layer(request: Request, route: list[Stop]) -> Layer:
    """The best of the other places, which give a map its bearings even without its tiles."""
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
