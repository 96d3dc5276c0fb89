"""Finds the files beside a catalogue that say more about its films, by their names alone."""

from __future__ import annotations

from fnmatch import fnmatch
from typing import cast

from recs_cli.storage.sources import Source, is_table

_CONTENT = (
    *("tags.*", "genome-scores.*", "genome-tags.*"),  # MovieLens
    *("*credits.*", "keywords.*"),  # TMDB
    *("title.crew.*", "title.principals.*", "name.basics.*"),  # IMDb
    *("directors.*", "cast.*", "descriptions.*"),
)


def content_beside(source: Source) -> list[Source]:
    """The files of tags, people and descriptions in the same folder, also inside a zip."""
    return _beside(source, _CONTENT)


def links_beside(source: Source) -> Source | None:
    """MovieLens's table of each film's IMDb id."""
    return next(iter(_beside(source, ("links.*",))), None)


def _beside(source: Source, patterns: tuple[str, ...]) -> list[Source]:
    try:
        files: list[Source] = list(cast("Source", source.parent).iterdir())
    except OSError:  # a folder may be closed to listing
        return []
    named = [
        file
        for file in files
        if any(fnmatch(file.name.lower(), pattern) for pattern in patterns)
        and is_table(file.name)
        and file.is_file()
        and file.name != source.name
    ]
    return sorted(named, key=lambda file: file.name)
