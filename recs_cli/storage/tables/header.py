"""Finds a table's header among its first rows, and the column that plays each role."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from recs_cli.core.errors import DataError, UsageError
from recs_cli.core.text import first_few, fold

HEAD_ROWS = 60


@dataclass(frozen=True)
class Schema:
    """What a system wants of one kind of table."""

    what: str  # for messages: "ratings"
    # Each role's usual headers, best first. Case, accents, spaces and punctuation do not count.
    roles: Mapping[str, Sequence[str]]
    required: Sequence[str] = ()
    positional: Sequence[str] = ()  # the roles of the columns of a file that has no header
    shared: Sequence[str] = ()  # roles whose `columns.ROLE` may be meant for another file
    limit: int = 10_000_000  # rows
    separator: str | None = None  # where the format fixes it
    encoding: str | None = None  # likewise


@dataclass(frozen=True)
class Layout:
    start: int  # the number of rows above the data
    headers: list[str]
    roles: dict[str, int]
    named: bool  # whether the file has a header
    notes: list[str] = field(default_factory=list)


Chosen = Mapping[str, str | None]  # the user's `columns`


def header_key(header: str) -> str:
    """A header as it is compared: `User ID`, `userId` and RecBole's `user_id:token` are alike."""
    name, _, kind = header.rpartition(":")
    typed = kind in ("token", "token_seq", "float", "float_seq")
    return fold(name if typed else header).replace(" ", "")


def fit(rows: Sequence[Sequence[str]], schema: Schema, chosen: Chosen) -> tuple[int, int]:
    """How well these rows suit the schema, to choose among separators or sheets."""
    named = _header_row(rows, schema, chosen)
    widths = [len(row) for row in rows if any(row)]
    usual = max(set(widths), key=lambda width: (widths.count(width), width), default=0)
    steady = widths.count(usual) if usual > 1 else 0
    return 0 if named is None else len(_match(rows[named], schema, chosen)), steady


def find_layout(rows: Sequence[Sequence[str]], schema: Schema, chosen: Chosen, name: str) -> Layout:
    """Where the data starts and what its columns are, or an error that says how to settle it."""
    filled = [_filled(row) for row in rows]
    if not any(filled):
        raise DataError(f"{name} is empty.")
    named = _header_row(rows, schema, chosen)
    # Rows above the first one that is as full as the usual row are a title.
    usual = sorted(count for count in filled if count)[sum(map(bool, filled)) // 2]
    least = min(usual, max(2, len(schema.required))) if schema.positional else usual
    full = (i for i, count in enumerate(filled) if count >= least and rows[i][0][:2] != "# ")
    first = next(full, 0)
    if named is None and schema.positional and not _looks_like_header(rows[first:], schema):
        return _positional(rows, first, schema, chosen, name)
    start = first if named is None else named
    headers = [cell.strip() for cell in rows[start]]
    roles = _match(headers, schema, chosen)
    _check(headers, roles, schema, chosen, name)
    return Layout(start + 1, headers, roles, named=True)


def _filled(row: Sequence[str]) -> int:
    return sum(bool(cell.strip()) for cell in row)


def _match(headers: Sequence[str], schema: Schema, chosen: Chosen) -> dict[str, int]:
    keys = [header_key(header) for header in headers]
    roles: dict[str, int] = {}
    for role in schema.roles:
        if wanted := chosen.get(role):
            exact = [i for i, header in enumerate(headers) if header.strip() == wanted]
            alike = [i for i, key in enumerate(keys) if key and key == header_key(wanted)]
            if exact or alike:
                roles[role] = (exact or alike)[0]
    for role, spellings in schema.roles.items():
        if role in roles or (chosen.get(role) and role not in schema.shared):
            continue
        free = {key: i for i, key in reversed(list(enumerate(keys))) if i not in roles.values()}
        found = (free[key] for key in map(header_key, spellings) if key and key in free)
        if (column := next(found, None)) is not None:
            roles[role] = column
    return roles


def _header_row(rows: Sequence[Sequence[str]], schema: Schema, chosen: Chosen) -> int | None:
    """The first of the rows that name the most roles, among those with every required one."""
    known = {header_key(word) for words in schema.roles.values() for word in words}
    # A number chooses a column of a file without a header: it is no sign of one.
    known |= {header_key(name) for name in chosen.values() if name and not name.isdigit()}
    best, strongest = None, (0, False)
    for number, row in enumerate(rows):
        if known.isdisjoint(map(header_key, row)):
            continue
        roles = _match(row, schema, chosen)
        # A title such as "Places" may name a role too, but stands alone in its row.
        strength = len(roles), _filled(row) > 1
        if all(role in roles for role in schema.required) and strength > strongest:
            best, strongest = number, strength
    return best


def _looks_like_header(rows: Sequence[Sequence[str]], schema: Schema) -> bool:
    """Whether the first row holds a known header, or words where every row below has numbers."""
    if set(_match(rows[0], schema, {})) & set(schema.required):
        return True
    for column, cell in enumerate(rows[0]):
        below = [row[column] for row in rows[1:] if len(row) > column and row[column].strip()]
        wordy = any(map(str.isalpha, cell)) and not any(map(str.isdigit, cell))
        if wordy and below and not any(letter.isalpha() for value in below for letter in value):
            return not any(value.strip().isdigit() for value in rows[0])
    return False


def _positional(
    rows: Sequence[Sequence[str]], first: int, schema: Schema, chosen: Chosen, name: str
) -> Layout:
    width = max(i + 1 for row in rows[first:] for i, cell in enumerate(row) if cell.strip())
    headers = [str(number + 1) for number in range(width)]
    roles = _match(headers, schema, chosen)
    for column, role in enumerate(schema.positional[:width]):
        if role not in roles and column not in roles.values():
            roles[role] = column
    _check(headers, roles, schema, {}, name)
    read_as = first_few(sorted(roles, key=roles.__getitem__), 6)
    notes = (
        [] if schema.separator else [f"{name} has no header. Its columns were read as {read_as}."]
    )
    return Layout(first, headers, roles, named=False, notes=notes)


def _check(
    headers: list[str], roles: dict[str, int], schema: Schema, chosen: Chosen, name: str
) -> None:
    listed = first_few([header[:30] for header in headers if header], 12)
    for role in schema.roles:
        if chosen.get(role) and role not in roles and role not in schema.shared:
            raise UsageError(f"{name} has no column '{chosen[role]}' for {role}. It has: {listed}.")
    for role in schema.required:
        if role not in roles:
            raise DataError(
                f"{name} has no {role} column, which {schema.what} need. It has: {listed}.\n"
                f"Name the right one with --set columns.{role}=HEADER."
            )
