"""Evaluation with other tools: the splits going out, and their recommendations coming back."""

from collections.abc import Iterable, Iterator

import numpy as np
from msgspec.structs import replace

from recs_cli.core.errors import DataError
from recs_cli.core.progress import Progress
from recs_cli.core.report import Row
from recs_cli.core.text import fold
from recs_cli.routes.data.city import City
from recs_cli.routes.data.loading import load_city
from recs_cli.routes.evaluation.splits import part_count, split
from recs_cli.routes.readers.discovery import select
from recs_cli.routes.settings import Settings
from recs_cli.storage.memo import latest
from recs_cli.storage.sources import existing, fingerprint

Lists = dict[int, list[int]]  # a user or a trip, and its places, best first


def split_files(settings: Settings, progress: Progress) -> Iterator[tuple[str, Iterable[Row]]]:
    """Each training and test part, as a file name and the rows of a visits file."""
    from recs_cli.routes.queries.visits import visit_rows  # imports pyarrow

    asker = "trip" if settings.evaluate.task == "trips" else "user"
    for files in select(settings, progress).cities:
        city = load_city(files, settings, progress)
        for part in range(part_count(city, settings)):
            train, test = split(city, settings, part, validation=False)
            stem = f"{fold(city.name).replace(' ', '-')}-fold{part + 1}"
            yield f"{stem}-train.csv", visit_rows(train)
            yield f"{stem}-test.csv", _labelled(visit_rows(test), city.name, part + 1, asker)


def _labelled(rows: Iterable[Row], city: str, number: int, asker: str) -> Iterator[Row]:
    """Test rows, led by the fields that a list for them must carry."""
    return ({"city": city, "fold": number, "query": str(row[asker]), **row} for row in rows)


def read_lists(
    settings: Settings, city: City, part: int, several_cities: bool
) -> tuple[Lists, list[str]]:
    """The file's lists for one part of one city, and the notes of reading it."""
    from recs_cli.routes.readers.columns import select_rows
    from recs_cli.routes.readers.schemas import LISTS
    from recs_cli.routes.readers.visits import place_column
    from recs_cli.storage.tables.lists import list_scores, ranked_lists, rows_of_fold
    from recs_cli.storage.tables.reader import read_table

    block = settings.evaluate
    path = existing(block.recommendations or "")
    key = repr([fingerprint(path), settings.reading()])
    table = latest("routes/lists", key, lambda: read_table(path, LISTS, settings))
    if several_cities and not table.has("city"):
        raise DataError(f"{table.name} needs a city column, as several cities are evaluated.")
    # A user's list for one split was made knowing the places that another split hides.
    needed_folds = block.repeats if block.task == "places" else 1
    keep = rows_of_fold(table, part + 1, needed_folds, "Or else --set evaluate.repeats=1.")
    if table.has("city"):
        names, rows = table.distinct("city")
        keep &= np.array([fold(name) == fold(city.name) for name in names])[rows]
    if not keep.any():
        return {}, table.notes
    table = replace(select_rows(table, keep), notes=list(table.notes))

    labels, query = table.codes("query")
    if block.task == "trips":
        askers = [int(label) - 1 if label.isdecimal() else -1 for label in labels]
    else:
        users = {user: at for at, user in enumerate(city.users)}
        askers = [users.get(label, -1) for label in labels]
    asker = np.array([*askers, -1])[query]
    place = place_column(table, "id", city.places)
    return ranked_lists(asker, place, list_scores(table)), table.notes
