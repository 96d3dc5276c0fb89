"""Which films may be listed. Every method ranks all of them, so no filter cuts a list short."""

from pathlib import Path
from typing import Any

import numpy as np

from recs_cli.core.errors import UsageError, unknown_choice
from recs_cli.core.text import fold
from recs_cli.movies.data.dataset import Dataset
from recs_cli.movies.data.lookup import film_by_id_or_title
from recs_cli.movies.settings import Filters, Settings
from recs_cli.storage.cache import cached
from recs_cli.storage.sources import existing, fingerprint

_SAME_GENRE = {
    "sciencefiction": "scifi",
    "childrens": "children",
    "kids": "children",
    "family": "children",
    "noir": "filmnoir",
}


def barred(data: Dataset, filters: Filters, notes: list[str]) -> np.ndarray:
    """The films that the filters rule out."""
    films = data.catalogue
    allowed = data.counts >= filters.min_ratings
    if filters.genres:
        allowed &= _in_any(data, filters.genres)
    if filters.without_genres:
        allowed &= ~_in_any(data, filters.without_genres)
    if filters.min_year is not None or filters.max_year is not None:
        if not films.years.any():
            raise UsageError(f"{data.name} gives no years to filter by. Add a --catalogue.")
        allowed &= films.years >= (filters.min_year or 1)
        if filters.max_year is not None:
            allowed &= films.years <= filters.max_year
    if filters.only:
        allowed &= _on_list(data, existing(filters.only), notes)
    for typed in filters.exclude:
        allowed[film_by_id_or_title(data, typed, notes)] = False
    return np.flatnonzero(~allowed)


def _on_list(data: Dataset, path: Path, notes: list[str]) -> np.ndarray:
    def read() -> dict[str, Any]:
        from recs_cli.movies.readers.allow_list import read_allow_list

        # The options for reading the data do not describe this file.
        films, missed = read_allow_list(data, Settings.load(), path)
        return {"films": films, "notes": missed}

    found = cached("movies/only", [data.key, fingerprint(path)], read)
    notes += found["notes"]
    return np.bincount(found["films"], minlength=data.film_count) > 0


def _in_any(data: Dataset, wanted: list[str]) -> np.ndarray:
    names = data.catalogue.genre_names
    if not names:
        raise UsageError(f"{data.name} gives no genres to filter by. Add a --catalogue.")
    known = np.array([_genre_key(name) for name in names])
    for typed in wanted:
        if _genre_key(typed) not in known:
            raise unknown_choice("genre", typed, map(str.lower, names))
    return data.catalogue.genres @ np.isin(known, list(map(_genre_key, wanted)))


def _genre_key(name: str) -> str:
    plain = fold(name).replace(" ", "")
    return _SAME_GENRE.get(plain, plain)
