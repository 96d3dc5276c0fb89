"""Lists of similar places: for the places that a user names, or for every place."""

from collections.abc import Iterator, Sequence

from recs_cli.core.errors import UsageError
from recs_cli.core.progress import Progress
from recs_cli.core.report import Column, Report, Row
from recs_cli.core.text import fold
from recs_cli.destinations.data.catalogue import Catalogue
from recs_cli.destinations.data.lookup import resolve
from recs_cli.destinations.queries.finder import Finder, Taste
from recs_cli.destinations.queries.reports import empty_report, list_report, ranked_rows
from recs_cli.destinations.queries.rows import map_layer, place_row, table_columns
from recs_cli.destinations.queries.selection import select
from recs_cli.destinations.settings import Settings


def similar_places(
    catalogue: Catalogue,
    settings: Settings,
    names: Sequence[str],
    unlike: Sequence[str],
    progress: Progress,
) -> Report:
    """Places like those named or, with no name, the best fit for the filters' categories."""
    resolved = {typed: resolve(catalogue, typed) for typed in (*names, *unlike)}
    liked, unliked = (
        list(dict.fromkeys(resolved[typed] for typed in side)) for side in (names, unlike)
    )
    if both := [
        place for place in liked if catalogue.canonical[place] in catalogue.canonical[unliked]
    ]:
        raise UsageError(f"{catalogue.label(both[0])} is in both --name and --unlike. Drop one.")
    categories = settings.filters.category
    taste = Taste(liked, unliked, dict.fromkeys(categories, 1.0))
    finder = Finder(catalogue, settings, progress)
    scores = finder.scores(taste)
    report = list_report(finder, taste, scores, select(catalogue, settings, scores, settings.k))
    report.notes += [
        f"'{typed}' was taken to mean {catalogue.label(place)}."
        for typed, place in resolved.items()
        if not fold(typed).startswith(fold(catalogue.names[place]))
        and typed != catalogue.ids[place]
    ]
    liked_rows = [place_row(catalogue, finder.visas, place) for place in liked]
    if len(liked_rows) == 1:
        report.query |= liked_rows[0]
    report.query |= {
        "like": [catalogue.ids[place] for place in liked],
        "unlike": [catalogue.ids[place] for place in unliked],
    }
    if liked:
        report.layers.append(map_layer("Asked for", liked_rows))
        report.title = f"Places like {' and '.join(map(catalogue.label, liked))}"
    elif categories:
        report.title = f"Places for {', '.join(categories)}"
    else:
        report.title = "Places with much to offer"
    if unliked:
        report.title += f", unlike {' or '.join(map(catalogue.label, unliked))}"
    return report


def similar_to_each(catalogue: Catalogue, settings: Settings, progress: Progress) -> Report:
    """A list for every place of the catalogue, made as the rows are read."""
    finder = Finder(catalogue, settings, progress)
    report = empty_report(catalogue, finder.visas, settings, "Places like each place")
    report.columns = [Column("query"), *table_columns(catalogue, finder.visas, True)]

    def rows() -> Iterator[Row]:
        listed = 0
        for place in range(len(catalogue)):
            taste = Taste([place])
            scores = finder.scores(taste)
            picks = select(catalogue, settings, scores, settings.k)
            for row in ranked_rows(finder, taste, scores, picks):
                listed += 1
                yield {"query": catalogue.ids[place], **row}
            progress("Recommending", place + 1, len(catalogue))
        report.scores |= {"queries": len(catalogue), "rows": listed}

    report.results = rows()
    return report
