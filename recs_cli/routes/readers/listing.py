"""Opens a user's list of places as a table, whatever its format."""

from collections import Counter
from pathlib import Path

import numpy as np
import pyarrow as pa

from recs_cli.core.errors import DataError
from recs_cli.routes.readers import geo_files
from recs_cli.routes.readers.columns import has_positions
from recs_cli.routes.readers.geo_files import Record
from recs_cli.routes.readers.places import OSM_KEYS, checked_positions
from recs_cli.routes.readers.schemas import HEADERLESS_PLACES, NAMES, PLACES
from recs_cli.routes.settings import Settings
from recs_cli.storage.sources import Source, reading
from recs_cli.storage.tables.cells import as_arrow
from recs_cli.storage.tables.header import HEAD_ROWS, NoRows, named_layout
from recs_cli.storage.tables.reader import Table, read_table
from recs_cli.storage.tables.roles import by_header
from recs_cli.storage.tables.values import are_degrees

MOST_FIELDS = 40  # OpenStreetMap's objects have hundreds of rare tags between them


def places_table(source: Source, settings: Settings) -> Table:
    """The rows of a table, a GeoJSON, KML, KMZ or GPX file, or a plain list of names."""
    if isinstance(source, Path) and not source.is_file():  # a pipe can be read only once
        return read_table(source, PLACES, settings)
    with reading(source) as file:
        start = file.read(4096)
    if parse := geo_files.parser_for(start, source.name):
        notes: list[str] = []
        return _as_table(geo_files.read(source, parse, notes), source.name, settings, notes)
    one_column = not any(mark in start for mark in b",;\t|")
    try:
        table = _delimited(source, settings)
    except DataError:
        if not one_column:
            raise
        return read_table(source, NAMES, settings)
    headerless = all(map(str.isdigit, filter(None, table.headers)))
    if not has_positions(table) and (one_column or headerless):
        return read_table(source, NAMES, settings)
    return table


def lacks_positions(source: Source, settings: Settings) -> bool:
    """Whether the file lists its places by name, for a map to find."""
    table = places_table(source, settings)
    if not table.has("name"):
        return False
    unknown = np.isnan(checked_positions(table)[0])
    return bool(unknown.all() if has_positions(table) else unknown.any())


def _delimited(source: Source, settings: Settings) -> Table:
    """The table. A row with a position is no header, though `Attraction` in it may pass for one."""
    try:
        table = read_table(source, PLACES, settings)
    except NoRows:
        if has_positions(table := read_table(source, HEADERLESS_PLACES, settings)):
            return table
        raise
    if sum(are_degrees([header]) for header in table.headers) > 1:
        return read_table(source, HEADERLESS_PLACES, settings)
    return table


def _as_table(records: list[Record], name: str, settings: Settings, notes: list[str]) -> Table:
    """A row for each record. Its `line` is its number among them."""
    if not records:
        raise NoRows(f"{name} has no places: no points, areas or waypoints.")
    counts = Counter(key for record in records for key in record)
    keys = sorted(counts, key=lambda key: (key not in ("lat", "lon", "name"), -counts[key], key))
    known = {keys[column] for column in by_header(keys, PLACES, settings.columns).values()}
    known |= {*OSM_KEYS, "name:en", *keys[:MOST_FIELDS]}
    headers = [key for key in keys if key in known]
    head = [[record.get(key, "") for key in headers] for record in records[:HEAD_ROWS]]
    layout = named_layout([headers, *head], 0, PLACES, settings.columns, name)
    columns = [
        pa.chunked_array([as_arrow(record.get(key, "") for record in records)]) for key in headers
    ]
    lines = np.arange(1, len(records) + 1)
    return Table(name, headers, layout.roles, columns, lines, notes + layout.notes)
