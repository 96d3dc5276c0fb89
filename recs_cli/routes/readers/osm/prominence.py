"""How likely a guidebook is to list a sight, from its tags alone: a conditional logit.

benchmarks/routes_sights.py fits the weights, and measures them with each city held out.
"""

from math import log1p

import numpy as np

from recs_cli.routes.readers.osm.tags import Tags

WEIGHTS = {
    "article": 1.28,
    "languages": 0.88,
    "attraction": 0.87,
    "museum": 1.86,
    "hours": 0.67,
    "size": 0.21,
    "heritage": 0.5,
}
EVEN_ODDS_RANK = 10  # cities differ in how fully they are mapped, so chances go by this sight's


def languages(tags: Tags) -> int:
    """The number of languages in which it is named."""
    return sum(key.startswith("name:") and len(key.split("-")[0]) <= 8 for key in tags)


def terms(tags: Tags, square_metres: float) -> list[float]:
    """The model's inputs for one sight, in the order of WEIGHTS."""
    values = {
        "article": "wikipedia" in tags or "wikidata" in tags,
        "languages": log1p(languages(tags)),
        "attraction": tags.get("tourism") == "attraction",
        "museum": tags.get("tourism") in ("museum", "zoo", "aquarium", "theme_park"),
        "hours": "opening_hours" in tags,
        "size": log1p(square_metres / 100),
        "heritage": tags.get("heritage", "no") != "no",
    }
    return [float(values[name]) for name in WEIGHTS]


def prominence(rows: list[list[float]]) -> np.ndarray:
    """From 0 to 1 for each row of `terms`: the root of its chance, which falls off too steeply."""
    logit = np.reshape(rows, (-1, len(WEIGHTS))) @ np.array(list(WEIGHTS.values()))
    logit -= np.sort(logit)[-EVEN_ODDS_RANK:].min(initial=np.inf)
    return np.asarray(np.sqrt(1 / (1 + np.exp(-logit))))


def merits(tags: Tags) -> str:
    """What the tags say in a sight's favour."""
    facts = {
        "World Heritage": tags.get("heritage") == "1" or "ref:whc" in tags,
        "a listed monument": tags.get("heritage", "1") not in ("1", "no"),
        "in Wikipedia": "wikipedia" in tags,
        f"named in {languages(tags)} languages": languages(tags) >= 3,
        "mapped as an attraction": tags.get("tourism") == "attraction",
    }
    return ", ".join([fact for fact, holds in facts.items() if holds][:2])
