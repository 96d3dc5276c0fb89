"""What every query about a city works with: its cleaned data, lookups and fitted models."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from recs_cli.core.method import method_named
from recs_cli.core.report import Row
from recs_cli.core.text import first_few
from recs_cli.routes.data.city import City
from recs_cli.routes.data.cleaning import clean_city, strays
from recs_cli.routes.data.lookup import CityLookup
from recs_cli.routes.models.methods import METHODS, StoredMethod
from recs_cli.routes.planning.travel import Router
from recs_cli.routes.queries.interests import Wishes, make_wishes
from recs_cli.routes.settings import Settings
from recs_cli.storage.cache import cached_record


class Guide:
    """One city under one set of settings. Models are fitted once, then read from the cache."""

    def __init__(self, city: City, settings: Settings) -> None:
        self.settings, self.method = settings, method_named(settings.method, METHODS)
        self.city, self.facts = clean_city(city, settings.stay)
        self.places, self.lookup = city.places, CityLookup(self.city, self.facts.original)
        self.router = Router(settings.travel, city.map)
        self._models: dict[StoredMethod[Any], Any] = {}

    def fitted(self, method: StoredMethod[Any]) -> Any:
        """The method's model of this city."""
        if method not in self._models:
            city, settings = self.city, self.settings
            blocks = [getattr(settings, block) for block in method.blocks]
            key = [city.key, method.record.__name__, settings.seed, blocks]
            self._models[method] = cached_record(
                "routes/model", key, method.record, lambda: method.fit(city, settings)
            )
        return self._models[method]

    @property
    def by_prominence(self) -> bool:
        """Whether places are ranked by what is known of them, since nobody's visits are."""
        return not len(self.city.visits.user) and not np.isnan(self.places.prominence).all()

    @property
    def rated_by_user(self) -> bool:
        """Whether the places are of a file that gives priorities, ratings or reviews."""
        own_file = bool(self.settings.pois) or not self.city.map
        return own_file and not np.isnan(self.places.prominence).all()

    def wishes(self, user: str | None, interests: Sequence[str]) -> Wishes:
        """The traveller with this user id, or a newcomer, and their interests."""
        return make_wishes(self.city, -1 if user is None else self.lookup.user(user), interests)

    def row(self, place: int) -> Row:
        """The fields that describe a place in any result."""
        places = self.places
        return {
            "id": str(places.ids[place]),
            "name": str(places.names[place]),
            "category": str(places.categories[place]),
            "lat": float(places.lat[place]),
            "lon": float(places.lon[place]),
        }

    def notes(self) -> list[str]:
        """What was dropped, merged or left unused in the city's data."""
        notes, names = list(self.city.notes), self.places.names
        if self.settings.users and not self.method.uses_demographics:
            notes.append("Only --method paper takes demographics into account.")
        if far := names[strays(self.places)].tolist():
            notes.append(
                f"Far outside the city, so left out unless you go there: {first_few(far)}."
            )
        if copies := names[self.facts.original != np.arange(self.city.size)].tolist():
            notes.append(f"Listed more than once, and taken as one place: {first_few(copies)}.")
        return notes
