"""Rows held as blocks of columns, so that millions can be written without a dict for each."""

from collections.abc import Callable, Iterable, Iterator
from operator import itemgetter
from typing import Any, NamedTuple

from msgspec import Struct

from recs_cli.core.report import Row


class Lookup(NamedTuple):
    """Fields that many rows share, such as a film's. Every block passes the same `fields`."""

    codes: Any  # a list of ints, or an Arrow array of them
    fields: Callable[[int], Row]


# The parts of some rows, from left to right: lookups, and columns of one type by their keys.
Block = list[Lookup | dict[str, Any]]


class Columnar(Struct, frozen=True):
    """An iterable of rows, made from blocks that hold at least one each."""

    blocks: Iterable[Block]
    # The codes and columns are Arrow arrays instead of lists, and no column needs quoting in CSV.
    arrow: bool = False

    def __iter__(self) -> Iterator[Row]:
        for block in self.blocks:
            columns: dict[str, Iterable[Any]] = {}
            for part in map(_as_lists, block) if self.arrow else block:
                if isinstance(part, Lookup):
                    found = list(map(part.fields, part.codes))
                    columns |= {key: map(itemgetter(key), found) for key in found[0]}
                else:
                    columns |= part
            keys = list(columns)
            for values in zip(*columns.values(), strict=True):
                yield dict(zip(keys, values, strict=True))


def _as_lists(part: Lookup | dict[str, Any]) -> Lookup | dict[str, Any]:
    if isinstance(part, Lookup):
        return part._replace(codes=part.codes.tolist())
    return {key: values.tolist() for key, values in part.items()}
