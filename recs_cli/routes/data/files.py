"""The files that one city is read from."""

from pathlib import Path
from typing import NamedTuple

from recs_cli.routes.settings import Settings
from recs_cli.storage.cache import digest
from recs_cli.storage.sources import Source, fingerprint


class CityFiles(NamedTuple):
    name: str
    files: dict[str, Source]  # by kind; only `pois` is always there
    archive: Path | None = None  # the zip that holds them, if they are in one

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
        return digest([self.name, self.fingerprints(), settings.reading(), settings.match])
