"""Parsed data and fitted models, kept as memory-mapped arrays under a key of all that made them.

An entry is one file: the length and CRC-32 of a JSON header, the header, then raw arrays. It is
renamed into place when whole, so a kill or a second run can't leave half of one. No pickle.

Checksumming a large entry would take longer than the query, so a seal beside it records the inode
and times that it had when it was known to be whole. Any write changes the inode's change time,
which no program can set back.
"""

import hashlib
import mmap
import os
import struct
import time
import zlib
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from recs_cli.core.paths import PACKAGE, cache_folder, make_cache_folder
from recs_cli.storage.atomic import replacing
from recs_cli.storage.packing import Record, pack, unpack
from recs_cli.storage.texts import Texts

_PREFIX = struct.Struct("<QI")
_ALIGNMENT = 64
_ALWAYS_CHECKED = 4 << 20  # larger entries are checksummed only if their seal is broken
_KIND_BUDGET = 4 << 30  # past this many bytes, a kind's oldest entries make room


def cached(kind: str, key: Any, build: Callable[[], Mapping[str, Any]]) -> dict[str, Any]:
    """What `build` returns, from the cache if this key has been built by this code before.

    `kind` is "<system>/<what>". `key` is JSON-like and holds every input: the `fingerprint` of
    each file and the parameters used. Values are arrays of numbers, `Texts` or plain JSON. Treat
    the arrays as read-only. Without a writable cache, every call builds.
    """
    name = digest([code_stamp(kind.partition("/")[0]), key])
    path = cache_folder() / kind / f"{name}.bin"
    with suppress(OSError, ValueError, struct.error, msgspec.DecodeError):
        return _read(path)
    values = dict(build())
    # Plain values pass through JSON either way, so that a first run equals a repeated one.
    plain = {name: v for name, v in values.items() if not isinstance(v, np.ndarray | Texts)}
    plain = msgspec.json.decode(msgspec.json.encode(plain, enc_hook=_scalar))
    with suppress(OSError):
        make_cache_folder(path.parent)
        _make_room(path.parent)
        _write(path, plain, {name: v for name, v in values.items() if name not in plain})
        return _read(path)  # mapped pages can be dropped under pressure; built ones can't
    return values | plain


def cached_record(kind: str, key: Any, shape: type[Record], build: Callable[[], Record]) -> Record:
    """`cached`, for a model or other record that `storage.packing` can take apart."""
    return unpack(shape, cached(kind, key, lambda: pack(build())))


def digest(key: Any) -> str:
    """A short, stable name for a JSON-like value."""
    return hashlib.sha256(ascii(msgspec.to_builtins(key, enc_hook=_scalar)).encode()).hexdigest()[
        :32
    ]


@cache
def code_stamp(system: str) -> str:
    """Changes whenever the code that a system's entries depend on does."""
    # Every query pays for this, and `Path.rglob` takes several times as long.
    files = sorted(
        f"{folder}/{name}"
        for top in (system, "core", "storage", "networks")
        for folder, _, names in os.walk(PACKAGE / top)
        for name in names
        if name.endswith(".py")
    )
    return digest([(status.st_size, status.st_mtime_ns) for status in map(os.stat, files)])


def _scalar(value: Any) -> Any:
    return str(value) if isinstance(value, Path) else value.tolist()


def _write(path: Path, plain: dict[str, Any], bulky: dict[str, Any]) -> None:
    layout: dict[str, list[Any]] = {}
    chunks: list[Any] = []
    offset = checksum = 0
    for name, value in bulky.items():
        for array in (value.data, value.marks) if isinstance(value, Texts) else (value,):
            layout.setdefault(name, []).append((array.dtype.str, array.shape, offset))
            padding = bytes(-array.nbytes % _ALIGNMENT)
            chunks += [np.ascontiguousarray(array).reshape(-1).view(np.uint8), padding]
            offset += array.nbytes + len(padding)
    for chunk in chunks:
        checksum = zlib.crc32(chunk, checksum)
    header = msgspec.json.encode([plain, layout, offset, checksum])
    header += b" " * (-(_PREFIX.size + len(header)) % _ALIGNMENT)
    with replacing(path, 0o600) as file:
        file.writelines([_PREFIX.pack(len(header), zlib.crc32(header)), header, *chunks])
    if offset > _ALWAYS_CHECKED:
        earlier = time.time() - 10  # so that a write within the same clock tick shows too
        os.utime(path, (earlier, earlier))
        _seal(path, path.stat())


def _read(path: Path) -> dict[str, Any]:
    with path.open("rb") as file:
        status = os.fstat(file.fileno())
        content = memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))
    length, header_checksum = _PREFIX.unpack_from(content)
    header, body = content[_PREFIX.size :][:length], content[_PREFIX.size :][length:]
    if zlib.crc32(header) != header_checksum:
        raise ValueError("damaged header")
    values, layout, size, checksum = msgspec.json.decode(header)
    large = size > _ALWAYS_CHECKED
    sealed = large and _is_sealed(path, status)
    if len(body) != size or not (sealed or zlib.crc32(body) == checksum):
        raise ValueError("damaged arrays")
    if large and not sealed:
        _seal(path, status)
    for name, parts in layout.items():
        arrays = [np.ndarray(shape, dtype, body, offset) for dtype, shape, offset in parts]
        values[name] = Texts(*arrays) if len(arrays) == 2 else arrays[0]
    return dict(values)


def _seal_text(status: os.stat_result) -> bytes:
    return f"{status.st_ino} {status.st_mtime_ns} {status.st_ctime_ns}".encode()


def _seal(path: Path, status: os.stat_result) -> None:
    with suppress(OSError), replacing(path.with_suffix(".seal"), 0o600) as file:
        file.write(_seal_text(status))


def _is_sealed(path: Path, status: os.stat_result) -> bool:
    with suppress(OSError):
        return path.with_suffix(".seal").read_bytes() == _seal_text(status)
    return False


def _make_room(folder: Path) -> None:
    entries = [(entry.stat(), entry) for entry in folder.iterdir()]
    used = 0
    for status, entry in sorted(entries, key=lambda pair: -pair[0].st_mtime):
        used += status.st_size
        abandoned = entry.suffix == ".part" and status.st_mtime < time.time() - 86_400
        if used > _KIND_BUDGET or abandoned:
            entry.unlink(missing_ok=True)
