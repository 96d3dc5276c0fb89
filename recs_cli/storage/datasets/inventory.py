"""What `recs data` does: list, fetch and delete what is kept on disk."""

import shutil
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from recs_cli.core.paths import cache_folder
from recs_cli.core.progress import Progress, silent
from recs_cli.core.report import Column, Report, Row
from recs_cli.storage.datasets.download import install
from recs_cli.storage.datasets.receipt import RECEIPT, is_installed_file
from recs_cli.storage.datasets.registry import DATA_SETS, DataSet, data_set

_LISTED = (Column("name"), Column("system"), Column("installed"), Column("about"))


def listing() -> Report:
    return Report(
        "data list",
        _about("data sets"),
        {},
        results=[_row(data) for data in DATA_SETS.values()],
        scores={"cache_mb": _megabytes(cache_folder().rglob("*"))},
        columns=_LISTED,
    )


def fetch(name: str, origin: str | None = None, progress: Progress = silent) -> Report:
    """Install a data set. Without `origin`, one that is there already is left as it is."""
    data = data_set(name)
    if origin or not data.installed:
        install(data, origin, progress)
    return Report(
        "data fetch",
        _about(data.name),
        {},
        query={"name": data.name, "from": origin},
        results=[_row(data)],
        columns=_LISTED,
        caption=" ".join(data.credit()),
    )


def clear(names: list[str]) -> Report:
    """Delete the named data sets or, with no names, the cache."""
    chosen = [data_set(name) for name in names if name != "cache"]
    rows = [{"name": data.name, "freed_mb": _uninstall(data)} for data in chosen]
    notes = [
        f"Kept the files in {data.folder} that recs has no record of writing."
        for data in chosen
        if data.folder.exists()
    ]
    if len(chosen) < len(names) or not names:
        rows.append({"name": "cache", "freed_mb": _megabytes(cache_folder().rglob("*"))})
        with suppress(FileNotFoundError):
            shutil.rmtree(cache_folder())
    columns = (Column("name", "deleted"), Column("freed_mb", "MB", "{:.1f}"))
    return Report("data clear", _about("data sets"), {}, results=rows, notes=notes, columns=columns)


def _uninstall(data: DataSet) -> float:
    """Delete what an install wrote, and return its megabytes. Of a link, only the link goes."""
    if data.folder.is_symlink():
        data.folder.unlink()
        return 0.0
    named = (file for file in data.folder.glob("*") if data.keeps(file.name))
    files = list(filter(is_installed_file, named))
    freed = _megabytes(files)
    for file in [*files, data.folder / RECEIPT]:
        file.unlink(missing_ok=True)
    with suppress(OSError):  # the user keeps files of their own there
        data.folder.rmdir()
    return freed


def _about(name: str) -> Row:
    return {"name": name, "simulated": False}


def _row(data: DataSet) -> Row:
    return {
        "name": data.name,
        "system": data.system,
        "installed": data.installed,
        "about": data.about,
        "path": str(data.folder),
        "url": data.urls[0],
        "terms": data.terms,
        "citation": data.citation,
    }


def _megabytes(paths: Iterable[Path]) -> float:
    return round(sum(path.stat().st_size for path in paths if path.is_file()) / 1e6, 1)
