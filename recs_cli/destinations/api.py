"""The public functions of destinations, one for each command."""

from collections.abc import Callable, Mapping, Sequence

from numpy.typing import NDArray

from recs_cli.core.progress import Progress, silent
from recs_cli.core.report import Report
from recs_cli.destinations.data.loading import load_catalogue
from recs_cli.destinations.data.lookup import Location, location
from recs_cli.destinations.parsing.wishes import check_wish
from recs_cli.destinations.queries.batch import similar_to_each
from recs_cli.destinations.queries.mix import places_for_mix
from recs_cli.destinations.queries.scored import PlaceList, list_by_gain, place_list
from recs_cli.destinations.queries.search import search_places
from recs_cli.destinations.queries.selection import load_for_lists
from recs_cli.destinations.queries.similar import similar_places
from recs_cli.destinations.settings import Settings


def recommend(
    settings: Settings,
    names: Sequence[str] = (),
    unlike: Sequence[str] = (),
    progress: Progress = silent,
    *,
    about: str | None = None,
) -> Report:
    """Places like those named and that fit a wish or, with neither, the filters' categories.

    Args:
        settings: The catalogue, method, filters and list length `k`.
        names: Places to resemble, each as an id, a name, "name, country", a country or a region.
        unlike: Places to differ from, written in the same way.
        progress: Called as `progress(label, done, total)` during long work.
        about: A wish in plain English, such as "quiet island with good diving".

    Returns:
        A report with a row for each place, best first, with its `similarity` and `why`.

    Raises:
        UsageError: A name, method or filter is unknown, or a name is ambiguous or in both lists.
        DataError: The catalogue or the visa rules are missing or unreadable.
    """
    if about is not None:
        check_wish(about)
    catalogue = load_for_lists(settings, progress)
    return similar_places(catalogue, settings, names, unlike, about, progress)


def recommend_all(settings: Settings, progress: Progress = silent) -> Report:
    """A list of similar places for every place of the catalogue.

    Args:
        settings: The catalogue, method, filters and list length `k`.
        progress: Called as `progress(label, done, total)` during long work.

    Returns:
        A report whose rows are made as they are read. Each has `query`, the id that it answers.

    Raises:
        UsageError: The method or a filter is unknown.
        DataError: The catalogue or the visa rules are missing or unreadable.
    """
    return similar_to_each(load_for_lists(settings, progress), settings, progress)


def places_for(
    weights: Mapping[str, float],
    settings: Settings,
    skip: Sequence[tuple[float, float]] = (),
    skip_km: float = 100,
    progress: Progress = silent,
) -> Report:
    """Places that together cover a mix of categories, in proportion to their weights.

    Args:
        weights: A weight for each category, such as `{"wildlife": 0.6, "art": 0.4}`.
        settings: The catalogue, method, filters and list length `k`.
        skip: Positions already visited, as (latitude, longitude).
        skip_km: Places within this distance of a position in `skip` are left out.
        progress: Called as `progress(label, done, total)` during long work.

    Returns:
        A report like that of `recommend`. Each row's `picked_for` names the categories it covers.

    Raises:
        UsageError: A category is unknown, no weight is above 0, or the catalogue has no categories.
        DataError: The catalogue or the visa rules are missing or unreadable.
    """
    catalogue = load_for_lists(settings, progress)
    return places_for_mix(catalogue, settings, weights, skip, skip_km, progress)


def locate(settings: Settings, name: str, progress: Progress = silent) -> Location:
    """Where a place of the catalogue lies.

    Args:
        settings: The catalogue.
        name: An id, a name, another name, or "name, country". No typo is forgiven.
        progress: Called as `progress(label, done, total)` during long work.

    Returns:
        Its name, country code, latitude and longitude.

    Raises:
        UsageError: No place has that name, or several have, or the place has no coordinates.
        DataError: The catalogue is missing or unreadable.
    """
    return location(load_catalogue(settings, progress), name)


def list_places(settings: Settings, progress: Progress = silent) -> PlaceList:
    """The ids, texts and positions of all the places, for a caller that judges them itself.

    Args:
        settings: The catalogue.
        progress: Called as `progress(label, done, total)` during long work.

    Returns:
        The places, in the order of the catalogue.

    Raises:
        DataError: The catalogue is missing or unreadable.
    """
    return place_list(load_catalogue(settings, progress))


def places_by_gain(
    gain: Callable[[NDArray], NDArray],
    settings: Settings,
    skip: Sequence[tuple[float, float]] = (),
    skip_km: float = 100,
    progress: Progress = silent,
) -> Report:
    """A list by a judgement of your own, with the filters and steering of any other list.

    Args:
        gain: From the positions in `list_places` of the places chosen so far, every place's worth
            from 0 to 1, or -inf for one that may not come next. It is called once for each pick.
        settings: The catalogue, filters, `near`, `diverse` and list length `k`.
        skip: Positions already visited, as (latitude, longitude).
        skip_km: Places within this distance of a position in `skip` are left out.
        progress: Called as `progress(label, done, total)` during long work.

    Returns:
        A report like that of `recommend`.

    Raises:
        UsageError: A filter is unknown.
        DataError: The catalogue or the visa rules are missing or unreadable.
    """
    catalogue = load_for_lists(settings, progress)
    return list_by_gain(catalogue, settings, gain, skip, skip_km, progress)


def search(settings: Settings, text: str, progress: Progress = silent) -> Report:
    """Looks places up.

    Args:
        settings: The catalogue, the passport, and `k`, the most matches to return.
        text: A name, country, state or category.
        progress: Called as `progress(label, done, total)` during long work.

    Returns:
        A report of the matches: by name first, then by country or state, then by category.

    Raises:
        UsageError: The text is blank, or the passport is unknown.
        DataError: The catalogue or the visa rules are missing or unreadable.
    """
    return search_places(load_catalogue(settings, progress), settings, text, progress)


def evaluate(settings: Settings, progress: Progress = silent) -> Report:
    """Compares the methods on known pairs or, without any, on the catalogue's own columns.

    Args:
        settings: The catalogue, and under `evaluate` the methods, pairs and sweep.
        progress: Called as `progress(label, done, total)` during long work.

    Returns:
        A report with a row of metrics for each method, at each point of a sweep.

    Raises:
        UsageError: A method or a swept parameter is unknown.
        DataError: A file is missing or unreadable, or there are too few places or queries.
    """
    # Imported here, so that a query starts without them.
    from recs_cli.core.evaluation.experiment import run_experiment
    from recs_cli.destinations.evaluation.plan import plan

    load_for_lists(settings, progress)  # now, so that a first reading shows its progress
    return run_experiment(settings, plan, progress)
