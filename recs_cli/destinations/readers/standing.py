"""Reads how well known and how crowded places are, and the advice against going there."""

import re

import numpy as np
from numpy.typing import NDArray

from recs_cli.core.text import fold
from recs_cli.destinations.data.catalogue import Coded
from recs_cli.destinations.readers.column import CatalogueFields, text_of
from recs_cli.destinations.readers.roles import Roles

_AGAINST = re.compile(
    r"(yes|true|x|1)$|(level )?[34]\b|(avoid|do not travel|dont travel|reconsider|advised? against)"
)
_CLEAR = re.compile(r"(no|none|false|0|ok|safe|)$|(level )?[12]\b|(exercise|normal|no advisory)")


def read_standing(roles: Roles, count: int) -> CatalogueFields:
    """The fields `renown`, `crowds` and `advisory`."""
    grades = {role: _grades(roles, role, count) for role in ("renown", "crowds")}
    return grades | {"advisory": _advisories(roles, count)}


def _grades(roles: Roles, role: str, count: int) -> NDArray:
    if not (cells := roles.by_header(role)):
        return np.full(count, np.nan, np.float32)
    grades = cells.numbers().astype(np.float32)
    roles.notes += cells.unread_notes(~np.isnan(grades), "a number")
    return grades


def _advisories(roles: Roles, count: int) -> Coded:
    """The cells that advise against travel; the others are made blank."""
    if not (cells := roles.by_header("advisory")):
        return text_of(None, count)
    has_levels = not {"2", "3", "4"}.isdisjoint(cells.text.values)  # then 1 is a level, not a yes

    def against(cell: str) -> bool:
        return bool(_AGAINST.match(fold(cell))) and not (has_levels and cell == "1")

    known = cells.text.map(lambda cell: against(cell) or bool(_CLEAR.match(fold(cell))), bool)
    roles.notes += cells.unread_notes(known, "advice, such as 'avoid all travel'")
    return Coded([cell if against(cell) else "" for cell in cells.text.values], cells.text.codes)
