"""Puts a log and its catalogue together as sparse matrices."""

from __future__ import annotations

import math
from collections.abc import Sequence
from importlib import import_module
from operator import call

import numpy as np

from recs_cli.core.errors import DataError
from recs_cli.core.maths.sparse import SCIPY_TRANSPOSES_FROM, SparseRows
from recs_cli.core.progress import Progress
from recs_cli.core.text import counted
from recs_cli.movies.data.catalogue import Catalogue
from recs_cli.movies.data.events import Events
from recs_cli.movies.data.parsed import ParsedFiles
from recs_cli.movies.data.scale import usual_scale
from recs_cli.movies.readers.catalogue import build_catalogue
from recs_cli.movies.readers.columns import Columns, mapper_for
from recs_cli.movies.readers.joining import films_for
from recs_cli.movies.readers.log import LogReader, name_of
from recs_cli.movies.readers.schema import SCHEMA
from recs_cli.movies.settings import Settings
from recs_cli.storage.sources import Source
from recs_cli.storage.texts import Texts

__all__ = ["SCHEMA", "read_ratings"]


def read_ratings(
    ratings: Sequence[Source],
    catalogue: Source | None,
    links: Source | None,
    test: Source | None,
    settings: Settings,
    progress: Progress,
) -> ParsedFiles:
    """The ratings and their films. With `test`, its rows are included and marked in `tested`."""
    reader = LogReader(settings, progress)
    notes, name = reader.notes, name_of(ratings)
    parts = [reader.read(sources) for sources in ([ratings, [test]] if test else [ratings])]
    if reader.dropped_rows:
        reader.users.keep([part["user"] for part in parts])
        reader.items.keep([part["item"] for part in parts])
    if catalogue:
        described = films_for(reader, name, catalogue, links)
        reader.items.number(list(described), catalogue.name)
        reader.films |= described
    user_ids, user_places = reader.users.in_order()
    film_ids, film_places = reader.items.in_order()
    shape = len(user_ids), len(film_ids)
    amounts = "amount" in parts[0]
    graded = amounts or "rating" in parts[0]
    size, film_notes = len(parts[0]["user"]), list[str]()

    def in_cells() -> Columns:
        """The rows sorted by their cell of the matrix."""
        # Fresh memory is most of the cost of a large file: hence narrow types, and work in place.
        row_starts = user_places * (np.int32 if math.prod(shape) < 1 << 31 else np.int64)(shape[1])
        for part in parts:
            part["cell"] = row_starts[part.pop("user")]
            part["cell"] += film_places[part.pop("item")]
            if "amount" in part:
                part["rating"] = part.pop("amount")
        found = _with_test(parts[0], parts[1], name, notes, settings) if test else parts[0]
        if "time" in found:
            found["time"] = _whole_seconds(found["time"])
        _sort(found, settings)
        return found

    def catalogue_of_films() -> Catalogue:
        if size > SCIPY_TRANSPOSES_FROM:
            import_module("scipy.sparse")  # now, while another core sorts
        return build_catalogue(film_ids, reader.films, film_notes)

    found, films = mapper_for(size, settings)(call, [in_cells, catalogue_of_films])
    events, tested = _events(found, shape), found.get("tested")
    merged = events.merged(amounts)
    if repeats := len(events) - len(merged):
        notes.append(_merge_note(repeats, amounts, graded, events.times is not None))
    known = merged if tested is None else events.where(~tested).merged(amounts)
    scale, usual_like = usual_scale(known.rows.values, amounts)
    return ParsedFiles(
        catalogue=films,
        user_ids=Texts.of(user_ids),
        by_user=merged.rows,
        by_film=merged.rows.transposed(),
        times=merged.times,
        unmerged=events if repeats else None,
        graded=graded,
        lowest=float(merged.rows.values.min()),
        highest=float(merged.rows.values.max()),
        scale=scale,
        usual_like=usual_like,
        tested=tested,
        notes=notes + film_notes,
    )


def _sort(part: Columns, settings: Settings) -> None:
    """Sort by cell, and a cell's repeats by time and value: the files' order leaves no trace."""
    if (part["cell"][1:] > part["cell"][:-1]).all():
        return
    cells, order = _sorted(part.pop("cell"))
    roles = list(part)
    taken = mapper_for(len(order), settings)(lambda role: part.pop(role).take(order), roles)
    part |= dict(zip(roles, taken, strict=True))
    part["cell"] = cells
    again = np.zeros(len(order) + 1, bool)
    again[1:-1] = part["cell"][1:] == part["cell"][:-1]
    repeats = np.flatnonzero(again[1:] | again[:-1])
    keys = (part[role][repeats] for role in ("rating", "time", "cell") if role in part)
    among = repeats[np.lexsort(list(keys))]
    for values in part.values():
        values[repeats] = values[among]


def _sorted(cells: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The cells sorted, and the order that does it. A sort is several times an argsort's speed."""
    if cells.itemsize > 4:
        order = np.argsort(cells)
        return cells[order], order
    # Each cell goes in the upper half of an int64, above its row number, and is sorted with it.
    packed = np.arange(len(cells), dtype="<i8")
    upper_halves = packed.view("<i4")[1::2]
    upper_halves[:] = cells
    packed.sort()
    cells[:] = upper_halves
    upper_halves[:] = 0
    return cells, packed


def _events(found: Columns, shape: tuple[int, int]) -> Events:
    """Sorted columns as events. The columns are taken out of `found`, to free their memory."""
    users, films = np.divmod(found.pop("cell"), shape[1])
    values = found.pop("rating") if "rating" in found else np.ones(len(users), np.float32)
    return Events(SparseRows.of(users, films, values, shape), found.pop("time", None))


def _whole_seconds(times: np.ndarray) -> np.ndarray:
    """In the narrowest type that holds them. A blank time counts as the earliest."""
    times[np.isnan(times)] = first = np.nanmin(times)
    return times.astype(np.uint32 if 0 <= first <= times.max() < 2**32 else np.int64)


def _merge_note(repeats: int, amounts: bool, graded: bool, timed: bool) -> str:
    if amounts:
        return f"Added up {counted(repeats, 'repeat')} of a user and film."
    how = "" if not graded else ", keeping the latest" if timed else " into their mean"
    return f"Merged {counted(repeats, 'repeated rating')}{how}."


def _with_test(
    train: Columns, test: Columns, name: str, notes: list[str], settings: Settings
) -> Columns:
    if "rating" in test and "rating" not in train:
        raise DataError(f"The test file has ratings, and {name} has none. Give both or neither.")
    fresh = ~np.isin(test["cell"], train["cell"]) | settings.include_seen
    if not fresh.any():
        raise DataError(f"Every test rating is also in {name}. The two must not overlap.")
    if not fresh.all():
        notes.append(f"Left out {counted(int((~fresh).sum()), 'test rating')} that {name} has too.")
    train["tested"], test["tested"] = np.zeros(len(train["cell"]), bool), np.ones(len(fresh), bool)
    # A test file with no ratings lists likes, and its times are never used.
    return {
        role: np.concatenate(
            (values, test.get(role, np.full(len(fresh), np.nanmax(values)))[fresh])
        )
        for role, values in train.items()
    }
