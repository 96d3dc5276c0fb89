"""Keeps a run's outputs off the files that it reads, whichever of the two is known first."""

import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from recs_cli.core.errors import UsageError

_FileId = tuple[int, int]  # device and inode, which all the names of a file share


class _Guard:
    def __init__(self) -> None:
        self.inputs: set[_FileId] = set()
        self.outputs: dict[_FileId, Path] = {}


_active: list[_Guard] = []  # not a context variable: threads read files too


@contextmanager
def guarding() -> Iterator[None]:
    """Watch one run. Outside this block, inputs and outputs are not recorded."""
    _active.append(_Guard())
    try:
        yield
    finally:
        _active.pop()


def note_input(file: Path | str | int) -> None:
    """Record a file that the run reads. Raises UsageError if it is one of the outputs."""
    if _active and (identity := _identity(file)):
        if identity in _active[-1].outputs:
            raise _refusal(_active[-1].outputs[identity])
        _active[-1].inputs.add(identity)


def note_output(path: Path) -> None:
    """Record a file that the run will replace. Raises UsageError if it is one of the inputs."""
    if _active and (identity := _identity(path)):
        if identity in _active[-1].inputs:
            raise _refusal(path)
        _active[-1].outputs[identity] = path


def _identity(file: Path | str | int) -> _FileId | None:
    with suppress(OSError, ValueError):  # it need not exist, nor be a path at all
        status = os.stat(file)  # noqa: PTH116 (it may be a descriptor)
        if stat.S_ISREG(status.st_mode):
            return status.st_dev, status.st_ino
    return None


def _refusal(path: Path) -> UsageError:
    return UsageError(f"Writing {path} would overwrite a file that this run uses. Name another.")
