"""What a map's markers are read against: a city's streets and water, or countries and towns."""

from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
import numpy as np

from recs_cli.core.report import Basemap, Marker
from recs_cli.output.drawing.frame import SIZE, Frame
from recs_cli.storage import gazetteer

COUNTRIES_FROM_KM = 150  # the outlines are too coarse for a smaller map
PATHS_UP_TO_KM, STREETS_UP_TO_KM = 6, 25  # on a larger map they are only clutter and bytes
DISC_OVERLAP, LEAST_DISC = 3.5, 12  # a disc's width: in gaps between towns, and at least in units
MOST_TOWNS = 400
OUTLINES_CREDIT = "Outlines from the countryinfo package (MIT)."


class Ground(NamedTuple):
    svg: str
    towns: list[Marker]  # to be named where there is room, the largest first
    credit: str = ""
    sea: bool = False  # whatever it leaves blank is water


class _Country(NamedTuple):
    rings: list[np.ndarray]  # of (lat, lon)
    area: float  # square km


def ground(frame: Frame, basemap: Basemap | None) -> Ground:
    if basemap and (svg := _city(frame, basemap)):
        return Ground(svg, [])
    towns = gazetteer.towns_within(frame.box, MOST_TOWNS)
    named = [Marker(town.lat, town.lon, town.name) for town in towns]
    if frame.km < COUNTRIES_FROM_KM:
        return Ground("", named, gazetteer.CREDIT)
    return Ground(_countries(frame), named, f"{gazetteer.CREDIT} {OUTLINES_CREDIT}", sea=True)


def _city(frame: Frame, basemap: Basemap) -> str:
    limits = {"path": PATHS_UP_TO_KM, "street": STREETS_UP_TO_KM}
    areas: list[str] = []
    lines: dict[str, list[Any]] = {}
    for kind, parts in basemap(frame.box):
        if kind in ("water", "park"):  # each by itself, as overlaps would cancel out
            areas.append(f'<path class="{kind}" d="{frame.path(parts)}"/>')
        elif frame.km <= limits.get(kind, np.inf):
            lines.setdefault(kind, []).extend(parts)
    drawn = (f'<path class="line {kind}" d="{frame.path(own)}"/>' for kind, own in lines.items())
    return "".join([*areas, *drawn])


def _countries(frame: Frame) -> str:
    """Outlines; and for the countries that have none, mostly islands, a disc around each town."""
    outlines = _outlines()
    south, west, north, east = frame.box
    rings = [
        ring + np.array([0, turn])
        for own in outlines.values()
        for ring in own.rings
        for turn in (-360, 0, 360)
        if (ring.max(axis=0) >= (south, west - turn)).all()
        and (ring.min(axis=0) <= (north, east - turn)).all()
    ]
    lat, lon, countries = gazetteer.positions()
    discs = []
    for code, country in outlines.items():
        if country.rings or not (own := countries == code).any():
            continue
        points = frame.units(np.column_stack([lat, lon])[own])
        km = DISC_OVERLAP * np.sqrt(country.area / len(points))
        width = max(km * SIZE / frame.km, LEAST_DISC)
        dots = "".join(f"M{x} {y}h.1" for x, y in np.unique(points.round().astype(int), axis=0))
        discs.append(f'<path class="discs" stroke-width="{width:.0f}" d="{dots}"/>')
    land = (f'<path class="land" d="{frame.path([ring], wrap=False)}"/>' for ring in rings)
    return "".join([*discs, *land])


def _outlines() -> dict[str, _Country]:
    """The countries by their ISO codes. The package's files are read in place."""
    spec = find_spec("countryinfo")
    outlines = {}
    for file in sorted((Path(str(spec and spec.origin)).parent / "data").glob("*.json")):
        country, rings = msgspec.json.decode(file.read_bytes()), []
        for feature in (country.get("geoJSON") or {}).get("features", []):
            kind, shape = feature["geometry"]["type"], feature["geometry"]["coordinates"]
            polygons = shape if kind == "MultiPolygon" else [shape]
            rings += [np.array(polygon[0])[:, ::-1] for polygon in polygons]
        code = country["ISO"]["alpha2"]
        if rings or code not in outlines:
            outlines[code] = _Country(rings, country.get("area") or 0)
    return outlines
