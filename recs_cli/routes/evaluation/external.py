"""Evaluation with other tools: the splits going out, and their recommendations coming back."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from recs_cli.core.errors import DataError
from recs_cli.core.progress import Progress, silent
from recs_cli.core.report import Row
from recs_cli.core.text import fold
from recs_cli.routes.data.city import City
from recs_cli.routes.data.loading import load_city, visit_rows
from recs_cli.routes.evaluation.splits import part_count, split
from recs_cli.routes.readers.discovery import select
from recs_cli.routes.settings import Settings
from recs_cli.storage.sources import existing, fingerprint

if TYPE_CHECKING:
    from recs_cli.storage.tables.table import Table

Lists = dict[int, list[int]]  # a user or a trip, and its places, best first

_tables: dict[str, "Table"] = {}  # the file last read, which every fold needs again


def splits(settings: Settings, progress: Progress = silent) -> Iterator[tuple[str, Iterable[Row]]]:
    """Each training and test part, as a file name and the rows of a visits file.

    Test rows begin with the `city`, `fold` and `query` that a list for them must carry.
    """
    asker = "trip" if settings.evaluate.task == "trips" else "user"
    for files in select(settings, progress).cities:
        city = load_city(files, settings, progress)
        for part in range(part_count(city, settings)):
            train, test = split(city, settings, part, validation=False)
            stem = f"{fold(city.name).replace(' ', '-')}-fold{part + 1}"
            yield f"{stem}-train.csv", visit_rows(train)
            yield f"{stem}-test.csv", _labelled(test, part + 1, asker)


def _labelled(test: City, number: int, asker: str) -> Iterator[Row]:
    for row in visit_rows(test):
        yield {"city": test.name, "fold": number, "query": str(row[asker]), **row}


def read_lists(
    settings: Settings, city: City, part: int, several_cities: bool
) -> tuple[Lists, list[str]]:
    """The file's lists for one part of one city, and the notes of reading it."""
    from recs_cli.routes.readers.columns import keeping
    from recs_cli.routes.readers.schemas import LISTS
    from recs_cli.routes.readers.visits import place_column
    from recs_cli.storage.tables.reader import read_table

    block = settings.evaluate
    path = existing(block.recommendations or "")
    key = repr([fingerprint(path), settings.reading()])
    if (table := _tables.get(key)) is None:
        _tables.clear()
        table = _tables[key] = read_table(path, LISTS, settings)
    if several_cities and not table.has("city"):
        raise DataError(f"{table.name} needs a city column, as several cities are evaluated.")
    # A user's list for one split was made knowing the places that another split hides.
    if block.task == "places" and block.repeats > 1 and not table.has("fold"):
        raise DataError(f"{table.name} needs a fold column, or else --set evaluate.repeats=1.")
    keep = table.numbers("fold") == part + 1 if table.has("fold") else np.ones(len(table), bool)
    if table.has("city"):
        names, rows = table.distinct("city")
        keep &= np.array([fold(name) == fold(city.name) for name in names])[rows]
    if not keep.any():
        return {}, table.notes
    table = replace(keeping(table, keep), notes=list(table.notes))

    labels, query = table.codes("query")
    if block.task == "trips":
        askers = [int(label) - 1 if label.isdecimal() else -1 for label in labels]
    else:
        users = {user: at for at, user in enumerate(city.users)}
        askers = [users.get(label, -1) for label in labels]
    place = place_column(table, "id", city.places)
    order = (
        np.lexsort((place, table.numbers("rank"))) if table.has("rank") else np.arange(len(table))
    )
    lists: dict[int, dict[int, None]] = {}
    for row in order[(place[order] >= 0) & (query[order] >= 0)].tolist():
        lists.setdefault(askers[query[row]], {})[int(place[row])] = None
    return {asker: list(places) for asker, places in lists.items()}, table.notes
