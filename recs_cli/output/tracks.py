"""A report's map layers as GPX 1.1 or GeoJSON (RFC 7946) text."""

import json
import re
from collections.abc import Sequence
from typing import Any
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from recs_cli.core.report import Layer, Marker
from recs_cli.core.text import printable

_NOT_XML = re.compile("[\ufffe\uffff]")


def gpx(title: str, layers: Sequence[Layer], credit: str = "") -> str:
    """Each stop as a waypoint, and each joined layer as a route of stops and a track of its way."""
    root = Element("gpx", version="1.1", creator="recs", xmlns="http://www.topografix.com/GPX/1/1")
    metadata = SubElement(root, "metadata")
    _text(metadata, "name", title)
    _text(metadata, "desc", credit)
    exported = _exported(layers)
    # The schema wants every waypoint before the first route, and the tracks last.
    stops: dict[tuple[float, float, str], Marker] = {}
    for marker in (marker for layer in exported for marker in layer.markers):
        stops.setdefault((marker.lat, marker.lon, marker.name), marker)
    for marker in stops.values():
        _point(root, "wpt", marker)
    for layer in exported:
        if layer.joined:
            route = SubElement(root, "rte")
            _text(route, "name", layer.name)
            for marker in layer.markers:
                _point(route, "rtept", marker)
    for layer in exported:
        if any(marker.way and not marker.way.estimated for marker in layer.markers):
            track = SubElement(root, "trk")
            _text(track, "name", layer.name)
            segment = SubElement(track, "trkseg")
            for lat, lon in _line(layer):
                _position(segment, "trkpt", lat, lon)
    indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, encoding="unicode")}\n'


def geojson(title: str, layers: Sequence[Layer], credit: str = "") -> str:
    """A line for each joined layer and a point for each stop. Longitude comes first."""
    features = []
    for layer in _exported(layers):
        if layer.joined and (parts := _cut_at_date_line(_line(layer))):
            line = ("LineString", parts[0]) if len(parts) == 1 else ("MultiLineString", parts)
            features.append(_feature(*line, name=layer.name))
        features += [
            _feature(
                "Point",
                [marker.lon, marker.lat],
                name=marker.name,
                label=marker.label,
                category=marker.category,
                description=marker.description,
                layer=layer.name,
            )
            for marker in layer.markers
        ]
    collection = {"type": "FeatureCollection", "name": printable(title), "features": features}
    if credit:
        collection["attribution"] = credit
    return json.dumps(collection, indent=1, allow_nan=False) + "\n"


def _exported(layers: Sequence[Layer]) -> list[Layer]:
    """The routes, without the places that a map shows around them; if there are none, all."""
    return [layer for layer in layers if layer.joined] or list(layers)


def _line(layer: Layer) -> list[tuple[float, float]]:
    """The (lat, lon) of the whole way through the markers."""
    line = [(layer.markers[0].lat, layer.markers[0].lon)]
    for marker in layer.markers[1:]:
        line += marker.way.line[1:] if marker.way else [(marker.lat, marker.lon)]
    return line


def _cut_at_date_line(line: list[tuple[float, float]]) -> list[list[list[float]]]:
    """Parts of [lon, lat] that have a length and don't cross the date line (RFC 7946, 3.1.9)."""
    parts = [[[line[0][1], line[0][0]]]]
    for lat, lon in line[1:]:
        last_lon, last_lat = parts[-1][-1]
        if abs(lon - last_lon) > 180:
            edge = 180.0 if last_lon > 0 else -180.0
            width = lon + 2 * edge - last_lon
            crossing = last_lat + (lat - last_lat) * (edge - last_lon) / width if width else lat
            parts[-1].append([edge, round(crossing, 7)])
            parts.append([[-edge, round(crossing, 7)]])
        parts[-1].append([lon, lat])
    return [part for part in parts if part.count(part[0]) < len(part)]


def _position(parent: Element, tag: str, lat: float, lon: float) -> Element:
    # The schema's decimals allow no exponent, and its longitudes stop short of 180.
    return SubElement(
        parent, tag, lat=f"{lat:.7f}", lon=f"{-180 if round(lon, 7) == 180 else lon:.7f}"
    )


def _feature(kind: str, coordinates: list[Any], **properties: str) -> dict[str, Any]:
    geometry = {"type": kind, "coordinates": coordinates}
    return {"type": "Feature", "geometry": geometry, "properties": properties}


def _point(parent: Element, tag: str, marker: Marker) -> None:
    point = _position(parent, tag, marker.lat, marker.lon)
    _text(point, "name", marker.name)
    _text(point, "desc", marker.description)
    _text(point, "type", marker.category)


def _text(parent: Element, tag: str, text: str) -> None:
    if text:
        SubElement(parent, tag).text = _NOT_XML.sub("", printable(text))
