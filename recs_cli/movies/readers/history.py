"""A person's own ratings and viewings, as Letterboxd, IMDb, TMDB and Netflix export them."""

import re
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from recs_cli.core.errors import DataError, UsageError
from recs_cli.core.report import Row, Section
from recs_cli.core.text import counted, first_few, fold
from recs_cli.movies.data.dataset import Dataset
from recs_cli.movies.data.histories import Event
from recs_cli.movies.data.matching import TitleMatcher
from recs_cli.movies.readers import history_cells
from recs_cli.movies.readers.film_rows import Named, find, named_films
from recs_cli.movies.readers.headerless import read_headerless
from recs_cli.movies.readers.history_columns import NOT_SEEN, SCHEMA
from recs_cli.movies.settings import Settings
from recs_cli.storage.sources import Source, files_in
from recs_cli.storage.tables.reader import NoRows, Table, read_table
from recs_cli.storage.tables.roles import header_words

LEAST_MINUTES = 20  # of a film, over all its sittings, to count as watched

# The files of a whole export. Where two rate a film, the earlier one is right.
_EXPORTED = (
    *("ratings.csv", "diary.csv", "likes/films.csv", "watched.csv"),
    *("viewingactivity.csv", "netflixviewinghistory.csv"),
)
_DISCARDED = re.compile(r"(^|/)(deleted|orphaned)/")  # Letterboxd's folders of removed entries
_TO_SEE = re.compile(r"(watch|wish|my) ?list|\bto (watch|see)\b|\bun(watched|seen)\b")
_SEEN = re.compile(r"watched|seen|check ?ins|history|diary|viewed|favou?rite")


class _Entry(NamedTuple):
    """What is known of one film. NaN is unknown."""

    share: float = np.nan  # of the top rating
    time: float = np.nan  # Unix seconds
    minutes: float = np.nan  # watched
    liked: bool = False  # with Letterboxd's heart


class History(NamedTuple):
    """What a history file says, in the catalogue's terms."""

    events: list[Event]  # one for each film that was found, rated on the data's scale
    scores: Row  # the numbers of films matched and missed
    details: list[Section]  # every miss and loose match
    notes: list[str]


def read_history(data: Dataset, settings: Settings, path: Path) -> History:
    """Reads a file or a whole export. Raises DataError if none of its films is in the data."""
    matcher, notes = TitleMatcher(data), list[str]()
    entries = _read(path, matcher, settings, notes)
    found: dict[int, list[_Entry]] = defaultdict(list)
    missed: list[Named] = []
    unclear: list[Named] = []
    loose: list[Row] = []
    for named in sorted(entries):
        match = find(matcher, named, notes)
        for film in match.films:
            found[film].append(entries[named])
        if not match.films:
            (unclear if match.rivals else missed).append(named)
        elif not match.exact:
            ids, film = data.catalogue.ids, match.films[0]
            loose.append({**_row(named), "id": ids[film], "as": data.catalogue.full_title(film)})
    misses = [
        f"{counted(len(films), 'film')} of {path.name} {problem}: {first_few([*map(str, films)])}."
        for films, problem in (
            (missed, f"not found in {data.name}"),
            (unclear, "left out, as several films fit the title (add a year)"),
        )
        if films
    ]
    if not found:
        raise DataError(
            f"None of the films in {path.name} was matched; --data ml-32m has the most.\n"
            + " ".join(misses)
        )
    lost = [_row(named) for named in sorted([*missed, *unclear])]
    details = [
        Section("missed", f"Not found in {data.name}", lost, shown=False),
        Section("loose", "Matched loosely", loose, shown=False),
    ]
    scores = {"matched": len(entries) - len(lost), "missed": len(lost)}
    return History(_events(data, found), scores, details, [*notes, *misses])


def _row(named: Named) -> Row:
    return {"title": named.title or str(named), "year": named.year or None}


def _events(data: Dataset, found: dict[int, list[_Entry]]) -> list[Event]:
    merged = {film: _merged(found[film]) for film in sorted(found)}
    floor, top = data.scale.bottom, data.scale.top
    ratings = floor + np.array([entry.share for entry in merged.values()]) * (top - floor)
    rated = ~np.isnan(ratings)
    # A film that was watched but not rated gets the person's mean, or with no ratings, a like.
    ratings[~rated] = ratings[rated].mean() if rated.any() else data.liked_from
    ratings[~rated & [entry.liked for entry in merged.values()]] = top
    pairs = zip(merged.items(), ratings.tolist(), strict=True)
    return [Event(film, rating, entry.time) for (film, entry), rating in pairs]


def _merged(entries: list[_Entry]) -> _Entry:
    """A diary has a row for every viewing: the best rating and the last date stand."""
    if len(entries) == 1:
        return entries[0]
    share, time, _, liked = np.fmax.reduce(entries).tolist()
    return _Entry(share, time, sum(entry.minutes for entry in entries), bool(liked))


def _read(
    path: Path, matcher: TitleMatcher, settings: Settings, notes: list[str]
) -> dict[Named, _Entry]:
    entries: dict[Named, _Entry] = {}
    tables = _tables(path, settings)
    for role, table in _of_one_profile(tables, settings.profile, path.name).items():
        for named, new in _entries(table, matcher, notes).items():
            old = entries.get(named, _Entry())
            # The diary says when a film was seen; the other files, when it was entered.
            times = (new.time, old.time) if role == "diary.csv" else (old.time, new.time)
            share, liked = _first_known(old.share, new.share), role == "likes/films.csv"
            entries[named] = _Entry(share, _first_known(*times), liked=old.liked or liked)
    if not entries:
        raise DataError(" ".join([f"{path.name} names no film that was seen.", *notes]))
    return entries


def _first_known(first: float, second: float) -> float:
    return second if np.isnan(first) else first


def _tables(path: Path, settings: Settings) -> dict[str, Table]:
    """The file itself, or those of a whole export that have rows, by their usual names."""
    files = files_in(path)
    if len(files) == 1:
        return {"": _single_table(files[0], settings)}
    inner = {str(file).removeprefix(str(path)).lower().replace("\\", "/"): file for file in files}
    tables = {}
    for name in _EXPORTED:
        fitting = (at for at in inner if f"/{at}".endswith(f"/{name}"))
        if at := next((at for at in fitting if not _DISCARDED.search(at)), None):
            try:
                tables[name] = _table(inner[at], settings)
            except NoRows:  # an export has every file, also for someone who never rated
                continue
    if not tables:
        raise DataError(
            f"{path} has no ratings.csv, watched.csv or ViewingActivity.csv with films in it. "
            "Name the file itself."
        )
    return tables


def _table(source: Source, settings: Settings) -> Table:
    table = read_table(source, SCHEMA, settings)
    if not any(map(table.has, ("title", "original", "imdb", "tmdb"))):
        raise DataError(
            f"{table.name} has no title column, which histories need. It has: "
            f"{first_few([header[:30] for header in table.headers if header], 12)}.\n"
            "Add a header row, or name the column with --set columns.title=HEADER."
        )
    return table


def is_plain_list(headerless: Table) -> bool:
    """Whether each line is one title. Read as a table, `Scary Movie` would pass for a header."""
    return len(headerless.headers) == 1 and not re.search("[,;|]", headerless.text(0)[0])


def _single_table(source: Source, settings: Settings) -> Table:
    """A table with a header, or a list that begins at once with a film."""
    listed = read_headerless(source, settings)
    if listed and is_plain_list(listed):
        return listed
    try:
        return _table(source, settings)
    except DataError:
        if not listed:
            raise
        return listed


def _of_one_profile(tables: dict[str, Table], wanted: str | None, name: str) -> dict[str, Table]:
    """Just one person's rows. Raises UsageError unless it is clear whose."""
    people = {role: table.text("profile") for role, table in tables.items() if table.has("profile")}
    keys = {person: fold(person) or person for column in people.values() for person in column}
    names = {key: person for person, key in sorted(keys.items()) if person}
    if not names or (len(names) == 1 and wanted is None):
        return tables
    if wanted is None or (chosen := fold(wanted) or wanted) not in names:
        problem = "holds several people's films" if wanted is None else f"has no '{wanted}'"
        listed = first_few(sorted(names.values()), 8)
        raise UsageError(f"{name} {problem}. Choose one with --profile NAME: {listed}.")
    own = {role: [keys[person] == chosen for person in column] for role, column in people.items()}
    return tables | {role: _rows(tables[role], np.array(kept)) for role, kept in own.items()}


def _rows(table: Table, kept: np.ndarray) -> Table:
    columns = [column.filter(kept) for column in table.columns]
    return replace(table, columns=columns, lines=table.lines[kept])


def _entries(table: Table, matcher: TitleMatcher, notes: list[str]) -> dict[Named, _Entry]:
    """The films of one file that were really seen. The rest is counted in `notes`."""
    notes += table.notes
    named = named_films(table, matcher)
    films = [film for film in named if film]
    if skipped := len(table) - len(films):
        notes.append(
            f"{table.name}: left out {counted(skipped, 'row')} of series, games, trailers or "
            "no title."
        )
    if not films:
        return {}
    is_film = np.array([film is not None for film in named])
    # The series' dates may be the ones that show whether the day or the month comes first.
    times = history_cells.times(table, notes)[is_film]
    table = _rows(table, is_film)
    shares, minutes = history_cells.rating_shares(table, notes), history_cells.minutes(table)
    unseen = _unseen(table) & np.isnan(shares)
    if unseen.any():
        notes.append(
            f"{table.name}: left out {counted(int(unseen.sum()), 'unrated film')} on a list of "
            "films to see. To rank such a list, give it to --only."
        )
    rows: dict[Named, list[_Entry]] = defaultdict(list)
    for row in np.flatnonzero(~unseen).tolist():
        rows[films[row]].append(_Entry(shares[row], times[row], minutes[row]))
    entries = {film: _merged(own) for film, own in rows.items()}
    seen = {
        film: entry
        for film, entry in entries.items()
        if not (entry.minutes < LEAST_MINUTES and np.isnan(entry.share))
    }
    if brief := len(entries) - len(seen):
        notes.append(
            f"{table.name}: left out {counted(brief, 'film')} played for under "
            f"{LEAST_MINUTES} minutes."
        )
    return seen


def _unseen(table: Table) -> np.ndarray:
    """The rows that are only plans: by their status, or as the whole file is a watchlist."""
    if table.has("status"):
        cells = table.text("status")
        planned = np.array([bool(NOT_SEEN.search(fold(cell))) for cell in cells])
        # In a column of ticks, a blank is a no.
        return planned if planned.any() else np.array(cells) == ""
    name, headers = header_words(table.name), set(map(fold, table.headers))
    imdb_list = {"position", "const", "created"} <= headers
    return np.full(len(table), bool(_TO_SEE.search(name) or (imdb_list and not _SEEN.search(name))))
