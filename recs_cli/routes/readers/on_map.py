"""Looks up on a city's map the places that a user listed by name alone."""

import re

import numpy as np

from recs_cli.core.errors import DataError, UsageError
from recs_cli.core.geo.geography import distance_km
from recs_cli.core.names import Names, loose_match_note
from recs_cli.core.text import counted, first_few, fold
from recs_cli.routes.data.city_map import CityMap
from recs_cli.routes.data.places import NAME_SEPARATOR, Places
from recs_cli.routes.data.spots import SAME_SPOT_KM, one_spot, spots_called, spots_like
from recs_cli.storage.tables.table import Table

MOST_NAMES = 2_000
CLEAR_LEAD = 2  # of namesakes, one that is this many times as prominent is the one meant
_MISSES_SHOWN = 25
_STATION = re.compile(r"\b((railway|train|metro) )?station\b")


def found_on_map(listed: Places, city_map: CityMap, table: Table) -> Places:
    """The places, with what the map knows of those that have no position.

    The user's own cells stay. Every loose match and miss goes in the table's notes.
    """
    wanted = np.flatnonzero(np.isnan(listed.lat) & (listed.names != "")).tolist()
    if len(wanted) > MOST_NAMES:
        raise DataError(
            f"{table.name} has over {MOST_NAMES:,} places without a position, the limit for "
            "looking names up."
        )
    if not wanted:
        return listed
    finder, misses = _Finder(city_map), []
    columns = {field: column.tolist() for field, column in listed._asdict().items()}
    # The map ranks only a list of names that has no order of its own.
    by_fame = np.isnan(listed.prominence).all() and 2 * len(wanted) > len(listed.ids)
    for row in sorted(wanted, key=columns["names"].__getitem__):
        name = columns["names"][row]
        if not (facts := finder.find(name, table.notes)):
            misses.append(name)
            continue
        for field, value in facts.items():
            own = columns[field][row]
            blank = np.isnan(own) if isinstance(own, float) else not own
            if blank and (by_fame or field not in ("prominence", "merits")):
                columns[field][row] = value
    if misses:
        shown = [name + finder.hint(name) for name in misses[:_MISSES_SHOWN]]
        missed = first_few([*shown, *misses[_MISSES_SHOWN:]], _MISSES_SHOWN)
        if np.isnan(columns["lat"]).all():
            raise DataError(f"{table.name}: none of its places is on this map: {missed}.")
        table.notes.append(
            f"{table.name}: left out {counted(len(misses), 'place')} not found on the map: "
            f"{missed}."
        )
    found = Places(*map(np.array, columns.values()))
    if not by_fame:
        return found
    # All that a person lists is wanted, so fame counts for only half.
    merits = [", ".join(filter(None, ["on your list", own])) for own in columns["merits"]]
    prominence = (1 + np.nan_to_num(found.prominence)) / 2
    return found._replace(prominence=prominence, merits=np.array(merits))


class _Finder:
    """Searches a map's sights and eateries, and then its other named spots."""

    def __init__(self, city_map: CityMap) -> None:
        self.spots = city_map.spots
        both = zip(city_map.sights, city_map.eateries, strict=True)
        self.places = Places(*map(np.concatenate, both))
        self.sight_count = len(city_map.sights.ids)  # the eateries follow them
        names, owners = self.places.spellings()
        self.names = Names(names, owners)
        self.exact: dict[str, list[int]] = {}
        for name, place in zip(names, owners, strict=True):
            self.exact.setdefault(name, []).append(place)

    def find(self, name: str, notes: list[str]) -> dict[str, object]:
        """The fields of the one place that the name means; none if it means none or several."""
        short = re.split(r"[,(]| [-–] ", name)[0]
        for spelling in dict.fromkeys([name, short]):
            if found := self.exact.get(fold(spelling)):
                return self._best_known(found, name, notes, exact=spelling == name)
        if found := spots_called(self.spots, name) or self._stations(name):
            try:
                spot = one_spot(self.spots, name, found)
            except UsageError:
                return {}
            if fold(spot.name) != fold(name):
                notes.append(loose_match_note(name, spot.name))
            kind = self.spots.kinds[found[0]].capitalize()
            return {"lat": spot.lat, "lon": spot.lon, "categories": kind}
        found = self.names.candidates(name)
        return self._best_known(found, name, notes, exact=False) if len(found) == 1 else {}

    def hint(self, name: str) -> str:
        """What to add to a miss: that it is ambiguous, or the closest name."""
        if len(found := self.names.candidates(name)) > 1:
            return f" (fits {len(found)} places)"
        closest = self.names.search(name, 1)
        return f" (closest: {self.places.names[closest[0]]})" if closest else ""

    def _stations(self, name: str) -> list[int]:
        """The stations that a name such as `Rossio Station` fits: maps leave the word out."""
        rest, said = _STATION.subn("", fold(name))
        alike = spots_like(self.spots, rest) if said else []
        return [spot for spot in alike if self.spots.kinds[spot] == "station"]

    def _best_known(
        self, found: list[int], name: str, notes: list[str], exact: bool
    ) -> dict[str, object]:
        """The fields of the most prominent namesake; none if one elsewhere comes close to it."""
        places = self.places
        # A café is often named after the sight beside it.
        rows = np.array([place for place in found if place < self.sight_count] or found)
        best = int(rows[places.prominence[rows].argmax()])
        km = distance_km(places.lat[best], places.lon[best], places.lat[rows], places.lon[rows])
        apart = rows[km > SAME_SPOT_KM]
        if (CLEAR_LEAD * places.prominence[apart] > places.prominence[best]).any():
            return {}
        if not exact or len(apart):
            notes.append(loose_match_note(name, f"{places.names[best]} ({places.ids[best]})"))
        facts = {field: column[best].item() for field, column in places._asdict().items()}
        others = filter(None, [facts["names"], facts["other_names"]])
        return facts | {"other_names": NAME_SEPARATOR.join(others)}
