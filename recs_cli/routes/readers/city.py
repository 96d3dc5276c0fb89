"""Reads all the files of one city and joins them."""

import numpy as np

from recs_cli.core.errors import DataError
from recs_cli.core.progress import Progress
from recs_cli.core.text import natural_sorted
from recs_cli.routes.data.city import City, Visits
from recs_cli.routes.data.city_map import CityMap
from recs_cli.routes.data.files import CityFiles
from recs_cli.routes.readers import schemas
from recs_cli.routes.readers.check_ins import match_check_ins
from recs_cli.routes.readers.city_column import CityChoice, visits_in
from recs_cli.routes.readers.listing import places_table
from recs_cli.routes.readers.places import read_places
from recs_cli.routes.readers.users import read_traits
from recs_cli.routes.readers.visits import read_visits
from recs_cli.routes.settings import Settings
from recs_cli.storage.tables.reader import read_table
from recs_cli.storage.texts import Texts


def read_city(
    files: CityFiles, settings: Settings, progress: Progress, city_map: CityMap | None = None
) -> tuple[City, dict[str, int]]:
    """The city, and the counts of each step of matching its check-ins, if it has any."""
    if city_map and "pois" not in files.files:
        places, notes, labels = city_map.sights, list[str](), set[str]()
        if not len(places.ids):
            raise DataError(f"The map of {files.name} has no named sights. Give yours with --pois.")
    else:
        table = places_table(files.files["pois"], settings)
        choice = CityChoice(files.name, files.asked)
        (places, labels), notes = read_places(table, choice, city_map), table.notes
    users: list[str] = []
    counts: dict[str, int] = {}
    visits = Visits.none()
    if source := files.files.get("visits"):
        table = read_table(source, schemas.VISITS, settings, progress)
        table = visits_in(table, files.name, labels)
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
    city = City(
        files.name,
        files.key(settings),
        places,
        visits,
        Texts.of(users),
        traits,
        Texts.of(trait_names),
        notes,
    )
    return city, counts
