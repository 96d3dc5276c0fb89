"""A list from scores that the caller made, such as the likeness of places to an album's photos."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from recs_cli.core.errors import UsageError
from recs_cli.core.progress import Progress
from recs_cli.core.report import Report
from recs_cli.destinations.data.catalogue import Catalogue
from recs_cli.destinations.queries.finder import Finder, Taste
from recs_cli.destinations.queries.reports import list_report
from recs_cli.destinations.queries.selection import select
from recs_cli.destinations.settings import Settings


def places_by_score(
    catalogue: Catalogue,
    settings: Settings,
    given: ArrayLike,
    skip: Sequence[tuple[float, float]],
    skip_km: float,
    progress: Progress,
) -> Report:
    """The best places by the given scores that pass the filters and are not in `skip`."""
    own = np.asarray(given, float)
    if own.shape != (len(catalogue),):
        raise UsageError(f"Give one score for each of the {len(catalogue):,} places.")
    finder, taste = Finder(catalogue, settings, progress), Taste()
    skipped = finder.skip_visited(skip, skip_km)
    finder.eligible = finder.eligible & np.isfinite(own)
    scores = finder.steered(np.where(finder.eligible, own, 0), taste)
    report = list_report(finder, taste, scores, select(catalogue, settings, scores, settings.k))
    report.title = "Places for you"
    report.notes += skipped
    return report
