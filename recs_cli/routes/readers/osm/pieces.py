"""Divides a PBF file into small ones. See https://wiki.openstreetmap.org/wiki/PBF_Format."""

from collections.abc import Iterator
from itertools import count, islice
from pathlib import Path
from typing import Any, BinaryIO

import osmium

PIECE_BYTES = 1 << 20  # pyosmium reads a buffer in a time that grows with the square of its size
_LONGEST_HEADER, _LONGEST_DATA = 64 << 10, 32 << 20  # by the format's definition
_DATA_SIZE = 3  # a field of a block's header; the others are runs of bytes


def pieces(source: Path, start: int = 0) -> Iterator[tuple[int, Any]]:
    """Runs of blocks for pyosmium to read, each with the offset of its end in the file.

    A file of another format is one piece.
    """
    if source.suffix.lower() != ".pbf":
        yield source.stat().st_size, source
        return
    with source.open("rb") as file:
        if not (first := _block(file)):
            raise ValueError("it is empty")
        file.seek(max(start, file.tell()))
        while True:
            blocks, limit = [], file.tell() + PIECE_BYTES
            while file.tell() < limit and (block := _block(file)):
                blocks.append(block)
            if not blocks:
                return
            content = b"".join([first, *blocks])  # the buffer does not keep it alive
            yield file.tell(), osmium.io.FileBuffer(content, "pbf")


def _block(file: BinaryIO) -> bytes:
    """The next block: a length, a header that holds the size of the data, and the data."""
    if not (prefix := file.read(4)):
        return b""
    header = file.read(min(int.from_bytes(prefix), _LONGEST_HEADER))
    fields = iter(header)
    for key in fields:
        size = min(_varint(fields), _LONGEST_DATA)
        if key >> 3 == _DATA_SIZE and len(data := file.read(size)) == size:
            return prefix + header + data
        bytes(islice(fields, size))
    raise ValueError("a block is damaged or cut short")


def _varint(stream: Iterator[int]) -> int:
    number = 0
    for shift, byte in zip(count(0, 7), stream):
        number |= (byte & 127) << shift
        if byte < 128:
            break
    return number
