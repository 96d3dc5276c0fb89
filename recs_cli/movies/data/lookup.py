"""From what a person types to a film or a user."""

import re
from typing import TYPE_CHECKING

from recs_cli.core.errors import UsageError
from recs_cli.core.names import ambiguous_name, loose_match_note
from recs_cli.core.text import first_few
from recs_cli.movies.data import titles
from recs_cli.movies.data.dataset import Dataset
from recs_cli.movies.data.title_index import names, title_index
from recs_cli.storage.texts import Texts

if TYPE_CHECKING:
    from recs_cli.movies.data.matching import Match

REAL_DATA = "The sample has only a few hundred films: add --data ml-latest-small or ml-32m."
_BARE_YEAR = re.compile(r"(.*[^\s,]),?\s++(1[89]\d\d|2[01]\d\d)")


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
    films, match = data.catalogue, _match(data, typed)
    if match.films:
        film = match.films[0]
        if len(match.films) > 1:
            notes.append(f"The catalogue repeats that title. Took {films.label(film)}.")
        if not match.exact:
            notes.append(loose_match_note(typed, films.full_title(film)))
        return film
    if match.rivals:
        hint = "Add the year, or use the id."
        raise ambiguous_name(typed, "film", match.rivals, films.label, hint)
    close = "; ".join(map(films.label, search(data, typed)[:3]))
    message = [f"No film in {data.name} is called '{typed}'.", close and f"Closest: {close}."]
    raise UsageError(" ".join(filter(None, [*message, REAL_DATA if data.simulated else ""])))


def film_by_id_or_title(data: Dataset, typed: str, notes: list[str]) -> int:
    """The film with this id, or else with this title."""
    film = data.catalogue.ids.find(typed.strip())
    if film < 0:
        return film_by_title(data, typed, notes)
    index = title_index(data)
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
    match = _match(data, typed)
    return list(dict.fromkeys([*match.films, *match.rivals, *others]))


def _match(data: Dataset, typed: str) -> "Match":
    from recs_cli.movies.data.matching import TitleMatcher

    matcher, (name, year) = TitleMatcher(data, typed=True), titles.split_year(typed)
    match = matcher.match(name, year)
    # "Blade Runner 2049" is a title; "Dune 2021" is a title and a year.
    if not (year or match.films or match.rivals) and (bare := _BARE_YEAR.fullmatch(name)):
        return matcher.match(bare[1], int(bare[2]))
    return match


def _closest_ids(ids: Texts, typed: str) -> list[int]:
    from rapidfuzz import fuzz, process

    found = process.extract(typed, list(ids), scorer=fuzz.ratio, processor=str.lower, limit=3)
    return [position for _, _, position in found]
