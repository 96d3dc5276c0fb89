"""Looks places up by name, country, state or category."""

from contextlib import suppress

import numpy as np
from numpy.typing import NDArray

from recs_cli.core.errors import UsageError
from recs_cli.core.progress import Progress
from recs_cli.core.report import Column, Report
from recs_cli.core.text import fold
from recs_cli.destinations.data.areas import area_named
from recs_cli.destinations.data.catalogue import Catalogue
from recs_cli.destinations.data.lookup import exact_matches, name_index
from recs_cli.destinations.data.themes import themes_of
from recs_cli.destinations.queries.categories import read_category, text_fit
from recs_cli.destinations.queries.reports import empty_report
from recs_cli.destinations.queries.rows import advisory_column, map_layer, place_row, table_columns
from recs_cli.destinations.readers.visas import load_visas
from recs_cli.destinations.settings import Settings

_LONGEST_SHOWN = 600  # characters of a description
_RENOWN_SHARE = 0.15  # less than a grade of a category


def search_places(
    catalogue: Catalogue, settings: Settings, text: str, progress: Progress
) -> Report:
    """Places by name, then by area, then by category or description; the best known first."""
    visas = load_visas(catalogue, settings.passport, progress)
    if not fold(text):
        raise UsageError("Give a name, a country or a category to search for.")
    matches = _matches(catalogue, text)
    found = matches or name_index(catalogue).search(text)
    report = empty_report(catalogue, visas, settings, f"Places that match '{text}'")
    report.command += " search"
    report.query["text"] = text
    report.results = rows = [place_row(catalogue, visas, place) for place in found[: settings.k]]
    report.scores = {"matches": len(found)}
    below = [Column(key, below=True) for key in ("id", "categories", "seasons")]
    long = any(len(row["description"] or "") > _LONGEST_SHOWN for row in rows)
    below.append(Column("summary" if long else "description", "description", below=True))
    report.columns = table_columns(
        catalogue, visas, settings, False, *advisory_column(rows), *below
    )
    report.layers = [map_layer("Found", rows)]
    if not found:
        report.notes.append(f"Nothing matches '{text}'. Try fewer letters, or a country.")
    elif not matches:
        report.notes.append(f"Nothing matches '{text}'. These are the closest names.")
    elif len(found) > settings.k:
        report.notes.append(f"--k {len(found)} shows every match.")
    return report


def _matches(catalogue: Catalogue, text: str) -> list[int]:
    names, renown = name_index(catalogue), catalogue.scaled_renown
    found = sorted(exact_matches(catalogue, text), key=lambda place: -renown[place])
    partly = sorted(names.candidates(text), key=lambda place: -renown[place])
    partly += _best_first(_with_words(catalogue, text), renown)
    if not themes_of(text) or len(text.split()) > 1:  # "volcano" asks for a kind of place first
        found += partly
    if area := area_named(catalogue, text):
        found += _best_first(area.places, renown)
    if not found or themes_of(text):
        with suppress(UsageError):  # it is no category, and in no description
            category = read_category(catalogue, text)
            fits = [catalogue.strengths(label) for label in category.labels]
            fits += [text_fit(catalogue, category)] if category.words else []
            found += _best_first(category.passes, np.sum([renown * _RENOWN_SHARE, *fits], axis=0))
    return list(dict.fromkeys(found + partly))


def _with_words(catalogue: Catalogue, text: str) -> NDArray:
    """Marks the places with these words in a name: New York City for "York"."""
    wanted, marked = f" {fold(text)} ", np.zeros(len(catalogue), bool)
    holds = np.array([wanted in f" {spelling} " for spelling in catalogue.spellings], bool)
    marked[catalogue.spelling_owners[holds]] = True
    return marked


def _best_first(marked: NDArray, scores: NDArray) -> list[int]:
    places = np.flatnonzero(marked)
    ordered: list[int] = places[np.argsort(-scores[places], kind="stable")].tolist()
    return ordered
