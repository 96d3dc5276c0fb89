"""Reads ratings files, a block at a time, into sparse matrices."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from itertools import count, filterfalse
from typing import Any

import numpy as np

from recs_cli.core.errors import DataError
from recs_cli.core.maths.sparse import SparseRows
from recs_cli.core.progress import Progress
from recs_cli.core.text import counted, first_few, natural_sorted
from recs_cli.core.threads import in_threads, one_ahead
from recs_cli.movies.data.dataset import MAX_FILMS, MAX_RATINGS, MAX_USERS
from recs_cli.movies.data.parsed import ParsedFiles
from recs_cli.movies.data.scale import usual_like
from recs_cli.movies.readers.catalogue import (
    GENRES,
    IDS,
    TITLES,
    YEARS,
    Film,
    build_catalogue,
    films_of,
    genres_of,
    read_films,
)
from recs_cli.movies.settings import Settings
from recs_cli.storage.sources import Source
from recs_cli.storage.tables.reader import Schema, Table, read_blocks
from recs_cli.storage.texts import Texts

_PEOPLE = ("user", "customer", "viewer", "member", "reviewer", "person")
USERS = (*(f"{word} id" for word in _PEOPLE), *_PEOPLE, "uid", "user name")
RATINGS = ("rating", "ratings", "user rating", "stars", "score", "rate", "grade", "vote", "overall")
TIMES = ("timestamp", "time", "date", "datetime", "rated at", "date rated", "created at", "ts")

SCHEMA = Schema(
    "ratings",
    {
        "user": USERS,
        "item": (*IDS, *TITLES, "id"),
        "rating": RATINGS,
        "time": TIMES,
        "title": TITLES[:-1],
        "year": YEARS,
        "genres": GENRES,
    },
    required=("user", "item"),
    positional=("user", "item", "rating", "time"),
    shared=("item", "title", "year", "genres"),
    limit=MAX_RATINGS,
)
_HEADERLESS = (".data", ".dat", ".base", ".test")
_LARGEST_RATING = 1e8  # Unix times since 1973 are larger

Columns = dict[str, Any]  # arrays with an entry for each rating, by role


@dataclass
class _Ids:
    """Numbers ids as they come, block after block, until all are known and can be sorted."""

    what: str
    limit: int
    numbers: dict[str, int] = field(default_factory=dict)
    issued: int = 0

    def number(self, ids: list[str], source: str) -> np.ndarray:
        fresh = list(filterfalse(self.numbers.__contains__, ids))
        self.numbers |= zip(fresh, count(self.issued), strict=False)
        self.issued += len(fresh)
        if len(self.numbers) > self.limit:
            raise DataError(f"{source} has over {self.limit:,} {self.what}, the limit.")
        return np.fromiter(map(self.numbers.__getitem__, ids), np.int32, len(ids))

    def keep(self, used: list[np.ndarray]) -> None:
        """Forget the ids that were only in dropped rows, such as a spreadsheet's `Total`."""
        seen = np.zeros(self.issued, bool)
        for numbers in used:
            seen[numbers] = True
        self.numbers = {name: number for name, number in self.numbers.items() if seen[number]}

    def in_order(self) -> tuple[list[str], np.ndarray]:
        """The ids in natural order, and each number's place among them."""
        ids = natural_sorted(self.numbers)
        places = np.empty(self.issued, np.int32)
        places[[self.numbers[name] for name in ids]] = np.arange(len(ids))
        return ids, places


class _Reader:
    def __init__(self, settings: Settings, progress: Progress) -> None:
        self.settings, self.progress = settings, progress
        self.users, self.items = _Ids("users", MAX_USERS), _Ids("films", MAX_FILMS)
        self.films: dict[str, Film] = {}  # as the ratings' own columns describe them
        self.notes: list[str] = []

    def read(self, source: Source) -> Columns:
        """A file's `user` and `item` numbers, and its `rating` and `time` where it has them."""
        parts: dict[str, list[np.ndarray]] = {}
        rows = 0
        for table in one_ahead(read_blocks(source, SCHEMA, self.settings, self.progress)):
            rows += len(table)
            for role, values in self._block(table).items():
                parts.setdefault(role, []).append(values)
        found = _each_column(np.concatenate, parts, self.settings)
        if not source.name.lower().endswith(_HEADERLESS):
            self.notes += table.notes
        for role in ("rating", "time"):
            if role in found and np.isnan(found[role]).all():
                del found[role]
        if "rating" not in found:
            spare = first_few([table.header(column) for column in table.others()])
            hint = f" If {spare} holds them, use --set columns.rating=HEADER." if spare else ""
            self.notes.append(f"{table.name} has no ratings, so every row counts as a like.{hint}")
        elif (blank := np.isnan(found["rating"])).any():
            found = {role: values[~blank] for role, values in found.items()}
        if not len(found["user"]):
            raise DataError(f"{table.name} has no row with both a user and a film.")
        if dropped := rows - len(found["user"]):
            what = f"{counted(dropped, 'row')} with a blank user, film or rating"
            self.notes.append(f"{table.name}: dropped {what}.")
        return found

    def _block(self, table: Table) -> Columns:
        (users, user_rows), (items, item_rows) = table.codes("user"), table.codes("item")
        whole = (user_rows >= 0) & (item_rows >= 0)
        kept = slice(None) if whole.all() else whole
        block = {
            "user": self.users.number(users, table.name)[user_rows[kept]],
            "item": self.items.number(items, table.name)[item_rows[kept]],
        }
        if table.has("rating"):
            ratings = table.numbers("rating")
            huge = np.abs(ratings) >= _LARGEST_RATING
            if not huge.any():
                block["rating"] = ratings[kept].astype(np.float32)
            elif huge.all() and table.header("rating") == "3" and not table.has("time"):
                table = replace(table, roles={**table.roles, "time": table.roles["rating"]})
                table.notes[:] = [
                    note.replace("item, rating", "item, time") for note in table.notes
                ]
            else:
                row = int(huge.argmax())
                raise table.error(row, "rating", f"{ratings[row]:.0f} is too large for a rating.")
        if table.has("time"):
            block["time"] = table.times("time")[kept]
        if table.has("title") or table.has("genres") or table.has("year"):
            self._describe(table, items, item_rows)
        return block

    def _describe(self, table: Table, items: list[str], item_rows: np.ndarray) -> None:
        numbers, rows = np.unique(item_rows, return_index=True)
        firsts = replace(
            table, columns=[c.take(rows) for c in table.columns], lines=table.lines[rows]
        )
        films = films_of(firsts, genres_of(firsts))
        self.films |= {items[n]: film for n, film in zip(numbers, films, strict=True) if n >= 0}


def read_ratings(
    ratings: Source,
    catalogue: Source | None,
    test: Source | None,
    settings: Settings,
    progress: Progress,
) -> ParsedFiles:
    """The ratings and their films. With `test`, its rows are included and marked in `tested`."""
    reader = _Reader(settings, progress)
    notes = reader.notes
    parts = [reader.read(source) for source in (ratings, test) if source]
    reader.users.keep([part["user"] for part in parts])
    reader.items.keep([part["item"] for part in parts])
    if catalogue:
        described = read_films(catalogue, settings, notes)
        _check_overlap(reader, described, ratings.name, catalogue.name)
        reader.items.number(list(described), catalogue.name)
        reader.films |= described
    (user_ids, user_places), (film_ids, film_places) = (
        reader.users.in_order(),
        reader.items.in_order(),
    )
    # Fresh memory is most of the cost of a large file: hence the narrow type, and work in place.
    narrow = len(user_ids) * len(film_ids) < 1 << 31
    row_starts = user_places * (np.int32 if narrow else np.int64)(len(film_ids))
    for part in parts:
        part["cell"] = row_starts[part.pop("user")]
        part["cell"] += film_places[part.pop("item")]
        _merge_repeats(part, notes, settings)
    graded = "rating" in parts[0]
    found = parts[0] if len(parts) == 1 else _joined(parts[0], parts[1], ratings.name, notes)

    users, films = np.divmod(found.pop("cell"), len(film_ids))
    values = found.pop("rating") if graded else np.ones(len(users), np.float32)
    by_user = SparseRows.of(users, films, values, (len(user_ids), len(film_ids)))
    del users, films
    if "time" in found:
        times, first = found["time"], np.nanmin(found["time"])
        times[np.isnan(times)] = first
        found["time"] = times.astype(np.uint32 if 0 <= first <= times.max() < 2**32 else np.int64)
    return ParsedFiles(
        catalogue=build_catalogue(film_ids, reader.films, notes),
        user_ids=Texts.of(user_ids),
        by_user=by_user,
        by_film=by_user.transposed(),
        times=found.get("time"),
        graded=graded,
        lowest=float(values.min()),
        highest=float(values.max()),
        usual_like=usual_like(values[~found["tested"]] if test else values),
        tested=found.get("tested"),
        notes=notes,
    )


def _check_overlap(
    reader: _Reader, described: dict[str, Film], ratings: str, catalogue: str
) -> None:
    rated = list(reader.items.numbers)
    missing = natural_sorted(name for name in rated if name not in described)
    if len(missing) == len(rated):
        raise DataError(
            f"{catalogue} describes none of the films in {ratings}: its ids are like "
            f"{first_few(list(described), 2)}, and those are like {first_few(missing, 2)}."
        )
    if missing:
        reader.notes.append(
            f"{catalogue} lacks {counted(len(missing), 'rated film')}: {first_few(missing)}."
        )


def _each_column(
    change: Callable[[Any], np.ndarray], columns: Columns, settings: Settings
) -> Columns:
    """The changed columns. `columns` is emptied, so that each old one is freed as it is done."""
    roles = list(columns)
    done = in_threads(lambda role: change(columns.pop(role)), roles, settings)
    return dict(zip(roles, done, strict=True))


def _sorting(cells: np.ndarray) -> np.ndarray:
    """The order that sorts the cells. Sorting values is several times faster than an argsort."""
    if cells.itemsize > 4:
        return np.argsort(cells)
    packed = np.empty((len(cells), 2), "<i4")
    packed[:, 0], packed[:, 1] = np.arange(len(cells), dtype=np.int32), cells
    packed.view("<i8").ravel().sort()
    return packed[:, 0]


def _merge_repeats(part: Columns, notes: list[str], settings: Settings) -> None:
    """Sort by cell. Of a user's ratings of one film the latest stands, or else their mean."""
    if (part["cell"][1:] > part["cell"][:-1]).all():
        return
    order = _sorting(part["cell"])
    part |= _each_column(lambda values: values[order], part, settings)
    cells = part["cell"]
    if (fresh := cells[1:] != cells[:-1]).all():
        return
    starts = np.flatnonzero(np.concatenate(([True], fresh)))
    part["cell"], counts = cells[starts], np.ones(len(cells))
    if "time" in part:
        times, part["time"] = part["time"], np.fmax.reduceat(part["time"], starts)
        latest = np.repeat(part["time"], np.diff(starts, append=len(cells)))
        counts[(times != latest) & ~np.isnan(latest)] = 0
    how = ""
    if "rating" in part:
        totals = np.add.reduceat(part["rating"] * counts, starts)
        part["rating"] = (totals / np.add.reduceat(counts, starts)).astype(np.float32)
        how = ", keeping the latest" if "time" in part else " into their mean"
    notes.append(f"Merged {counted(len(cells) - len(starts), 'repeated rating')}{how}.")


def _joined(train: Columns, test: Columns, name: str, notes: list[str]) -> Columns:
    if "rating" in test and "rating" not in train:
        raise DataError(f"The test file has ratings, and {name} has none. Give both or neither.")
    fresh = ~np.isin(test["cell"], train["cell"], assume_unique=True)
    if not fresh.any():
        raise DataError(f"Every test rating is also in {name}. The two must not overlap.")
    if not fresh.all():
        notes.append(f"Left out {counted(int((~fresh).sum()), 'test rating')} that {name} has too.")
    train["tested"], test["tested"] = np.zeros(len(train["cell"]), bool), np.ones(len(fresh), bool)
    order = np.argsort(np.concatenate((train["cell"], test["cell"][fresh])))
    # A test file with no ratings lists likes, and its times are never used.
    return {
        role: np.concatenate(
            (values, test.get(role, np.full(len(fresh), np.nanmax(values)))[fresh])
        )[order]
        for role, values in train.items()
    }
