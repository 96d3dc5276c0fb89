"""Reads the objects of an extract that a traveller's map needs, with their geometry."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np
import osmium
from msgspec import Struct, field

from recs_cli.core.errors import DataError
from recs_cli.routes.data.streets import Box
from recs_cli.routes.readers.osm.objects import Objects, member_ways, position_in, tags_in
from recs_cli.routes.readers.osm.tags import Tags, street_kind

# An object with none of these keys is of no use.
_NAMING = ("name", "name:en", "addr:housenumber")
NODE_KEYS = (*_NAMING, "entrance", "barrier")
WAY_KEYS = {*_NAMING, "highway", "leisure", "natural", "waterway", "railway", "landuse"}
_AREA_RELATIONS = ("multipolygon", "site", "building", "bridge", "boundary")


class Feature(NamedTuple):
    """One object of the extract."""

    id: str  # n, w or r, then its number
    tags: Tags
    lines: list[np.ndarray]  # rows of (lat, lon); a node is one line of one row


class Scan(Struct):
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
        if "detect file format" in str(error):
            raise DataError(
                f"The name of {path} does not say its format. Rename it to end in .osm.pbf, "
                ".osm (for XML), .osm.gz or .osm.bz2, in lower case."
            ) from None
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
    """Read the file. Its objects may come in any order: Overpass writes nodes after their ways."""
    found, ways, relations = Scan(header_box(path)), {}, []
    nodes_of: dict[str, str] = {}  # of every way, as a relation may be made of any
    with TemporaryDirectory() as scratch:
        with reading(path):
            objects = Objects(path, NODE_KEYS, Path(scratch))
        for name, tagged, rest in objects:
            tags = tags_in(tagged)
            if name[0] == "w":
                nodes_of[name] = rest
                if not WAY_KEYS.isdisjoint(tags):
                    ways[name] = tags
            elif name[0] == "n":
                _add_node(found, name, tags, position_in(rest))
            elif tags.get("type") in _AREA_RELATIONS and not WAY_KEYS.isdisjoint(tags):
                relations.append((name, tags, member_ways(rest)))
    parts = nodes_of.keys() & {way for *_, members in relations for way in members}
    wanted = [*ways, *parts]
    pieces = dict(zip(wanted, objects.lines([nodes_of[way] for way in wanted]), strict=True))
    for name, tags in ways.items():
        if lines := pieces[name]:
            is_street = street_kind(tags.get("highway", ""))
            (found.streets if is_street else found.others).append(Feature(name, tags, lines))
    for name, tags, members in relations:
        if lines := joined([line for way in members for line in pieces.get(way, ())]):
            found.others.append(Feature(name, tags, lines))
    return found


def _add_node(found: Scan, name: str, tags: Tags, position: tuple[float, float] | None) -> None:
    if not position:
        return
    is_gate = tags.get("entrance") in ("main", "yes") or tags.get("barrier") == "gate"
    if is_gate and tags.get("access") not in ("private", "no"):
        found.gates[position] = tags.get("entrance") == "main"
    if "name" in tags or "name:en" in tags or "addr:housenumber" in tags:
        found.others.append(Feature(name, tags, [np.array([position])]))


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
