"""Reads files of ratings or events, a block at a time, into columns of numbers."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from functools import partial
from operator import call
from typing import Any

import numpy as np
from msgspec.structs import replace

from recs_cli.core.errors import DataError
from recs_cli.core.progress import Progress
from recs_cli.core.text import TOTALS, counted, first_few, fold
from recs_cli.core.threads import one_ahead
from recs_cli.movies.data.dataset import MAX_FILMS, MAX_RATINGS, MAX_USERS
from recs_cli.movies.data.scale import strays
from recs_cli.movies.readers import amounts
from recs_cli.movies.readers.catalogue import Film, films_of, genres_of
from recs_cli.movies.readers.columns import Columns, GrowingColumns, mapper_for, without
from recs_cli.movies.readers.discovery import date_in_path
from recs_cli.movies.readers.numbering import Ids
from recs_cli.movies.readers.schema import SCHEMA
from recs_cli.movies.settings import Settings
from recs_cli.storage.sources import Source
from recs_cli.storage.tables.reader import NoRows, Table, read_blocks

_SCHEMA = replace(SCHEMA, integers=True)
_HEADERLESS = (".data", ".dat", ".base", ".test")
_LARGEST_RATING = 1e8  # Unix times since 1973 are larger
_MOST_TYPES = 1000
_SUM = re.compile(r"(?i)tot|sum|aver|mean|gesamt|durch|moy|prom")  # a quick sieve for TOTALS


class LogReader:
    """Reads one or more logs, whose users and films share their numbers."""

    def __init__(self, settings: Settings, progress: Progress) -> None:
        self.settings, self.progress = settings, progress
        self.users, self.items = Ids("users", MAX_USERS), Ids("films", MAX_FILMS)
        self.types = Ids("types of event", _MOST_TYPES)
        self.films: dict[str, Film] = {}  # as the log's own columns describe them
        self.headers: dict[str, str] = {}  # by role, of the file last read
        self.spare: list[str] = []  # its headers with no role
        self.notes: list[str] = []
        self.dropped_rows = False

    def read(self, sources: Sequence[Source]) -> Columns:
        """The `user` and `item` numbers of one log, with its `time`, and `rating` or `amount`."""
        found, rows = self._joined(sources)
        found = self._cleaned(found, rows, name_of(sources))
        self.dropped_rows |= len(found["user"]) < rows
        return found

    def _cleaned(self, found: Columns, rows: int, name: str) -> Columns:
        for role in ("rating", "amount", "time"):
            if role in found and np.isnan(found[role]).all():
                del found[role]
        self._settle_values(found, name)
        if "rating" in found:
            found = without(found, np.isnan(found["rating"]))
        if not len(found["user"]):
            raise DataError(f"{name} has no row with both a user and a film.")
        if dropped := rows - len(found["user"]):
            what = f"{counted(dropped, 'row')} with a blank user, film or rating"
            self.notes.append(f"{name}: dropped {what}.")
        found = self._without_totals(found, name)
        if "rating" in found:
            return self._without_strays(found, name)
        if "event" in found or "amount" in found:
            return self._weighted(found, name)
        spare = first_few(self.spare)
        hint = f" If {spare} holds them, use --set columns.rating=HEADER." if spare else ""
        self.notes.append(f"{name} has no ratings, so every row counts as a like.{hint}")
        return found

    def _joined(self, sources: Sequence[Source]) -> tuple[Columns, int]:
        """The columns of all the files, and their number of rows."""
        log = GrowingColumns(MAX_RATINGS)
        rows, notes, first = 0, dict[str, str](), ""
        days = [date_in_path(source) if len(sources) > 1 else None for source in sources]
        for source, day in zip(sources, days, strict=True):
            try:
                for table in one_ahead(read_blocks(source, _SCHEMA, self.settings, self.progress)):
                    block, first = self._block(table), first or table.name
                    if None not in days:
                        block.setdefault("time", np.full(len(block["user"]), day, float))
                    if odd := log.arrays and log.arrays.keys() ^ block.keys():
                        raise DataError(
                            f"{first} and {source.name} are not parts of one log: only one has a "
                            f"{min(odd)} column. Name the right files, as in --data 'logs/2024*'."
                        )
                    if (rows := rows + len(table)) > MAX_RATINGS:
                        raise DataError(f"The files have over {MAX_RATINGS:,} rows, the limit.")
                    log.append(block)
            except NoRows:  # a day on which nothing happened
                if not rows and source is sources[-1]:
                    raise
                continue
            if not source.name.lower().endswith(_HEADERLESS):  # what all files share is said once
                notes = {note.removeprefix(table.name): note for note in table.notes} | notes
        if len(sources) > 1:
            self.notes.append(f"Read {name_of(sources)} as one log.")
        self.notes += notes.values()
        self.headers = {role: table.header(role) for role in table.roles}
        self.spare = [table.header(column) for column in table.others()]
        return log.filled(), rows

    def _block(self, table: Table) -> Columns:
        jobs: list[Callable[[], Any]] = [
            partial(self.users.of_rows, table, "user"),
            partial(self.items.of_rows, table, "item"),
            partial(self._values, table),
        ]
        users, items, values = mapper_for(len(table), self.settings)(call, jobs)
        if table.has("title") or table.has("genres") or table.has("year"):
            self._describe(table, *table.codes("item"))
        return without({"user": users, "item": items} | values, (users < 0) | (items < 0))

    def _values(self, table: Table) -> Columns:
        block: Columns = {}
        if table.has("rating"):
            ratings = amounts.numbers_of(table, "rating")
            if (huge := np.abs(ratings) >= _LARGEST_RATING).any():
                row = int(huge.argmax())
                raise table.error(row, "rating", f"{ratings[row]:.0f} is too large for a rating.")
            block["rating"] = ratings.astype(np.float32)
        if table.has("amount"):
            block["amount"] = amounts.numbers_of(table, "amount").astype(np.float32)
        if table.has("event"):
            types, rows = table.distinct("event")
            numbers = self.types.number([each or "blank" for each in types], table.name)
            block["event"] = numbers.astype(np.int16)[rows]
        if table.has("time"):
            block["time"] = table.times("time")
        return block

    def _describe(self, table: Table, items: list[str], item_rows: np.ndarray) -> None:
        numbers, rows = np.unique(item_rows, return_index=True)
        firsts = replace(
            table, columns=[c.take(rows) for c in table.columns], lines=table.lines[rows]
        )
        films = films_of(firsts, genres_of(firsts))
        self.films |= {items[n]: film for n, film in zip(numbers, films, strict=True) if n >= 0}

    def _settle_values(self, found: Columns, name: str) -> None:
        """Leave in `found` either ratings, or else amounts and types of event."""
        chosen, headers = self.settings.columns, self.headers
        if "rating" in found and amounts.are_amounts(headers["rating"], found["rating"]):
            found["amount"], headers["amount"] = found.pop("rating"), headers["rating"]
        elif (
            "amount" in found
            and not chosen["amount"]
            and amounts.are_traits(found["amount"], found["item"], found["user"])
        ):
            del found["amount"]
            self.notes.append(
                f"'{headers['amount']}' is the same in all of a film's or user's rows, so it is "
                "not taken for an amount (--set columns.amount=HEADER)."
            )
        others = [role for role in ("event", "amount") if role in found]
        if "rating" not in found or not others:
            return
        if not chosen["rating"] and any(chosen[role] for role in others):
            del found["rating"]
        elif chosen["rating"] or not np.isnan(found["rating"]).any():
            for role in others:
                del found[role]
                self.notes.append(f"{name} has ratings, so '{headers[role]}' is not used.")
        else:
            raise DataError(
                f"{name} has ratings in only some rows, and also '{headers[others[0]]}'. To use "
                f"the rated rows, add --set columns.{others[0]}=none. To use all rows, add "
                "--set columns.rating=none."
            )

    def _without_totals(self, found: Columns, name: str) -> Columns:
        """Drop a spreadsheet's rows of sums. A user or film may be called `Sum`, too."""
        for role, ids in (("user", self.users), ("item", self.items)):
            joined = "".join(ids.numbers)  # one search of all the ids clears most logs
            if joined.isdigit() or not _SUM.search(joined):
                continue
            labels = [each for each in ids.numbers if _SUM.search(each) and _is_total(each)]
            if not labels:
                continue
            rows = np.isin(found[role], [ids.numbers[label] for label in labels])
            if rows.all() or not rows.any():
                continue
            values = found.get("rating", found.get("amount"))
            among_numbers = all(each.isdigit() for each in ids.numbers.keys() - labels)
            at_the_end = rows.sum() == len(labels) and rows[-len(labels) :].all()
            larger = values is not None and values[rows].max() > np.nanmax(values[~rows])
            if among_numbers or larger or (at_the_end and (role == "user" or values is not None)):
                what = counted(int(rows.sum()), "row")
                self.notes.append(f"{name}: dropped {what} of totals ({first_few(labels, 3)}).")
                found = without(found, rows)
        return found

    def _without_strays(self, found: Columns, name: str) -> Columns:
        if (stray := strays(found["rating"])) is None:
            return found
        shown = first_few([f"{value:g}" for value in np.unique(found["rating"][stray])])
        what = counted(int(stray.sum()), "rating")
        self.notes.append(f"{name}: dropped {what} off the scale of the rest ({shown}).")
        return without(found, stray)

    def _weighted(self, found: Columns, name: str) -> Columns:
        """Each event's amount times the weight of its type. Those of weight 0 are dropped."""
        rows = len(found["user"])
        types, weights = np.zeros(rows, np.int16), np.ones(1, np.float32)
        if "event" in found:
            types, place = found.pop("event"), f"{name}, column '{self.headers['event']}',"
            numbers = {each: n for each, n in self.types.numbers.items() if n in types}
            weights = np.zeros(self.types.issued, np.float32)
            given = amounts.type_weights(list(numbers), self.settings.events, place)
            weights[list(numbers.values())] = given
            shown = [f"{each} {weights[numbers[each]]:g}" for each in sorted(numbers)]
            self.notes.append(f"Weights of events (--set events.TYPE=N): {first_few(shown, 12)}.")
        if "amount" in found:
            found["amount"] = weights[types] * amounts.with_usual_amounts(found["amount"], types)
        else:
            found["amount"] = weights[types]
        if (idle := (weights == 0)[types]).all():
            raise DataError(f"Every event in {name} has a weight of 0.")
        if idle.any():
            self.notes.append(f"{name}: left out {counted(int(idle.sum()), 'event')} of weight 0.")
        return without(found, idle)


def name_of(sources: Sequence[Source]) -> str:
    """What to call a log in a message."""
    return sources[0].name + (
        f" and {counted(len(sources) - 1, 'more file')}" if sources[1:] else ""
    )


def _is_total(label: str) -> bool:
    """`Total`, `Grand total`, or a subtotal such as `196 Total`."""
    return bool(TOTALS.fullmatch(re.sub(r"^\d+ | (result|general|rating)s?$", "", fold(label))))
