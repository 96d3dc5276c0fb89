"""A report that also holds the photos behind it, for the page that `--report` writes."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from recs_cli.core.paths import user_path
from recs_cli.core.report import Report, Thumbnail
from recs_cli.core.text import printable
from recs_cli.images.data.folders import PhotoFile
from recs_cli.images.settings import Settings

_MOST_THUMBNAILS = 60  # thumbnails of each style on a contact sheet
NAMED_PHOTOS = 3  # photos named behind each style and place


@dataclass
class PhotoReport(Report):
    """A report with the photos behind it. `photos` holds them by style, the surest first."""

    photos: dict[str, list[tuple[PhotoFile, float]]] = field(default_factory=dict)
    # The photos that led to each listed place, by the place's id.
    place_photos: dict[str, list[PhotoFile]] = field(default_factory=dict)
    paths: list[str] = field(default_factory=list)  # the files and folders that the user named

    def surest(self, styles: list[str]) -> list[PhotoFile]:
        """The few photos with the highest confidence in these styles, one of each in turn."""
        lists = [self.photos.get(style, []) for style in styles]
        taken = [each[at][0] for at in range(NAMED_PHOTOS) for each in lists if at < len(each)]
        return taken[:NAMED_PHOTOS]

    def thumbnails(self, settings: Settings) -> dict[str, list[Thumbnail]]:
        """The name, confidence and a small JPEG of each style's first photos."""
        return {
            style: _thumbnails(each[:_MOST_THUMBNAILS], settings)
            for style, each in self.photos.items()
        }

    def place_thumbnails(self, settings: Settings) -> dict[str, list[Thumbnail]]:
        """The same for the photos that led to each place, by its id."""
        confidence = dict(entry for entries in self.photos.values() for entry in entries)
        return {
            place: _thumbnails([(photo, confidence[photo]) for photo in photos], settings)
            for place, photos in self.place_photos.items()
        }

    def for_sharing(self) -> "PhotoReport":
        """A copy whose notes name the user's files and folders without saying where they are."""
        short = {
            printable(spelling): printable(Path(path).name)
            for path in self.paths
            for absolute in (user_path(path).absolute(), user_path(path).resolve())
            for spelling in (path, os.path.normpath(path), os.path.normpath(absolute))
            if os.sep in spelling.strip(os.sep)
        }

        def shortened(text: str) -> str:
            text = printable(text)
            for spelling in sorted(short, key=len, reverse=True):
                text = text.replace(spelling, short[spelling] or ".")
            return text

        return replace(
            self,
            notes=list(map(shortened, self.notes)),
            failures=list(map(shortened, self.failures)),
        )


def _thumbnails(entries: Sequence[tuple[PhotoFile, float]], settings: Settings) -> list[Thumbnail]:
    from recs_cli.core.parallel import run_jobs
    from recs_cli.images.readers.photos import thumbnail

    def one(entry: tuple[PhotoFile, float]) -> Thumbnail:
        photo, confidence = entry
        return Path(photo.path).name, confidence, thumbnail(photo, settings.max_megapixels)

    return list(run_jobs(one, entries, settings.change({"cluster": None}), threads=True))
