"""Reads a table of places into the fields of a catalogue. Unreadable cells get a note."""

import re
from concurrent.futures import Executor, ThreadPoolExecutor

import numpy as np
import pyarrow as pa
from msgspec.structs import replace
from numpy.typing import NDArray

from recs_cli.core.errors import DataError
from recs_cli.core.progress import Progress
from recs_cli.core.text import counted, first_few, fold
from recs_cli.destinations.data.catalogue import Coded
from recs_cli.destinations.parsing.visas import parse_visa
from recs_cli.destinations.readers.activities import activity_fields
from recs_cli.destinations.readers.budgets import read_budgets
from recs_cli.destinations.readers.categories import category_fields, read_categories
from recs_cli.destinations.readers.column import CatalogueFields, Cells, start_reading, text_of
from recs_cli.destinations.readers.descriptions import word_vectors
from recs_cli.destinations.readers.duplicates import canonical_rows, name_codes
from recs_cli.destinations.readers.geography import read_geography
from recs_cli.destinations.readers.ids import read_ids
from recs_cli.destinations.readers.meanings import check_encodable, place_vectors
from recs_cli.destinations.readers.roles import Roles
from recs_cli.destinations.readers.schema import SCHEMA
from recs_cli.destinations.readers.seasons import read_seasons
from recs_cli.destinations.readers.standing import read_standing
from recs_cli.destinations.readers.strings import as_texts, joined, plain_order, take
from recs_cli.destinations.settings import Settings
from recs_cli.storage.sources import Source
from recs_cli.storage.tables.cells import as_arrow
from recs_cli.storage.tables.reader import read_table
from recs_cli.storage.tables.table import Table
from recs_cli.storage.texts import Texts

_COMPARED = {"categories", "budget", "months", "seasons", "temperatures", "description"}


def read_places(source: Source, settings: Settings, progress: Progress) -> CatalogueFields:
    """The fields of a `Catalogue`, except `key` and `data`; and `unused_columns`."""
    table = read_table(source, SCHEMA, settings, progress)
    check_encodable(len(table), settings)
    progress("Building features", 0, None)
    with ThreadPoolExecutor(2) as pool:
        fields = _read_fields(table, settings, pool)
    progress("Building features", 1, 1)
    fields["meanings"] = place_vectors(fields["descriptions"], settings, progress)
    return {name: v.compact() if isinstance(v, Coded) else v for name, v in fields.items()}


def _read_fields(table: Table, settings: Settings, pool: Executor) -> CatalogueFields:
    """The pool takes the work on texts, which Arrow and SciPy do without the GIL."""
    columns = start_reading(table, pool)
    order, ids, names, folded, notes = read_ids(columns, settings)
    roles, count = Roles([replace(cells, order=order) for cells in columns], settings), len(order)
    roles.by_header("id")
    name = roles.by_header("name")
    assert name
    fields: CatalogueFields = {"ids": ids, "names": names}
    spellings = pool.submit(_spellings, folded, text_of(roles.by_header("other_names"), count))
    fields |= read_geography(roles, name, count)
    description = roles.by_header("description")
    fields["language"] = text_of(roles.by_header("language"), count)
    fields["visa"] = _visas(roles, count)
    fields |= read_budgets(roles, settings, count)
    fields |= read_standing(roles, count)
    seasons, written = read_seasons(roles, fields["southern"], settings.catalogue)
    lists = roles.category_lists()
    fields |= seasons | activity_fields(written, lists, fields["southern"])
    mentions = read_categories(roles, lists)
    prose = list(filter(None, (description, *roles.prose_columns())))
    if not roles.assigned.keys() & _COMPARED:
        raise DataError(
            f"{table.name} has nothing to compare places by: no categories, budget, months or "
            f"description among {first_few(table.headers, 12)}. {' '.join(roles.notes)}\n"
            "Name such a column with --set columns.categories=HEADER (or budget, months...)."
        )
    # What follows is the peak of memory, and needs only the distinct cells of the columns.
    table.columns.clear()
    pa.default_memory_pool().release_unused()
    words = pool.submit(word_vectors, prose, count)
    fields |= category_fields(mentions, count, settings.catalogue.listed)
    del mentions
    fields["spellings"], fields["spelling_owners"], alike = spellings.result()
    fields["canonical"] = canonical = canonical_rows(
        fields, folded, alike, prose[0] if prose else None, roles.areas()
    )
    if len(copies := np.flatnonzero(canonical != np.arange(count))):
        pairs = [f"{names[canonical[row]]} = {names[row]}" for row in copies[:3].tolist()]
        repeated = counted(len(copies), "row")
        notes.append(f"{repeated} of a place that is there twice: {first_few(pairs, 3)}.")
    return fields | {
        **_texts(prose, count),
        "word_vectors": words.result(),
        "columns": roles.assigned,
        "unused_columns": roles.unused(),
        "notes": [*roles.guesses(), *table.notes, *notes, *roles.notes],
    }


def _texts(prose: list[Cells], count: int) -> CatalogueFields:
    """The first column of sentences is the description."""
    columns = [take(cells.values, cells.codes) for cells in prose] or [as_arrow([""] * count)]
    return {
        "descriptions": as_texts(columns[0]),
        "other_prose": as_texts(joined(columns[1:], "\n")) if columns[1:] else Texts.of([]),
    }


def _spellings(folded: pa.Array, others: Coded) -> tuple[Texts, NDArray, NDArray]:
    """All names and other names, sorted for lookup, with their places and `name_codes`."""
    spellings: list[str] = []
    owners: list[int] = []
    for place in np.flatnonzero(others.map(bool, bool)).tolist():
        # A comma parts names only where nothing else does: it may be inside one.
        names = re.split("[;|]" if re.search("[;|]", others[place]) else ",", others[place])
        spellings += filter(None, map(fold, names))
        owners += [place] * (len(spellings) - len(owners))
    every = pa.concat_arrays([folded, as_arrow(spellings)])
    order = plain_order(every)
    every, places = take(every, order), np.append(np.arange(len(folded)), owners)[order]
    return as_texts(every), places.astype(np.int32), name_codes(every)


def _visas(roles: Roles, count: int) -> NDArray:
    cells = roles.by_content("visa")
    if not cells:
        return np.zeros(count, np.int8)
    rules = cells.text.map(lambda cell: parse_visa(cell, cells.words), np.int8)
    roles.notes += cells.unread_notes(rules > 0, "a visa rule")
    return rules
