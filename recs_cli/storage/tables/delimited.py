"""Delimited text as blocks of columns: Arrow for regular text, the csv module for the rest."""

import codecs
import csv
import io
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from typing import IO, Any

import numpy as np
import pyarrow as pa
import pyarrow.csv
from msgspec import Struct
from numpy.typing import NDArray

from recs_cli.core.errors import DataError, UsageError
from recs_cli.core.text import guess_encoding
from recs_cli.core.threads import ProcessSetting
from recs_cli.storage.tables.cells import as_arrow
from recs_cli.storage.tables.header import HEAD_ROWS
from recs_cli.storage.tables.kernels import match

BLOCK_BYTES = 16 << 20  # small enough that each block reuses the last one's memory
SEPARATORS = ("::", "\t", ";", ",", "|", " ")
_HEAD_BYTES = 1 << 20
_STRICT_BYTES = 4 << 20  # below this, quoted text is worth the slower parser that checks quotes
_UNIT = "\x1f"  # stands for a separator of several characters


@contextmanager
def _allow_long_fields() -> Iterator[None]:
    usual = csv.field_size_limit(BLOCK_BYTES)
    try:
        yield
    finally:
        csv.field_size_limit(usual)


_long_fields = ProcessSetting(_allow_long_fields)


class Block(Struct, frozen=True):
    """Some rows of a table, with the line of the file on which each begins."""

    columns: list[pa.ChunkedArray]
    lines: NDArray[np.int64]

    @classmethod
    def of_rows(cls, rows: Sequence[Sequence[str]], lines: Sequence[int], width: int) -> "Block":
        columns = [[row[i] if i < len(row) else "" for row in rows] for i in range(width)]
        arrays = [pa.chunked_array([as_arrow(column)]) for column in columns]
        return cls(arrays, np.asarray(lines, np.int64))


def utf8_pieces(
    first: bytes, file: IO[bytes], encoding: str | None, name: str, notes: list[str]
) -> Iterator[bytes]:
    """The file, which begins with `first`, as UTF-8 with \\n line ends, cut between rows."""
    decoder = _decoder(encoding) if encoding else None
    rest, raw, earlier = b"", first, 0
    while raw:
        following = file.read(BLOCK_BYTES)
        # Plain ASCII says nothing of the encoding, and a large file's first accent may come late.
        if not encoding and (not raw.isascii() or b"\0" in raw):
            guess = guess_encoding(raw).replace("ascii", "utf-8")
            decoder = _decoder(encoding := "utf-8" if _partly_utf8(raw, guess) else guess)
            if not encoding.startswith("utf"):
                notes.append(f"{name} was read as {encoding}. If wrong, use --set encoding=.")
        try:
            decoded = decoder.decode(raw, not following) if decoder else ""
            text = rest + (decoded.encode() if decoder and encoding != "utf-8" else raw)
        except UnicodeError as error:
            raise DataError(
                f"{name}{_place(error, file, earlier)} is not {encoding} text. Retype that line, "
                "or if the whole file has another encoding, name it: --set encoding=cp1252."
            ) from None
        earlier += len(raw)
        cut = _last_row_end(text, name) if following else len(text)
        piece, rest, raw = text[:cut].removeprefix(codecs.BOM_UTF8), text[cut:], following
        yield piece.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in piece else piece


def _partly_utf8(raw: bytes, guess: str) -> bool:
    """Whether many lines have valid UTF-8 accents, which reading them as `guess` would garble."""
    if guess.startswith("utf"):
        return False
    lines = [line for line in raw.decode(errors="replace").splitlines() if not line.isascii()]
    return sum("\ufffd" not in line for line in lines) > len(lines) / 5


def _place(error: UnicodeError, file: IO[bytes], earlier: int) -> str:
    """The line that could not be decoded, in a block with `earlier` bytes before it."""
    if not isinstance(error, UnicodeDecodeError) or (earlier and not file.seekable()):
        return ""
    before = error.object[: error.start]
    line = 1 + (before.count(b"\n") or before.count(b"\r"))
    if earlier:
        file.seek(0)
        line += sum(file.read(BLOCK_BYTES).count(b"\n") for _ in range(earlier // BLOCK_BYTES))
    return f", line {line},"


def _decoder(encoding: str) -> codecs.IncrementalDecoder:
    try:
        "a".encode(encoding)  # also refuses codecs that are not for text, such as zlib
    except LookupError:
        raise UsageError(f"Unknown encoding '{encoding}'. Try utf-8, cp1252 or utf-16.") from None
    return codecs.getincrementaldecoder(encoding)()


def _last_row_end(text: bytes, name: str) -> int:
    """Just past the last line end that is not inside quotes."""
    mark = b"\n" if b"\n" in text else b"\r"
    end = last = text.rfind(mark)
    if last < 0:
        raise DataError(f"{name} has a line of over {BLOCK_BYTES >> 20} MB: it is not a table.")
    quotes = _count(memoryview(text)[:end], '"') if b'"' in text else 0
    for _ in range(100):
        if quotes % 2 == 0 or end < 0:
            break
        earlier = text.rfind(mark, 0, end)
        quotes, end = quotes - text.count(b'"', earlier + 1, end), earlier
    return (end if quotes % 2 == 0 and end >= 0 else last) + 1


def head_rows(piece: bytes, separator: str) -> tuple[list[list[str]], list[int]]:
    """The first rows, and the number of lines above each row and above the rest."""
    lines = piece[:_HEAD_BYTES].split(b"\n", 10 * HEAD_ROWS)[: 10 * HEAD_ROWS]
    text, mark = _marked(b"\n".join(lines), separator)
    reader = _reader(text.decode(errors="ignore"), mark, _quoted(separator), strict=False)
    rows, above = [], [0]
    with _long_fields:
        for row in islice(reader, HEAD_ROWS):
            rows.append(row)
            above.append(reader.line_num)
    return rows, above


def ragged_rows(piece: bytes, separator: str, line: int) -> list[tuple[int, list[str]]]:
    """The rows of a piece that begins on `line`, however long each is, with their lines."""
    text, mark = _marked(piece, separator)
    reader = _reader(text.decode(), mark, _quoted(separator), strict=False)
    with _long_fields:
        return [(line + reader.line_num - 1, row) for row in reader]


def parse(piece: bytes, separator: str, width: int, line: int, name: str) -> tuple[Block, int]:
    """The rows of a piece that begins on `line`, and the number of its lines."""
    text, mark = _marked(piece, separator)
    quoted = _quoted(separator) and b'"' in text
    loose = quoted and (len(text) < _STRICT_BYTES or f'{mark} "'.encode() in text)
    if text and not loose and not (quoted and _count(text, '"') % 2) and mark != " ":
        try:
            block = regular(text, mark, quoted, width, line)
            return block, _count(text, "\n") if quoted else len(block.lines)
        except pa.ArrowInvalid:
            pass  # some row is short or long
    decoded, lines = text.decode(), text.count(b"\n")
    try:
        return _irregular(decoded, mark, quoted, width, line, name), lines
    except DataError:
        # In files that quote nothing, a title may still begin with a quotation mark.
        even = all(row.count(mark) == width - 1 for row in decoded.split("\n") if row)
        if not even or f'"{mark}"' in decoded:
            raise
        return _irregular(decoded, mark, False, width, line, name), lines


def _count(text: bytes | memoryview, character: str) -> int:
    """Several times as fast as `bytes.count`."""
    return int(np.count_nonzero(np.frombuffer(text, np.uint8) == ord(character)))


def _quoted(separator: str) -> bool:
    return len(separator) == 1


def _marked(piece: bytes, separator: str) -> tuple[bytes, str]:
    """The text with a separator of one byte, which is what both parsers take."""
    if len(separator.encode()) == 1:
        return piece, separator
    return piece.replace(separator.encode(), _UNIT.encode()), _UNIT


def _reader(text: str, mark: str, quoted: bool, strict: bool) -> Any:
    if mark == " ":
        text = re.sub(r"(?m)^ +| +$", "", text)
    elif quoted and '" ' in text:
        text = re.sub(rf'(?m)(?<=[^"]") +(?={re.escape(mark)}|$)', "", text)
    quoting: Any = csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE
    return csv.reader(
        io.StringIO(text), delimiter=mark, quoting=quoting, skipinitialspace=True, strict=strict
    )


def regular(
    text: bytes, mark: str, quoted: bool, width: int, line: int, integers: Sequence[int] = ()
) -> Block:
    """Rows of equal width, through Arrow. Columns are text, but for those in `integers`."""
    names = [str(number) for number in range(width)]
    types = {name: pa.int64() if int(name) in integers else pa.string() for name in names}
    table = pyarrow.csv.read_csv(
        pa.BufferReader(text),
        pyarrow.csv.ReadOptions(column_names=names, block_size=2 << 20),
        pyarrow.csv.ParseOptions(
            delimiter=mark,
            quote_char='"' if quoted else False,
            newlines_in_values=quoted,
            ignore_empty_lines=False,
        ),
        pyarrow.csv.ConvertOptions(column_types=types, null_values=[], check_utf8=False),
    )
    lines = np.arange(line, line + table.num_rows)
    if quoted and _count(text, "\n") > table.num_rows - (not text.endswith(b"\n")):
        breaks = sum(
            np.from_dlpack(match("count_substring", c, "\n").combine_chunks())
            for c in table.columns
        )
        lines += np.cumsum(breaks) - breaks
    return Block(table.columns, lines)


@_long_fields
def _irregular(text: str, mark: str, quoted: bool, width: int, line: int, name: str) -> Block:
    reader = _reader(text, mark, quoted, strict=True)
    rows, lines, at = [], [], line
    try:
        for row in reader:
            if len(row) > width and any(cell.strip() for cell in row[width:]):
                raise DataError(
                    f"{name}, line {at}: {len(row)} fields, where the table has {width}. "
                    f"Put a value that holds {mark!r} in double quotes."
                )
            remark = len(row) == 1 and row[0].startswith(("```", "# "))
            if row and not remark:
                rows.append(row)
                lines.append(at)
            at = line + reader.line_num
    except csv.Error:
        raise DataError(
            f'{name}, line {at}: a quotation mark is not closed. Inside quotes, write " as "".'
        ) from None
    return Block.of_rows(rows, lines, width)
