"""A trip finder: places like those you name, from the bundled catalogue or any table of places.

settings = Settings.load({"filters.month": "dec"}, k=3)
recommend(settings, ["Maldives"]).results
"""

from recs_cli.destinations.api import (
    evaluate,
    locate,
    places,
    places_for,
    rank_places,
    recommend,
    recommend_all,
    search,
)
from recs_cli.destinations.data.themes import CATEGORIES
from recs_cli.destinations.settings import Settings

__all__ = [
    "CATEGORIES",
    "Settings",
    "evaluate",
    "locate",
    "places",
    "places_for",
    "rank_places",
    "recommend",
    "recommend_all",
    "search",
]
