"""From an extract's highways to the street graph."""

import numpy as np

from recs_cli.core.geo.geography import distance_km
from recs_cli.core.maths.graphs import connected_parts
from recs_cli.routes.data.streets import WALK, Streets
from recs_cli.routes.readers.osm.scan import Feature
from recs_cli.routes.readers.osm.tags import street_access

LONGEST_STEP_KM = 0.025  # points are added so that the nearest one is as good as the nearest spot
SCRAP_KM = 5.0  # a shorter network is a scrap, unless it is the longest


def build_streets(highways: list[Feature]) -> Streets:
    """The streets that can be walked or ridden. They meet where they share a position."""
    usable = [(way.lines, bits) for way in highways if (bits := street_access(way.tags))]
    lines = [line for own, _ in usable for line in own]
    access = np.array([bits for own, bits in usable for _ in own], np.uint8)
    if not lines:
        return Streets._make(np.zeros((len(Streets._fields), 0), np.int32))
    points = np.concatenate(lines)
    street = np.repeat(np.arange(len(lines), dtype=np.int32), [len(line) for line in lines])
    last = np.diff(street, append=-1) != 0
    step = np.where(last, 0, distance_km(*points.T, *np.roll(points, -1, axis=0).T))
    vertex = _vertices(points, ends=last | np.roll(last, 1))
    network = _networks(street, vertex, step, (access & WALK) > 0)

    parts = np.maximum(np.ceil(step / LONGEST_STEP_KM), 1).astype(int)
    before = np.repeat(np.arange(len(points)), parts)
    share = (np.arange(len(before)) - (np.cumsum(parts) - parts)[before]) / parts[before]
    after = np.minimum(before + 1, len(points) - 1)
    lat, lon = (points[before] + share[:, None] * (points[after] - points[before])).T
    km = (np.cumsum(step) - step)[before] + share * step[before]
    vertex = np.where(share == 0, vertex[before], -1)
    return Streets(lat, lon, km, street[before], vertex, access, network)


def _vertices(points: np.ndarray, ends: np.ndarray) -> np.ndarray:
    """A number for each position at which streets meet or end, and -1 for the other points."""
    north, east = np.round(points * 1e7).astype(np.int64).T
    _, position, uses = np.unique((north << 32) + east, return_inverse=True, return_counts=True)
    is_vertex = uses > 1
    is_vertex[position[ends]] = True
    return np.where(is_vertex, np.cumsum(is_vertex) - 1, -1).astype(np.int32)[position]


def _networks(
    street: np.ndarray, vertex: np.ndarray, step: np.ndarray, walkable: np.ndarray
) -> np.ndarray:
    """For each street, the rank by length of the streets that it joins on foot; -1 for scraps."""
    streets, meets = len(walkable), (vertex >= 0) & walkable[street]
    size = streets + int(vertex.max()) + 1
    group = connected_parts(street[meets], streets + vertex[meets], size)[:streets]
    lengths = np.bincount(group[street], step * walkable[street])
    rank = np.argsort(np.argsort(-lengths, kind="stable"))
    counts = walkable & (lengths[group] >= min(SCRAP_KM, lengths.max()))
    return np.where(counts, rank[group], -1).astype(np.int32)
