"""The parts that the reports of all queries share: rows, scores and notes."""

import numpy as np
from numpy.typing import NDArray

from recs_cli.core.columnar import Block, Columnar, Lookup
from recs_cli.core.report import Column, Report, Row
from recs_cli.destinations.data.catalogue import Catalogue
from recs_cli.destinations.data.months import format_months
from recs_cli.destinations.data.visas import Visas
from recs_cli.destinations.queries.agreement import agreement, list_means
from recs_cli.destinations.queries.filters import months_for
from recs_cli.destinations.queries.finder import Finder, Taste
from recs_cli.destinations.queries.reasons import reasons
from recs_cli.destinations.queries.rows import (
    advisory_column,
    map_layer,
    rounded,
    shows_visas,
    table_columns,
)
from recs_cli.destinations.settings import Settings

_WHY = Column("why", below=True)
_SUMMARY = Column("summary", "about", below=True)


def empty_report(catalogue: Catalogue, visas: Visas, settings: Settings, title: str) -> Report:
    """A report with the catalogue's and the passport's details, and no results yet."""
    return Report(
        command="destinations",
        data=catalogue.data,
        params=settings.params(),
        query={"passport": visas.passport, "visa_date": visas.date},
        notes=catalogue.notes + visas.notes,
        title=title,
        caption=visas.caption if shows_visas(catalogue, settings) else "",
    )


def list_report(finder: Finder, taste: Taste, scores: NDArray, picks: NDArray) -> Report:
    """The report of one list, without a title. `scores` are all the places' merits."""
    catalogue, settings = finder.catalogue, finder.settings
    report = empty_report(catalogue, finder.visas, settings, "")
    report.results = rows = _ranked_rows(finder, taste, scores, picks)
    report.columns = _columns(finder, rows)
    report.notes += finder.notes_on(scores, picks)
    report.layers = [map_layer("Recommended", rows)]
    report.scores = _list_scores(finder, taste, scores, picks)
    report.untold = [name for name, score in report.scores.items() if score is None]
    if len(picks) and not scores[picks].any():
        report.notes.append("These have nothing in common with the query, and are in id order.")
    if len(picks) < settings.k:
        report.notes.append(finder.explain_short_list(taste, len(picks)))
    return report


def ranked_block(
    finder: Finder,
    places: NDArray,
    ranks: NDArray,
    liked: NDArray,
    scores: NDArray,
    km: NDArray | None,
) -> Block:
    """The rows of one list or several. Each argument but `finder` has an entry for each row."""
    own: dict[str, list] = {"similarity": [round(score, 6) for score in scores.tolist()]}
    if km is not None:
        own["distance_km"] = [rounded(distance, 1) for distance in km.tolist()]
    if finder.activities:
        months = months_for(finder.catalogue, finder.activities)[places]
        own["activity_months"] = [format_months(bits) or None for bits in months.tolist()]
    own["why"] = reasons(finder, places, liked)
    return [{"rank": ranks.tolist()}, Lookup(places.tolist(), finder.row), own]


def _ranked_rows(finder: Finder, taste: Taste, scores: NDArray, picks: NDArray) -> list[Row]:
    if not len(picks):
        return []
    liked = np.tile(np.array(taste.liked, np.intp), (len(picks), 1))
    ranks, km = np.arange(len(picks)) + 1, finder.distances(taste)
    block = ranked_block(
        finder, picks, ranks, liked, scores[picks], None if km is None else km[picks]
    )
    return list(Columnar([block]))


def _columns(finder: Finder, rows: list[Row]) -> list[Column]:
    """The months are those of the activities asked for. A quote stands for the description."""
    extra = [Column("distance_km", "km", "{:,.0f}")] if rows and "distance_km" in rows[0] else []
    extra += [*advisory_column(rows), _WHY]
    if any(row["summary"] and not row["why"].startswith('"') for row in rows) and not finder.wish:
        extra.append(_SUMMARY)
    columns = table_columns(finder.catalogue, finder.visas, finder.settings, True, *extra)
    if not finder.activities:
        return columns
    season = Column("activity_months", f"for {', '.join(dict.fromkeys(finder.activities))}")
    at = next((at for at, column in enumerate(columns) if column.key == "best_months"), None)
    return [*columns, season] if at is None else [*columns[:at], season, *columns[at + 1 :]]


def _list_scores(finder: Finder, taste: Taste, scores: NDArray, picks: NDArray) -> Row:
    """The list's mean agreement with the liked places, or else with the wanted categories."""
    catalogue, liked = finder.catalogue, np.array(taste.liked, np.intp)
    measures = agreement(catalogue, liked.repeat(len(picks)), np.tile(picks, len(liked)))
    if not taste.liked:
        held = [catalogue.strengths(category)[picks] > 0 for category in taste.categories]
        held += [category.passes[picks] for category in finder.categories.values()]
        measures["category_agreement"] = np.ravel(held).astype(float)
    measures["mean_similarity"] = scores[picks].astype(float)
    means = {
        name: list_means(measures[name], np.zeros(len(measures[name]), np.intp), 1)[0]
        for name in ("mean_similarity", "category_agreement", "budget_error")
    }
    return {name: rounded(mean, 6) for name, mean in means.items()}
