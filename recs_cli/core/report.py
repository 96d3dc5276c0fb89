"""The report: what every command returns, and all that the output layer needs to show it."""

import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any

from msgspec import Struct

Row = dict[str, Any]
Box = tuple[float, float, float, float]  # south, west, north, east
# The shapes that reach into a box, in drawing order: a kind, and parts as arrays of (lat, lon).
Basemap = Callable[[Box], Iterable[tuple[str, Sequence[Any]]]]
Thumbnail = tuple[str, float, bytes]  # a photo's name, the confidence in its style, a small JPEG


class Column(Struct, frozen=True):
    """How a field of the rows appears in a table. JSON and CSV always hold every field."""

    key: str
    header: str = ""  # the key, when empty
    format: str = ""  # a str.format template, such as "{:.0%}"; for a flag, what true looks like
    below: bool = False  # moves to a line under its row when the table is too wide
    width: int = 0  # room to keep for it when rows are shown as they arrive
    spell: Callable[[Row], str] | None = None  # makes the cell from its whole row, instead


class Section(Struct, frozen=True):
    """A small table beside the results, such as a profile. In JSON it is `details.<key>`."""

    key: str
    title: str
    rows: list[Row]
    columns: Sequence[Column] = ()
    shown: bool = True  # false for a long one, which only JSON has


class Way(Struct, frozen=True):
    """How one gets to a marker from the one before it."""

    line: Sequence[tuple[float, float]]  # (lat, lon)
    mode: str  # walk, cycle, drive or transit
    text: str
    estimated: bool = False  # the line is straight, and no street


class Marker(Struct, frozen=True):
    lat: float
    lon: float
    name: str
    label: str = ""  # a few characters drawn on the marker, such as a rank
    text: str = ""
    category: str = ""
    when: str = ""  # its times in a timetable
    period: tuple[datetime, datetime] | None = None  # of the stay, by the local clock
    way: Way | None = None

    @property
    def description(self) -> str:
        """Its times and its text, on one line."""
        return ": ".join(filter(None, [self.when, self.text.replace("\n", " · ")]))


class Layer(Struct, frozen=True):
    """Markers of one colour. With `joined`, a line runs through them in order."""

    name: str
    markers: list[Marker]
    joined: bool = False
    faint: bool = False  # small grey dots that give context
    hidden: bool = False  # off until the reader ticks it


class Confusion(Struct, frozen=True):
    """Counts of true classes (rows) against predicted ones (columns)."""

    title: str
    truths: list[str]
    predictions: list[str]
    counts: list[list[int]]


class Chart(Struct):
    """What a plot of an evaluation draws: `metric`, for rows told apart by `labels` and `swept`."""

    metric: str
    labels: list[str]
    swept: list[str]
    confusions: list[Confusion]


@dataclass
class Report:
    """The answer to one command.

    For a batch or a sweep, `results` is an iterator that does the work as it is read; `scores`,
    `notes`, `failures` and `details` are complete once it ends. `collect` reads it into a list.
    """

    command: str
    data: Row  # `name` and `simulated`, then whatever else describes the data
    params: Row
    query: Row = field(default_factory=dict)
    results: Iterable[Row] = ()
    scores: Row = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    details: list[Section] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)  # parts of a batch that failed
    title: str = ""
    columns: Sequence[Column] = ()  # every field of the first row, when empty
    untold: Sequence[str] = ()  # keys of `scores` that the table leaves out; JSON keeps them
    caption: str = ""  # a line that must stay with the table, such as whose passport it is for
    live: bool = False  # rows are slow to come, so each is shown at once
    layers: list[Layer] = field(default_factory=list)
    basemap: Basemap | None = None  # the streets and water under the layers
    time_zone: Callable[[], str] | None = None  # looks up the IANA zone of the markers' periods
    chart: Chart | None = None

    @property
    def source(self) -> str:
        """The data, for a title: a file goes by its name, without its folders."""
        name = self.data["name"]
        if os.path.isfile(name):  # noqa: PTH113  (Path raises on a name too long for a file)
            name = Path(name).name
        return f"{name}, simulated" if self.data["simulated"] else str(name)

    def collect(self) -> list[Row]:
        self.results = rows = list(self.results)
        return rows
