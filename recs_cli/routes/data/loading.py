"""Loads a city from its files, and keeps it and the models fitted to it in the cache."""

from collections.abc import Iterator
from functools import cache
from typing import Any

import numpy as np

from recs_cli.core.columnar import Block, Columnar, Lookup
from recs_cli.core.progress import Progress, silent
from recs_cli.core.text import natural_sorted
from recs_cli.routes.data.city import City, Places, Visits
from recs_cli.routes.readers.discovery import CityFiles
from recs_cli.routes.settings import Settings
from recs_cli.storage.cache import cached, digest
from recs_cli.storage.texts import Texts

KEPT_CITIES = 16

# The runs of a sweep get the very same City, and so share all that is remembered about it.
_loaded: dict[str, City] = {}

_BLOCK_ROWS = 1 << 15


def load_city(files: CityFiles, settings: Settings, progress: Progress = silent) -> City:
    key = digest([files.name, files.fingerprints(), settings.reading(), settings.match])
    if city := _loaded.get(key):
        return city
    entry = cached("routes/city", key, lambda: read_city(files, settings, progress))
    if len(_loaded) >= KEPT_CITIES:
        _loaded.clear()
    return _loaded.setdefault(key, as_city(files.name, key, entry))


def as_city(name: str, key: str, entry: dict[str, Any]) -> City:
    places = Places(*(entry[field] for field in Places._fields))
    visits = Visits(*(entry[field] for field in Visits._fields))
    users, traits, trait_names = entry["users"], entry["traits"], entry["trait_names"]
    return City(name, key, places, visits, users, traits, trait_names, tuple(entry["notes"]))


def read_city(files: CityFiles, settings: Settings, progress: Progress) -> dict[str, Any]:
    """Parse every file. The result is flat, as the cache wants it."""
    from recs_cli.routes.readers import schemas
    from recs_cli.routes.readers.check_ins import match_check_ins
    from recs_cli.routes.readers.places import read_places
    from recs_cli.routes.readers.visits import read_traits, read_visits
    from recs_cli.storage.tables.reader import read_table

    table = read_table(files.files["pois"], schemas.PLACES, settings)
    places, notes = read_places(table), table.notes
    users: list[str] = []
    counts: dict[str, int] = {}
    visits = Visits(*np.zeros((len(Visits._fields), 0), np.int32))
    if source := files.files.get("visits"):
        table = read_table(source, schemas.VISITS, settings, progress)
        users, visits = read_visits(table, places, 3600 * settings.match.gap_hours)
        notes += table.notes
    elif source := files.files.get("checkins"):
        users, visits, counts, more = match_check_ins(source, places, settings, progress)
        notes += more

    traits, trait_names = np.zeros((len(users), 0), np.int32), list[str]()
    if source := files.files.get("users"):
        table = read_table(source, schemas.USERS, settings, progress)
        described, own, trait_names = read_traits(table)
        notes += table.notes
        if users and set(users).isdisjoint(described):
            notes.append(f"{table.name} describes none of the users who have visits.")
        # A user who has been nowhere yet is still somebody to recommend to.
        everyone = {user: at for at, user in enumerate(natural_sorted({*users, *described}))}
        visits = visits._replace(
            user=np.array([everyone[user] for user in users], np.int32)[visits.user]
        )
        users, traits = list(everyone), np.full((len(everyone), own.shape[1]), -1, np.int32)
        traits[[everyone[user] for user in described]] = own
    return {
        **places._asdict(),
        **visits._asdict(),
        "users": Texts.of(users),
        "traits": traits,
        "trait_names": Texts.of(trait_names),
        "counts": counts,
        "notes": notes,
    }


def visit_rows(city: City) -> Columnar:
    """The city's visits as the rows of a visits file."""
    return Columnar(_visit_blocks(city))


def _visit_blocks(city: City) -> Iterator[Block]:
    import pyarrow as pa

    visits, ids, names = city.visits, city.places.ids.tolist(), city.places.names.tolist()
    user = cache(lambda code: {"user": city.users[code]})
    place = cache(lambda code: {"id": ids[code], "name": names[code]})
    times = {"arrival": visits.arrival, "departure": visits.departure} if city.timed else {}
    for first in range(0, len(visits.user), _BLOCK_ROWS):
        rows = slice(first, first + _BLOCK_ROWS)
        # Arrow spells times several times faster than NumPy does.
        dated = {key: pa.array(each[rows].astype("datetime64[s]")) for key, each in times.items()}
        yield [
            Lookup(visits.user[rows].tolist(), user),
            {"trip": (visits.trip[rows] + 1).tolist()},
            Lookup(visits.place[rows].tolist(), place),
            {key: each.cast(pa.string()).to_pylist() for key, each in dated.items()},
            {"check_ins": visits.check_ins[rows].tolist()},
        ]
