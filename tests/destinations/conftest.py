import re

import pytest

from recs_cli.destinations import Settings
from recs_cli.destinations.data.loading import load_catalogue
from recs_cli.destinations.queries.rows import place_row
from recs_cli.destinations.readers.visas import load_visas


@pytest.fixture
def table(tmp_path):
    """Write a table, and return the settings that read it."""

    def write(text, overrides=None, name="places.csv", **values):
        path = tmp_path / name
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return Settings.load(overrides, data=str(path), **values)

    return write


@pytest.fixture
def places():
    """Every place of a catalogue as a report's row, by name, and the catalogue's notes."""

    def read(settings):
        catalogue = load_catalogue(settings)
        visas = load_visas(catalogue, settings.passport, None)
        rows = [place_row(catalogue, visas, place) for place in range(len(catalogue))]
        return {row["name"]: row for row in rows}, " ".join(catalogue.notes)

    return read


@pytest.fixture
def passports(tmp_path, monkeypatch):
    """A small made-up passport index, installed as the data set."""
    folder = tmp_path / "data" / "passport-index"
    folder.mkdir(parents=True)
    rules = {
        "NA": "NA:-1 NO:visa required ZA:90 MV:visa on arrival KE:eta IN:e-visa FR:no admission",
        "NO": "NO:-1 NA:visa on arrival ZA:visa free US:eta",
    }
    lines = ["Passport,Destination,Requirement"]
    for passport, text in rules.items():
        for rule in re.findall(r"([A-Z]{2}):([^A-Z]+)", text):
            lines.append(f"{passport},{rule[0]},{rule[1].strip()}")
    (folder / "passport-index-tidy-iso2.csv").write_text("\n".join(lines))
    monkeypatch.setenv("RECS_DATA_DIR", str(folder.parent))
