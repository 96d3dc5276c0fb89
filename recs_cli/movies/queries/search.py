"""Finds films by title, for `recs movies search`."""

import numpy as np

from recs_cli.core.report import Column, Report
from recs_cli.movies.data import lookup
from recs_cli.movies.data.dataset import Dataset
from recs_cli.movies.queries import filters
from recs_cli.movies.queries.rows import (
    FilmRows,
    film_columns,
    new_report,
)
from recs_cli.movies.settings import Settings


def search_report(data: Dataset, settings: Settings, text: str) -> Report:
    """The films whose title fits the text, or with no text the most-rated ones."""
    report = new_report(data, settings, "movies search")
    report.query, report.title = {"text": text}, f"Films that fit '{text}'" if text else "Films"
    fitting = (
        lookup.search(data, text) if text else np.argsort(-data.counts, kind="stable").tolist()
    )
    barred = set(filters.barred(data, settings.filters, report.notes).tolist())
    found, own = [film for film in fitting if film not in barred], FilmRows(data)
    listed = found[: settings.k or None]
    report.results = [{"rank": rank, **own[film]} for rank, film in enumerate(listed, 1)]
    report.scores = {"found": len(found)}
    report.columns = [*film_columns(data), Column("ratings"), Column("genres", below=True)]
    if fitting and not found:
        report.notes.append("The filters leave none of the films that fit. Loosen them.")
    elif not found:
        hint = lookup.REAL_DATA if data.simulated else "Try fewer words."
        report.notes.append(f"No title fits. {hint}")
    return report
