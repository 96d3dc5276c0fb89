"""Looks places up by name, country, state or category."""

import numpy as np

from recs_cli.core.errors import UsageError
from recs_cli.core.progress import Progress
from recs_cli.core.report import Column, Report
from recs_cli.core.text import fold
from recs_cli.destinations.data.catalogue import Catalogue
from recs_cli.destinations.data.lookup import name_index
from recs_cli.destinations.data.themes import THEMES
from recs_cli.destinations.queries.reports import empty_report
from recs_cli.destinations.queries.rows import map_layer, place_row, table_columns
from recs_cli.destinations.readers.visas import load_visas
from recs_cli.destinations.settings import Settings


def search_places(
    catalogue: Catalogue, settings: Settings, text: str, progress: Progress
) -> Report:
    """Places by name, then by country or state, then by category."""
    visas, wanted = load_visas(catalogue, settings.passport, progress), fold(text)
    if not wanted:
        raise UsageError("Give a name, a country or a category to search for.")
    names = name_index(catalogue)
    in_area = [
        area.map(lambda name: fold(name) == wanted, bool)
        for area in (catalogue.country, catalogue.state)
    ]
    others = np.flatnonzero(np.any(in_area, axis=0)).tolist()
    if not (found := names.candidates(text) + others) or wanted in THEMES:
        strengths = catalogue.strengths(text)
        found += np.argsort(-strengths, kind="stable")[: np.count_nonzero(strengths)].tolist()
    found = list(dict.fromkeys(found or names.search(text)))
    report = empty_report(catalogue, visas, settings, f"Places that match '{text}'")
    report.command += " search"
    report.query["text"] = text
    report.results = rows = [place_row(catalogue, visas, place) for place in found[: settings.k]]
    report.scores = {"matches": len(found)}
    below = (Column(key, below=True) for key in ("id", "categories", "description"))
    report.columns = table_columns(catalogue, visas, False, *below)
    report.layers = [map_layer("Found", rows)]
    if not found:
        report.notes.append(f"Nothing matches '{text}'. Try fewer letters, or a country.")
    elif len(found) > settings.k:
        report.notes.append(f"--k {len(found)} shows every match.")
    return report
