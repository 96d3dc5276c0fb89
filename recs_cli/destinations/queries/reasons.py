"""The reason shown beside each recommended place."""

import math
from collections.abc import Sequence

import numpy as np

from recs_cli.destinations.data.catalogue import Catalogue
from recs_cli.destinations.models.cosine import degrees_apart

_SAME_BUDGET = math.log(1.3)
_SAME_CLIMATE = 3  # degrees Celsius
_MOST_SHARED = 4


def reason(catalogue: Catalogue, place: int, liked: Sequence[int]) -> str:
    """What a place shares with the liked ones or, if there are none, its main categories."""
    own = catalogue.categories(place)
    if not liked:
        return ", ".join(own[:_MOST_SHARED])
    theirs = {label for other in liked for label in catalogue.categories(other)}
    shared = [label for label in own if label in theirs][:_MOST_SHARED]
    others = list(liked)
    budgets = np.abs(catalogue.log_budget[others] - catalogue.log_budget[place])
    climates = degrees_apart(catalogue.celsius[:, others], catalogue.celsius[:, place])
    common = np.bitwise_count(catalogue.months[others] & catalogue.months[place])
    either = np.bitwise_count(catalogue.months[others] | catalogue.months[place])
    alike = {
        "budget": (budgets <= _SAME_BUDGET).any(),
        "climate": len(catalogue.celsius) and (climates <= _SAME_CLIMATE).any(),
        "season": (2 * common > either).any(),
    }
    traits = ", ".join(trait for trait, holds in alike.items() if holds)
    reasons = filter(None, (", ".join(shared), traits and f"similar {traits}"))
    return "; ".join(reasons) or "the closest left, with little in common"
