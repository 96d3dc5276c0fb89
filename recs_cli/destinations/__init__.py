"""A trip finder: places like those you name, from the bundled catalogue or any table of places.

settings = Settings.load({"filters.month": "dec"}, k=3)
recommend(settings, ["Maldives"]).results
"""

from recs_cli.destinations.api import (
    evaluate,
    list_places,
    locate,
    places_by_gain,
    places_for,
    recommend,
    recommend_all,
    search,
)
from recs_cli.destinations.data.themes import CATEGORIES, THEMES
from recs_cli.destinations.queries.scored import PlaceList
from recs_cli.destinations.settings import Settings

__all__ = [
    "CATEGORIES",
    "THEMES",
    "PlaceList",
    "Settings",
    "evaluate",
    "list_places",
    "locate",
    "places_by_gain",
    "places_for",
    "recommend",
    "recommend_all",
    "search",
]
