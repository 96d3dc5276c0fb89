"""Which part of an extract the user means."""

from contextlib import suppress

import numpy as np

from recs_cli.core.errors import UsageError
from recs_cli.core.geo.geography import distance_km
from recs_cli.core.geo.positions import parse_position
from recs_cli.core.text import fold
from recs_cli.routes.data.areas import find_area
from recs_cli.routes.data.files import Extract
from recs_cli.routes.data.streets import Box, box_around, inside
from recs_cli.routes.readers.osm.cutting import positions_named
from recs_cli.routes.readers.osm.scan import header_box
from recs_cli.storage.gazetteer import towns_named

_WORLD = (-90.0, -180.0, 90.0, 180.0)


def chosen_box(extract: Extract, radius_km: float) -> Box | None:
    """The box to cut out, or None to read the whole file.

    Raises:
        UsageError: The area is not in the file, or a large file needs one.
    """
    own_name = fold(extract.area) in ("", fold(extract.name))
    if extract.kept or (own_name and not extract.large):
        return None
    bounds = header_box(extract.path) or _WORLD
    if own_name:
        box = _known_box(extract.name, bounds, radius_km)
        if not box:
            raise UsageError(
                f"{extract.path.name} is too large to read whole. Choose a part with --city NAME "
                "or --start LAT,LON."
            )
    else:
        box = _known_box(extract.area, bounds, radius_km) or _named_box(extract, radius_km)
    south, west, north, east = np.append(
        np.maximum(box[:2], bounds[:2]), np.minimum(box[2:], bounds[2:])
    ).tolist()
    whole = (south, west, north, east) == bounds
    return None if whole else (south, west, north, east)


def _known_box(typed: str, bounds: Box, radius_km: float) -> Box | None:
    """The box of a position, country, destination or town whose middle is near the bounds."""
    near = box_around(np.array(bounds[::2]), np.array(bounds[1::2]), 2)
    if position := parse_position(typed):
        return box_around(*position, radius_km) if inside(near, *position) else None
    with suppress(UsageError):  # the bounds may settle what is ambiguous in the whole world
        area = find_area(typed, radius_km)
        if inside(near, area.lat, area.lon):
            return area.box if area.whole_country else box_around(area.lat, area.lon, radius_km)
    towns = [town for town in towns_named(typed) if inside(near, town.lat, town.lon)]
    return box_around(towns[0].lat, towns[0].lon, radius_km) if towns else None


def _named_box(extract: Extract, radius_km: float) -> Box:
    """The box around what the extract itself calls so."""
    found = np.reshape(positions_named(extract.path, extract.area.strip()), (-1, 2))
    hint = "Choose the area with --city TOWN or --start LAT,LON."
    if not len(found):
        raise UsageError(f"'{extract.area}' was not found in {extract.path.name}. {hint}")
    if distance_km(found[0, 0], found[0, 1], found[:, 0], found[:, 1]).max() > radius_km / 2:
        raise UsageError(f"'{extract.area}' is in several parts of {extract.path.name}. {hint}")
    return box_around(found[0, 0], found[0, 1], radius_km)
