"""A city's visits as rows, for `recs routes match` and for exported splits."""

from collections.abc import Iterator
from functools import cache

import numpy as np
import pyarrow as pa

from recs_cli.core.columnar import Block, Columnar, Lookup
from recs_cli.routes.clock import clock
from recs_cli.routes.data.city import City
from recs_cli.storage.tables.cells import as_arrow
from recs_cli.storage.tables.kernels import cast, compute

_BLOCK_ROWS = 1 << 16


def visit_rows(city: City) -> Columnar:
    """The city's visits as the rows of a visits file."""
    return Columnar(_visit_blocks(city), arrow=True)


def _visit_blocks(city: City) -> Iterator[Block]:
    users, ids, names = list(city.users), city.places.ids.tolist(), city.places.names.tolist()
    user = cache(lambda code: {"user": users[code]})
    place = cache(lambda code: {"id": ids[code], "name": names[code]})
    timed, zoned = city.timed, city.visits.utc_offset.any()
    for first in range(0, len(city.visits.user), _BLOCK_ROWS):
        visits = city.visits.where(slice(first, first + _BLOCK_ROWS))
        times = {"arrival": visits.arrival, "departure": visits.departure} if timed else {}
        offsets = visits.utc_offset if zoned else None
        yield [
            Lookup(_integers(visits.user), user),
            {"trip": _integers(visits.trip + 1)},
            Lookup(_integers(visits.place), place),
            {key: _time_texts(seconds, offsets) for key, seconds in times.items()},
            {"check_ins": _integers(visits.check_ins)},
        ]


def _integers(values: np.ndarray) -> pa.Array:
    """`pa.array` would first import pandas."""
    buffer = pa.py_buffer(np.ascontiguousarray(values, np.int64))
    return pa.Array.from_buffers(pa.int64(), len(values), [None, buffer])


def _time_texts(seconds: np.ndarray, offsets: np.ndarray | None) -> pa.Array:
    """Unix times as `2024-07-26 09:18:00` or, with offsets, as `2024-07-26 11:18:00+02:00`."""
    if offsets is None:
        return cast(_integers(seconds).view(pa.timestamp("s")), pa.string())
    local = _time_texts(seconds + 60 * offsets.astype(np.int64), None)
    used, which = np.unique(offsets, return_inverse=True)
    spelled = as_arrow(f"{'-' if each < 0 else '+'}{clock(abs(each))}" for each in used.tolist())
    suffixes = compute("take", spelled, _integers(which))
    return compute("binary_join_element_wise", local, suffixes, as_arrow([""])[0])
