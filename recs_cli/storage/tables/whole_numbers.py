"""Parses a log's columns of ids and Unix times straight to integers, where no spelling is lost."""

from collections.abc import Sequence

import pyarrow as pa

from recs_cli.storage.tables.cells import as_numpy, digits_in
from recs_cli.storage.tables.delimited import Block, regular
from recs_cli.storage.tables.kernels import compute


def likely_columns(rows: Sequence[Sequence[str]]) -> list[int]:
    """The columns that hold nothing but digits in these first rows."""
    columns = zip(*rows, strict=False)
    return [number for number, cells in enumerate(columns) if all(map(str.isdecimal, cells))]


def parse(piece: bytes, separator: str, width: int, line: int, columns: list[int]) -> Block | None:
    """The piece with those columns as integers. None unless each is spelled as 7 is, and not 007.

    Any other spelling is longer than its number's digits, so the lengths would not add up.
    """
    # Arrow also reads hexadecimal, which may be shorter.
    if separator not in ",;|\t" or not piece or any(mark in piece for mark in (b'"', b"x", b"X")):
        return None
    try:
        block = regular(piece, separator, False, width, line, columns)
    except pa.ArrowInvalid:
        return None
    length = len(block.lines) * width - (not piece.endswith(b"\n"))  # of separators and line ends
    for number, column in enumerate(block.columns):
        if number in columns:
            length += sum(digits_in(as_numpy(chunk)) for chunk in column.chunks if len(chunk))
        else:
            length += compute("sum", compute("binary_length", column)).as_py()
    return block if length == len(piece) else None
