"""Reads the seasons of activities, wherever a table gives them."""

import re

import numpy as np
import pyarrow.compute as pc
from numpy.typing import NDArray
from scipy.sparse import csr_array

from recs_cli.destinations.data.catalogue import Coded
from recs_cli.destinations.data.terms import TermMatrix
from recs_cli.destinations.parsing.activities import parse_activities
from recs_cli.destinations.readers.column import CatalogueFields, Cells
from recs_cli.destinations.readers.roles import Roles
from recs_cli.storage.tables.cells import as_arrow, as_numpy
from recs_cli.storage.texts import Texts

_SEASON_IN_A_LIST = r"\(\s*(\pL|\d+\s*[-–])"  # "skiing (Dec-Mar)", but not "beach (5)"


def season_columns(roles: Roles) -> list[Cells]:
    """The columns that hold nothing but seasons of activities."""
    if named := roles.by_header("seasons"):
        found = [named]
    else:
        fitting = (c for c in roles.unassigned() if re.search(r"\bseasons?\b", c.words))
        found = roles.assign("seasons", *(c for c in fitting if c.share(parse_activities) > 0.5))
    for cells in found:
        read = cells.text.map(lambda cell: bool(parse_activities(cell)), bool)
        roles.notes += cells.unread_notes(read, "seasons, such as 'skiing (Dec-Mar)'")
    return found


def activity_fields(columns: list[Cells], lists: list[Cells], southern: NDArray) -> CatalogueFields:
    """The activities, and each place's months for them, from whole columns and category lists."""
    parsed = [_parsed(cells.text, southern, "") for cells in columns]
    parsed += [_parsed(cells.text, southern, _SEASON_IN_A_LIST) for cells in lists]
    months: dict[str, NDArray] = {}
    for seasons in parsed:
        for activity, bits in seasons.items():
            months[activity] = months.get(activity, 0) | bits
    names = sorted(months)
    places = [np.flatnonzero(months[name]) for name in names]
    bits = np.concatenate([[], *(months[name][months[name] > 0] for name in names)])
    starts = np.cumsum([0, *map(len, places)])
    entries = bits, np.concatenate([np.empty(0, np.intp), *places]), starts
    by_activity = csr_array(entries, shape=(len(names), len(southern)))
    return {"activities": Texts.of(names), "seasons": TermMatrix.of(by_activity.T.tocsr())}


def _parsed(column: Coded, southern: NDArray, needed: str) -> dict[str, NDArray]:
    """Every place's months for each activity, from the cells in which a pattern is found."""
    worth_reading = pc.indices_nonzero(pc.match_substring_regex(as_arrow(column.values), needed))
    by_cell: dict[str, NDArray] = {}
    for code in as_numpy(worth_reading).tolist():
        for side in (0, 1):
            for activity, months in parse_activities(column.values[code], bool(side)).items():
                if activity not in by_cell:
                    by_cell[activity] = np.zeros((2, len(column.values)), np.uint16)
                by_cell[activity][side, code] = months
    sides = southern.astype(np.intp)
    return {activity: months[sides, column.codes] for activity, months in by_cell.items()}
