"""How likely a guidebook is to list a sight, from its tags alone: a conditional logit.

benchmarks/routes_sights.py fits the weights, and measures them with each city held out.
"""

import re
from math import log1p

import numpy as np

from recs_cli.routes.readers.osm.tags import Tags

WEIGHTS = {
    "article": 1.24,
    "languages": 0.85,
    "attraction": 1.11,
    "hours": 0.93,
    "size": 0.17,
    "heritage": 0.39,
}
# Guides list nearly every museum, however small, so a term of their own would put them all first.
ATTRACTIONS = ("attraction", "museum", "zoo", "aquarium", "theme_park")
LARGEST_SQUARE_METRES = 50_000  # a visit takes in no more
EVEN_ODDS_RANK = 10  # cities differ in how fully they are mapped, so chances go by this sight's


def languages(tags: Tags) -> int:
    """The number of languages in which it is named."""
    return sum(key.startswith("name:") and len(key.split("-")[0]) <= 8 for key in tags)


def terms(tags: Tags, square_metres: float) -> list[float]:
    """The model's inputs for one sight, in the order of WEIGHTS."""
    height = re.match(r"\d{1,3}", tags.get("height", ""))
    size = max(square_metres, int(height[0]) ** 2 if height else 0)  # a tower covers little ground
    values = {
        "article": "wikipedia" in tags or "wikidata" in tags,
        "languages": log1p(languages(tags)),
        "attraction": tags.get("tourism") in ATTRACTIONS,
        "hours": "opening_hours" in tags,
        "size": log1p(min(size, LARGEST_SQUARE_METRES) / 100),
        "heritage": tags.get("heritage", "no") != "no",
    }
    return [float(values[name]) for name in WEIGHTS]


def logits(rows: list[list[float]]) -> np.ndarray:
    """The weighted sum of each row of `terms`."""
    return np.asarray(np.reshape(rows, (-1, len(WEIGHTS))) @ np.array(list(WEIGHTS.values())))


def prominence(rows: list[list[float]]) -> np.ndarray:
    """From 0 to 1 for each row of `terms`: the root of its chance, which falls off too steeply."""
    logit = logits(rows)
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
