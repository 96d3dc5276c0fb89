"""An extract's objects and their lines, through text in the OPL format.

Asking pyosmium for each object's tags and points takes three times as long as having it write
them all as text. See https://osmcode.org/opl-file-format/.
"""

import struct
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from itertools import pairwise, repeat
from pathlib import Path
from typing import Any

import numpy as np
import osmium
from osmium.filter import KeyFilter
from osmium.osm import NODE

from recs_cli.routes.readers.osm.tags import Tags

UNITS_PER_DEGREE = 10_000_000
_LOCATION = np.dtype([("id", "i8"), ("lon", "i4"), ("lat", "i4")])  # in a sparse_file_array


class Objects:
    """All ways and relations, and the nodes that have one of `node_keys`."""

    def __init__(self, source: Path, node_keys: Sequence[str], scratch: Path) -> None:
        self._source, self._text = source, scratch / "objects.opl"
        with osmium.SimpleWriter(osmium.io.File(self._text, "opl,add_metadata=false")) as writer:
            useful = KeyFilter(*node_keys)
            useful.enable_for(NODE)
            with osmium.io.Reader(source) as reader:
                self._nodes = locations(reader, scratch / "locations", useful, writer)

    def __iter__(self) -> Iterator[list[str]]:
        """Each object's id (`w12`), its tags for `tags_in`, and the rest of its fields.

        The rest is like `x-8.6 y41.1` for a node, `Nn1,n2` for a way and `Mw12@outer` for a
        relation, with a line end.
        """
        with self._text.open(encoding="utf-8", newline="\n") as lines:
            yield from map(str.split, lines, repeat(" "), repeat(2))

    def lines(self, ways: list[str]) -> list[list[np.ndarray]]:
        """Each way's line as rows of (lat, lon), or its pieces if the extract lacks some nodes."""
        found: list[list[np.ndarray]] = [[] for _ in ways]
        # The id 0, which no node has, ends each way.
        text = "".join(ways).replace("Nn", "").replace(",n", " ").replace("N", "")
        ids = np.fromstring(text.replace("\n", " 0 "), np.int64, sep=" ")
        known, lat, lon = _look_up(ids, self._nodes)
        # The index has neither an editor's new nodes, nor positions that stand in the ways.
        if (ids < 0).any() or 2 * known.sum() < np.count_nonzero(ids):
            osmium.apply(self._source, collector := _Collector())
            known, lat, lon = _look_up(ids, collector.nodes())
        way, piece = np.cumsum(ids == 0), np.cumsum(~known)
        known[1:] &= ~(known[:-1] & (lat[1:] == lat[:-1]) & (lon[1:] == lon[:-1]))  # a repeat
        points = np.column_stack([lat[known], lon[known]]) / UNITS_PER_DEGREE
        starts = np.flatnonzero(np.diff(piece[known], prepend=-1))
        spans = pairwise([*starts.tolist(), len(points)])
        for owner, (start, end) in zip(way[known][starts].tolist(), spans, strict=True):
            if end - start > 1:
                found[owner].append(points[start:end])
        return found


def locations(reader: Any, path: Path, *handlers: Any) -> np.ndarray:
    """The id and position of each node, by way of a file at `path`. The handlers see all after."""
    if "," in str(path):  # pyosmium would take it for the end of the path
        osmium.apply(reader, slow := _Collector(), *handlers)
        return slow.nodes()
    path.unlink(missing_ok=True)
    index = osmium.index.create_map(f"sparse_file_array,{path}")
    collector = osmium.NodeLocationsForWays(index)
    collector.apply_nodes_to_ways = False
    osmium.apply(reader, collector, *handlers)
    return np.fromfile(path, _LOCATION, index.used_memory() // _LOCATION.itemsize)


class _Collector:
    """Gathers the positions of nodes one by one: slowly, but from any file."""

    def __init__(self) -> None:
        self._rows = bytearray()

    def node(self, node: Any) -> None:
        self._add(node.id, node.location)

    def way(self, way: Any) -> None:
        for node in way.nodes:
            self._add(node.ref, node.location)

    def nodes(self) -> np.ndarray:
        return np.frombuffer(self._rows, _LOCATION)

    def _add(self, number: int, location: Any) -> None:
        if location.valid():
            self._rows += struct.pack("=qii", number, location.x, location.y)


def _look_up(ids: np.ndarray, nodes: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Whether each id has a position among the nodes, and its latitude and longitude in units."""
    if not len(nodes):
        nodes = np.zeros(1, _LOCATION)
    order = np.argsort(nodes["id"], stable=True)  # quick, where they are in order already
    rows = order[np.minimum(nodes["id"].take(order).searchsorted(ids), len(order) - 1)]
    found, lat, lon = (nodes[key].take(rows) for key in ("id", "lat", "lon"))
    placed = np.abs(lat) <= 90 * UNITS_PER_DEGREE  # a node may have no position
    return (found == ids) & (ids != 0) & placed, lat, lon


@lru_cache(4096)
def tags_in(field: str) -> Tags:
    """The tags in a field such as `Tname=Rua%20%Nova,oneway=yes`. Objects share the result."""
    text = field[1:].replace(",", "\0").replace("=", "\0")
    if "%" in text:
        parts = text.split("%")
        parts[1::2] = map(_character, parts[1::2])
        text = "".join(parts)
    words = iter(text.split("\0"))
    return dict(zip(words, words, strict=False))


def position_in(fields: str) -> tuple[float, float] | None:
    """A node's (lat, lon), if it has them."""
    lon, lat = fields.split()
    return (float(lat[1:]), float(lon[1:])) if lat != "y" else None


def member_ways(field: str) -> list[str]:
    """The ids of the ways in a relation, each once."""
    members = (member.partition("@")[0] for member in field[1:].split(","))
    return list(dict.fromkeys(member for member in members if member.startswith("w")))


@cache
def _character(code: str) -> str:
    return chr(int(code, 16))
