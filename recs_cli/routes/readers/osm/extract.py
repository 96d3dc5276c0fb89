"""Reads an extract, or the part of it that a name chooses, as the map of a city."""

from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from recs_cli.core.errors import DataError, UsageError
from recs_cli.core.progress import Progress
from recs_cli.routes.data.city_map import CityMap
from recs_cli.routes.data.files import Extract
from recs_cli.routes.data.streets import box_around
from recs_cli.routes.readers.osm.choosing import chosen_box
from recs_cli.routes.readers.osm.cutting import cut, merge
from recs_cli.routes.readers.osm.scan import Scan, scan
from recs_cli.routes.readers.osm.shapes import build_shapes
from recs_cli.routes.readers.osm.sights import eatery_places, find_sights, sight_places
from recs_cli.routes.readers.osm.spots import build_spots
from recs_cli.routes.readers.osm.streets import build_streets
from recs_cli.routes.settings import Settings
from recs_cli.storage.gazetteer import nearest_town

MARGIN_KM = 0.5  # around the streets of a file that states no bounds


def read_map(extract: Extract, key: str, settings: Settings, progress: Progress) -> CityMap:
    """The map of the extract's area. `key` is the extract's own."""
    with TemporaryDirectory() as folder:
        path = extract.path
        if box := chosen_box(extract, settings.extracts.radius_km):
            path = Path(folder, "city.osm.pbf")
            merge(cut(extract.path, box, Path(folder), "Cutting out the city", progress), path, box)
        progress("Reading the map", 0, 2)
        found = scan(path)
    progress("Reading the map", 1, 2)
    if not (features := found.streets or found.others):
        if box and extract.area:
            raise UsageError(f"'{extract.area}' was not found in {extract.path.name}.")
        raise DataError(f"{extract.path} holds no streets or places.")
    points = np.concatenate([line for feature in features for line in feature.lines])
    bounds = found.bounds or box_around(points[:, 0], points[:, 1], MARGIN_KM)
    city_map = CityMap(
        key,
        extract.country or _country(found, points),
        bounds,
        sight_places(find_sights(found), found.gates),
        eatery_places(found),
        build_spots(found),
        build_streets(found.streets),
        build_shapes(found, bounds, points),
    )
    progress("Reading the map", 2, 2)
    return city_map


def _country(found: Scan, points: np.ndarray) -> str:
    """The country that most addresses name, or else that of the town nearest to the middle."""
    named = Counter(feature.tags.get("addr:country", "") for feature in found.others)
    codes = [code for code, count in named.most_common() if len(code) == 2 and count >= 10]
    return codes[0].upper() if codes else nearest_town(*np.median(points, axis=0)).country
