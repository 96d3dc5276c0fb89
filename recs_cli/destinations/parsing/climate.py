"""Monthly temperatures: reading them from one cell, and the best months that they imply."""

import math
import re
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from recs_cli.destinations.parsing.month_words import MONTH_OF

_MONTH_KEYS = MONTH_OF | {f"{m + 1:0{width}}": m for m in range(12) for width in (1, 2)}
_MEAN_KEYS = ("avg", "mean", "average", "temp", "temperature")
_FEWEST_MONTHS = 3


def parse_temperatures(text: str) -> list[float] | None:
    """Twelve means from a JSON object or list (also as Python prints them), or twelve numbers."""
    try:
        found = msgspec.json.decode(text.replace("'", '"'))
    except (msgspec.DecodeError, RecursionError):
        decimal_commas = (
            re.search(r"\d,\d", text) and re.search(r"[;|\s]", text) and "." not in text
        )
        plain = text.replace(",", ".") if decimal_commas else text
        found = re.findall(r"-?\d+(?:\.\d+)?", plain.replace("−", "-"))
    try:
        if isinstance(found, dict):
            by_month = {_MONTH_KEYS[key.lower()]: value for key, value in found.items()}
            found = [by_month[month] for month in range(12)]
        means = [_mean(value) for value in found]
    except (KeyError, TypeError, ValueError, OverflowError):
        return None
    return means if len(means) == 12 and math.isfinite(sum(means)) else None


def _mean(value: Any) -> float:
    if not isinstance(value, dict):
        return float(value)
    for key in _MEAN_KEYS:
        if key in value:
            return float(value[key])
    low, high = ("min", "max") if "min" in value else ("low", "high")
    return (float(value[low]) + float(value[high])) / 2


def year_from(january: NDArray, july: NDArray) -> NDArray:
    """Estimates twelve monthly means from January's and July's, along a cosine wave."""
    wave = (1 - np.cos(np.arange(12) * np.pi / 6)) / 2
    year: NDArray = wave[:, None] * (july - january)
    year += january
    return year.T


def comfortable_months(celsius: NDArray, coolest: float, warmest: float) -> NDArray[np.uint16]:
    """Each place's months with a mean in this range, or else the three that come closest."""
    miss = np.maximum(np.maximum(coolest - celsius, celsius - warmest), 0)
    allowed = np.sort(miss, axis=1)[:, _FEWEST_MONTHS - 1, None]
    months: NDArray[np.uint16] = ((miss <= allowed) @ (1 << np.arange(12))).astype(np.uint16)
    return months
