"""Turns columns of ticks or grades into strengths from 0 to 1."""

import numpy as np
from numpy.typing import NDArray

from recs_cli.destinations.readers.column import Cells

_TOPS = (1, 3, 5, 10, 100)  # the usual highest grades


def grade_strengths(block: list[Cells]) -> list[NDArray]:
    """Columns of ticks, or of grades on one scale, from 0 for the lowest to 1 for the top."""
    if all(map(is_ticks_or_blank, block)):
        return [cells.ticks() for cells in block]
    grades = np.array([cells.numbers() for cells in block])
    top = top_grade(np.nanmax(grades))
    lowest = 1 if np.nanmin(grades) >= 1 and 1 < top <= 10 else 0
    return list(np.nan_to_num((grades - lowest) / (top - lowest)))


def top_grade(highest: float) -> float:
    """The top of the scale on which this is the highest grade given."""
    return next((top for top in _TOPS if highest <= top), highest)


def is_ticks_or_blank(cells: Cells) -> bool:
    return cells.is_ticks() or not cells.share(bool)
