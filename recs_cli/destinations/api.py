"""The questions that can be asked of a catalogue. Each returns a report."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from recs_cli.core.errors import UsageError, unknown_choice
from recs_cli.core.progress import Progress, silent
from recs_cli.core.report import Column, Report, Row
from recs_cli.core.text import counted, first_few, fold
from recs_cli.destinations.data.catalogue import Catalogue
from recs_cli.destinations.data.loading import load_catalogue
from recs_cli.destinations.data.lookup import names_of, resolve
from recs_cli.destinations.data.themes import THEMES
from recs_cli.destinations.data.visas import Visas, load_visas
from recs_cli.destinations.evaluation.measures import agreement, list_means
from recs_cli.destinations.queries.filters import require
from recs_cli.destinations.queries.finder import Finder, Taste
from recs_cli.destinations.queries.rows import columns, layer, place_row, why
from recs_cli.destinations.settings import Settings

_WHY = Column("why", below=True)


def recommend(
    settings: Settings,
    names: Sequence[str] = (),
    unlike: Sequence[str] = (),
    progress: Progress = silent,
) -> Report:
    """Places like those named or, with no name, the best fit for the filters' categories."""
    catalogue = load_catalogue(settings, progress)
    meant = {typed: resolve(catalogue, typed) for typed in (*names, *unlike)}
    liked, unliked = (
        list(dict.fromkeys(meant[typed] for typed in side)) for side in (names, unlike)
    )
    if both := [place for place in liked if catalogue.twin[place] in catalogue.twin[unliked]]:
        raise UsageError(f"{catalogue.label(both[0])} is in both --name and --unlike. Drop one.")
    wished = settings.filters.category
    taste = Taste(liked, unliked, dict.fromkeys(wished, 1.0))
    finder = Finder(catalogue, settings, progress)
    scores = finder.scores(taste)
    report = _listing(finder, taste, scores, finder.pick(scores, settings.k))
    report.notes += [
        f"'{typed}' was taken to mean {catalogue.label(place)}."
        for typed, place in meant.items()
        if not fold(typed).startswith(fold(catalogue.names[place]))
        and typed != catalogue.ids[place]
    ]
    asked = [place_row(catalogue, finder.visas, place) for place in liked]
    report.query |= asked[0] if len(asked) == 1 else {}
    report.query |= {
        "like": [catalogue.ids[place] for place in liked],
        "unlike": [catalogue.ids[place] for place in unliked],
    }
    report.layers += [layer("Asked for", asked)] if asked else []
    if liked:
        report.title = f"Places like {' and '.join(map(catalogue.label, liked))}"
    else:
        report.title = f"Places for {', '.join(wished)}" if wished else "Places with much to offer"
    if unliked:
        report.title += f", unlike {' or '.join(map(catalogue.label, unliked))}"
    return report


def recommend_all(settings: Settings, progress: Progress = silent) -> Report:
    """A list for every place of the catalogue, made as the rows are read."""
    catalogue = load_catalogue(settings, progress)
    finder = Finder(catalogue, settings, progress)
    report = _report(catalogue, finder.visas, settings, "Places like each place")
    report.columns = [Column("query"), *columns(catalogue, finder.visas, True)]

    def rows() -> Iterator[Row]:
        listed = 0
        for place in range(len(catalogue)):
            taste = Taste([place])
            scores = finder.scores(taste)
            for row in _rows(finder, taste, scores, finder.pick(scores, settings.k)):
                listed += 1
                yield {"query": catalogue.ids[place], **row}
            progress("Recommending", place + 1, len(catalogue))
        report.scores |= {"queries": len(catalogue), "rows": listed}

    report.results = rows()
    return report


def places_for(
    weights: Mapping[str, float],
    settings: Settings,
    skip: Sequence[tuple[float, float]] = (),
    skip_km: float = 100,
    progress: Progress = silent,
) -> Report:
    """Places for a mix of categories, none within `skip_km` of a (latitude, longitude) in `skip`.

    The list covers the mix in proportion, and each row's `picked_for` names its part of it.
    """
    for category in weights:
        if category not in THEMES:
            raise unknown_choice("category", category, THEMES)
    mix = {category: weight for category, weight in weights.items() if weight > 0}
    if not mix:
        raise UsageError("Give at least one category a weight above 0.")
    catalogue = load_catalogue(settings, progress)
    require(catalogue, "A choice by category", "categories")
    finder, taste = Finder(catalogue, settings, progress), Taste(categories=mix)
    visited = np.zeros(len(catalogue), bool)
    for position in set(skip):
        visited |= catalogue.km_from(*position) <= skip_km
    strengths = np.array([catalogue.strengths(category) for category in mix])
    finder.open = finder.open & ~visited & strengths.any(axis=0)
    scores = finder.scores(taste)
    shares = np.array(list(mix.values())) / sum(mix.values())

    def merit(pool: NDArray, chosen: NDArray) -> NDArray:
        """As seats are shared out among parties: a category counts for less once it has places."""
        wanted = shares / (1 + 2 * (strengths[:, chosen] ** 2).sum(axis=1))
        merits: NDArray = (scores[pool] + wanted @ strengths[:, pool] ** 2 / wanted.sum()) / 2
        return merits

    picks = finder.one_by_one(scores, settings.k, merit)
    report = _listing(finder, taste, scores, picks)
    for row, place in zip(report.collect(), picks, strict=True):
        parts = strengths[:, place] * shares
        order = np.argsort(-parts, kind="stable")[: np.count_nonzero(parts)]
        row["picked_for"] = ", ".join(list(mix)[at] for at in order[:3])
    report.title = f"Places for {first_few(sorted(mix, key=lambda name: -mix[name]), 3)}"
    report.query["categories"] = mix
    if skip and "latitude" not in catalogue.columns:
        report.notes.append("The catalogue has no coordinates, so no place was skipped as visited.")
    elif visited.any():
        skipped = counted(int(visited.sum()), "place")
        report.notes.append(f"Skipped {skipped} within {skip_km:g} km of where you have been.")
    return report


def search(settings: Settings, text: str, progress: Progress = silent) -> Report:
    """Places by name, then by country or state, then by category."""
    catalogue = load_catalogue(settings, progress)
    visas, wanted = load_visas(catalogue, settings.passport, progress), fold(text)
    if not wanted:
        raise UsageError("Give a name, a country or a category to search for.")
    names = names_of(catalogue)
    fitting = [
        area.each(lambda name: fold(name) == wanted, bool)
        for area in (catalogue.country, catalogue.state)
    ]
    others = np.flatnonzero(np.any(fitting, axis=0)).tolist()
    if not (found := names.candidates(text) + others) or wanted in THEMES:
        strengths = catalogue.strengths(text)
        found += np.argsort(-strengths, kind="stable")[: np.count_nonzero(strengths)].tolist()
    found = list(dict.fromkeys(found or names.search(text)))
    report = _report(catalogue, visas, settings, f"Places that match '{text}'")
    report.command += " search"
    report.query["text"] = text
    report.results = rows = [place_row(catalogue, visas, place) for place in found[: settings.k]]
    report.scores = {"matches": len(found)}
    below = (Column(key, below=True) for key in ("id", "categories", "description"))
    report.columns = columns(catalogue, visas, False, *below)
    report.layers = [layer("Found", rows)]
    if not found:
        report.notes.append(f"Nothing matches '{text}'. Try fewer letters, or a country.")
    elif len(found) > settings.k:
        report.notes.append(f"--k {len(found)} shows every match.")
    return report


def _report(catalogue: Catalogue, visas: Visas, settings: Settings, title: str) -> Report:
    return Report(
        command="destinations",
        data=catalogue.data,
        params=settings.params(),
        query={"passport": visas.passport, "visa_date": visas.date},
        notes=catalogue.notes + visas.notes,
        title=title,
        caption=visas.caption,
    )


def _listing(finder: Finder, taste: Taste, scores: NDArray, picks: NDArray) -> Report:
    catalogue, settings = finder.catalogue, finder.settings
    report = _report(catalogue, finder.visas, settings, "")
    report.results = rows = _rows(finder, taste, scores, picks)
    away = [Column("distance_km", "km", "{:,.0f}")] if rows and "distance_km" in rows[0] else []
    report.columns = columns(catalogue, finder.visas, True, *away, _WHY)
    report.layers = [layer("Recommended", rows)]
    report.scores = _scores(catalogue, taste, scores, picks)
    if len(picks) and not scores[picks].any():
        report.notes.append("These have nothing in common with the query, and are in id order.")
    if len(picks) < settings.k:
        report.notes.append(finder.why_few(taste, len(picks)))
    return report


def _rows(finder: Finder, taste: Taste, scores: NDArray, picks: NDArray) -> list[Row]:
    rows, km = [], finder.distances(taste)
    for rank, place in enumerate(picks.tolist(), 1):
        row = {"rank": rank, **place_row(finder.catalogue, finder.visas, place)}
        row["similarity"] = round(float(scores[place]), 6)
        if km is not None:
            row["distance_km"] = None if np.isnan(km[place]) else round(float(km[place]), 1)
        rows.append(row | {"why": why(finder.catalogue, place, taste.liked)})
    return rows


def _scores(catalogue: Catalogue, taste: Taste, scores: NDArray, picks: NDArray) -> Row:
    """The list against the liked places or, with none, the share of wished categories it has."""
    liked = np.array(taste.liked, np.intp)
    measures = agreement(catalogue, liked.repeat(len(picks)), np.tile(picks, len(liked)))
    if not taste.liked:
        held = [catalogue.strengths(category)[picks] > 0 for category in taste.categories]
        measures["category_agreement"] = np.ravel(held).astype(float)
    measures["mean_similarity"] = scores[picks].astype(float)
    means = {
        name: list_means(measures[name], np.zeros(len(measures[name]), np.intp), 1)[0]
        for name in ("mean_similarity", "category_agreement", "budget_error")
    }
    return {name: None if np.isnan(mean) else round(float(mean), 6) for name, mean in means.items()}
