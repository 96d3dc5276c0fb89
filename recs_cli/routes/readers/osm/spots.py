"""From an extract's objects to all that can be found by name: hotels, stations, addresses."""

import numpy as np

from recs_cli.core.text import fold
from recs_cli.routes.data.city_map import Spots
from recs_cli.routes.readers.osm.scan import Scan
from recs_cli.routes.readers.osm.sights import centre
from recs_cli.routes.readers.osm.tags import LODGINGS, SETTLEMENTS, STATIONS, Tags, names_of
from recs_cli.storage.texts import Texts

# Of two spots with one name, the one whose kind comes first is meant.
KINDS = ("hotel", "station", "place", "district", "street", "address")


def build_spots(found: Scan) -> Spots:
    """The named objects and the addresses, in the order of KINDS."""
    spots: list[tuple[str, list[str], np.ndarray]] = []
    for _, tags, lines in (*found.others, *found.streets):
        street = tags.get("addr:street") or tags.get("addr:place")
        if street and (number := tags.get("addr:housenumber")):
            spots.append(("address", [f"{street} {number}"], lines[0][0]))
        if "name" in tags and (kind := _kind(tags)) and (names := names_of(tags)):
            spots.append((kind, names, centre(lines)))
    spots.sort(key=lambda spot: (KINDS.index(spot[0]), spot[1]))
    lat, lon = np.round(np.reshape([position for *_, position in spots], (-1, 2)), 7).T
    spelled = [(fold(name), at) for at, (_, names, _) in enumerate(spots) for name in names]
    return Spots(
        Texts.of(names[0] for _, names, _ in spots),
        Texts.of(kind for kind, *_ in spots),
        lat,
        lon,
        Texts.of(spelling for spelling, _ in spelled),
        np.array([owner for _, owner in spelled], np.int32),
    )


def _kind(tags: Tags) -> str | None:
    if tags.get("tourism") in LODGINGS:
        return "hotel"
    if not tags.items().isdisjoint(STATIONS):
        return "station"
    if tags.get("place") in SETTLEMENTS:
        return "district"
    if "highway" in tags:
        return None if tags["highway"] in ("bus_stop", "platform") else "street"
    return None if tags.keys() & {"railway", "waterway", "admin_level"} else "place"
