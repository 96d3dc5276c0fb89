"""The photos that a query is about, classified together with the other travellers' albums."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from recs_cli.core.errors import DataError, UsageError
from recs_cli.core.names import Names
from recs_cli.core.progress import Progress
from recs_cli.core.report import Report, Row
from recs_cli.core.text import counted, first_few, printable
from recs_cli.images.data.folders import Folder, Groups, PhotoFile, find_photos, is_photo, name_key
from recs_cli.images.data.loading import Role, Sources, open_sources
from recs_cli.images.features.describe import none_usable
from recs_cli.images.models.methods import METHODS, resolve_choices
from recs_cli.images.models.styles import StyledPhotos, assign_styles
from recs_cli.images.settings import Settings

MOST_TILES = 60  # thumbnails of each style on a contact sheet
_NAMED = 3  # photos named behind each style and place


@dataclass
class PhotoReport(Report):
    """A report with the photos behind it. `photos` holds them by style, the surest first."""

    photos: dict[str, list[tuple[PhotoFile, float]]] = field(default_factory=dict)

    def thumbnails(self, settings: Settings) -> dict[str, list[tuple[str, float, bytes]]]:
        """The name, confidence and a small JPEG of each style's first photos."""
        from recs_cli.core.parallel import run_jobs
        from recs_cli.images.readers.photos import thumbnail

        def tile(entry: tuple[PhotoFile, float]) -> tuple[str, float, bytes]:
            photo, confidence = entry
            return Path(photo.path).name, confidence, thumbnail(photo, settings.max_megapixels)

        local = settings.change({"cluster": None})
        return {
            style: list(run_jobs(tile, entries[:MOST_TILES], local, threads=True))
            for style, entries in self.photos.items()
        }


@dataclass
class Album:
    """The photos of a query, with their styles."""

    name: str
    query: Row
    settings: Settings  # with `features` and `adapt` decided
    data: Row
    styled: StyledPhotos  # of these photos and the peers'
    rows: NDArray  # where the usable ones of these photos are in `styled`
    distinct: NDArray  # the same, with one copy of each
    problems: dict[PhotoFile, str]
    misses: list[str]  # paths that gave no photos
    peers: Groups | None
    notes: list[str]

    def surest_photos(self, report: PhotoReport, styles: list[str]) -> str:
        """The names of the photos that most surely have these styles, one of each in turn."""
        lists = [report.photos.get(style, []) for style in styles]
        taken = [each[turn][0] for turn in range(_NAMED) for each in lists if turn < len(each)]
        return ", ".join(printable(self._relative_path(photo)) for photo in taken[:_NAMED])

    def _relative_path(self, photo: PhotoFile) -> str:
        return photo.path.partition(self.name + os.sep)[2] or Path(photo.path).name

    def report(self, command: str) -> PhotoReport:
        """A report with all that the commands share: the data, the scores and the photos."""
        styled, rows = self.styled, self.distinct
        recognised = styled.styles[rows] > 0
        scores = {
            "recognised": recognised.mean(),
            "mean_confidence": styled.confidence[rows].mean(),
            **styled.scores,
        }
        by_style: dict[str, list[tuple[PhotoFile, float]]] = {}
        sizes = np.bincount(styled.styles[rows])[styled.styles[rows]]
        order = np.lexsort((-styled.confidence[rows], styled.styles[rows], -sizes, ~recognised))
        for row in rows[order].tolist():
            entry = (styled.features.photos[row], float(styled.confidence[row]))
            by_style.setdefault(styled.names[styled.styles[row]], []).append(entry)
        return PhotoReport(
            command,
            self.data,
            self.settings.params(),
            dict(self.query),
            results=[],
            scores={"photos": len(rows)} | {k: round(float(v), 4) for k, v in scores.items()},
            notes=list(self.notes),
            photos=by_style,
        )


def open_album(
    settings: Settings,
    paths: Sequence[str | Path],
    user: str | None,
    default_role: Role,
    progress: Progress,
) -> Album:
    """Classify the photos at `paths`, or those of the traveller `user`.

    A data set without the usual subfolders is taken for `default_role`.
    """
    if bool(paths) == bool(user):
        raise UsageError("Give either photos of your own or a --user, and not both.")
    folders, misses = _gather(paths)
    name = first_few([folder.name for folder in folders], 3)
    sources = open_sources(settings, name or settings.peers, "albums" if user else default_role)
    settings = resolve_choices(settings, sources)
    if user:
        name, photos = _traveller(sources, user)
        query = {"user": printable(name)}
    else:
        photos = list(dict.fromkeys(photo for folder in folders for photo in folder.photos))
        query = {"album": printable(name)}
    peers = sources.albums
    everyone = list(dict.fromkeys([*photos, *(peers.of if peers else ())]))
    styled = assign_styles(everyone, sources.gallery, sources.labelled, settings, progress)
    problems = {photo: why for photo in photos if (why := styled.features.problems.get(photo))}
    if len(problems) == len(photos):
        raise none_usable(problems)
    rows = np.arange(len(photos) - len(problems))
    distinct = np.sort(np.unique(styled.features.digests[: len(rows)], return_index=True)[1])
    notes = [note for part in (*folders, peers) if part for note in part.notes] + styled.notes
    sample_note = METHODS[settings.method].sample_note
    if sample_note and sources.sample_gallery and settings.features == "sift":
        notes.append(sample_note)
    return Album(
        name=name,
        query=query,
        settings=settings,
        data=sources.data(photos),
        styled=styled,
        rows=rows,
        distinct=distinct,
        problems=problems,
        misses=misses,
        peers=peers,
        notes=notes,
    )


def _gather(paths: Sequence[str | Path]) -> tuple[list[Folder], list[str]]:
    """The photos at each path, and what was wrong with the paths that gave none."""
    # `trip/*` names the videos and sidecar files too.
    others = [
        str(path)
        for path in map(Path, paths)
        if not is_photo(path.name) and path.suffix.lower() not in ("", ".zip") and path.is_file()
    ]
    if len(others) == len(paths):
        others = []
    folders, misses, skipped = [], [], set(others)
    for path in paths:
        try:
            if str(Path(path)) not in skipped:
                folders.append(find_photos(path))
        except DataError as error:
            misses.append(str(error))
    if misses and not folders:
        raise DataError(first_few(misses, 3))
    if others:
        folders[0].notes.append(
            f"Passed over {counted(len(others), 'other file')}: {first_few(others)}."
        )
    return folders, misses


def _traveller(sources: Sources, typed: str) -> tuple[str, list[PhotoFile]]:
    if not sources.albums:
        raise UsageError(f"{sources.name} has no albums/ folder for --user. Use --album DIR.")
    names = sources.albums.names
    if typed not in names:
        found = Names([name_key(name) for name in names], range(len(names)))
        close = [names[at] for at in found.search(typed, 3)]
        same = [name for name in names if name_key(name) == name_key(typed)]
        if len(same) != 1:
            hint = f"Closest: {', '.join(close)}" if close else f"There are: {first_few(names, 12)}"
            raise UsageError(f"No traveller is called '{typed}'. {hint}.")
        typed = same[0]
    return typed, [photo for photo, name in sources.albums.of.items() if name == typed]
