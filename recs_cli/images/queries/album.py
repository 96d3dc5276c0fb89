"""The photos that a query is about, classified together with the other travellers' albums."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from recs_cli.core.errors import DataError, UsageError
from recs_cli.core.names import Names
from recs_cli.core.progress import Progress
from recs_cli.core.report import Row
from recs_cli.core.text import counted, first_few, printable
from recs_cli.images.data.companions import edits_among
from recs_cli.images.data.folders import Folder, PhotoFile, find_photos, is_photo, name_key
from recs_cli.images.data.loading import Role, Sources, open_sources
from recs_cli.images.features.describe import none_usable
from recs_cli.images.features.recipe import Record
from recs_cli.images.models import bursts
from recs_cli.images.models.methods import METHODS, resolve_choices
from recs_cli.images.models.styles import StyledPhotos, assign_styles
from recs_cli.images.queries.photo_report import PhotoReport
from recs_cli.images.settings import Settings


class AlbumFiles(Struct):
    """The photos of a query, before any is read."""

    name: str
    query: Row
    settings: Settings  # with `features` and `adapt` decided
    sources: Sources
    photos: list[PhotoFile]
    paths: list[str]  # the files and folders that the user named, in any option
    misses: list[str]  # paths that gave no photos
    notes: list[str]


class Album(Struct):
    """The photos of a query, or a sample of them, with their styles."""

    files: AlbumFiles
    styled: StyledPhotos  # of these photos and the peers'
    rows: NDArray  # where the usable ones of these photos are in `styled`
    distinct: NDArray  # the same, without copies, edits and the repeats of a burst
    metadata: Mapping[PhotoFile, Record]  # where and when each photo was taken, sampled or not
    problems: dict[PhotoFile, str]

    @property
    def settings(self) -> Settings:
        return self.files.settings

    def names_of(self, photos: Sequence[PhotoFile]) -> str:
        """The photos' paths inside the album, as one text."""
        inside = self.files.name + os.sep
        names = (photo.path.partition(inside)[2] or Path(photo.path).name for photo in photos)
        return ", ".join(map(printable, names))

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
            self.files.sources.data(self.files.photos),
            self.settings.params(),
            dict(self.files.query),
            results=[],
            scores={"photos": len(rows)} | {k: round(float(v), 4) for k, v in scores.items()},
            notes=[*self.files.notes, *styled.notes],
            untold=["recognised"] if recognised.all() else [],
            paths=self.files.paths,
            photos=by_style,
        )


def find_album(
    settings: Settings, paths: Sequence[str | Path], user: str | None, default_role: Role
) -> AlbumFiles:
    """Find the photos at `paths`, or those of the traveller `user`.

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
    notes = [note for part in (*folders, sources.albums) if part for note in part.notes]
    sample_note = METHODS[settings.method].sample_note
    if sample_note and sources.sample_gallery and settings.features == "sift":
        notes.append(sample_note)
    options = ("data", "gallery", "labelled", "peers", "places.data")
    typed = [*map(str, paths), *filter(None, map(settings.value, options))]
    return AlbumFiles(name, query, settings, sources, photos, typed, misses, notes)


def classify_album(
    files: AlbumFiles,
    photos: list[PhotoFile],
    progress: Progress,
    metadata: Mapping[PhotoFile, Record] | None = None,
) -> Album:
    """Classify some or all of the files' photos, together with the other travellers'.

    Give `metadata` (where and when each was taken) for one person's album: a burst or an edit then
    counts once.
    """
    sources, settings = files.sources, files.settings
    everyone = list(dict.fromkeys([*photos, *(sources.albums.of if sources.albums else ())]))
    styled = assign_styles(everyone, sources.gallery, sources.labelled, settings, progress)
    problems = {photo: why for photo in photos if (why := styled.features.problems.get(photo))}
    if len(problems) == len(photos):
        raise none_usable(problems)
    rows = np.arange(len(photos) - len(problems))
    # In the order of their digests, so that no file's name decides which of a burst stays.
    distinct = np.unique(styled.features.digests[: len(rows)], return_index=True)[1]
    if metadata:
        distinct = _one_of_each_shot(styled, distinct, settings)
    return Album(files, styled, rows, np.sort(distinct), metadata or {}, problems)


def _one_of_each_shot(styled: StyledPhotos, rows: NDArray, settings: Settings) -> NDArray:
    paths = [styled.features.photos[row].path for row in rows]
    edits = edits_among(paths)
    rows = rows[[path not in edits for path in paths]]
    least_cosine = settings.value(f"bursts.{settings.features}")
    if least_cosine is None:
        return rows
    vectors = styled.features.vectors[rows]
    layouts = np.array([list(styled.features.layouts[row]) for row in rows], np.float32)
    kept = bursts.one_of_each(vectors, layouts, least_cosine, settings.bursts.layout)
    return np.asarray(rows[kept])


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
