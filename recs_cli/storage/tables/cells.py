"""A column's cells as text, ids or numbers. Each distinct spelling is read once."""

import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from itertools import count, repeat
from typing import Any
from uuid import UUID

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from recs_cli.core.text import natural_sorted
from recs_cli.storage.tables.kernels import cast, compute, dictionary_encoded

# What people and spreadsheets put for "no value" in a column of numbers or dates.
MISSING = re.compile(r"(?i)(|[-–—?.]+|n\.?/?a\.?|nan|nat|null|none|unknown|\\N|#[A-Z/0]+[!?]?)")
_SERIAL_DIGITS = 7  # so that an array with a place for every id stays small
_GUARDED = re.compile(r"'+[=+\-@]")
_SPACES = str.maketrans({"\xa0": " ", "\u202f": " ", "\0": None, "\u200b": None, "\ufeff": None})
_LEDGER_MINUS = re.compile(r"^\((\d.*)\)$|^(\d.*)-$")  # (8.65) and 8.65-
_WHOLE = re.compile(r"-?[0-9]+(\.0+)?")
_NUMBER = {
    mark: re.compile(
        rf"[+-]?([0-9]*|[1-9][0-9]{{0,2}}([{other} '’][0-9]{{2,3}})*[{other} '’][0-9]{{3}})"
        rf"([{mark}][0-9]*)?([eE][+-]?[0-9]+)?"
    )
    for mark, other in (".,", ",.")
}


class CellError(Exception):
    """A cell that can't be read. The table adds where it is."""

    def __init__(self, row: int, problem: str) -> None:
        super().__init__(problem)
        self.row = row


def as_numpy(column: Any) -> NDArray:
    """A numeric column without nulls. Arrow's own `to_numpy` would first import pandas."""
    array = column.combine_chunks() if isinstance(column, pa.ChunkedArray) else column
    return np.from_dlpack(array) if len(array) else np.empty(0, np.int32)


def as_arrow(values: Iterable[str]) -> pa.Array:
    """Strings as an Arrow array. `pa.array` would first import pandas, too."""
    encoded = [value.encode() for value in values]
    offsets = np.cumsum([0, *map(len, encoded)], dtype=np.int32)
    return pa.StringArray.from_buffers(
        len(encoded), pa.py_buffer(offsets), pa.py_buffer(b"".join(encoded))
    )


def spelled(value: Any) -> str:
    """A workbook's or Parquet file's value as the text that a CSV file would hold."""
    if value is None or value != value:
        return ""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, bytes):  # text without a type, or an id such as a UUID or a hash
        text = value.decode(errors="surrogateescape")
        if text.isprintable():
            return text
        return str(UUID(bytes=value)) if len(value) == 16 else value.hex()
    return "|".join(map(spelled, value)) if isinstance(value, list) else str(value)


def clean(text: str) -> str:
    """A cell without stray spaces, nor the apostrophe that keeps a spreadsheet from running it."""
    if not text.isascii() or "\0" in text:
        text = unicodedata.normalize("NFC", text.translate(_SPACES))
    text = text.strip()
    return text[1:] if text[:1] == "'" and _GUARDED.match(text) else text


def distinct(column: pa.ChunkedArray) -> tuple[list[str], NDArray]:
    """The column's cleaned spellings, and which of them each row has."""
    encoded = dictionary_encoded(column).combine_chunks()
    values = encoded.dictionary.to_pylist()
    if not pa.types.is_string(column.type) or column.null_count:
        values = map(spelled, values)
    elif (joined := "".join(values)).isascii() and joined.isalnum():  # ids: nothing to clean
        return values, as_numpy(encoded.indices)
    return list(map(clean, values)), as_numpy(encoded.indices)


def codes(column: pa.ChunkedArray) -> tuple[list[str], NDArray[np.int32]]:
    """The distinct ids in natural order, and each row's position among them: -1 for a blank."""
    values, rows = distinct(column)
    if "." in "".join(values) and all(_WHOLE.fullmatch(value) for value in values if value):
        # A column of whole numbers that passed through a float: `12.0` is the id 12.
        values = [value.partition(".")[0] for value in values]
    labels = natural_sorted(set(values) - {""})
    positions = dict(zip(labels, count(), strict=False))
    return labels, np.fromiter(map(positions.get, values, repeat(-1)), np.int32).take(rows)


def serial_ids(column: pa.ChunkedArray) -> NDArray[np.int64] | None:
    """The ids as numbers, if each is up to seven digits that spell it one way: 7, but not 007."""
    is_text = pa.types.is_string(column.type)
    if not len(column) or column.null_count or not (is_text or pa.types.is_integer(column.type)):
        return None
    if is_text:
        lengths = compute("binary_length", column)
        digits = compute("all", compute("ascii_is_decimal", column)).as_py()
        if not digits or compute("max", lengths).as_py() > _SERIAL_DIGITS:
            return None
    ids = as_numpy(cast(column, pa.int64()))
    if is_text:
        return ids if digits_in(ids) == compute("sum", lengths).as_py() else None
    return ids if 0 <= ids.min() <= ids.max() < 10**_SERIAL_DIGITS else None


def digits_in(numbers: NDArray) -> int:
    """How many digits these whole numbers have in all. One that is below 10 counts as one."""
    fewest, most = (len(str(max(each, 0))) for each in (numbers.min(), numbers.max()))
    longer = (np.count_nonzero(numbers >= 10**digits) for digits in range(fewest, most))
    return int(fewest * len(numbers) + sum(longer))


def plain_numbers(column: pa.ChunkedArray) -> NDArray[np.float64] | None:
    """The column at Arrow's speed, if it holds only numbers as programs write them, and blanks."""
    with suppress(pa.ArrowInvalid, pa.ArrowNotImplementedError):
        if (
            pa.types.is_string(column.type)
            and compute("min", compute("binary_length", column)).as_py() == 0
        ):
            column = compute("if_else", compute("equal", column, ""), None, column)
        floats = cast(column, pa.float64())
        return as_numpy(floats.fill_null(np.nan) if floats.null_count else floats)
    return None


def numbers(
    column: pa.ChunkedArray, decimal: str | None, strict: bool, commas: bool = False
) -> tuple[NDArray[np.float64], str | None]:
    """The column as finite floats, with NaN for a blank, and the decimal mark if it showed one.

    `commas` says that the file's other numbers have decimal commas. Without `strict`, a cell that
    is no number is NaN too.
    """
    typed = not pa.types.is_string(column.type)
    found = plain_numbers(column) if typed or not (decimal == "," or commas) else None
    if found is not None and not np.isinf(found).any():
        return found, None
    values, rows = distinct(column)
    plain = [unicodedata.normalize("NFKC", value).replace("−", "-") for value in values]
    plain = [_LEDGER_MINUS.sub(r"-\1\2", value) for value in plain]
    readings = {mark: np.array([_number(value, mark) for value in plain]) for mark in ".,"}
    decimal = decimal or _decimal_mark(readings, values, rows, commas)
    floats = readings[decimal or "."]
    for position in np.flatnonzero(np.isnan(floats)) if strict else ():
        if not MISSING.fullmatch(values[position]):
            raise CellError(
                first_row(rows, position), f"'{values[position][:40]}' is not a number."
            )
    return floats[rows], decimal


def _number(text: str, mark: str) -> float:
    if not _NUMBER[mark].fullmatch(text):
        return np.nan
    try:
        value = float(re.sub(rf"[^0-9eE+\-{mark}]", "", text).replace(",", "."))
    except ValueError:
        return np.nan
    return value if np.isfinite(value) else np.nan


def _decimal_mark(
    readings: dict[str, NDArray], values: list[str], rows: NDArray, commas: bool
) -> str | None:
    """The mark under which more cells are numbers. With no telling, it must not matter."""
    point, comma = (int(np.isfinite(readings[mark]).sum()) for mark in ".,")
    if point != comma:
        return "." if point > comma else ","
    unclear = np.flatnonzero(np.abs(readings["."] - readings[","]) > 0)
    if not len(unclear) or not (commas or "," in values[unclear[0]]):
        return None
    if commas and "," in values[unclear[0]]:
        return ","
    position = unclear[0]
    raise CellError(
        first_row(rows, position),
        f"'{values[position]}' could be {readings['.'][position]:g} or "
        f"{readings[','][position]:g}. Name the decimal mark: --set decimal=. or --set decimal=,",
    )


def first_row(rows: NDArray, position: int | np.integer) -> int:
    return int(np.argmax(rows == position))
