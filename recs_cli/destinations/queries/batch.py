"""A list of similar places for every place of the catalogue."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from recs_cli.core.columnar import Block, Columnar, Lookup
from recs_cli.core.progress import Progress
from recs_cli.core.report import Column, Report, Row
from recs_cli.destinations.data.catalogue import Catalogue
from recs_cli.destinations.queries.advice import advisory_note
from recs_cli.destinations.queries.filters import require_column
from recs_cli.destinations.queries.finder import Finder
from recs_cli.destinations.queries.reports import empty_report, ranked_block
from recs_cli.destinations.queries.rows import table_columns
from recs_cli.destinations.queries.selection import select_rows
from recs_cli.destinations.settings import Settings


def similar_to_each(catalogue: Catalogue, settings: Settings, progress: Progress) -> Report:
    """A report whose rows are made as they are read."""
    finder = Finder(catalogue, settings, progress)
    report = empty_report(catalogue, finder.visas, settings, "Places like each place")
    lists_advisories = settings.include_advisories and "advisory" in catalogue.columns
    extra = [Column("advisory")] if lists_advisories else []
    columns = table_columns(catalogue, finder.visas, settings, True, *extra)
    report.columns = [Column("query"), *columns]
    report.notes += finder.notes
    if withheld := int(finder.withheld.sum()):
        report.notes.append(advisory_note(catalogue, withheld))
    queries = np.arange(len(catalogue))
    if settings.filters.max_distance is not None and not settings.near:
        require_column(catalogue, "--max-distance", "latitude")
        unplaced = np.isnan(catalogue.latitude)
        report.failures += [
            f"{catalogue.label(place)} has no coordinates to measure from."
            for place in queries[unplaced].tolist()
        ]
        queries = queries[~unplaced]

    def query_field(place: int) -> Row:
        return {"query": catalogue.ids[place]}

    def blocks() -> Iterator[Block]:
        listed = 0
        for asked, scores in finder.scores_like_each(queries):
            lists = select_rows(catalogue, settings, scores, settings.k)
            rows, ranks = np.nonzero(lists >= 0)
            liked, places = asked[rows], lists[rows, ranks]
            listed += len(places)
            progress("Recommending", int(queries.searchsorted(asked[-1])) + 1, len(queries))
            if len(places):
                km = _distances(finder, liked, places)
                fields = ranked_block(
                    finder, places, ranks + 1, liked[:, None], scores[rows, places], km
                )
                yield [Lookup(liked.tolist(), query_field), *fields]
        report.scores |= {"queries": len(queries), "rows": listed}

    report.results = Columnar(blocks())
    return report


def _distances(finder: Finder, liked: NDArray, places: NDArray) -> NDArray | None:
    """Each listed place's kilometres from `near` or, under a limit, from its query."""
    catalogue = finder.catalogue
    if finder.near_km is not None:
        return np.asarray(finder.near_km[places])
    if finder.settings.filters.max_distance is None:
        return None
    return catalogue.km_from(catalogue.latitude[liked], catalogue.longitude[liked], places)
