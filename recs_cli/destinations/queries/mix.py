"""A list that covers a weighted mix of categories, such as the interests in a photo album."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from recs_cli.core.errors import UsageError, unknown_choice
from recs_cli.core.progress import Progress
from recs_cli.core.report import Report
from recs_cli.core.text import first_few
from recs_cli.destinations.data.catalogue import Catalogue
from recs_cli.destinations.data.themes import THEMES
from recs_cli.destinations.queries.filters import require_column
from recs_cli.destinations.queries.finder import Finder, Taste
from recs_cli.destinations.queries.reports import list_report
from recs_cli.destinations.queries.selection import select_greedily
from recs_cli.destinations.settings import Settings


def places_for_mix(
    catalogue: Catalogue,
    settings: Settings,
    weights: Mapping[str, float],
    skip: Sequence[tuple[float, float]],
    skip_km: float,
    progress: Progress,
) -> Report:
    """Places for each category in proportion to its weight, away from the positions in `skip`."""
    for category in weights:
        if category not in THEMES:
            raise unknown_choice("category", category, THEMES)
    mix = {category: weight for category, weight in weights.items() if weight > 0}
    if not mix:
        raise UsageError("Give at least one category a weight above 0.")
    require_column(catalogue, "A choice by category", "categories")
    finder, taste = Finder(catalogue, settings, progress), Taste(categories=mix)
    skipped = finder.skip_visited(skip, skip_km)
    strengths = np.array([catalogue.strengths(category) for category in mix])
    finder.eligible = finder.eligible & strengths.any(axis=0)
    merits = finder.merits(taste)
    scores = finder.listable(merits)
    shares = np.array(list(mix.values())) / sum(mix.values())

    def gain(pool: NDArray, chosen: NDArray) -> NDArray:
        """Sainte-Laguë apportionment: a category counts for less once it has places."""
        wanted = shares / (1 + 2 * (strengths[:, chosen] ** 2).sum(axis=1))
        gains: NDArray = (scores[pool] + wanted @ strengths[:, pool] ** 2 / wanted.sum()) / 2
        return gains

    picks = select_greedily(catalogue, settings, scores, settings.k, gain)
    report = list_report(finder, taste, merits, picks)
    for row, place in zip(report.collect(), picks, strict=True):
        parts = strengths[:, place] * shares
        order = np.argsort(-parts, kind="stable")[: np.count_nonzero(parts)]
        row["picked_for"] = ", ".join(list(mix)[at] for at in order[:3])
    report.title = f"Places for {first_few(sorted(mix, key=lambda name: -mix[name]), 3)}"
    report.query["categories"] = mix
    report.notes += skipped
    return report
