"""A report as JSON, JSON Lines or CSV: strict, UTF-8, and streamed a few rows at a time."""

import math
import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache, lru_cache
from itertools import islice, repeat
from pathlib import Path
from typing import Any

import msgspec

from recs_cli.core.columnar import Block, Columnar, Lookup
from recs_cli.core.report import Report, Row

Write = Callable[[bytes], object]

_CHUNK_ROWS = 2_000
_CACHED_CELLS = 200_000
_PLAIN_TEXTS = re.compile(r"(?:\w[\w :.-]*+\0?)*+", re.ASCII)  # such as times, which never repeat
# A spreadsheet would run such a cell as a formula. Our reader takes the apostrophe off again.
_FORMULA = re.compile(r"'*[=+\-@]|[\t\r]")
# Some spreadsheets split at a semicolon or tab too, and would run what follows it.
_NEEDS_QUOTES = re.compile(r'[",;\t\r\n]')
# Codes that a terminal would obey. JSON's own escapes cover only those below a space.
_CONTROL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]")
_CONTROL_IN_JSON = re.compile(rb"\xc2[\x80-\x9f]")


def _builtin(value: Any) -> Any:
    return str(value) if isinstance(value, Path) else value.tolist()


_JSON = msgspec.json.Encoder(enc_hook=_builtin)  # writes NaN and infinity as null


def _escape_controls(json: bytes) -> bytes:
    """The same JSON, with its remaining control codes escaped."""
    return (
        _CONTROL_IN_JSON.sub(lambda code: b"\\u%04x" % code[0][1], json)
        if b"\xc2" in json
        else json
    )


def chunks(report: Report) -> Iterator[list[Row]]:
    """The rows in lists: all at once if they are ready, singly if slow to come, else thousands."""
    if isinstance(report.results, list):
        yield from filter(None, [report.results])
        return
    rows = iter(report.results)
    while chunk := list(islice(rows, 1 if report.live else _CHUNK_ROWS)):
        yield chunk


def keys_of(rows: list[Row]) -> list[str]:
    """Every field that any of the rows has, in the order first met."""
    return list(dict.fromkeys(key for row in rows for key in row))


def write_json(report: Report, write: Write) -> None:
    opening = {key: getattr(report, key) for key in ("command", "data", "params", "query")}
    # Nothing is written before the first rows exist, so an early error leaves no half document.
    lead = _JSON.encode(opening)[:-1] + b',"results":['
    for chunk in chunks(report):
        write(_escape_controls(lead + _JSON.encode(chunk)[1:-1]))
        lead = b","
    closing = {
        "scores": report.scores,
        "notes": [*report.notes, *report.failures],
        "details": {section.key: section.rows for section in report.details},
    }
    unwritten = b"" if lead == b"," else lead  # the opening, if there were no rows
    write(_escape_controls(unwritten + b"]," + _JSON.encode(closing)[1:] + b"\n"))


def write_jsonl(report: Report, write: Write) -> None:
    for chunk in chunks(report):
        write(_escape_controls(_JSON.encode_lines(chunk)))


def write_csv(report: Report, write: Write) -> None:
    results, keys = report.results, list[str]()
    format_cell = lru_cache(_CACHED_CELLS, typed=True)(_csv_cell)  # a batch repeats its values
    cells_of = cache(_cached_cells)
    for block in results.blocks if isinstance(results, Columnar) else _blocks(report):
        if isinstance(results, Columnar) and results.arrow:
            from recs_cli.output.arrow_csv import csv_lines

            lines = csv_lines(block, cells_of)
        else:
            lines = _csv_lines(block, cells_of, format_cell)
        if not keys:
            named = (p.fields(int(p.codes[0])) if isinstance(p, Lookup) else p for p in block)
            keys = [key for part in named for key in part]
            write(f"{','.join(map(_csv_cell, keys))}\n".encode(errors="replace"))
        write(lines)


def _csv_lines(
    block: Block, cells_of: Callable[..., Any], format_cell: Callable[..., str]
) -> bytes:
    columns: list[Iterable[str]] = []
    for part in block:
        if isinstance(part, Lookup):
            columns.append(map(cells_of(part.fields), part.codes))
        else:
            columns += (_csv_column(values, format_cell) for values in part.values())
    lines = map(",".join, zip(*columns, strict=True))
    return ("\n".join(lines) + "\n").encode(errors="replace")


def _blocks(report: Report) -> Iterator[Block]:
    keys: list[str] = []
    for chunk in chunks(report):
        keys = keys or keys_of(chunk)
        yield [{key: list(map(dict.get, chunk, repeat(key))) for key in keys}]


def _cached_cells(fields: Callable[[int], Row]) -> Callable[[int], str]:
    """From a lookup's code to its fields as CSV text, which is formatted once for each code."""
    return lru_cache(_CACHED_CELLS)(lambda code: ",".join(map(_csv_cell, fields(code).values())))


def _csv_column(values: list[Any], format_cell: Callable[[Any], str]) -> Iterable[str]:
    kinds = set(map(type, values))
    if kinds == {int} or (kinds == {float} and math.isfinite(sum(values))):
        # JSON spells numbers as Python does, several times sooner, unless they are tiny or huge.
        text = _JSON.encode(values)[1:-1].decode()
        return map(str, values) if "e" in text or "0.0000" in text else text.split(",")
    if kinds == {str} and _PLAIN_TEXTS.fullmatch("\0".join(values)):
        return values
    return map(format_cell if kinds <= {str, float, bool, type(None)} else _csv_cell, values)


def _csv_cell(value: Any) -> str:
    if type(value) is int:
        return str(value)
    if isinstance(value, str):
        text = f"'{value}" if _FORMULA.match(value) else value
        if not text.isprintable():
            text = _CONTROL.sub(lambda code: f"\\x{ord(code[0]):02x}", text)
        return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text
    if isinstance(value, list | tuple):
        return _csv_cell("; ".join(map(str, value)))
    if hasattr(value, "tolist"):
        return _csv_cell(value.tolist())
    if isinstance(value, bool):
        return "true" if value else "false"
    missing = value is None or (isinstance(value, float) and not math.isfinite(value))
    return "" if missing else str(value)
