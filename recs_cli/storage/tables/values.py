"""Tests of what a column holds, for `Clue.values`. Each takes its first cells, none blank."""

import re
from collections.abc import Callable, Iterable, Sequence

Cells = Sequence[str]

_MOST = 0.8  # a few odd cells do not change what a column is; reading it then names them
_NUMBER = re.compile(r"[+-]?(\d+([.,]\d*)?|[.,]\d+)([eE][+-]?\d+)?")
_GROUPED = re.compile(r"[+-]?\d{1,3}([,. \xa0]\d{3})+([.,]\d+)?")
_OUT_OF = re.compile(r"(\d+(?:[.,]\d+)?) *(/ *\d+|out of \d+|stars?)", re.IGNORECASE)
_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_DATE = re.compile(
    r"^(\d{4}[-/.:]\d\d?[-/.:]\d\d?|\d\d?[-/.]\d\d?[-/.](\d{4}|\d\d))(?![\d./])"
    rf"|\b\d\d?\W+{_MONTH}\W+\d\d|\b{_MONTH}\W+\d\d?\W.*\d{{4}}$",
    re.IGNORECASE,
)
_EARLIEST_UNIX_TIME = 1e8  # 1973


def most(verdicts: Iterable[object]) -> bool:
    """Whether there are any, and nearly all are true."""
    listed = [bool(verdict) for verdict in verdicts]
    return bool(listed) and sum(listed) >= _MOST * len(listed)


def number(cell: str) -> float:
    """A plain number with either decimal mark, or NaN."""
    return float(cell.replace(",", ".")) if _NUMBER.fullmatch(cell) else float("nan")


def are_numbers(cells: Cells) -> bool:
    return most(_NUMBER.fullmatch(cell) or _GROUPED.fullmatch(cell) for cell in cells)


def between(low: float, high: float) -> Callable[[Cells], bool]:
    """The test for numbers from `low` to `high`."""
    return lambda cells: most(low <= number(cell) <= high for cell in cells)


def are_degrees(cells: Cells) -> bool:
    """Latitudes or longitudes: numbers up to 180 with two decimals or more."""
    return between(-180, 180)(cells) and any(re.search(r"[.,]\d\d", cell) for cell in cells)


def written_stars(cell: str) -> float | None:
    """The rating in a cell such as `4/5`, `4 stars` or `★★★½`, on its own scale."""
    if found := _OUT_OF.fullmatch(cell):
        return number(found[1])
    drawn = cell and not cell.strip("★☆⭐½\ufe0f")
    return cell.count("★") + cell.count("⭐") + cell.count("½") / 2 if drawn else None


def are_stars(cells: Cells) -> bool:
    """Ratings by their look alone: `4/5`, `★★★`, or whole and half numbers that vary up to 5."""
    if most(written_stars(cell) is not None for cell in cells):
        return True
    stars = [number(cell) for cell in cells]
    on_scale = most(0 <= each <= 5 and (2 * each).is_integer() for each in stars)
    return on_scale and len(set(stars)) > 1 and max(stars) > 3 and not count_rows(cells)


def are_dates(cells: Cells) -> bool:
    """Dates that are written out, with or without a time of day."""
    return most(_DATE.search(cell[:60]) for cell in cells)


def are_times(cells: Cells) -> bool:
    """Dates, or Unix times."""
    return are_dates(cells) or between(_EARLIEST_UNIX_TIME, float("inf"))(cells)


def are_words(cells: Cells) -> bool:
    """Names or labels: text with letters in it, other than dates."""
    return most(any(map(str.isalpha, cell)) for cell in cells) and not are_dates(cells)


def are_codes(cells: Cells) -> bool:
    """Ids by their look alone: a digit in each, and no space."""
    return most(re.fullmatch(r"[\w:-]+", cell) and re.search(r"\d", cell) for cell in cells)


def count_rows(cells: Cells) -> bool:
    """Whole numbers that go up one by one."""
    first = number(cells[0]) if len(cells) > 2 else float("nan")
    return first.is_integer() and all(number(cell) == first + i for i, cell in enumerate(cells))
