"""From an extract's objects to the lines and areas that a map draws."""

from collections.abc import Iterator

import numpy as np

from recs_cli.routes.data.city_map import SHAPE_KINDS, Shapes
from recs_cli.routes.data.streets import Box, inside
from recs_cli.routes.readers.osm.scan import Feature, Scan, is_ring, joined
from recs_cli.routes.readers.osm.tags import WATER, street_kind
from recs_cli.routes.readers.osm.water import closed_water

LAND_SAMPLE = 200
_DRAWN_KEYS = {"leisure", "waterway", "railway", *(key for key, _ in WATER)}

Shape = tuple[str, list[np.ndarray]]  # its kind and its parts


def build_shapes(found: Scan, bounds: Box, streets: np.ndarray) -> Shapes:
    """The water, parks, railways and streets, in the order of drawing.

    `streets` holds their points, which tell the land from the water.
    """
    land = streets[inside(bounds, streets[:, 0], streets[:, 1])]
    land = land[:: 1 + len(land) // LAND_SAMPLE] if len(land) else streets[:1]
    drawn = (each for each in found.others if not _DRAWN_KEYS.isdisjoint(each.tags))
    shapes = [shape for feature in drawn for shape in _shapes(feature, bounds, land)]
    coasts = [each.lines for each in found.others if each.tags.get("natural") == "coastline"]
    if coast := joined([line for lines in coasts for line in lines if len(line) > 1]):
        shapes.append(_water(coast, bounds, land))
    shapes += [
        (str(street_kind(way.tags["highway"])), way.lines)
        for way in found.streets
        if way.tags.get("footway") not in ("sidewalk", "crossing")
    ]
    shapes.sort(key=lambda shape: SHAPE_KINDS.index(shape[0]))
    parts = [part for _, own in shapes for part in own]
    counts = [len(own) for _, own in shapes]
    return Shapes(
        np.concatenate([np.zeros((0, 2)), *parts]),
        np.cumsum([0, *map(len, parts)]),
        np.repeat(np.arange(len(shapes), dtype=np.int32), counts),
        np.repeat(np.array([SHAPE_KINDS.index(kind) for kind, _ in shapes], np.uint8), counts),
    )


def _water(lines: list[np.ndarray], bounds: Box, land: np.ndarray) -> Shape:
    rings = closed_water(lines, bounds, land)
    return ("water", rings) if rings else ("shore", lines)


def _shapes(feature: Feature, bounds: Box, land: np.ndarray) -> Iterator[Shape]:
    tags, lines = feature.tags, feature.lines
    if feature.id[0] == "n" or tags.get("tunnel", "no") != "no":
        return
    if not WATER.isdisjoint(tags.items()):
        yield ("water", lines) if all(map(is_ring, lines)) else _water(lines, bounds, land)
    elif tags.get("leisure") in ("park", "garden") and all(map(is_ring, lines)):
        yield "park", lines
    elif tags.get("waterway") in ("river", "canal"):
        yield "river", lines
    elif tags.get("railway") == "rail":
        yield "rail", lines
