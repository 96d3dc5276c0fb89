"""A city's visits as rows, for `recs routes match` and for exported splits."""

from collections.abc import Iterator
from functools import cache

import numpy as np

from recs_cli.core.columnar import Block, Columnar, Lookup
from recs_cli.routes.clock import clock
from recs_cli.routes.data.city import City

_BLOCK_ROWS = 1 << 15


def visit_rows(city: City) -> Columnar:
    """The city's visits as the rows of a visits file."""
    return Columnar(_visit_blocks(city))


def _visit_blocks(city: City) -> Iterator[Block]:
    visits, ids, names = city.visits, city.places.ids.tolist(), city.places.names.tolist()
    user = cache(lambda code: {"user": city.users[code]})
    place = cache(lambda code: {"id": ids[code], "name": names[code]})
    times = {"arrival": visits.arrival, "departure": visits.departure} if city.timed else {}
    zoned = visits.utc_offset.any()
    for first in range(0, len(visits.user), _BLOCK_ROWS):
        rows = slice(first, first + _BLOCK_ROWS)
        offsets = visits.utc_offset[rows] if zoned else None
        yield [
            Lookup(visits.user[rows].tolist(), user),
            {"trip": (visits.trip[rows] + 1).tolist()},
            Lookup(visits.place[rows].tolist(), place),
            {key: _spelled(seconds[rows], offsets) for key, seconds in times.items()},
            {"check_ins": visits.check_ins[rows].tolist()},
        ]


def _spelled(seconds: np.ndarray, offsets: np.ndarray | None) -> list[str]:
    """Unix times as `2024-07-26 09:18:00` or, with offsets, as `2024-07-26 11:18:00+02:00`."""
    import pyarrow as pa

    if offsets is not None:
        clocks = _spelled(seconds + 60 * offsets.astype(np.int64), None)
        return [time + _suffix(each) for time, each in zip(clocks, offsets.tolist(), strict=True)]
    # Arrow spells times several times faster than NumPy does.
    return list(pa.array(seconds.astype("datetime64[s]")).cast(pa.string()).to_pylist())


@cache
def _suffix(offset: int) -> str:
    return f"{'-' if offset < 0 else '+'}{clock(abs(offset))}"
