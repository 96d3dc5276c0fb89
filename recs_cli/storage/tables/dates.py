"""A column of dates and times as seconds since 1970. A time without a zone is taken as UTC."""

import re
import warnings
from contextlib import suppress
from datetime import datetime
from zoneinfo import ZoneInfo

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from recs_cli.storage.tables.cells import MISSING, CellError, as_numpy, distinct, first_row, numbers
from recs_cli.storage.tables.kernels import cast

_DAY = 86_400
_SERIAL_1970 = 25_569  # a spreadsheet's day number for 1 January 1970
_SERIALS = (20_000, 60_000)  # 1954 to 2064
_NUMERIC = re.compile(r"[+-]?[\d.,\s]+([eE][+-]?\d+)?")
_THREE_PARTS = re.compile(r"(\d{1,2})([./-])(\d{1,2})\2(\d{4}|\d{2})(?![\d./])[,T ]*(.*)")
_EXIF = re.compile(r"^(\d{4})[:./](\d\d?)[:./](\d\d?)\b")
# A full date: dateutil would complete "10:30" or "May 5" from today's.
_FULL = re.compile(
    r"\d{4}[-\s]\w+[-\s]\d|\d\W*\w*\W+[^\W\d]{3,}\W+\d\d|[^\W\d]{3,}\W+\d.*\d{4}|\d{8}T"
)

# A time of day, then its zone: `GMT+2`, `+0200 (CEST)`, `CEST (UTC+2)` or `Europe/Vienna`.
_ZONED = re.compile(
    r"(?P<time>.{0,60}?\d(?::\d\d(?::\d\d(?:[.,]\d+)?)?|(?= ?[ap]m\b))(?: ?[ap]\.?m\b\.?)?+)"
    r" ?[(\[]?(?:(?:[a-z]{3,5} \()?(?:GMT|UTC?)? ?(?P<sign>[-+−]) ?(?P<hours>\d\d?(?:\.\d+)?)"
    r"(?::?(?P<minutes>\d\d))?(?: ?[(\[][^()]+| [a-z]{3,5})?"
    r"|(?P<name>[a-z]{1,5}|[a-z]+/[\w/+-]+))[)\]]?(?P<year> \d{4})?",
    re.IGNORECASE,
)
_NOT_ZONES = ("h", "hrs", "uhr")
# Hours ahead of UTC. CST, IST and AST are absent, as each is in wide use for several zones.
_ZONES = {
    name: hours
    for hours, names in {
        -10: "HST", -9: "AKST", -8: "PST AKDT", -7: "MST PDT", -6: "MDT", -5: "EST CDT", -4: "EDT",
        -3.5: "NST", -3: "ADT BRT ART", -2.5: "NDT", 0: "Z UT UTC GMT WET",
        1: "CET MEZ WEST BST WAT", 2: "CEST MESZ EET SAST CAT", 3: "EEST MSK EAT", 5: "PKT",
        7: "ICT WIB", 8: "HKT SGT AWST PHT", 9: "JST KST", 9.5: "ACST", 10: "AEST", 10.5: "ACDT",
        11: "AEDT", 12: "NZST", 13: "NZDT",
    }.items()
    for name in names.split()
}  # fmt: skip


def seconds(column: pa.ChunkedArray, order: str | None) -> tuple[NDArray[np.float64], str | None]:
    """The times, with NaN for a blank, and the order of day, month and year if it showed one."""
    if _holds_numbers(column):
        with suppress(CellError):
            return _from_numbers(numbers(column, None, strict=True)[0]), order
    for zone in (None, "UTC"):
        with suppress(pa.ArrowInvalid, pa.ArrowNotImplementedError):
            micros = cast(cast(column, pa.timestamp("us", zone)), pa.int64())
            floats = cast(micros, pa.float64())
            return as_numpy(floats.fill_null(np.nan) if floats.null_count else floats) / 1e6, order
    values, rows = distinct(column)
    order = order or _order(values, rows)
    times = _parsed([_with_offset(_year_first(value, order)) for value in values])
    for position in np.flatnonzero(np.isnan(times)):
        if not MISSING.fullmatch(values[position]) and not values[position].startswith("0000"):
            problem = f"'{values[position][:40]}' is not a date. Write it like 2024-01-31 14:30."
            if not _with_offset(values[position]):
                problem = (
                    f"'{values[position][:40]}' has a time zone that is unknown or may be several. "
                    "Write its offset from UTC, like +05:30."
                )
            raise CellError(first_row(rows, position), problem)
    return times[rows], order


def have_zones(column: pa.ChunkedArray) -> NDArray[np.bool_]:
    """Marks the times that are moments by themselves: Unix times, and those with a zone."""
    if pa.types.is_temporal(column.type):
        return np.full(len(column), bool(getattr(column.type, "tz", None)))
    if _holds_numbers(column):
        values = numbers(column, None, strict=False)[0]
        return np.full(len(column), _from_calendar_numbers(values) is None)
    for zone in (None, "UTC"):
        with suppress(pa.ArrowInvalid):
            cast(column, pa.timestamp("us", zone))
            return np.full(len(column), bool(zone))
    texts, rows = distinct(column)
    found = map(_ZONED.fullmatch, texts)
    zoned = [bool(each and (each["name"] or "").lower() not in _NOT_ZONES) for each in found]
    return np.asarray(np.array(zoned)[rows])


def zone_minutes(zone: str) -> int | None:
    """The minutes ahead of UTC of `+02:00`, `GMT+2` or `CEST`. None for any other text."""
    found = _ZONED.fullmatch(f"00:00 {zone}")
    return _minutes(found) if found and found["time"] == "00:00" else None


def _holds_numbers(column: pa.ChunkedArray) -> bool:
    if pa.types.is_temporal(column.type):
        return False
    sample = next((value for value in distinct(column[:100])[0] if value), "")
    return bool(_NUMERIC.fullmatch(sample)) and not (
        _THREE_PARTS.match(sample) or _EXIF.match(sample)
    )


def _from_numbers(values: NDArray[np.float64]) -> NDArray[np.float64]:
    """Numbers that stand for dates, or else Unix time in any unit."""
    if (dated := _from_calendar_numbers(values)) is not None:
        return dated
    middle = _percentile(values, 50)
    return values / next((size for size in (1e9, 1e6, 1e3) if abs(middle) > 1e8 * size), 1)


def _from_calendar_numbers(values: NDArray[np.float64]) -> NDArray[np.float64] | None:
    """A spreadsheet's day numbers, or dates written as 20240131. None if they are neither."""
    low, high = _percentile(values, 5), _percentile(values, 95)
    if _SERIALS[0] < low and high < _SERIALS[1]:
        return np.round((values - _SERIAL_1970) * _DAY)
    for digits in (8, 14):
        if 19 * 10 ** (digits - 2) < low and high < 21 * 10 ** (digits - 2):
            texts = [f"{value:.0f}" for value in values.tolist()]
            dated = _parsed([f"{text[:8]}T{text[8:] or '00'}" for text in texts])
            if np.array_equal(np.isnan(dated), np.isnan(values)):
                return dated
    return None


def _percentile(values: NDArray[np.float64], percent: int) -> float:
    """Of a sample of the values; 0 if all are blank."""
    sample = values[:: max(1, len(values) // 1000)]
    sample = sample[~np.isnan(sample)]
    return float(np.percentile(sample, percent, method="nearest")) if len(sample) else 0.0


def _order(values: list[str], rows: NDArray) -> str | None:
    """Whether day or month comes first, from a day above 12. Dots always put the day first."""
    parts = [(i, found) for i, value in enumerate(values) if (found := _THREE_PARTS.match(value))]
    day_first = any(int(found[1]) > 12 or found[2] == "." for _, found in parts)
    month_first = any(int(found[3]) > 12 for _, found in parts)
    if day_first != month_first:
        return "dmy" if day_first else "mdy"
    for position, found in parts:
        if int(found[1]) != int(found[3]):
            cause = "the column has both orders" if day_first else "no date in the column shows it"
            raise CellError(
                first_row(rows, position),
                f"in '{values[position]}', day and month can't be told apart: {cause}.\n"
                "Add --set date_order=dmy or --set date_order=mdy.",
            )
    return None


def _with_offset(value: str) -> str:
    """The time with its zone as `+02:00`; empty if the zone is unknown.

    Left to dateutil, `GMT+2` would be two hours behind UTC, as it is in POSIX.
    """
    if not (found := _ZONED.fullmatch(value)):
        return value
    time, name = found["time"], found["name"]
    if name and name.lower() in _NOT_ZONES:
        return time
    if (minutes := _minutes(found)) is None:
        try:
            return datetime.fromisoformat(time).replace(tzinfo=ZoneInfo(name)).isoformat()
        except (ValueError, KeyError, OSError):
            return ""
    sign, (hours, minutes) = "-" if minutes < 0 else "+", divmod(abs(minutes), 60)
    return f"{time} {sign}{hours:02}:{minutes:02}{found['year'] or ''}"


def _minutes(zoned: re.Match[str]) -> int | None:
    """The minutes ahead of UTC, if the zone is an offset or a known abbreviation."""
    if name := zoned["name"]:
        return round(60 * _ZONES[name.upper()]) if name.upper() in _ZONES else None
    minutes = round(60 * float(zoned["hours"])) + int(zoned["minutes"] or 0)
    return minutes if zoned["sign"] == "+" else -minutes


def _year_first(value: str, order: str | None) -> str:
    found = _THREE_PARTS.match(value)
    if not found:
        return _EXIF.sub(r"\1-\2-\3", value)
    part = dict(zip(order or "dmy", (found[1], found[3], found[4]), strict=True))
    century = "" if len(part["y"]) == 4 else "19" if int(part["y"]) > 68 else "20"
    if int(part["m"]) > 12:
        return ""
    return f"{century}{part['y']}-{part['m']:0>2}-{part['d']:0>2} {found[5]}".strip()


def _parsed(texts: list[str]) -> NDArray[np.float64]:
    import pandas as pd

    series = pd.Series([text if _FULL.search(text) else None for text in texts], dtype=object)
    times = np.full(len(series), np.nan)
    # ISO, then the first value's own format, are fast; only what is left is parsed one by one.
    for spelling in ("ISO8601", None, "mixed"):
        left = np.isnan(times) & series.notna().to_numpy()
        if left.any():
            with warnings.catch_warnings(action="ignore"):
                parsed = pd.to_datetime(series[left], format=spelling, utc=True, errors="coerce")
            times[left] = (parsed - pd.Timestamp(0, unit="s", tz="UTC")).dt.total_seconds()
    return times
