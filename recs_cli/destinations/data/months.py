"""A set of months as 12 bits, January lowest, and how one is shown."""

from functools import cache

ALL_YEAR = 0xFFF
NAMES = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")


@cache
def format_months(months: int) -> str:
    """Runs of months, such as "Apr-May, Nov-Jan"; empty when there are none."""
    if months == ALL_YEAR:
        return "Year-round"
    runs = []
    for first in range(12):
        if months >> first & 1 and not months >> (first - 1) % 12 & 1:
            last = first
            while months >> (last + 1) % 12 & 1:
                last += 1
            runs.append(NAMES[first] if last == first else f"{NAMES[first]}-{NAMES[last % 12]}")
    return ", ".join(runs)
