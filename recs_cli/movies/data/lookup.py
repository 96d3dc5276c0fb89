"""From what a person types to a film or a user."""

import re
from typing import NamedTuple

import numpy as np

from recs_cli.core.errors import UsageError
from recs_cli.core.names import Names, ambiguous_name
from recs_cli.core.text import first_few
from recs_cli.movies.data import titles
from recs_cli.movies.data.dataset import Dataset
from recs_cli.storage.texts import Texts

REAL_DATA = "The sample has only a few hundred films: add --data ml-latest-small or ml-32m."
_BARE_YEAR = re.compile(r"(.+?),?\s+(1[89]\d\d|2[01]\d\d)")


class _TitleIndex(NamedTuple):
    spellings: Texts  # as `titles.key` gives them
    owners: np.ndarray  # the film that each names


def names(data: Dataset) -> Names:
    """Every name of every film, the most-rated films first."""
    index = _title_index(data)
    return Names(index.spellings, index.owners)  # type: ignore[arg-type]


def _title_index(data: Dataset) -> _TitleIndex:
    def build() -> _TitleIndex:
        every, order = list(data.catalogue.titles), np.argsort(-data.counts, kind="stable")
        pairs = [(key, film) for film in order.tolist() for key in titles.keys(every[film])]
        owners = np.array([film for _, film in pairs], np.int32)
        return _TitleIndex(Texts.of(key for key, _ in pairs), owners)

    return data.fitted("names", [], _TitleIndex, build)


def film_by_id(data: Dataset, typed: str) -> int:
    """The film with this id. Raises UsageError, with the closest ids, if there is none."""
    film = data.catalogue.ids.find(typed.strip())
    if film < 0:
        close = [data.catalogue.label(each) for each in _closest_ids(data.catalogue.ids, typed)]
        raise UsageError(
            f"No film has the id '{typed}' in {data.name}. Closest: {'; '.join(close)}. "
            "Use --title, or find ids with `recs movies search`."
        )
    return film


def user_by_id(data: Dataset, typed: str) -> int:
    """The user with this id. Raises UsageError, with the closest ids, if there is none."""
    user = data.user_ids.find(typed.strip())
    if user < 0:
        close = first_few([data.user_ids[each] for each in _closest_ids(data.user_ids, typed)])
        raise UsageError(
            f"No user has the id '{typed}' in {data.name}. Closest: {close}. "
            "For someone new, use --like or --history."
        )
    return user


def film_by_title(data: Dataset, typed: str, notes: list[str]) -> int:
    """The one film that a typed title means. Raises UsageError if none or several fit."""
    films, index = data.catalogue, names(data)
    found = _best_known(data, _candidates(data, index, typed))
    if found and len({films.full_title(film) for film in found}) == 1:
        if len(found) > 1:
            notes.append(f"The catalogue repeats that title. Took {films.label(found[0])}.")
        return found[0]
    if found:
        raise ambiguous_name(typed, "film", found, films.label, "Add the year, or use the id.")
    close = "; ".join(map(films.label, search(data, typed)[:3]))
    message = [f"No film in {data.name} is called '{typed}'.", close and f"Closest: {close}."]
    raise UsageError(" ".join(filter(None, [*message, REAL_DATA if data.simulated else ""])))


def film_by_id_or_title(data: Dataset, typed: str, notes: list[str]) -> int:
    """The film with this id, or else with this title."""
    film = data.catalogue.ids.find(typed.strip())
    if film < 0:
        return film_by_title(data, typed, notes)
    index = _title_index(data)
    row = index.spellings.find(titles.key(typed))
    if row >= 0 and index.owners[row] != film:
        notes.append(
            f"'{typed}' was read as an id: {data.catalogue.full_title(film)}. For the film of "
            f"that name, write '{data.catalogue.full_title(index.owners[row])}'."
        )
    return film


def search(data: Dataset, typed: str) -> list[int]:
    """Films whose title fits, best first."""
    index, key = names(data), titles.key(titles.split_year(typed)[0])
    rows = [row for row, name in enumerate(index.spellings) if key and f" {key}" in f" {name}"]
    others = [int(index.owners[row]) for row in rows] or index.search(key)
    return list(dict.fromkeys([*_best_known(data, _candidates(data, index, typed)), *others]))


def _best_known(data: Dataset, films: list[int]) -> list[int]:
    return sorted(films, key=lambda film: (-data.counts[film], film))


def _candidates(data: Dataset, index: Names, typed: str) -> list[int]:
    name, year = titles.split_year(typed)
    if not year:
        # "Blade Runner 2049" is a title; "Dune 2021" is a title and a year.
        found = index.candidates(titles.key(name))
        if found or not (bare := _BARE_YEAR.fullmatch(name)):
            return found
        name, year = bare[1], int(bare[2])
    years = data.catalogue.years[index.owners]
    for rows in (years == year, (abs(years - year) == 1) | (years == 0)):
        kept = np.flatnonzero(rows).tolist()
        dated = Names(
            [index.spellings[row] for row in kept], np.asarray(index.owners)[kept].tolist()
        )
        if found := dated.candidates(titles.key(name)):
            return found
    return []


def _closest_ids(ids: Texts, typed: str) -> list[int]:
    from rapidfuzz import fuzz, process

    found = process.extract(typed, list(ids), scorer=fuzz.ratio, processor=str.lower, limit=3)
    return [position for _, _, position in found]
