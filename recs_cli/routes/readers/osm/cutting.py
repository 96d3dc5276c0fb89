"""Cuts a city out of a large extract, piece by piece, so that memory does not follow its size.

pyosmium has no filter by position, and a Python call for each object would take ten times as
long as reading the file. So NumPy picks the nodes, and pyosmium's filters of ids do the rest.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import osmium
from osmium.filter import IdFilter, TagFilter
from osmium.osm import NODE, RELATION, WAY

from recs_cli.core.progress import Progress
from recs_cli.routes.data.streets import Box, inside
from recs_cli.routes.readers.osm.objects import UNITS_PER_DEGREE, locations
from recs_cli.routes.readers.osm.pieces import pieces
from recs_cli.routes.readers.osm.scan import reading

# pyosmium's sets take a bit for every possible id, and a city's ids are spread over 13 billion.
IDS_AT_ONCE = 7_000_000_000


def cut(source: Path, box: Box, scratch: Path, label: str, progress: Progress) -> list[Path]:
    """Write the nodes in the box, the ways through them, and the relations of those ways.

    Ways keep their references to nodes outside the box. Returns the files, for `merge`.
    """
    size, parts, ids = source.stat().st_size, [scratch / "nodes.osm.pbf"], []
    south, west, north, east = (round(UNITS_PER_DEGREE * min(max(side, -180), 180)) for side in box)
    in_units = south, west, north, east
    with reading(source):
        start = previous = 0  # of the last piece with nodes, where the ways begin
        with _writer(parts[0]) as writer:
            for end, piece in pieces(source):
                with osmium.io.Reader(piece, NODE) as reader:
                    nodes = locations(reader, scratch / "locations")
                if not len(nodes):
                    break
                ids.append(nodes["id"][inside(in_units, nodes["lat"], nodes["lon"])])
                _copy_nodes(piece, ids[-1], writer)
                start, previous = previous, end
                progress(label, end, 2 * size - start)
        spans, ways, last = _spans(np.concatenate([np.zeros(0, int), *ids])), [], start
        for number, span in enumerate(spans):
            parts.append(scratch / f"ways-{number}.osm.pbf")
            previous = start
            for end, own in _copy_ways(source, start, span, parts[-1]):
                ways += own
                last, previous = max(last, previous) if own else last, end
                done = size + (number * (size - start) + end - start) // len(spans)
                progress(label, done, 2 * size - start + 1)
        parts.append(_copy_relations(source, last, ways, scratch / "relations.osm.pbf"))
    progress(label, size, size)
    return parts


def merge(parts: list[Path], target: Path, box: Box, generator: str = "recs") -> None:
    """Join the files of a cut into one sorted extract, whose header holds the box."""
    south, west, north, east = np.clip(box, [-90, -180] * 2, [90, 180] * 2).tolist()
    header, merger = osmium.io.Header(), osmium.MergeInputReader()
    header.add_box(osmium.osm.Box(west, south, east, north))
    header.set("generator", generator)
    for part in parts:
        merger.add_file(str(part))
    with _writer(target, header, "zlib") as writer:
        merger.apply(writer)


def positions_named(source: Path, name: str) -> list[tuple[float, float]]:
    """The positions of the nodes with exactly this name, those of settlements first."""
    spellings = {name, name.title()}
    named = TagFilter(*((key, text) for key in ("name", "name:en") for text in spellings))
    with reading(source), osmium.io.Reader(source, NODE) as reader:
        nodes: Any = osmium.OsmFileIterator(reader, named)
        found = [("place" not in node.tags, node.lat, node.lon) for node in nodes]
    return [(lat, lon) for minor, lat, lon in found if minor == min(found)[0]]


def _writer(path: Path, header: Any = None, compression: str = "none") -> osmium.SimpleWriter:
    form = f"pbf,add_metadata=false,pbf_compression={compression}"
    return osmium.SimpleWriter(osmium.io.File(path, form), header=header, overwrite=True)


def _copy_nodes(piece: Any, ids: np.ndarray, writer: osmium.SimpleWriter) -> None:
    for span in _spans(ids):
        with osmium.io.Reader(piece, NODE) as reader:
            osmium.apply(reader, IdFilter(span.tolist()), writer)


def _spans(ids: np.ndarray) -> list[np.ndarray]:
    """The ids in groups that one set can hold, without the negative ones of an editor's drafts."""
    ids = ids[ids > 0]
    return [ids[ids // IDS_AT_ONCE == span] for span in np.unique(ids // IDS_AT_ONCE)]


def _copy_ways(
    source: Path, start: int, nodes: np.ndarray, target: Path
) -> Iterator[tuple[int, list[int]]]:
    """Write the ways through these nodes. Yields each piece's end, and the ids found in it."""
    tracker = osmium.IdTracker()
    for node in nodes.tolist():
        tracker.add_node(node)
    with _writer(target) as writer:
        for end, piece in pieces(source, start):
            with osmium.io.Reader(piece, WAY) as reader:
                found = osmium.OsmFileIterator(reader, tracker.contains_filter(), writer)
                yield end, [way.id for way in found]


def _copy_relations(source: Path, start: int, ways: list[int], target: Path) -> Path:
    tracker = osmium.IdTracker()
    for way in ways:
        tracker.add_way(way)
    with _writer(target) as writer:
        for _, piece in pieces(source, start):
            with osmium.io.Reader(piece, RELATION) as reader:
                osmium.apply(reader, tracker.contains_filter(), writer)
    return target
