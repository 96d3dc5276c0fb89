"""From an extract's objects to all that can be found by name: hotels, stations, addresses."""

from itertools import chain
from operator import itemgetter
from typing import Any

import numpy as np

from recs_cli.routes.data.city_map import Spots
from recs_cli.routes.readers.osm.scan import Scan
from recs_cli.routes.readers.osm.sights import centres
from recs_cli.routes.readers.osm.tags import LODGINGS, SETTLEMENTS, STATIONS, Tags, names_of
from recs_cli.storage.texts import Texts

# Of two spots with one name, the one whose kind comes first is meant.
KINDS = ("hotel", "station", "place", "district", "street", "address")


def build_spots(found: Scan) -> Spots:
    """The named objects and the addresses, in the order of KINDS."""
    spots: list[tuple[Any, ...]] = []  # each a kind's number, names and lines
    address = KINDS.index("address")
    for _, tags, lines in (*found.others, *found.streets):
        number = tags.get("addr:housenumber")
        if number and (street := tags.get("addr:street") or tags.get("addr:place")):
            spots.append((address, [f"{street} {number}"], [lines[0][:1]]))
        if "name" in tags and (kind := _kind(tags)) and (names := names_of(tags)):
            spots.append((KINDS.index(kind), names, lines))
    spots.sort(key=itemgetter(0, 1))
    kinds, all_names, shapes = ([spot[column] for spot in spots] for column in range(3))
    lat, lon = np.round(centres(shapes), 7).T
    return Spots(
        Texts.of(map(itemgetter(0), all_names)),
        Texts.of(map(KINDS.__getitem__, kinds)),
        lat,
        lon,
        Texts.of(chain.from_iterable(all_names)),
        np.repeat(np.arange(len(spots), dtype=np.int32), list(map(len, all_names))),
    )


def _kind(tags: Tags) -> str | None:
    if tags.get("tourism") in LODGINGS:
        return "hotel"
    if not STATIONS.isdisjoint(tags.items()):
        return "station"
    if tags.get("place") in SETTLEMENTS:
        return "district"
    if "highway" in tags:
        return None if tags["highway"] in ("bus_stop", "platform") else "street"
    return None if "railway" in tags or "waterway" in tags or "admin_level" in tags else "place"
