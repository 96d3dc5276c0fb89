"""What `recs data` does: list, fetch and delete what is kept on disk."""

import shutil
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from recs_cli.core.errors import unknown_choice
from recs_cli.core.paths import cache_folder
from recs_cli.core.progress import Progress
from recs_cli.core.report import Column, Report, Row
from recs_cli.storage.datasets.cities import TERMS, KeptCity, kept_cities, short_name
from recs_cli.storage.datasets.download import install
from recs_cli.storage.datasets.receipt import RECEIPT, is_installed_file
from recs_cli.storage.datasets.registry import DATA_SETS, DataSet, data_set

_LISTED = (Column("name"), Column("system"), Column("installed"), Column("about"))


def listing() -> Report:
    return Report(
        "data list",
        _about("data sets"),
        {},
        results=[*map(_row, DATA_SETS.values()), *map(_city_row, kept_cities())],
        scores={"cache_mb": _megabytes(cache_folder().rglob("*"))},
        columns=_LISTED,
    )


def fetch(name: str, origin: str | None, progress: Progress) -> Report:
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


def fetched_cities(name: str, origin: str | None, paths: list[Path]) -> Report:
    """The report on cities that have just been kept."""
    rows = [_city_row(city) for city in kept_cities() if city.path in paths]
    query = {"name": name, "from": origin}
    about = _about("OpenStreetMap")
    return Report("data fetch", about, {}, query, rows, columns=_LISTED, caption=TERMS)


def clear(names: list[str]) -> Report:
    """Delete the named data sets and cities or, with no names, the cache.

    A data set has a row only if some of it was deleted. A note says what stayed.
    """
    cities = {name: kept_cities(name) for name in names if name.lower() not in DATA_SETS}
    for name, kept in cities.items():
        if not kept and name != "cache":
            known = [*DATA_SETS, *(short_name(city.header.name) for city in kept_cities())]
            raise unknown_choice("data set or kept city", name, dict.fromkeys(known))
    chosen = [data_set(name) for name in names if name not in cities]
    rows, notes = [], []
    for data in dict.fromkeys(chosen):
        freed = _uninstall(data)
        if freed is not None:
            rows.append({"name": data.name, "freed_mb": freed})
        if data.folder.exists():
            notes.append(
                f"Kept the files in {data.folder} that recs has no record of writing. "
                "Delete them yourself if you don't need them."
            )
        elif freed is None:
            notes.append(f"{data.name} is not installed.")
    for path, header in (city for kept in cities.values() for city in kept):
        rows.append({"name": short_name(header.name), "freed_mb": _megabytes([path])})
        path.unlink(missing_ok=True)
    if "cache" in names or not names:
        rows.append({"name": "cache", "freed_mb": _megabytes(cache_folder().rglob("*"))})
        with suppress(FileNotFoundError):
            shutil.rmtree(cache_folder())
    columns = (Column("name", "deleted"), Column("freed_mb", "MB", "{:.1f}"))
    return Report("data clear", _about("data sets"), {}, results=rows, notes=notes, columns=columns)


def _uninstall(data: DataSet) -> float | None:
    """Delete what an install wrote, and return its megabytes, or None if there was nothing.

    If the set's folder is a link, only the link is deleted.
    """
    if data.folder.is_symlink():
        data.folder.unlink()
        return 0.0
    named = (file for file in data.folder.glob("*") if data.keeps(file.name))
    files = list(filter(is_installed_file, named))
    freed = _megabytes(files) if files else None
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


def _city_row(city: KeptCity) -> Row:
    header = city.header
    named = ", ".join(filter(None, [header.name, header.country]))
    return {
        "name": short_name(header.name),
        "system": "routes",
        "installed": True,
        "about": f"Map of {named}: {_megabytes([city.path])} MB, fetched {header.fetched}",
        "path": str(city.path),
        "url": header.source,
        "terms": TERMS,
        "citation": "https://www.openstreetmap.org/copyright",
    }


def _megabytes(paths: Iterable[Path]) -> float:
    return round(sum(path.stat().st_size for path in paths if path.is_file()) / 1e6, 1)
