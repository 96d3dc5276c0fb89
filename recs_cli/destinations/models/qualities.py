"""Words of a wish that a column answers better than any text: quiet, cheap, warm and so on."""

import re

import numpy as np
from numpy.typing import NDArray

from recs_cli.core.maths.ranking import standardised
from recs_cli.core.text import fold
from recs_cli.destinations.data.catalogue import Catalogue, scaled

_NOT_WEATHER = "(?! (spring|air|pool|tub|bath|chocolate|beer|war\\b|people|welcome|food|dog))"
# For each quality: its words, the column that answers it, and whether more of that is better.
_QUALITIES = {
    "quiet": (
        "quiet|peaceful|uncrowded|secluded|remote|tranquil|empty|sleepy|deserted|unspoil(t|ed)"
        "|solitude|laid back",
        "crowds",
        False,
    ),
    "busy": ("crowded|crowds?|busy|touristy|tourists|tourism|people|bustling", "crowds", True),
    "little known": (
        "hidden gems?|off the beaten|(little|less|lesser) (known|visited)|undiscovered|underrated"
        "|offbeat|obscure",
        "renown",
        False,
    ),
    "famous": ("famous(?! for)|iconic|bucket list|well known(?! for)", "renown", True),
    "cheap": (r"cheap\w*|affordable|inexpensive|budget|low cost|backpack\w*", "budget", False),
    "upmarket": ("luxury|luxurious|expensive|pricey|upscale|upmarket", "budget", True),
    "warm": (f"(warm|hot){_NOT_WEATHER}|warmth|heat|tropical|winter sun", "temperatures", True),
    "cold": (
        f"cold{_NOT_WEATHER}|chilly|freezing|snowy|cool (weather|climate|summers?)|somewhere cool",
        "temperatures",
        False,
    ),
}
ESSENTIAL = ("quiet", "cheap", "warm", "cold")  # nothing else makes up for their lack
_COLD, _WARM = 8, 26  # monthly means in Celsius


def qualities_in(text: str, catalogue: Catalogue, months: list[int]) -> dict[str, NDArray]:
    """Every place's degree, from 0 to 1, of each quality that is named and has a column.

    Warmth is that of these months (0 for January), or else of the whole year.
    """
    found = {}
    for quality, (words, role, more) in _QUALITIES.items():
        if role in catalogue.columns and re.search(rf"\b({words})\b", fold(text)):
            degree = _degree(catalogue, role, months, "winter" in fold(text))
            found[quality] = degree if more else 1 - degree
    return found


def without_qualities(text: str, catalogue: Catalogue) -> str:
    """The text less its words on warmth and cost: "winter sun" is not about winter."""
    for words, role, _ in _QUALITIES.values():
        if role in ("temperatures", "budget") and role in catalogue.columns:
            text = re.sub(rf"(?i)\b({words})\b", "", text)
    return " ".join(text.split())


def _degree(catalogue: Catalogue, role: str, months: list[int], winter: bool) -> NDArray:
    if role == "budget":  # by standard scores, since a few places cost ten times the rest
        costs = catalogue.log_budget
        usual = np.nan_to_num(costs, nan=float(np.nanmean(costs)))
        return np.asarray(np.clip(0.5 + standardised(usual) / 3, 0, 1))
    if role != "temperatures":
        return scaled(catalogue.crowds if role == "crowds" else catalogue.renown)
    celsius = catalogue.celsius[months or slice(None)]
    mean = celsius.min(axis=0) if winter else celsius.mean(axis=0)
    degree: NDArray = np.nan_to_num(np.clip((mean - _COLD) / (_WARM - _COLD), 0, 1), nan=0.5)
    return degree
