"""Film recommendations: for a film or a person, association rules, and predicted ratings.

from recs_cli import movies

report = movies.recommend(movies.Settings.load(k=5), title="Fargo")
"""

from recs_cli.movies.api import evaluate, fit, predict, recommend, recommend_each, rules, search
from recs_cli.movies.settings import Settings

__all__ = [
    "Settings",
    "evaluate",
    "fit",
    "predict",
    "recommend",
    "recommend_each",
    "rules",
    "search",
]
