"""The small files that come with a query: recent events and exclusions."""

from pathlib import Path

import numpy as np

from recs_cli.core.errors import DataError
from recs_cli.core.maths.sparse import SparseRows
from recs_cli.core.text import counted
from recs_cli.movies.data.dataset import MAX_RATINGS, Dataset
from recs_cli.movies.data.events import Events
from recs_cli.movies.data.people import UserLog
from recs_cli.movies.readers.log import Columns, LogReader
from recs_cli.movies.readers.schema import SCHEMA, USERS
from recs_cli.movies.settings import Settings
from recs_cli.storage.sources import Source
from recs_cli.storage.tables.lists import positions_of
from recs_cli.storage.tables.reader import NoRows, Schema, read_table
from recs_cli.storage.texts import Texts

_PAIRS = Schema(
    "exclusions",
    {"user": ("query", *USERS), "item": SCHEMA.roles["item"]},
    required=("user", "item"),
    positional=("user", "item"),
    shared=("user", "item"),
    limit=MAX_RATINGS,
)


class _RecentReader(LogReader):
    def _without_strays(self, found: Columns, name: str) -> Columns:  # noqa: ARG002
        """A few rows can't tell what is off the scale. The data's own scale does, below."""
        return found


def read_recent(data: Dataset, settings: Settings, sources: list[Source]) -> UserLog:
    """Events in the data's own layout. Without a rating or an amount, each is a like."""
    reader, name = _RecentReader(settings, data.progress), sources[0].name
    try:
        found = reader.read(sources)
    except NoRows:  # nothing has happened since
        return _empty_log(data)
    values = found.get("rating", found.get("amount"))
    if values is None or not data.graded:
        values = np.full(len(found["user"]), max(data.scale.top, data.liked_from))
    elif not data.scale.amounts:
        low, high = data.scale.bottom, max(data.scale.top, data.rating_range[1])
        if "amount" in found or (not low <= values.min() <= values.max() <= high + 1e-3):
            raise DataError(
                f"{name} must have ratings from {low:g} to {high:g}, as {data.name} has."
            )
    places = {each: film for film, each in enumerate(data.catalogue.ids)}
    films = np.full(reader.items.issued, -1)
    for each, number in reader.items.numbers.items():
        films[number] = places.get(each, -1)
    ids, users = reader.users.in_order()
    times = np.nan_to_num(found["time"], nan=np.inf) if "time" in found else None
    return _user_log(
        data, name, ids, users[found["user"]], films[found["item"]], values, times, reader.notes
    )


def read_exclusions(data: Dataset, settings: Settings, path: Path) -> UserLog:
    """Rows of a user and a film. Our own batch output fits."""
    try:
        table = read_table(path, _PAIRS, settings)
    except NoRows:
        return _empty_log(data)
    (ids, users), films = table.codes("user"), positions_of(table, "item", data.catalogue.ids)
    return _user_log(data, path.name, ids, users, films, np.ones(len(users)), None, table.notes)


def _empty_log(data: Dataset) -> UserLog:
    nothing = np.zeros(0, np.int32)
    return _user_log(data, "", [], nothing, nothing, nothing, None, [])


def _user_log(
    data: Dataset,
    name: str,
    ids: list[str],
    users: np.ndarray,
    films: np.ndarray,
    values: np.ndarray,
    times: np.ndarray | None,
    notes: list[str],
) -> UserLog:
    known = np.flatnonzero((films >= 0) & (users >= 0))
    if unknown := len(films) - len(known):
        notes = [
            *notes,
            f"{name}: left out {counted(unknown, 'row')} whose film {data.name} lacks.",
        ]
    order = known[np.lexsort((films[known], users[known]))]
    shape = len(ids), data.film_count
    rows = SparseRows.of(users[order], films[order], values[order].astype(np.float32), shape)
    return UserLog(Texts.of(ids), Events(rows, None if times is None else times[order]), notes)
