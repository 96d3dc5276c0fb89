"""For callers that judge places themselves: the places as plain lists, and a list by their gain."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from recs_cli.core.progress import Progress
from recs_cli.core.report import Report
from recs_cli.core.text import fold
from recs_cli.destinations.data.catalogue import Catalogue
from recs_cli.destinations.queries.finder import Finder, Taste
from recs_cli.destinations.queries.reports import list_report
from recs_cli.destinations.queries.selection import select_greedily
from recs_cli.destinations.settings import Settings


class PlaceList(NamedTuple):
    """Every place of a catalogue, in the order of the ids. What is unknown is empty or NaN."""

    ids: list[str]
    names: list[str]
    countries: list[str]
    descriptions: list[str]
    categories: list[str]  # a place's labels, the strongest first, as "beach, food"
    other_names: list[list[str]]  # without case, accents or punctuation
    latitude: NDArray
    longitude: NDArray


def place_list(catalogue: Catalogue) -> PlaceList:
    """The catalogue's texts and positions."""
    other_names: list[list[str]] = [[] for _ in range(len(catalogue))]
    names = list(catalogue.names)
    for spelling, place in zip(
        catalogue.spellings, catalogue.spelling_owners.tolist(), strict=True
    ):
        if spelling != fold(names[place]):
            other_names[place].append(spelling)
    return PlaceList(
        list(catalogue.ids),
        names,
        catalogue.country.map(str, object).tolist(),
        list(catalogue.descriptions),
        [", ".join(catalogue.categories(place)) for place in range(len(catalogue))],
        other_names,
        catalogue.latitude,
        catalogue.longitude,
    )


def list_by_gain(
    catalogue: Catalogue,
    settings: Settings,
    gain: Callable[[NDArray], NDArray],
    skip: Sequence[tuple[float, float]],
    skip_km: float,
    progress: Progress,
) -> Report:
    """Each time the place of the most gain that passes the filters and is not in `skip`."""
    finder, taste = Finder(catalogue, settings, progress), Taste()
    skipped = finder.skip_visited(skip, skip_km)

    def worth(chosen: NDArray) -> NDArray:
        gains = gain(chosen)
        listable = np.isfinite(gains)
        return np.where(listable, finder.steered(np.where(listable, gains, 0), taste), -np.inf)

    def pooled(pool: NDArray, chosen: NDArray) -> NDArray:
        return np.asarray(worth(chosen)[pool])

    merits = worth(np.empty(0, np.intp))
    picks = select_greedily(catalogue, settings, finder.listable(merits), settings.k, pooled)
    report = list_report(finder, taste, merits, picks)
    report.title = "Places for you"
    report.notes += skipped
    return report
