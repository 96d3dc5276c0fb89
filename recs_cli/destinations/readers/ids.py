"""Each place's id, and the order of the ids, which frees results from the order of the rows."""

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


class Identities(NamedTuple):
    order: NDArray  # the table's rows that are kept, in the natural order of their ids
    ids: Texts
    names: Texts
    folded: list[str]  # their names, as they are searched
    notes: list[str]


def identify(table: Table, settings: Settings) -> Identities:
    """The file's own ids, or else ones made from name and country. Repeated rows become one."""
    roles = Roles(table, settings, np.arange(len(table)))
    own, name = roles.plain("id"), roles.plain("name")
    country = roles.plain("country") or roles.plain("country_code")
    assert name
    folded = name.raw.each(fold, object)
    summary = np.array([bool(TOTALS.fullmatch(each)) for each in folded])
    rows = np.flatnonzero(name.raw.each(bool, bool) & ~summary)
    if not len(rows):
        raise DataError(f"{table.name} has no names in its column '{name.header}'.")
    ids = np.full(len(table), "", object)
    if own:
        labels, codes = table.codes("id")
        ids = np.array([*labels, ""], object)[codes]
    made = np.flatnonzero(ids == "")
    lands = country.countries().each(fold, object)[made] if country else [""] * len(made)
    ids[made] = [_slug(*parts) for parts in zip(folded[made], lands, strict=True)]
    notes = []
    if nameless := len(table) - len(rows):
        notes.append(f"Dropped {counted(nameless, 'row')} of {table.name} for naming no place.")
    row_of = dict(zip(ids[rows].tolist(), rows.tolist(), strict=True))
    if len(row_of) < len(rows):
        row_of = _told_apart(table, ids, rows, set(made.tolist()))
    if repeats := len(rows) - len(row_of):
        notes.append(f"Merged {counted(repeats, 'repeated row')} of {table.name}.")
    kept = natural_sorted(row_of)
    order = np.array([row_of[each] for each in kept])
    names = Coded(name.raw.values, name.raw.codes[order]).texts()
    return Identities(order, Texts.of(kept), names, folded[order].tolist(), notes)


def _slug(name: str, country: str) -> str:
    words = name if country in ("", name) else f"{name} {country}"
    return words.strip().replace(" ", "-") or "place"


def _told_apart(table: Table, ids: NDArray, rows: NDArray, made: set[int]) -> dict[str, int]:
    """The row of each id, after rows that share a made id get a suffix from their content."""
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
        if others and not made.issuperset(different.values()):
            raise table.error(
                others[0],
                "id",
                f"the id '{shared}' is also that of another place, on line {table.lines[first]}. "
                f"Fix it, or make ids from names: --set catalogue.ignore={table.header('id')}",
            )
        for content, row in different.items():
            row_of[f"{shared}-{content[:8]}" if others else shared] = row
    return row_of
