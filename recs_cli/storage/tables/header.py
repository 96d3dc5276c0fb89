"""Finds a table's header among its first rows, and says what is missing from it."""

from collections.abc import Sequence

from msgspec import Struct, field

from recs_cli.core.errors import DataError, UsageError
from recs_cli.core.text import first_few
from recs_cli.storage.tables.roles import (
    Roles,
    bare_key,
    by_header,
    by_position,
    find_roles,
    header_key,
    header_words,
    left_out,
)
from recs_cli.storage.tables.schema import NO_COLUMN, Chosen, Schema

__all__ = ["HEAD_ROWS", "Layout", "NoRows", "Schema", "find_layout", "fit", "header_key"]

HEAD_ROWS = 60

Rows = Sequence[Sequence[str]]


class NoRows(DataError):
    """A table is empty, or has only a header."""


class Layout(Struct, frozen=True):
    start: int  # the number of rows above the data
    headers: list[str]
    roles: dict[str, int]
    named: bool  # whether the file has a header
    notes: list[str] = field(default_factory=list)


def fit(rows: Rows, schema: Schema, chosen: Chosen) -> tuple[int, int]:
    """How well these rows suit the schema, to choose among separators or sheets."""
    widths = [len(row) for row in rows if any(row)]
    usual = max(set(widths), key=lambda width: (widths.count(width), width), default=0)
    steady = widths.count(usual) if usual > 1 else 0
    return _header_row(rows, schema, chosen)[1], steady


def find_layout(rows: Rows, schema: Schema, chosen: Chosen, name: str) -> Layout:
    """Where the data starts and what its columns are, or an error that says how to settle it."""
    filled = [_filled(row) for row in rows]
    if not any(filled):
        raise NoRows(f"{name} is empty.")
    named = _header_row(rows, schema, chosen)[0]
    # Rows above the first one that is as full as the usual row are a title.
    usual = sorted(count for count in filled if count)[sum(map(bool, filled)) // 2]
    least = min(usual, max(2, len(schema.required))) if schema.positional else usual
    full = (i for i, count in enumerate(filled) if count >= least and rows[i][0][:2] != "# ")
    first = next(full, 0)
    if named is None and schema.positional and not _looks_like_header(rows[first:], schema):
        return _positional(rows, first, schema, chosen, name)
    start = first if named is None else named
    return named_layout(rows, start, schema, chosen, name)


def named_layout(rows: Rows, start: int, schema: Schema, chosen: Chosen, name: str) -> Layout:
    """The layout of a table whose header is known to be in row `start`."""
    headers = [cell.strip() for cell in rows[start]]
    found = find_roles(headers, rows[start + 1 :], schema, chosen)
    _check(headers, found, schema, chosen, name)
    read_as = ", ".join(f"'{headers[found.columns[role]]}' as {role}" for role in found.inferred)
    notes = [f"{name}: read {read_as} (--set columns.ROLE=HEADER)."] if read_as else []
    return Layout(start + 1, headers, found.columns, named=True, notes=notes)


def _filled(row: Sequence[str]) -> int:
    return sum(bool(cell.strip()) for cell in row)


def _has_any(row: Sequence[str], keys: set[str], schema: Schema) -> bool:
    return any(header_key(cell) in keys or bare_key(cell, schema) in keys for cell in set(row))


def _header_row(rows: Rows, schema: Schema, chosen: Chosen) -> tuple[int | None, int]:
    """The first row that names the most roles, among those with every required one; how many."""
    known = {header_key(word) for words in schema.roles.values() for word in words}
    # A number chooses a column of a file without a header: it is no sign of one.
    known |= {header_key(name) for name in chosen.values() if name and not name.isdigit()}
    best, strongest = None, (0, False)
    for number, row in enumerate(rows):
        if _has_any(row, known, schema):
            roles = by_header(row, schema, chosen)
            # A title such as "Places" may name a role too, but stands alone in its row.
            strength = len(roles), _filled(row) > 1
            if all(role in roles for role in schema.required) and strength > strongest:
                best, strongest = number, strength
    if best is not None or not schema.required:
        return best, strongest[0]
    # Clues are loose enough to fit a row of data, so they count only where nothing else does.
    for number, row in enumerate(rows):
        if _filled(row) > 1 and _names_a_required_role(row, schema):
            roles = find_roles(row, rows[number + 1 :], schema, chosen).columns
            if all(role in roles for role in schema.required):
                return number, len(roles)
    return None, 0


def _names_a_required_role(row: Sequence[str], schema: Schema) -> bool:
    """By a usual header, or by a header such as `book_id` in a row without numbers."""
    usual = {header_key(word) for role in schema.required for word in schema.roles[role]}
    if _has_any(row, usual, schema) and set(by_header(row, schema, {})) & set(schema.required):
        return True
    words = [header_words(cell) for cell in row]
    return not any(map(str.isdigit, words)) and any(each.endswith(" id") for each in words)


def _looks_like_header(rows: Rows, schema: Schema) -> bool:
    """Whether the first row holds a known header, or words where every row below has numbers."""
    if _names_a_required_role(rows[0], schema):
        return True
    for column, cell in enumerate(rows[0]):
        below = [row[column] for row in rows[1:] if len(row) > column and row[column].strip()]
        wordy = any(map(str.isalpha, cell)) and not any(map(str.isdigit, cell))
        if wordy and below and not any(letter.isalpha() for value in below for letter in value):
            return not any(value.strip().isdigit() for value in rows[0])
    return False


def _positional(rows: Rows, first: int, schema: Schema, chosen: Chosen, name: str) -> Layout:
    width = max(i + 1 for row in rows[first:] for i, cell in enumerate(row) if cell.strip())
    headers = [str(number + 1) for number in range(width)]
    found = by_position(rows[first:], width, schema, chosen)
    _check(headers, found, schema, {}, name)
    played = {column: role for role, column in found.columns.items()}
    read_as = first_few([played.get(column, "(unused)") for column in range(width)], 8)
    notes = (
        [] if schema.separator else [f"{name} has no header. Its columns were read as {read_as}."]
    )
    return Layout(first, headers, found.columns, named=False, notes=notes)


def _check(headers: list[str], found: Roles, schema: Schema, chosen: Chosen, name: str) -> None:
    listed = first_few([header[:30] for header in headers if header], 12)
    for role in schema.roles:
        missing = chosen.get(role) and role not in found.columns and not left_out(role, chosen)
        if missing and role not in schema.shared:
            raise UsageError(f"{name} has no column '{chosen[role]}' for {role}. It has: {listed}.")
    for role, columns in found.rivals.items():
        optional = "" if role in schema.required else f", or columns.{role}={NO_COLUMN}"
        raise DataError(
            f"{name} has several columns that may be the {role}: "
            f"{first_few([headers[column] for column in columns])}.\n"
            f"Name the right one with --set columns.{role}=HEADER{optional}."
        )
    for role in schema.required:
        if role not in found.columns:
            raise DataError(
                f"{name} has no {role} column, which {schema.what} need. It has: {listed}.\n"
                f"Name the right one with --set columns.{role}=HEADER."
            )
