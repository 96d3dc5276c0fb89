"""Personal itineraries from check-ins. Each function takes `Settings` and returns a report."""

from recs_cli.routes.api import evaluate, fetch_city, match, places, profile, recommend, splits
from recs_cli.routes.settings import Settings

__all__ = [
    "Settings",
    "evaluate",
    "fetch_city",
    "match",
    "places",
    "profile",
    "recommend",
    "splits",
]
