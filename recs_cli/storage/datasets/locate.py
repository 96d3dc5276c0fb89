"""Finds the data that `--data` names: the sample, a named set or the user's own path."""

import glob
from pathlib import Path

from msgspec import Struct, field

from recs_cli.core.errors import DataError
from recs_cli.core.paths import FRAME_FILE, bundled, user_path
from recs_cli.core.progress import Progress, silent
from recs_cli.storage.datasets.registry import DATA_SETS
from recs_cli.storage.sources import existing

SAMPLE = "sample"
_SYSTEMS_WITH_GLOBS = ("movies",)  # the systems that can read many files as one


class Located(Struct, frozen=True):
    """Where the data lies, and what to call it in a report."""

    name: str
    path: Path
    sample: bool = False
    notes: list[str] = field(default_factory=list)


def locate(data: str, system: str, progress: Progress = silent) -> Located:
    """The sample, a named set (downloaded on first use) or the user's path, absolute."""
    if data.lower() == SAMPLE:
        return Located(SAMPLE, bundled("sample_data", system), sample=True)
    named = DATA_SETS.get(data.lower())
    if named and named.system == system and named.installed:
        return Located(named.name, named.folder)
    if named and named.system == system and not user_path(data).exists():
        from recs_cli.storage.datasets.download import install

        install(named, None, progress)
        return Located(named.name, named.folder, notes=named.credit())
    try:
        path = existing(data).absolute()
        return Located(FRAME_FILE if path.name == FRAME_FILE else data, path)
    except DataError:
        pattern = Path(glob.escape(str(Path.cwd())), user_path(data))
        if system in _SYSTEMS_WITH_GLOBS and any(mark in data for mark in "*?["):
            if any(glob.iglob(str(pattern), recursive=True)):  # noqa: PTH207 (it is absolute)
                return Located(data, pattern)
            raise DataError(f"No file matches {data}.") from None
        names = ", ".join(
            [SAMPLE, *(each.name for each in DATA_SETS.values() if each.system == system)]
        )
        raise DataError(f"{data} is not a file or folder, nor a data set ({names}).") from None
