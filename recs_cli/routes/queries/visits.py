"""A city's visits as rows, for `recs routes match` and for exported splits."""

from collections.abc import Iterator
from functools import cache

from recs_cli.core.columnar import Block, Columnar, Lookup
from recs_cli.routes.data.city import City

_BLOCK_ROWS = 1 << 15


def visit_rows(city: City) -> Columnar:
    """The city's visits as the rows of a visits file."""
    return Columnar(_visit_blocks(city))


def _visit_blocks(city: City) -> Iterator[Block]:
    import pyarrow as pa

    visits, ids, names = city.visits, city.places.ids.tolist(), city.places.names.tolist()
    user = cache(lambda code: {"user": city.users[code]})
    place = cache(lambda code: {"id": ids[code], "name": names[code]})
    times = {"arrival": visits.arrival, "departure": visits.departure} if city.timed else {}
    for first in range(0, len(visits.user), _BLOCK_ROWS):
        rows = slice(first, first + _BLOCK_ROWS)
        # Arrow spells times several times faster than NumPy does.
        dated = {key: pa.array(each[rows].astype("datetime64[s]")) for key, each in times.items()}
        yield [
            Lookup(visits.user[rows].tolist(), user),
            {"trip": (visits.trip[rows] + 1).tolist()},
            Lookup(visits.place[rows].tolist(), place),
            {key: each.cast(pa.string()).to_pylist() for key, each in dated.items()},
            {"check_ins": visits.check_ins[rows].tolist()},
        ]
