"""When each row of check-ins or visits happened, from its time, its date and its time zone."""

import re
from contextlib import suppress
from typing import NamedTuple
from zoneinfo import ZoneInfo

import numpy as np

from recs_cli.routes.clock import parse_time, time_zone_at
from recs_cli.routes.data.places import Places
from recs_cli.routes.readers.columns import parsed
from recs_cli.storage.tables.cells import MISSING
from recs_cli.storage.tables.dates import have_zones, zone_minutes
from recs_cli.storage.tables.roles import header_words
from recs_cli.storage.tables.table import Table
from recs_cli.storage.tables.values import number

DAY_SECONDS = 86_400
YEARS_1_TO_9999 = (-62_135_596_800, 253_402_300_799)
_YEARS_1900_TO_2200 = (-2_208_988_800, 7_258_118_400)  # for looking up a zone's rules
_CLOCK = re.compile(r"(?i)(\d{1,2}:\d\d)(?::(\d\d))?\s*([ap]\.?m\.?)?")
_SAYS_UTC = re.compile(r"\b(utc|gmt)")
_IGNORE_ZONES = "--set columns.time_zone=none"

Zone = int | ZoneInfo  # minutes ahead of UTC, or rules that give them


class Times(NamedTuple):
    seconds: np.ndarray  # Unix time; NaN for a blank
    utc_offset: np.ndarray  # minutes that the local clock was ahead; 0 without a column of zones


def read_times(table: Table, role: str, places: Places) -> Times:
    """The times of this role. A bare time of day takes its date from the `date` column.

    Beside a column of zones, a time is local unless it or its header says otherwise.
    """
    role = role if table.has(role) else "date"
    if role != "date" and table.has("date") and _has_bare_clocks(table, role):
        days = table.times("date") // DAY_SECONDS
        seconds = days * DAY_SECONDS + parsed(table, role, _time_of_day, "a time such as 14:30")
    else:
        seconds = table.times(role)
    offsets = np.zeros(len(table), np.int16)
    if table.has("time_zone"):
        local = _are_local(table, role) & ~np.isnan(seconds)
        for zone, rows in _rows_by_zone(table, local, places).items():
            # The offset at a local time is the one at a first guess of its UTC.
            guess = seconds[rows] - 60.0 * local[rows] * _offsets_at(zone, seconds[rows])
            offsets[rows] = _offsets_at(zone, guess)
        seconds = seconds - 60.0 * local * offsets
    return Times(np.clip(np.floor(seconds), *YEARS_1_TO_9999), offsets)


def parse_zone(text: str) -> Zone | None:
    """From `Europe/Vienna`, `CEST`, `+02:00`, or a number of hours, minutes or seconds."""
    amount = number(text)
    if not np.isnan(amount) and not re.fullmatch(r"[-+]?0\d{3}|[-+]1[0-4](00|30|45)", text):
        # No zone is over 14 hours from UTC, so the size tells the unit.
        candidates = (amount * 60, amount, amount / 60, amount / 60_000)
        minutes = next((each for each in candidates if abs(each) <= 14 * 60), np.nan)
        return int(minutes) if minutes % 15 == 0 else None
    if (fixed := zone_minutes(re.sub(r"^(?=\d)", "+", text))) is not None:
        return fixed
    with suppress(ValueError, KeyError, OSError):
        return ZoneInfo(text.replace(" ", "_"))
    return None


def _has_bare_clocks(table: Table, role: str) -> bool:
    first_cells = table.columns[table.roles[role]][:50].to_pylist()
    return any(_CLOCK.fullmatch(str(cell).strip()) for cell in first_cells)


def _time_of_day(text: str) -> float | None:
    found = _CLOCK.fullmatch(text)
    try:
        return 60 * parse_time(found[1] + (found[3] or "")) + int(found[2] or 0) if found else None
    except ValueError:
        return None


def _are_local(table: Table, role: str) -> np.ndarray:
    """Marks the times that were read off a local clock."""
    header = header_words(table.header(role))
    if _SAYS_UTC.search(header):
        return np.zeros(len(table), bool)
    local = ~have_zones(table.columns[table.roles[role]])
    note = (
        f"{table.name}: times are local to '{table.header('time_zone')}'. If they are UTC, add "
        f"{_IGNORE_ZONES}."
    )
    if local.any() and "local" not in header and note not in table.notes:
        table.notes.append(note)
    return local


def _rows_by_zone(table: Table, local: np.ndarray, places: Places) -> dict[Zone, np.ndarray]:
    """The rows of each zone. A row that names none is in that of the places."""
    spellings, rows = table.distinct("time_zone")
    zones = list(map(parse_zone, spellings))
    unread = [
        zone is None and not MISSING.fullmatch(text)
        for zone, text in zip(zones, spellings, strict=True)
    ]
    if len(unplaced := np.flatnonzero(np.array(unread)[rows] & local)):
        raise table.error(
            int(unplaced[0]),
            "time_zone",
            f"'{spellings[rows[unplaced[0]]][:40]}' is not one time zone. Write it like "
            f"Europe/Vienna or +05:30, or add {_IGNORE_ZONES}.",
        )
    usual = ZoneInfo(time_zone_at(*places.middle)) if None in zones else 0
    known = [usual if zone is None else zone for zone in zones]
    numbers = {zone: at for at, zone in enumerate(dict.fromkeys(known))}
    zone_of_row = np.array([numbers[zone] for zone in known])[rows]
    return {zone: np.flatnonzero(zone_of_row == at) for zone, at in numbers.items()}


def _offsets_at(zone: Zone, seconds: np.ndarray) -> np.ndarray | int:
    """The minutes that the zone's clocks were ahead of UTC at these Unix times."""
    if isinstance(zone, int):
        return zone
    import pandas as pd

    utc = np.clip(np.nan_to_num(seconds), *_YEARS_1900_TO_2200).astype("datetime64[s]")
    clocks = pd.DatetimeIndex(utc, tz="UTC").tz_convert(zone).tz_localize(None).to_numpy()
    return np.asarray((clocks - utc) // np.timedelta64(1, "m"))
