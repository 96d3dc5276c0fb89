"""The parameters that earlier releases had, so that stored config files keep opening."""

from typing import Any, NamedTuple


class Renamed(NamedTuple):
    """A key that lives on under another name."""

    key: str


class Retired(NamedTuple):
    """A key that is gone. At its old default it is dropped in silence; else with a note."""

    default: Any
    reason: str  # a sentence for the note: what took its place


class RenamedValues(NamedTuple):
    """A key that lives on, some of whose values are now called otherwise."""

    values: dict[str, Any]


Change = Renamed | Retired | RenamedValues

# By system, then by the dotted key of a single parameter.
CHANGES: dict[str, dict[str, Change]] = {
    "movies": {},
    "routes": {},
    "destinations": {},
    "images": {},
}
