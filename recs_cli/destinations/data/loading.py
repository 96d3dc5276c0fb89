"""Finds the catalogue that the settings name, and reads it once."""

from typing import Any

from recs_cli.core.errors import DataError
from recs_cli.core.progress import Progress, silent
from recs_cli.core.text import first_few
from recs_cli.destinations.data.catalogue import Catalogue, pack
from recs_cli.destinations.settings import Settings
from recs_cli.storage.cache import cached, digest
from recs_cli.storage.datasets.registry import locate
from recs_cli.storage.sources import Source, files_in, fingerprint

ESTIMATED = "2027-01"
_SAMPLE_NOTE = (
    f"Real places; budgets, months and categories are model-labelled estimates ({ESTIMATED})."
)
_TABLES = (".csv", ".tsv", ".txt", ".gz", ".xlsx", ".xls", ".ods", ".parquet")

_latest: dict[str, Catalogue] = {}  # the runs of a sweep share it, with or without a cache


def load_catalogue(settings: Settings, progress: Progress = silent) -> Catalogue:
    """The bundled catalogue or the user's table, with its features."""
    located = locate(settings.data, "destinations", progress)
    path = located.path / "destinations.csv" if located.sample else located.path
    key = digest([located.name, fingerprint(path), settings.reading(), settings.catalogue])

    def build() -> dict[str, Any]:
        from recs_cli.destinations.readers.places import read_places
        from recs_cli.destinations.readers.roles import SCHEMA
        from recs_cli.storage.tables.reader import read_table

        table = read_table(_one_table(files_in(path), located.name), SCHEMA, settings, progress)
        progress("Building features", 0, None)
        fields = read_places(table, settings)
        progress("Building features", 1, 1)
        data = {"name": located.name, "simulated": False, "places": len(fields["ids"])}
        if located.sample:
            data["estimated"], fields["notes"][0] = ESTIMATED, _SAMPLE_NOTE
        return pack(fields | {"key": key, "data": data | {"columns": fields["columns"]}})

    if (catalogue := _latest.get(key)) is None:
        _latest.clear()
        catalogue = _latest[key] = Catalogue.unpack(cached("destinations/catalogue", key, build))
    return catalogue


def _one_table(files: list[Source], name: str) -> Source:
    tables = files if len(files) == 1 else [f for f in files if f.name.lower().endswith(_TABLES)]
    if len(tables) != 1:
        held = (
            f"several tables: {first_few([file.name for file in tables])}" if tables else "no table"
        )
        raise DataError(f"{name} holds {held}. Give --data one file of places.")
    return tables[0]
