"""The files that one city is read from."""

import re
from pathlib import Path
from typing import NamedTuple

from recs_cli.routes.settings import Settings
from recs_cli.storage.cache import digest
from recs_cli.storage.sources import Source, fingerprint

LARGEST_WHOLE_BYTES = 60_000_000


class Extract(NamedTuple):
    """An OpenStreetMap file, and what chooses the part of it that is wanted."""

    path: Path
    area: str = ""  # a name, or `lat,lon`; empty for all of it
    country: str = ""  # if it is known
    kept: bool = False  # it is a city already

    @property
    def name(self) -> str:
        """`Porto` for porto.osm.pbf, and for the publishers' porto-latest and porto-240101."""
        stem = re.sub(r"-(latest|\d{6})$", "", self.path.name.split(".")[0])
        return re.sub("[-_]", " ", stem).title()

    @property
    def large(self) -> bool:
        """Whether it is too large to read whole. Plain XML takes twenty times the room."""
        packing = 20 if self.path.suffix.lower() in (".osm", ".xml") else 1
        return self.path.stat().st_size > LARGEST_WHOLE_BYTES * packing

    def key(self, settings: Settings) -> str:
        """A cache key for its map."""
        return digest(
            [fingerprint(self.path), self.area, self.country, settings.extracts.radius_km]
        )


class CityFiles(NamedTuple):
    name: str
    files: dict[str, Source]  # by kind; without `pois`, the places are the extract's sights
    archive: Path | None = None  # the zip that holds them, if they are in one
    extract: Extract | None = None
    asked: bool = False  # the name was typed, so it chooses among the places file's cities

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
        files = [self.name, self.asked, self.fingerprints(), extract]
        return digest([*files, settings.reading(), settings.match])
