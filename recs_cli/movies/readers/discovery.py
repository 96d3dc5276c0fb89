"""Finds the ratings and the catalogue in a folder or zip by their names alone, which is quick."""

from __future__ import annotations

from fnmatch import fnmatch
from pathlib import Path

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
_NEITHER = ("readme*", "licen[cs]e*", "links.*", "tags.*", "genome-*", "users.*", "checksums.*")
# A ratings file of a known layout brings the catalogue beside it.
_BESIDE = {
    "u.data": "u.item",
    "u?.base": "u.item",
    "ratings.*": "movies{suffix}",
    "*.inter": "{stem}.item",
}


def ratings_and_catalogue(path: Path) -> tuple[Source, Source | None]:
    """The ratings file at or in `path`, and its catalogue if there is one."""
    files = files_in(path)
    if files == [path]:
        return path, catalogue_beside(path)
    tables = _one_data_set(path, [file for file in files if _may_hold_data(file.name.lower())])
    catalogues = _named([file for file in tables if not _named([file], _RATINGS)], _CATALOGUES)
    ratings = _named(tables, _RATINGS) or [file for file in tables if file not in catalogues]
    if not ratings and len(tables) == 1:
        return tables[0], None
    if len(ratings) != 1:
        found = "no ratings file" if not ratings else "several files that may be the ratings"
        listed = first_few([file.name for file in ratings or files]) or "it is empty"
        raise DataError(
            f"{path} has {found} ({listed}). Give the file itself to --data, and the titles to "
            "--catalogue, or name them ratings.csv and movies.csv."
        )
    if len(catalogues) > 1:
        names = first_few([file.name for file in catalogues])
        raise DataError(
            f"{path} has several files that may be the catalogue ({names}). Give the ratings "
            "file to --data, and one of these to --catalogue."
        )
    return ratings[0], catalogues[0] if catalogues else None


def _one_data_set(path: Path, tables: list[Source]) -> list[Source]:
    """The tables (shallowest first), without those of other data sets that lie deeper."""
    folders = list(dict.fromkeys(_folder(file) for file in tables if _named([file], _RATINGS)))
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
