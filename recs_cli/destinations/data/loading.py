"""Finds the catalogue that the settings name, and reads it once."""

from pathlib import Path

from msgspec.structs import replace

from recs_cli.core.errors import DataError
from recs_cli.core.progress import Progress, silent
from recs_cli.core.text import first_few
from recs_cli.destinations.data.catalogue import Catalogue
from recs_cli.destinations.readers.meanings import shipped_file
from recs_cli.destinations.settings import Settings
from recs_cli.storage.cache import cached_record, digest
from recs_cli.storage.datasets.locate import locate
from recs_cli.storage.memo import latest
from recs_cli.storage.sources import Source, files_in, fingerprint, is_table

ESTIMATED = "2027-01"
_SAMPLE_NOTE = f"Real places; texts and figures are model-labelled estimates ({ESTIMATED})."


def load_catalogue(settings: Settings, progress: Progress = silent) -> Catalogue:
    """The bundled catalogue or the user's table, with its features."""
    located = locate(settings.data, "destinations", progress)
    path = located.path / "destinations.csv" if located.sample else located.path
    source = _one_table(files_in(path), located.name)
    stamp = fingerprint(source if isinstance(source, Path) else path)  # else of its zip
    encoder = [settings.text_model, settings.wishes.passages] if settings.catalogue.encode else None
    vectors = encoder or fingerprint(shipped_file())
    key = digest([located.name, stamp, settings.reading(), settings.catalogue, vectors])

    def build() -> Catalogue:
        from recs_cli.destinations.readers.places import read_places

        known = replace(settings, encoding="utf-8", separator=",") if located.sample else settings
        fields = read_places(source, known, progress)
        data = {"name": located.name, "simulated": False, "places": len(fields["ids"])}
        if located.sample:
            data["estimated"] = ESTIMATED
            fields["notes"].insert(0, _SAMPLE_NOTE)
        data |= {"columns": fields["columns"], "unused_columns": fields.pop("unused_columns")}
        return Catalogue(key=key, data=data, **fields)

    kind = "destinations/catalogue"
    return latest(kind, key, lambda: cached_record(kind, key, Catalogue, build))


def _one_table(files: list[Source], name: str) -> Source:
    tables = files if len(files) == 1 else [f for f in files if is_table(f.name)]
    if len(tables) != 1:
        held = (
            f"several tables: {first_few([file.name for file in tables])}" if tables else "no table"
        )
        raise DataError(f"{name} holds {held}. Give --data one file of places.")
    return tables[0]
