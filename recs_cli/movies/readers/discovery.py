"""Finds the ratings and the catalogue in a folder or zip by their names alone, which is quick."""

from __future__ import annotations

import glob
import re
from datetime import UTC, datetime
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

from recs_cli.core.errors import DataError
from recs_cli.core.text import first_few
from recs_cli.storage.sources import Source, files_in, is_table

# Best first.
_RATINGS = ("u.data", "ratings.*", "*.inter", "*rating*", "*interaction*", "*review*", "*watch*")
_CATALOGUES = (
    "u.item",
    "movies.*",
    "*.item",
    "*catalog*",
    "*movie*",
    "*film*",
    "*item*",
    "*title*",
)
_NEITHER = (
    *("readme*", "licen[cs]e*", "links*", "tags.*", "genome-*", "users.*", "checksums.*"),
    *("*credits*", "keywords.*", "title.crew*", "title.principals*", "title.akas*", "name.basics*"),
)
# What tells the parts of one log apart: dates, numbers and hashes, but not versions such as `v2`.
_SERIAL = re.compile(
    r"[0-9a-f]{8}(-?[0-9a-f]{4}){3}-?[0-9a-f]{12}|(?<![v\d])\d+"
    r"|(?<![a-z])(jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec)(uary|ruary|ch|il|e|y|ust|t|tember"
    r"|ober|ember)?(?![a-z])"
)
_DAY = re.compile(
    r"(?<!\d)((?:19|20)\d\d)(?:[-_./\\]|.month=)?(\d\d)(?:[-_./\\]|.day=)?(\d\d)(?!\d)"
)
# A ratings file of a known layout brings the catalogue beside it.
_BESIDE = {
    "u.data": "u.item",
    "u?.base": "u.item",
    "ratings.*": "movies{suffix}",
    "*.inter": "{stem}.item",
}


def ratings_and_catalogue(path: Path) -> tuple[list[Source], Source | None]:
    """The ratings at or in `path`, which may be a pattern, and their catalogue if there is one.

    The ratings are one file, or the parts of one log, such as a file for each day.
    """
    if not path.exists():
        return _matching(path)
    files = files_in(path)
    if files == [path]:
        return [path], catalogue_beside(path)
    tables = _one_data_set(path, [file for file in files if _may_hold_data(file.name.lower())])
    catalogues = _named([file for file in tables if not _named([file], _RATINGS)], _CATALOGUES)
    ratings = _named(tables, _RATINGS) or [file for file in tables if file not in catalogues]
    if not ratings and len(tables) == 1:
        return tables, None
    if not _are_one_log(ratings):
        found = "no ratings file" if not ratings else "several files that may be the ratings"
        listed = first_few([file.name for file in ratings or files]) or "it is empty"
        raise DataError(
            f"{path} has {found} ({listed}). Give the file itself to --data, and the titles to "
            "--catalogue. To read several as one, give --data a pattern in quotes: 'logs/*.csv'."
        )
    if len(catalogues) > 1:
        names = first_few([file.name for file in catalogues])
        raise DataError(
            f"{path} has several files that may be the catalogue ({names}). Give the ratings "
            "file to --data, and one of these to --catalogue."
        )
    return ratings, catalogues[0] if catalogues else None


def _matching(pattern: Path) -> tuple[list[Source], Source | None]:
    """The files that fit a pattern, all parts of one log unless one is named as a catalogue."""
    names = sorted(glob.glob(str(pattern), recursive=True))  # noqa: PTH207 (it is absolute)
    files: list[Source] = [Path(name) for name in names if Path(name).is_file()]
    tables = [file for file in files if _may_hold_data(file.name.lower())] or files
    if not tables:
        raise DataError(f"{pattern} matches only folders. End it with their files, as in */*.csv.")
    catalogues = _named([file for file in tables if not _named([file], _RATINGS)], _CATALOGUES)
    if len(catalogues) == 1 < len(tables):
        return [file for file in tables if file not in catalogues], catalogues[0]
    return tables, None


def _are_one_log(files: list[Source]) -> bool:
    """Whether their names differ only in a date or a number. Folders may differ only in a date."""
    kinds = {_SERIAL.sub("#", file.name.lower()).removesuffix(".gz") for file in files}
    together = len(set(map(_folder, files))) == 1 or all(map(date_in_path, files))
    return len(kinds) == 1 and together


def date_in_path(file: Source) -> float | None:
    """The day in the name of a file or of its nearest folders, as Unix time."""
    days = _DAY.findall("/".join(Path(str(file)).parts[-4:]))
    try:
        year, month, day = map(int, days[-1])
        return datetime(year, month, day, tzinfo=UTC).timestamp()
    except (IndexError, ValueError):
        return None


def id_map_beside(ratings: Source, catalogue: Source | None) -> Source | None:
    """A file that maps the ratings' ids to others: `links_small.csv` for `ratings_small.csv`."""
    if catalogue is None:
        return None
    names = (ratings.name.replace("ratings", "links"), "links.csv", "links_small.csv")
    folders: list[Any] = [ratings.parent, catalogue.parent]
    beside = (folder / name for folder in folders for name in names)
    return next((file for file in beside if "links" in file.name and file.is_file()), None)


def _one_data_set(path: Path, tables: list[Source]) -> list[Source]:
    """The tables (shallowest first), without those of other data sets that lie deeper."""
    named = [file for file in tables if _named([file], _RATINGS)]
    if _are_one_log(named):
        return tables
    folders = list(dict.fromkeys(map(_folder, named)))
    rivals = [folder.name for folder in folders if len(folder.parts) == len(folders[0].parts)]
    if len(rivals) > 1:
        raise DataError(
            f"{path} holds several data sets ({first_few(rivals)}). Give one to --data."
        )
    return [file for file in tables if _folder(file) not in folders[1:]]


def _folder(file: Source) -> Path:
    return Path(str(file)).parent


def catalogue_beside(ratings: Path) -> Path | None:
    """The catalogue that a known layout keeps next to this ratings file, if it is there."""
    for pattern, name in _BESIDE.items():
        partner = ratings.parent / name.format(stem=ratings.stem, suffix="".join(ratings.suffixes))
        if fnmatch(ratings.name.lower(), pattern) and partner.is_file():
            return partner
    return None


def official_tests(path: Path) -> list[Source]:
    """MovieLens 100K's u1.test to u5.test, if all are there."""
    tests = [file for file in files_in(path) if fnmatch(file.name, "u[1-5].test")]
    return tests if len(tests) == 5 else []


def _may_hold_data(name: str) -> bool:
    return is_table(name) and not any(fnmatch(name, pattern) for pattern in _NEITHER)


def _named(files: list[Source], patterns: tuple[str, ...]) -> list[Source]:
    """The files that fit the first pattern that any fits."""
    fitting = ([file for file in files if fnmatch(file.name.lower(), p)] for p in patterns)
    return next(filter(None, fitting), [])
