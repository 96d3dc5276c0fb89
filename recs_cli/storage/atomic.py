"""Files that are written whole or not at all."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from recs_cli.core.errors import DataError
from recs_cli.storage.guard import note_output

_DESCRIPTOR = re.compile(r"/(?:dev|proc/[^/]+(?:/task/\d+)?)/fd/(\d+)")
_MOST_LINKS = 10


@contextmanager
def replacing(path: Path, mode: int = 0o666) -> Iterator[BinaryIO]:
    """A file that replaces `path` once the block ends well. Until then `path` is intact.

    A new file gets `mode`, less the umask. One that is replaced keeps its own.
    """
    if (descriptor := _descriptor(path)) is not None:  # so that `>> log` still appends
        with os.fdopen(os.dup(descriptor), "wb") as stream:
            yield stream
        return
    if path.exists() and not path.is_file():  # a device or a named pipe can't be replaced
        with path.open("wb") as stream:
            yield stream
        return
    target = path.resolve()
    partial = target.with_name(f".{target.name[:50]}.{os.urandom(6).hex()}.part")
    try:
        with open(partial, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            if target.exists():
                partial.chmod(target.stat().st_mode)
            yield file
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)


@contextmanager
def saving(path: Path) -> Iterator[BinaryIO]:
    """`replacing`, for a file that the user asked for: a failure names it and the cause.

    Raises UsageError if the run reads that file.
    """
    note_output(path)
    try:
        with replacing(path) as file:
            yield file
    except BrokenPipeError:
        raise
    except OSError as error:
        raise DataError(f"Cannot write {path}: {error.strerror or error}.") from None


def _descriptor(path: Path) -> int | None:
    """The open descriptor that a path such as /dev/stdout or /dev/fd/3 stands for."""
    for _ in range(_MOST_LINKS):
        path = path.parent.resolve() / path.name
        if found := _DESCRIPTOR.fullmatch(path.as_posix()):
            return int(found[1])
        if not path.is_symlink():
            break
        path = path.parent / path.readlink()
    return None
