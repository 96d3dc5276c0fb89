"""Reads the objects of an extract that a traveller's map needs, with their geometry."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import groupby, islice
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import osmium
from osmium.filter import IdFilter, KeyFilter
from osmium.osm import NODE, RELATION, WAY

from recs_cli.core.errors import DataError
from recs_cli.routes.data.streets import Box
from recs_cli.routes.readers.osm.tags import Tags, street_kind

# An object with none of these keys is of no use, and never reaches Python.
_NAMING = ("name", "name:en", "addr:housenumber")
NODE_KEYS = (*_NAMING, "entrance", "barrier")
WAY_KEYS = (*_NAMING, "highway", "leisure", "natural", "waterway", "railway", "landuse")
_AREA_RELATIONS = ("multipolygon", "site", "building", "bridge", "boundary")
# A filter of ids clears a bit for every possible id. In a small file, Python checks them sooner.
_FILTERED_FROM_BYTES = 2_000_000
_WKB_HEADER = 18  # hexadecimal digits before a line's coordinates


class Feature(NamedTuple):
    """One object of the extract."""

    id: str  # n, w or r, then its number
    tags: Tags
    lines: list[np.ndarray]  # rows of (lat, lon); a node is one line of one row


@dataclass
class Scan:
    """The useful objects of an extract."""

    bounds: Box | None  # as its header states them
    streets: list[Feature] = field(default_factory=list)
    others: list[Feature] = field(default_factory=list)
    gates: dict[tuple[float, float], bool] = field(default_factory=dict)  # true for a main one


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Turns pyosmium's complaints about a file into a message for the user."""
    try:
        yield
    except (RuntimeError, ValueError, osmium.InvalidLocationError) as error:
        raise DataError(
            f"{path} is not a whole OpenStreetMap extract (.osm.pbf or .osm): {error}."
        ) from None


def header_box(path: Path) -> Box | None:
    """The bounds that the file states, if it does."""
    with reading(path), osmium.io.Reader(path, osmium.osm.NOTHING) as reader:
        box = reader.header().box()
    low, high = box.bottom_left, box.top_right
    return (low.lat, low.lon, high.lat, high.lon) if box.valid() else None


def scan(path: Path) -> Scan:
    """Read the file, and read it again for the ways that its relations are made of."""
    found, relations = Scan(header_box(path)), []
    locations = osmium.NodeLocationsForWays(osmium.index.create_map("flex_mem"))
    locations.ignore_errors()
    factory = osmium.geom.WKBFactory()
    with reading(path):
        for entity in _entities(path, locations):
            tags, letter = _tags(entity), entity.type_str()
            name = f"{letter}{entity.id}"
            if letter == "n":
                _add_node(found, name, tags, entity.location)
            elif letter == "r":
                if tags.get("type") in _AREA_RELATIONS:
                    ways = [member.ref for member in entity.members if member.type == "w"]
                    relations.append((name, tags, ways))
            elif lines := _lines(entity, factory):
                is_street = street_kind(tags.get("highway", ""))
                (found.streets if is_street else found.others).append(Feature(name, tags, lines))
    wanted = {way for *_, ways in relations for way in ways if way > 0}
    filters = [IdFilter(wanted)] if path.stat().st_size > _FILTERED_FROM_BYTES else []
    with reading(path), osmium.io.Reader(path, WAY) as reader:
        members = osmium.OsmFileIterator(reader, *filters, locations)
        pieces = {way.id: _lines(way, factory) for way in members if way.id in wanted}
    for name, tags, ways in relations:
        if lines := joined([line for way in dict.fromkeys(ways) for line in pieces.get(way, ())]):
            found.others.append(Feature(name, tags, lines))
    return found


def _entities(path: Path, locations: Any) -> Iterator[Any]:
    """The objects of use, nodes first: Overpass writes them after their ways."""
    for kinds, keys in ((NODE, NODE_KEYS), (WAY | RELATION, WAY_KEYS)):
        with osmium.io.Reader(path, kinds) as reader:
            yield from osmium.OsmFileIterator(reader, locations, KeyFilter(*keys))


def _tags(entity: Any) -> Tags:
    # Running an iterator to its end raises an exception in C++, which costs more than the rest.
    tags = entity.tags
    return dict(islice(tags, len(tags)))


def _add_node(found: Scan, name: str, tags: Tags, location: Any) -> None:
    if not location.valid():
        return
    position = location.lat, location.lon
    is_gate = tags.get("entrance") in ("main", "yes") or tags.get("barrier") == "gate"
    if is_gate and tags.get("access") not in ("private", "no"):
        found.gates[position] = tags.get("entrance") == "main"
    if "name" in tags or "name:en" in tags or "addr:housenumber" in tags:
        found.others.append(Feature(name, tags, [np.array([position])]))


def _lines(way: Any, factory: Any) -> list[np.ndarray]:
    """A way's line, or its pieces if the extract lacks some of its nodes."""
    try:
        coordinates = bytes.fromhex(factory.create_linestring(way)[_WKB_HEADER:])
        return [np.frombuffer(coordinates).reshape(-1, 2)[:, ::-1]]
    except (osmium.InvalidLocationError, RuntimeError):
        runs = groupby(way.nodes, lambda node: node.location.valid())
        pieces = ([(node.lat, node.lon) for node in run] for known, run in runs if known)
        return [np.array(piece) for piece in pieces if len(piece) > 1]


def is_ring(line: np.ndarray) -> bool:
    return len(line) > 3 and line[0].tolist() == line[-1].tolist()


def joined(lines: list[np.ndarray]) -> list[np.ndarray]:
    """Lines joined where their ends meet."""
    at_end: dict[tuple[float, ...], list[int]] = {}
    for number, line in enumerate(lines):
        for end in (0, -1):
            at_end.setdefault(tuple(line[end].tolist()), []).append(number)
    unused, chains = set(range(len(lines))), []
    for number, line in enumerate(lines):
        if number not in unused:
            continue
        unused.remove(number)
        chain = [line]
        for _ in range(2):  # grow it at its end, then turn it round and grow it at its start
            while (tip := chain[-1][-1].tolist()) != chain[0][0].tolist():
                options = [
                    (other, lines[other][::way])
                    for other in at_end[tuple(tip)]
                    for way in (1, -1)
                    if other in unused and lines[other][::way][0].tolist() == tip
                ]
                if not options:
                    break
                unused.remove(options[0][0])
                chain.append(options[0][1])
            chain = [piece[::-1] for piece in reversed(chain)]
        chains.append(np.concatenate([chain[0], *(piece[1:] for piece in chain[1:])]))
    return chains
