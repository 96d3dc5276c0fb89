"""The files that one city is read from."""

from pathlib import Path
from typing import NamedTuple

from recs_cli.routes.settings import Settings
from recs_cli.storage.cache import digest
from recs_cli.storage.sources import Source, fingerprint


class Extract(NamedTuple):
    """An OpenStreetMap file, and what chooses the part of it that is wanted."""

    path: Path
    area: str = ""  # a name, or `lat,lon`; empty for all of it

    def key(self, settings: Settings) -> str:
        """A cache key for its map."""
        return digest([fingerprint(self.path), self.area, settings.extracts.radius_km])


class CityFiles(NamedTuple):
    name: str
    files: dict[str, Source]  # by kind; without `pois`, the places are the extract's sights
    archive: Path | None = None  # the zip that holds them, if they are in one
    extract: Extract | None = None

    def fingerprints(self) -> dict[str, str]:
        """For each file, a text that changes when the file does."""
        return {
            kind: fingerprint(file)
            if isinstance(file, Path)
            else f"{file} {fingerprint(self.archive or Path())}"
            for kind, file in self.files.items()
        }

    def key(self, settings: Settings) -> str:
        """A cache key for these files and the settings that affect how they are read."""
        extract = self.extract and self.extract.key(settings)
        return digest([self.name, self.fingerprints(), extract, settings.reading(), settings.match])
