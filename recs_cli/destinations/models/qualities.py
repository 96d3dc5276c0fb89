"""Words of a wish that a column answers better than any text: quiet, cheap, warm and so on."""

import re

import numpy as np
from numpy.typing import NDArray

from recs_cli.core.text import fold
from recs_cli.destinations.data.catalogue import Catalogue, scaled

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
    "warm": ("warm(th)?|hot(?! (spring|air|pool))|heat|tropical|winter sun", "temperatures", True),
    "cold": ("cold|chilly|freezing|snowy|cool (weather|climate|summers?)", "temperatures", False),
}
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


def _degree(catalogue: Catalogue, role: str, months: list[int], winter: bool) -> NDArray:
    if role != "temperatures":
        values = {"crowds": catalogue.crowds, "renown": catalogue.renown}
        return scaled(values.get(role, catalogue.log_budget))
    celsius = catalogue.celsius[months or slice(None)]
    mean = celsius.min(axis=0) if winter else celsius.mean(axis=0)
    degree: NDArray = np.nan_to_num(np.clip((mean - _COLD) / (_WARM - _COLD), 0, 1), nan=0.5)
    return degree
