"""The one table reader: CSV and its kin, Excel and Parquet, whole or in blocks."""

import io
import re
from collections.abc import Iterator
from itertools import chain, islice
from typing import IO

import numpy as np
import pyarrow as pa
from msgspec import Struct, field
from msgspec.structs import replace

from recs_cli.core.errors import DataError
from recs_cli.core.progress import Progress, silent
from recs_cli.core.settings import Settings
from recs_cli.core.text import counted
from recs_cli.storage.sources import Source, open_archive, reading, size_of
from recs_cli.storage.tables import baskets, delimited, whole_numbers
from recs_cli.storage.tables.cells import as_arrow, as_numpy, distinct, spelled
from recs_cli.storage.tables.delimited import Block
from recs_cli.storage.tables.formats import refuse_other_formats
from recs_cli.storage.tables.header import HEAD_ROWS, Layout, NoRows, find_layout, fit, named_layout
from recs_cli.storage.tables.kernels import cast, compute, match
from recs_cli.storage.tables.schema import Clue, Schema
from recs_cli.storage.tables.table import Table

__all__ = ["Clue", "NoRows", "Schema", "Table", "TooManyRows", "read_blocks", "read_table"]

MOST_COLUMNS = 2_000
MOST_CELLS = 30_000_000  # of a workbook
_PARQUET_ROWS = 1 << 19
_ZIP, _OLD_EXCEL, _PARQUET = b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"PAR1"
_DECIMAL_COMMA = re.compile(r"-?[\d.]*\d,(\d\d?|\d{4,})")
_EXCEL_HINT = re.compile(rb'"?sep=(.)"?\n', re.IGNORECASE)


class TooManyRows(DataError):
    """A table is past its limit, however its columns are read."""


class _Opened(Struct, frozen=True):
    layout: Layout
    blocks: Iterator[Block]
    notes: list[str] = field(default_factory=list)  # reading the blocks may add more
    commas: bool = False


def read_table(
    source: Source, schema: Schema, settings: Settings, progress: Progress = silent
) -> Table:
    """All the rows of a file. It has at least one, and every column that the schema requires."""
    blocks = list(read_blocks(source, schema, settings, progress))
    columns = [
        pa.chunked_array([chunk for part in parts for chunk in part.chunks])
        for parts in zip(*(block.columns for block in blocks), strict=True)
    ]
    return replace(blocks[0], columns=columns, lines=np.concatenate([b.lines for b in blocks]))


def read_blocks(
    source: Source, schema: Schema, settings: Settings, progress: Progress = silent
) -> Iterator[Table]:
    """A file in blocks of some 16 MB, for work that must not hold it all. They share `notes`."""
    name = source.name
    with reading(source) as file:
        opened = _open(file, source, schema, settings)
        layout, size = opened.layout, size_of(source)
        if len(layout.headers) > MOST_COLUMNS:
            raise DataError(f"{name} has over {MOST_COLUMNS:,} columns, the limit.")
        shape = Table(name, layout.headers, layout.roles, [], np.empty(0, np.int64))
        shape.decimal, shape.date_order = settings.decimal, settings.date_order
        shape.commas, shape.notes = opened.commas, opened.notes
        shape.notes += layout.notes
        rows = repeats = 0
        listed: bool | None = None  # whether the cells of one column are lists
        for block in opened.blocks:
            block, repeated = _data_rows(block, layout)
            rows, repeats = rows + len(block.lines), repeats + repeated
            done = file.tell() if file.seekable() else 0
            # The first blocks tell the size of the rest, so a file far too long is refused early.
            rest = rows * max(size - done, 0) / done if done else 0
            if rows + rest / 2 > schema.limit:
                raise TooManyRows(
                    f"{name} has over {schema.limit:,} rows, the limit for {schema.what}."
                )
            progress(f"Reading {name}", done, size if done <= size else None)
            if len(block.lines):
                table = replace(shape, columns=block.columns, lines=block.lines)
                if schema.lists and listed is None:
                    listed = baskets.has_listed_cells(table, schema.lists)
                yield (
                    baskets.one_row_each(table, schema.lists[1])
                    if schema.lists and listed
                    else table
                )
    progress(f"Reading {name}", size, size)
    if not rows:
        raise NoRows(f"{name} has a header but no rows of {schema.what}.")
    if repeats:
        shape.notes.append(f"{name}: dropped {counted(repeats, 'repeat')} of the header.")


def _open(file: IO[bytes], source: Source, schema: Schema, settings: Settings) -> _Opened:
    start = file.read(delimited.BLOCK_BYTES)
    refuse_other_formats(start, source.name)
    if start.startswith(_PARQUET):
        return _parquet(file, source.name, schema, settings)
    if start.startswith((_ZIP, _OLD_EXCEL)):
        return _workbook(start + file.read(), source.name, schema, settings)
    return _text(start, file, source.name, schema, settings)


def _text(start: bytes, file: IO[bytes], name: str, schema: Schema, settings: Settings) -> _Opened:
    notes: list[str] = []
    pieces = delimited.utf8_pieces(start, file, settings.encoding or schema.encoding, name, notes)
    piece = next(pieces, b"")
    refuse_other_formats(piece, name)  # now without a BOM, and not in UTF-16
    hint = _EXCEL_HINT.match(piece)
    given = schema.separator or settings.separator or (hint and hint[1].decode(errors="ignore"))
    given = {"tab": "\t", "\\t": "\t", "space": " "}.get(given or "", given)
    heads = {
        mark: delimited.head_rows(piece, mark)
        for mark in ([given] if given else delimited.SEPARATORS)
    }

    merits = {mark: fit(rows, schema, settings.columns) for mark, (rows, _) in heads.items()}
    if schema.lists and not any(roles for roles, _ in merits.values()):
        for mark, (rows, above) in heads.items():
            spaced_words = mark == " " and not given and re.search(rb"[^\d\s]", piece[:1000])
            if not spaced_words and (lists := baskets.Lists.of(rows, mark)):
                listed = _list_blocks(lists, chain([piece], pieces), mark, above[lists.start])
                return _Opened(lists.layout(schema.lists, name), listed, notes)
    separator = max(merits, key=merits.__getitem__)
    if separator == " " and not given:
        # Words of a header or title can pass for columns, so spaces count only as a last resort.
        spaced = merits.pop(" ")
        other = max(merits, key=merits.__getitem__)
        roles, even_rows = merits[other]
        if even_rows > 1 or (roles and (even_rows or spaced[0] <= roles or not spaced[1])):
            separator = other
    rows, above = heads[separator]
    layout = find_layout(rows, schema, settings.columns, name)
    skipped, width = above[layout.start], len(rows[layout.start - layout.named])
    layout.headers.extend([""] * (width - len(layout.headers)))

    def blocks() -> Iterator[Block]:
        line = skipped + 1
        body = b"".join(piece.split(b"\n", skipped)[skipped:])
        integers = whole_numbers.likely_columns(rows[layout.start :]) if schema.integers else []
        for text in chain([body], pieces):
            shape = text, separator, len(layout.headers), line
            if integers and (block := whole_numbers.parse(*shape, integers)):
                lines = len(block.lines)
            else:
                (block, lines), integers = delimited.parse(*shape, name), []
            line += lines
            yield block

    shown = any(_DECIMAL_COMMA.fullmatch(cell.strip()) for row in rows for cell in row)
    return _Opened(layout, blocks(), notes, commas=shown and separator != ",")


def _list_blocks(
    lists: baskets.Lists, pieces: Iterator[bytes], separator: str, skipped: int
) -> Iterator[Block]:
    line = 1
    for piece in pieces:
        rows = delimited.ragged_rows(piece, separator, line)
        yield lists.block(row for row in rows if row[0] > skipped)
        line += piece.count(b"\n")


def _workbook(content: bytes, name: str, schema: Schema, settings: Settings) -> _Opened:
    from python_calamine import CalamineError, CalamineWorkbook

    if content.startswith(_ZIP):
        open_archive(io.BytesIO(content), name)
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        titles = book.sheet_names
        if settings.sheet in titles:
            titles = [settings.sheet]
        elif settings.sheet and len(titles) > 1:
            raise DataError(f"{name} has no sheet '{settings.sheet}', only: {', '.join(titles)}.")
        sheets = {title: book.get_sheet_by_name(title, load_merged_cells=False) for title in titles}
        if sum(sheet.height * sheet.width for sheet in sheets.values()) > MOST_CELLS:
            raise DataError(f"{name} spans over {MOST_CELLS:,} cells, the limit. Save it as CSV.")
        values = {title: sheet.to_python() for title, sheet in sheets.items()}
    except CalamineError as error:
        raise DataError(f"{name} is not a workbook that can be read: {error}.") from None
    heads = {
        title: [list(map(spelled, row)) for row in rows[:HEAD_ROWS]]
        for title, rows in values.items()
    }
    title = max(
        heads, key=lambda each: (fit(heads[each], schema, settings.columns)[0], bool(heads[each]))
    )
    unnamed = not fit(heads[title], schema, settings.columns)[0]
    lists = baskets.Lists.of(heads[title]) if schema.lists and unnamed else None
    if lists and schema.lists:
        layout = lists.layout(schema.lists, name)
    else:
        layout = find_layout(heads[title], schema, settings.columns, name)
    rows = [list(map(spelled, row)) for row in values[title][layout.start :]]
    first = (sheets[title].start or (0, 0))[0] + layout.start + 1
    if lists:
        block = lists.block(enumerate(rows, first))
    else:
        block = Block.of_rows(rows, range(first, first + len(rows)), len(layout.headers))
    notes = []
    if sum(map(bool, heads.values())) > 1:
        notes.append(f"{name}: read the sheet '{title}'. For another, use --set sheet=NAME.")
    return _Opened(layout, iter([block]), notes)


def _parquet(file: IO[bytes], name: str, schema: Schema, settings: Settings) -> _Opened:
    import pyarrow.parquet

    try:
        parquet = pyarrow.parquet.ParquetFile(file)
    except pa.ArrowException as error:
        raise DataError(f"{name} is not a whole Parquet file: {error}") from None
    if parquet.metadata.num_rows > schema.limit:
        raise TooManyRows(f"{name} has over {schema.limit:,} rows, the limit for {schema.what}.")
    head = [
        row
        for batch in islice(parquet.iter_batches(HEAD_ROWS), 1)
        for row in zip(*(map(spelled, _simple(c).to_pylist()) for c in batch.columns), strict=True)
    ]
    layout = named_layout([parquet.schema_arrow.names, *head], 0, schema, settings.columns, name)

    def blocks() -> Iterator[Block]:
        line = 1
        for batch in parquet.iter_batches(_PARQUET_ROWS):
            lines, line = np.arange(line, line + len(batch)), line + len(batch)
            yield Block([pa.chunked_array([_simple(array)]) for array in batch.columns], lines)

    return _Opened(layout, blocks())


def _simple(array: pa.Array) -> pa.Array:
    """A Parquet column as numbers, times or plain text."""
    kind = array.type
    if pa.types.is_integer(kind) or pa.types.is_floating(kind) or pa.types.is_temporal(kind):
        return array
    if pa.types.is_dictionary(kind):
        return _simple(array.dictionary_decode())
    binary = pa.types.is_binary(kind) or pa.types.is_large_binary(kind)
    binary |= pa.types.is_fixed_size_binary(kind) or pa.types.is_binary_view(kind)
    if binary or pa.types.is_nested(kind) or isinstance(kind, pa.BaseExtensionType):
        return as_arrow(map(spelled, array.to_pylist()))
    return array.cast(pa.string()).fill_null("")


def _data_rows(block: Block, layout: Layout) -> tuple[Block, int]:
    """The block without blank rows or repeats of the header, and the number of those repeats."""
    first = block.columns[0]
    if not len(first) or not pa.types.is_string(first.type):
        return block, 0
    lengths = as_numpy(compute("binary_length", first))
    suspect = lengths == 0
    header = (layout.named and layout.headers[0]) or "\0"
    for flagged in (compute("ascii_is_space", first), match("starts_with", first, header)):
        if compute("any", flagged).as_py():
            suspect |= as_numpy(cast(flagged, pa.uint8())).astype(bool)
    blank = repeat = np.flatnonzero(suspect)
    for column, header in zip(block.columns, layout.headers, strict=True):
        blank = _equal_to("", column, blank)
        repeat = _equal_to(header, column, repeat) if layout.named else repeat[:0]
    if not len(blank) + len(repeat):
        return block, 0
    keep = np.ones(len(first), bool)
    keep[blank] = keep[repeat] = False
    return Block([column.filter(keep) for column in block.columns], block.lines[keep]), len(repeat)


def _equal_to(text: str, column: pa.ChunkedArray, rows: np.ndarray) -> np.ndarray:
    if not len(rows):
        return rows
    # Given a NumPy array, `take` would first import pandas.
    places = pa.Array.from_buffers(pa.int64(), len(rows), [None, pa.py_buffer(rows.astype("i8"))])
    values, which = distinct(compute("take", column, places))
    return rows[np.array([value == text for value in values])[which]]
