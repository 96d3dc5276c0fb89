"""Gives each place an id and sorts by it, so that the order of the rows changes no result."""

from collections import Counter
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from recs_cli.core.errors import DataError
from recs_cli.core.text import TOTALS, counted, fold, natural_sorted
from recs_cli.destinations.data.catalogue import Coded
from recs_cli.destinations.readers.roles import Roles, content_columns
from recs_cli.destinations.settings import Settings
from recs_cli.storage.cache import digest
from recs_cli.storage.tables.table import Table
from recs_cli.storage.texts import Texts


class PlaceIds(NamedTuple):
    """The places of a table, in the order that the catalogue keeps."""

    order: NDArray  # the table's rows that are kept, in the natural order of their ids
    ids: Texts
    names: Texts
    folded: list[str]  # their names, as they are searched
    notes: list[str]


def read_ids(table: Table, settings: Settings) -> PlaceIds:
    """The file's own ids, or else ones made from name and country. Repeated rows become one."""
    roles = Roles(table, settings, np.arange(len(table)))
    own, name = roles.by_header("id"), roles.by_header("name")
    country = roles.by_header("country") or roles.by_header("country_code")
    assert name
    folded = name.raw.map(fold, object)
    is_total = np.array([bool(TOTALS.fullmatch(each)) for each in folded])
    rows = np.flatnonzero(name.raw.map(bool, bool) & ~is_total)
    if not len(rows):
        raise DataError(f"{table.name} has no names in its column '{name.header}'.")
    ids = np.full(len(table), "", object)
    if own:
        labels, codes = table.codes("id")
        ids = np.array([*labels, ""], object)[codes]
    generated = np.flatnonzero(ids == "")
    country_names = (
        country.countries().map(fold, object)[generated] if country else [""] * len(generated)
    )
    ids[generated] = [_slug(*parts) for parts in zip(folded[generated], country_names, strict=True)]
    notes = []
    if nameless := len(table) - len(rows):
        notes.append(f"Dropped {counted(nameless, 'row')} of {table.name} for naming no place.")
    row_of = dict(zip(ids[rows].tolist(), rows.tolist(), strict=True))
    if len(row_of) < len(rows):
        row_of = _unique_ids(table, ids, rows, set(generated.tolist()))
    if repeats := len(rows) - len(row_of):
        notes.append(f"Merged {counted(repeats, 'repeated row')} of {table.name}.")
    kept = natural_sorted(row_of)
    order = np.array([row_of[each] for each in kept])
    names = Coded(name.raw.values, name.raw.codes[order]).texts()
    return PlaceIds(order, Texts.of(kept), names, folded[order].tolist(), notes)


def _slug(name: str, country: str) -> str:
    words = name if country in ("", name) else f"{name} {country}"
    return words.strip().replace(" ", "-") or "place"


def _unique_ids(table: Table, ids: NDArray, rows: NDArray, generated: set[int]) -> dict[str, int]:
    """The row of each id, after rows that share a generated id get a suffix from their content."""
    counts = Counter(ids[rows].tolist())
    columns: list[Coded] = [cells.raw for cells in content_columns(table)]
    row_of: dict[str, int] = {}
    variants: dict[str, dict[str, int]] = {}
    for row in rows.tolist():
        if counts[ids[row]] == 1:
            row_of[ids[row]] = row
        else:
            content = digest(sorted(fold(column[row]) for column in columns))
            variants.setdefault(ids[row], {}).setdefault(content, row)
    for shared, different in variants.items():
        first, *others = different.values()
        if others and not generated.issuperset(different.values()):
            raise table.error(
                others[0],
                "id",
                f"the id '{shared}' is also that of another place, on line {table.lines[first]}. "
                f"Fix it, or make ids from names: --set catalogue.ignore={table.header('id')}",
            )
        for content, row in different.items():
            row_of[f"{shared}-{content[:8]}" if others else shared] = row
    return row_of
