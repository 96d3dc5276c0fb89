"""What a system wants of a table: the roles of its columns, and how each is recognised."""

from collections.abc import Callable, Mapping, Sequence

from msgspec import Struct, field

Chosen = Mapping[str, str | None]  # the user's `columns`
NO_COLUMN = "none"  # as the user's choice, leaves a role out


class Clue(Struct, frozen=True):
    """A way to recognise a role's column when it has none of the usual headers."""

    role: str
    # A pattern to search for in the header's words: `venueCategoryID` is `venue category id`.
    header: str = ""
    # A test of the column's first cells, without the blank ones. `values.py` has the common tests.
    values: Callable[[Sequence[str]], bool] | None = None
    unless: Sequence[str] = ()  # roles that make this one needless, once they are found
    leftmost: bool = False  # of several columns that fit; otherwise they stop the run


class Schema(Struct, frozen=True):
    """What a system wants of one kind of table."""

    what: str  # for messages: "ratings"
    # Each role's usual headers, best first. Case, accents, spaces and punctuation do not count.
    roles: Mapping[str, Sequence[str]]
    required: Sequence[str] = ()
    # For a file with no header. In turn, each takes the leftmost free column that fits it.
    positional: Sequence[str | Clue] = ()
    shared: Sequence[str] = ()  # roles whose `columns.ROLE` may be meant for another file
    limit: int = 10_000_000  # rows
    separator: str | None = None  # where the format fixes it
    encoding: str | None = None  # likewise
    prefixes: Sequence[str] = ()  # words that may stand before any usual header: "venue"
    clues: Sequence[Clue] = ()  # tried in order, for the roles that no usual header settles
    # For a role, a test that its column's first cells must pass, though it has a usual header.
    checks: Mapping[str, Callable[[Sequence[str]], bool]] = field(default_factory=dict)
    recurring: Sequence[str] = ()  # roles whose values recur, so that a row number is never one
    # If a file may hold a list on each line: the roles of the line and of each of its cells.
    lists: tuple[str, str] | None = None
    integers: bool = False  # whether a block of `read_blocks` may hold plain digits as integers
