"""Finds the column that plays each role.

In order: the user's choice, a usual header, a usual header with a language or a prefix, and last
the schema's clues, which look at a header's words and the column's first values.
"""

import re
from collections.abc import Sequence
from functools import lru_cache

from msgspec import Struct, field

from recs_cli.core.text import fold
from recs_cli.storage.tables.schema import NO_COLUMN, Chosen, Clue, Schema
from recs_cli.storage.tables.values import count_rows

_LONGEST_HEADER = 80
_WORD_BREAK = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_ENGLISH = "en|eng|english"
_LANGUAGE = (
    f"(?:{_ENGLISH}|fr|de|es|it|pt|nl|sv|da|fi|pl|cs|hu|ro|el|tr|ru|uk|ar|he|hi|zh|cn|ja|jp|ko|th"
    "|vi|french|german|spanish|italian|portuguese|local)"
)
_IN_A_LANGUAGE = re.compile(rf"^{_LANGUAGE} | (in )?{_LANGUAGE}( (us|gb|br))?$")
_IN_ENGLISH = re.compile(rf"\b({_ENGLISH})\b")
_ROW_NUMBER = re.compile(r"(row|record|line|serial|s|sr)? ?(id|index|no|nr|number)?|unnamed 0")


class Roles(Struct):
    """What was found among one row of headers."""

    columns: dict[str, int] = field(default_factory=dict)
    inferred: list[str] = field(default_factory=list)  # the roles that a clue found
    rivals: dict[str, list[int]] = field(default_factory=dict)  # the columns of an unclear role


@lru_cache(maxsize=4096)
def header_words(header: str) -> str:
    """A header as folded words: `userID`, `User-Id` and RecBole's `user_id:token` are `user id`."""
    name, _, kind = header.rpartition(":")
    typed = kind in ("token", "token_seq", "float", "float_seq")
    return fold(_WORD_BREAK.sub(" ", name if typed else header))


@lru_cache(maxsize=4096)
def header_key(header: str) -> str:
    """A header as it is compared with the usual ones: its words, joined."""
    return header_words(header).replace(" ", "")


def without_language(words: str) -> str:
    """A header's words without the language that they begin or end with."""
    return _IN_A_LANGUAGE.sub("", words)


def bare_key(header: str, schema: Schema) -> str:
    """The key without a language or one of the schema's prefixes: `venue_name_en` is `name`."""
    return _bare_key(header, tuple(schema.prefixes))


@lru_cache(maxsize=4096)
def _bare_key(header: str, prefixes: tuple[str, ...]) -> str:
    key = without_language(header_words(header)).replace(" ", "")
    starts = map(header_key, prefixes)
    return next((key.removeprefix(each) for each in starts if key.startswith(each)), key)


def by_header(headers: Sequence[str], schema: Schema, chosen: Chosen) -> dict[str, int]:
    """The roles that the user's choices and the usual headers settle."""
    keys = [header_key(header) for header in headers]
    roles: dict[str, int] = {}
    for role in schema.roles:
        if wanted := chosen.get(role):
            exact = [i for i, header in enumerate(headers) if header.strip() == wanted]
            alike = [i for i, key in enumerate(keys) if key and key == header_key(wanted)]
            if exact or alike:
                roles[role] = (exact or alike)[0]
    english_first = sorted(
        range(len(headers)), key=lambda i: not _IN_ENGLISH.search(header_words(headers[i]))
    )
    bare = [(i, bare_key(headers[i], schema)) for i in english_first]
    for keyed in (list(enumerate(keys)), bare):
        for role, spellings in schema.roles.items():
            if role in roles or not _open_to_search(role, schema, chosen):
                continue
            free = {key: i for i, key in reversed(keyed) if key and i not in roles.values()}
            found = (free[key] for key in map(header_key, spellings) if key in free)
            if (column := next(found, None)) is not None:
                roles[role] = column
    return roles


def find_roles(
    headers: Sequence[str], below: Sequence[Sequence[str]], schema: Schema, chosen: Chosen
) -> Roles:
    """Every role that can be found among these headers, given the first rows below them."""
    plain = _with_clues(headers, below, schema, chosen)
    role = next((role for role, column in plain.columns.items() if column == 0), None)
    if role is None or chosen.get(role) or not _is_row_number(headers[0], _cells(below, 0)):
        return plain
    # In a list of things a row number can be the id, but it gives way to an id of their own.
    other = _with_clues(["", *headers[1:]], below, schema, chosen)
    has_own_id = role in other.columns and header_key(headers[other.columns[role]]).endswith("id")
    return other if has_own_id or role in schema.recurring else plain


def by_position(rows: Sequence[Sequence[str]], width: int, schema: Schema, chosen: Chosen) -> Roles:
    """The roles in a file with no header, where the user chooses a column by its number."""
    found = Roles(by_header([str(number + 1) for number in range(width)], schema, chosen))
    for each in schema.positional:
        clue = Clue(each) if isinstance(each, str) else each
        if _wanted(clue, found) and not left_out(clue.role, chosen):
            free = (column for column in range(width) if column not in found.columns.values())
            fitting = (c for c in free if clue.values is None or clue.values(_cells(rows, c)))
            if (column := next(fitting, None)) is not None:
                found.columns[clue.role] = column
    return found


def left_out(role: str, chosen: Chosen) -> bool:
    """Whether the user said that no column plays this role."""
    return (chosen.get(role) or "").lower() == NO_COLUMN


def _with_clues(
    headers: Sequence[str], below: Sequence[Sequence[str]], schema: Schema, chosen: Chosen
) -> Roles:
    found = Roles(by_header(headers, schema, chosen))
    for role, check in schema.checks.items():
        column = found.columns.get(role)
        if column is not None and not chosen.get(role) and not check(_cells(below, column)):
            others = [*headers[:column], "", *headers[column + 1 :]]
            return _with_clues(others, below, schema, chosen)
    named = [i for i, header in enumerate(headers) if 0 < len(header) <= _LONGEST_HEADER]
    for clue in schema.clues:
        if not _wanted(clue, found) or not _open_to_search(clue.role, schema, chosen):
            continue
        fitting = [
            column
            for column in named
            if column not in found.columns.values()
            and re.search(clue.header, header_words(headers[column]))
            and (clue.values is None or clue.values(_cells(below, column)))
        ]
        if len(fitting) > 1 and clue.role in schema.recurring:
            fitting = [c for c in fitting if not count_rows(_cells(below, c))] or fitting
        if len(fitting) > 1 and not clue.leftmost:
            found.rivals[clue.role] = fitting
        elif fitting:
            found.columns[clue.role] = fitting[0]
            found.inferred.append(clue.role)
    return found


def _wanted(clue: Clue, found: Roles) -> bool:
    settled = found.columns.keys() | found.rivals.keys()
    return settled.isdisjoint([clue.role, *clue.unless])


def _open_to_search(role: str, schema: Schema, chosen: Chosen) -> bool:
    return not left_out(role, chosen) and (not chosen.get(role) or role in schema.shared)


def _is_row_number(header: str, cells: Sequence[str]) -> bool:
    return bool(_ROW_NUMBER.fullmatch(header_words(header))) and count_rows(cells)


def _cells(rows: Sequence[Sequence[str]], column: int) -> list[str]:
    return [cell for row in rows if len(row) > column and (cell := row[column].strip())]
