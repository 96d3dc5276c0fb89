"""Gives each place an id and sorts by it, so that the order of the rows changes no result."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from recs_cli.core.errors import DataError
from recs_cli.core.text import TOTALS, counted, fold
from recs_cli.destinations.readers.column import Cells
from recs_cli.destinations.readers.roles import ROW_NUMBER, Roles
from recs_cli.destinations.readers.strings import (
    as_texts,
    folded,
    joined,
    lengths,
    marked,
    natural_order,
    scalar,
    take,
)
from recs_cli.destinations.settings import Settings
from recs_cli.storage.cache import digest
from recs_cli.storage.tables.cells import as_arrow, as_numpy
from recs_cli.storage.texts import Texts


class PlaceIds(NamedTuple):
    """The places of a table, in the order that the catalogue keeps."""

    order: NDArray  # the table's rows that are kept, in the natural order of their ids
    ids: Texts
    names: Texts
    folded: pa.Array  # their names, as they are searched
    notes: list[str]


def read_ids(columns: list[Cells], settings: Settings) -> PlaceIds:
    """The file's own ids, or else ones made from name and country. Repeated rows become one."""
    roles = Roles(columns, settings)
    table = roles.table
    own, name = roles.by_header("id"), roles.by_header("name")
    country = roles.by_header("country") or roles.by_header("country_code")
    assert name
    names = take(*name.written)
    searched = folded(names)
    is_total = marked(pc.match_substring_regex(searched, f"^(?:{TOTALS.pattern})$"))
    rows = np.flatnonzero((lengths(names) > 0) & ~is_total)
    if not len(rows):
        raise DataError(f"{table.name} has no names in its column '{name.header}'.")
    labels, codes = table.codes("id") if own else ([], np.full(len(table), -1))
    generated = codes < 0
    ids = pa.concat_arrays([as_arrow(labels), _slugs(searched, country, np.flatnonzero(generated))])
    codes[generated] = len(labels) + np.arange(generated.sum())
    kept, ids = _unique_ids(columns, rows, take(ids, codes[rows]), generated)
    notes = []
    if nameless := len(table) - len(rows):
        notes.append(f"Dropped {counted(nameless, 'row')} of {table.name} for naming no place.")
    if repeats := len(rows) - len(kept):
        notes.append(f"Merged {counted(repeats, 'repeated row')} of {table.name}.")
    by_id = natural_order(ids) if generated.any() else np.argsort(codes[kept])
    order = kept[by_id]
    texts = as_texts(take(ids, by_id)), as_texts(take(names, order))
    return PlaceIds(order, *texts, take(searched, order), notes)


def _slugs(names: pa.Array, country: Cells | None, rows: NDArray) -> pa.Array:
    """Ids such as `granada-spain` for these rows, from folded names."""
    words = take(names, rows)
    if country:
        written = country.countries()
        country_names = take(folded(as_arrow(written.values)), written.codes[rows])
        words = pc.if_else(
            pc.equal(words, country_names), words, joined([words, country_names], " ")
        )
    slugs = pc.replace_substring(pc.ascii_trim(words, " "), " ", "-")
    return pc.if_else(pc.equal(slugs, scalar("")), scalar("place"), slugs)


def _unique_ids(
    columns: list[Cells], rows: NDArray, ids: pa.Array, generated: NDArray
) -> tuple[NDArray, pa.Array]:
    """The rows that are kept, and their ids. Namesakes get a suffix from their content."""
    codes = as_numpy(pc.dictionary_encode(ids).indices)
    is_shared = np.bincount(codes)[codes] > 1
    if not is_shared.any():
        return rows, ids
    shared, alone = np.flatnonzero(is_shared), np.flatnonzero(~is_shared)
    table, shared_ids = columns[0].table, take(ids, shared).to_pylist()
    contents = [
        map(fold, take(cells.written[0], cells.codes[rows[shared]]).to_pylist())
        for cells in columns
        if not ROW_NUMBER.fullmatch(cells.words)
    ]
    variants: dict[str, dict[str, int]] = {}
    for place_id, row, *cells in zip(shared_ids, rows[shared], *contents, strict=True):
        variants.setdefault(place_id, {}).setdefault(digest(sorted(cells)), row)
    row_of: dict[str, int] = {}
    for place_id, different in variants.items():
        first, *others = different.values()
        if others and not generated[[first, *others]].all():
            raise table.error(
                others[0],
                "id",
                f"the id '{place_id}' is also that of another place, on line {table.lines[first]}. "
                f"Fix it, or make ids from names: --set catalogue.ignore={table.header('id')}",
            )
        for content, row in different.items():
            row_of[f"{place_id}-{content[:8]}" if others else place_id] = row
    kept = np.concatenate([rows[alone], list(row_of.values())])
    return kept, pa.concat_arrays([take(ids, alone), as_arrow(row_of)])
