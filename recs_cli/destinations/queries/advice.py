"""Explains a short or empty list, and names the filters to loosen."""

import numpy as np
from numpy.typing import NDArray

from recs_cli.core.text import counted, first_few
from recs_cli.destinations.data.catalogue import Catalogue
from recs_cli.destinations.queries.filters import FilterMasks


def short_list_advice(
    catalogue: Catalogue, filters: FilterMasks, candidates: NDArray, found: int
) -> str:
    """Why a list is short or empty, and the filters whose loosening would lengthen it."""
    if not filters and not found:
        return "The catalogue has no other place to offer."
    if not filters:
        return f"The catalogue has only {counted(found, 'place')} to offer."
    start = f"Only {counted(found, 'place passes', 'places pass')}" if found else "No place passes"
    gains = []
    for option in filters:
        others = [candidates, *(mask for name, mask in filters.items() if name != option)]
        more = np.all(others, axis=0) & ~filters[option]
        costs = catalogue.budget[more & np.isfinite(catalogue.budget)]
        cheapest = (
            f", from {costs.min():g} a day" if option == "--max-budget" and len(costs) else ""
        )
        if count := np.count_nonzero(more):
            gains.append((count, f"{option} ({count:,} more{cheapest})"))
    if gains:
        options = " or ".join(text for _, text in sorted(gains, reverse=True))
        return f"{start} every filter. Loosen {options}."
    strictest = sorted(filters, key=lambda option: np.count_nonzero(filters[option]))
    return f"{start} every filter. Loosen more than one, starting with {first_few(strictest, 3)}."


def advisory_note(catalogue: Catalogue, count: int) -> str:
    """Says how many places were left out for the advice against going there."""
    return (
        f"Left out {counted(count, 'place')} under a travel advisory{advisory_date(catalogue)}. "
        "--include-advisories lists them."
    )


def advisory_date(catalogue: Catalogue) -> str:
    """Where the bundled advisories come from, to follow a mention of them."""
    date = catalogue.data.get("estimated")
    return f" (model-labelled {date}, not live advice)" if date else ""
