"""The paper's denoising (its section 3.1): check-ins to places, in one pass over the file.

Each block of the file is matched and merged by itself, on any worker. Only visits are kept, so
memory follows their number and not the size of the file.
"""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from recs_cli.core.errors import DataError
from recs_cli.core.geo.geography import chord, unit_vectors
from recs_cli.core.parallel import run_jobs
from recs_cli.core.progress import Progress
from recs_cli.core.text import counted
from recs_cli.routes.data.city import Places, Visits
from recs_cli.routes.data.visits import Sightings, cut_trips, merge_repeats, to_visits
from recs_cli.routes.readers.columns import has_positions, missing_column, positions
from recs_cli.routes.readers.schemas import A_PLACE, CHECK_INS, MAX_VISITS
from recs_cli.routes.readers.times import Times, read_times
from recs_cli.routes.readers.visits import BLANK, UNKNOWN, PlaceIndex
from recs_cli.routes.settings import Matching, Settings
from recs_cli.storage.sources import Source
from recs_cli.storage.tables import cells
from recs_cli.storage.tables.reader import Table, read_blocks
from recs_cli.storage.tables.roles import header_words, left_out

MERGE_AFTER = 2_000_000  # sightings that may pile up before the blocks' results are merged
VENUE_KM = 5.0  # a check-in further than this from the venue that it names was not made there
_NO_USER = cells.as_arrow([""])[0]  # a Python string would have Arrow import pandas
_QUERY_ROWS = 1 << 14  # so few that their arrays stay in the processor's cache


class Matched(NamedTuple):
    users: list[str]
    visits: Visits
    counts: dict[str, int]  # of every step, in order
    notes: list[str]


class _Job(NamedTuple):
    user: np.ndarray
    times: Times
    lat: np.ndarray
    lon: np.ndarray
    venue: np.ndarray | None  # as PlaceIndex gives it, if the file names venues
    sure: bool  # the header says that they are venues; otherwise they only choose among near ones
    tree: "PlaceTree"
    rules: Matching


class PlaceTree:
    """Finds the nearest place to each of many positions."""

    def __init__(self, vectors: np.ndarray) -> None:
        self.vectors = vectors  # each place as a unit vector

    @cached_property
    def _index(self) -> tuple[Any, np.ndarray]:
        """A tree of spots, and the place at each. A worker builds it while the file is read."""
        from scipy.spatial import cKDTree

        # Of several places at one spot, the first listed gets the check-ins.
        spots, first = np.unique(self.vectors, axis=0, return_index=True)
        return cKDTree(spots), np.append(first, -1).astype(np.int32)

    def nearest(self, lat: np.ndarray, lon: np.ndarray, km: float) -> np.ndarray:
        """The nearest place within `km` of each position, or -1."""
        # Neighbours in a row walk the same branches of the tree, which is a third faster.
        cells = (lat * 200).astype(np.int32) * 256 + (lon * 200).astype(np.int32)
        order = np.argsort(cells.astype(np.uint16), kind="stable")
        (tree, places), nearest = self._index, np.empty(len(order), np.int32)
        for first in range(0, len(order), _QUERY_ROWS):
            rows = order[first : first + _QUERY_ROWS]
            points = unit_vectors(lat[rows], lon[rows])
            nearest[rows] = places[tree.query(points, distance_upper_bound=chord(km))[1]]
        return nearest


def match_check_ins(
    source: Source, places: Places, settings: Settings, progress: Progress
) -> Matched:
    rules, tree = settings.match, PlaceTree(unit_vectors(places.lat, places.lon))
    gap, numbering = 3600 * rules.gap_hours, _UserNumbers()
    notes: list[str] = []
    index = PlaceIndex(places)

    def jobs() -> Iterator[_Job]:
        nonlocal notes
        for block in read_blocks(source, CHECK_INS, settings, progress):
            if not block.has("time") and not block.has("date"):
                raise missing_column(block, "time")
            if not has_positions(block):
                raise DataError(
                    f"{missing_column(block, 'lat')} If its rows name places, use --visits."
                )
            notes = block.notes  # one list for all blocks, which grows until the file ends
            user = numbering.numbers(block.columns[block.roles["user"]])
            times = read_times(block, "time", places)
            venue = None if left_out("place", settings.columns) else _venues(block, index)
            sure = bool(settings.columns.get("place")) or _surely_venues(block)
            yield _Job(user, times, *positions(block), venue, sure, tree, rules)

    counts: Counter[str] = Counter()
    parts: list[Sightings] = []
    for part, tally in run_jobs(_match_block, jobs(), settings, threads=True):
        counts.update(tally)
        parts.append(part)
        # Waiting until the pile has doubled keeps the total work of merging linear.
        if sum(len(each.user) for each in parts[1:]) > max(len(parts[0].user), MERGE_AFTER):
            parts = [merge_repeats(_drained(parts), gap)]
            if len(parts[0].user) > MAX_VISITS:
                raise DataError(
                    f"{source.name} holds over {MAX_VISITS:,} visits, the limit. Split it by "
                    "city or year."
                )

    users, codes = cells.codes(pa.chunked_array([numbering.seen]))
    sightings = _settle_venues(_drained(parts), counts, len(places.ids), source.name, notes)
    sightings = sightings._replace(user=codes[sightings.user])
    if not (named := sightings.user >= 0).all():
        counts["incomplete"] += int(sightings.check_ins[~named].sum())
        sightings = sightings.where(named)
    visits = to_visits(sightings, cut_trips(sightings, gap))
    matched, visited = int(visits.check_ins.sum()), int(np.count_nonzero(np.bincount(visits.place)))
    steps = {
        **counts,
        "matched": matched,
        "merged": matched - len(visits.user),
        "visits": len(visits.user),
        "trips": int(visits.trip.max(initial=-1)) + 1,
        "users": int(np.count_nonzero(np.bincount(visits.user))),
        "places": visited,
        "unvisited_places": len(places.ids) - visited,
    }
    if not matched:
        notes.append(
            f"No check-in lies within {rules.radius_m:g} m of a place. Check that both files "
            "are of one city and that latitude and longitude are not swapped, or raise --radius."
        )
    return Matched(users, visits, steps, notes)


class _UserNumbers:
    """Numbers the users of a file as its blocks come, without a Python string for each."""

    def __init__(self) -> None:
        self.seen = pa.nulls(0, pa.string())

    def numbers(self, column: pa.ChunkedArray) -> np.ndarray:
        encoded = column.dictionary_encode("encode").combine_chunks()
        own = encoded.dictionary.cast(pa.string()).fill_null(_NO_USER)
        # Encoding numbers values by first appearance, so those seen before keep their numbers.
        both = pa.concat_arrays([self.seen, own]).dictionary_encode()
        numbers, self.seen = cells.as_numpy(both.indices)[len(self.seen) :], both.dictionary
        return numbers[cells.as_numpy(encoded.indices)]


def _venues(block: Table, index: PlaceIndex) -> np.ndarray | None:
    """The place that each row names, by the column of ids or else by that of names."""
    found = [index.look_up(block, role) for role in ("place", "name") if block.has(role)]
    if not found:
        return None
    return np.where((found[0] >= 0) | (found[-1] == BLANK), found[0], found[-1])


def _surely_venues(block: Table) -> bool:
    """Whether a header speaks of places. A column such as `device_id` may hold anything."""
    headers = (block.header(role) for role in ("place", "name") if block.has(role))
    return any(re.search(A_PLACE, header_words(header)) for header in headers)


def _match_block(job: _Job) -> tuple[Sightings, dict[str, int]]:
    """A block's sightings, and its counts of what was dropped.

    Only the whole file shows whether check-ins at unlisted venues count (`_settle_venues`). Until
    then they are marked by adding the number of places to their nearest one.
    """
    user, (time, utc_offset), lat, lon, venue, sure, tree, rules = job
    places = tree.vectors
    # 0, 0 is what a device without a fix writes.
    located = (np.abs(lat) <= 90) & (np.abs(lon) <= 360) & ((lat != 0) | (lon != 0))
    place = np.full(len(user), -1, np.int32)
    place[located] = tree.nearest(lat[located], lon[located], rules.radius_m / 1000)
    venues = {}
    if venue is not None:
        named = venue >= 0
        rows = np.flatnonzero(named & located)
        apart = np.linalg.norm(unit_vectors(lat[rows], lon[rows]) - places[venue[rows]], axis=1)
        far = rows[apart > chord(max(VENUE_KM if sure else 0, rules.radius_m / 1000))]
        unlisted = (venue == UNKNOWN) & sure
        named &= located | sure
        named[far], unlisted[far] = False, sure
        place = np.where(named, venue, place + len(places) * (unlisted & (place >= 0)))
        venues = {"at_venue": len(rows) - len(far), "off_venue": len(far)}
        venues["unlisted"] = int(unlisted.sum())
        located |= named
    near = place >= 0
    keep = near & ~np.isnan(time)
    seconds = time[keep].astype(np.int64)
    place, once = place[keep].astype(np.int32), np.ones(len(seconds), np.int32)
    sightings = Sightings(user[keep], place, seconds, seconds, once, utc_offset[keep])
    tally = {
        "check_ins": len(user),
        "no_position": int((~located).sum()),
        "noise": int((located & ~near).sum()),
        "incomplete": int(near.sum()) - len(seconds),
    }
    return merge_repeats(sightings, 3600 * rules.gap_hours), tally | venues


def _settle_venues(
    sightings: Sightings, counts: Counter[str], size: int, name: str, notes: list[str]
) -> Sightings:
    """Drop the check-ins at unlisted venues, unless the file's venues are of another list."""
    agree, disagree, unlisted = (counts.pop(k, 0) for k in ("at_venue", "off_venue", "unlisted"))
    by_position = "To match by position alone, add --set columns.place=none"
    if not unlisted:
        return sightings
    if not agree:
        notes.append(f"{name}: its venues are not among the places, so positions were matched.")
        return sightings._replace(place=sightings.place % size)
    if disagree > agree:
        raise DataError(
            f"{name}: {counted(disagree, 'check-in')} of {agree + disagree:,} lie over "
            f"{VENUE_KM:g} km from the place that they name. Are its ids those of another list?\n"
            f"{by_position}."
        )
    listed = sightings.place < size
    counts["noise"] += int(sightings.check_ins[~listed].sum())
    notes.append(
        f"{name}: dropped {counted(unlisted, 'check-in')} at venues that are not among the "
        f"places. {by_position}."
    )
    return sightings.where(listed)


def _drained(parts: list[Sightings]) -> Sightings:
    """The parts as one. The list is emptied, so that nothing is held twice while it is merged."""
    joined = Sightings(*map(np.concatenate, zip(*parts, strict=True)))
    parts.clear()
    return joined
