"""A list of places: for the places that a user names, a wish, or filters alone."""

from collections.abc import Sequence

from recs_cli.core.errors import UsageError
from recs_cli.core.progress import Progress
from recs_cli.core.report import Report
from recs_cli.destinations.data.catalogue import Catalogue
from recs_cli.destinations.data.lookup import Named, resolve
from recs_cli.destinations.data.words import key_words
from recs_cli.destinations.queries.advice import advisory_date
from recs_cli.destinations.queries.finder import Finder, Taste
from recs_cli.destinations.queries.reports import list_report
from recs_cli.destinations.queries.rows import map_layer
from recs_cli.destinations.queries.selection import select
from recs_cli.destinations.settings import Settings


def similar_places(
    catalogue: Catalogue,
    settings: Settings,
    names: Sequence[str],
    unlike: Sequence[str],
    about: str | None,
    progress: Progress,
) -> Report:
    """Places like those named and that fit the wish or, with neither, the filters' categories."""
    wish_likes, wish_unlikes, wish = _split_wish(catalogue, about)
    liked = _distinct(catalogue, [*names, *wish_likes])
    unliked = _distinct(catalogue, [*unlike, *wish_unlikes])
    for named in liked:
        if any(_same(catalogue, named, other) for other in unliked):
            raise UsageError(f"{named.label} is in both --name and --unlike. Drop one.")
    taste = Taste(
        [place for named in liked for place in named.places],
        [place for named in unliked for place in named.places],
        sizes=[len(named.places) for named in liked],
    )
    finder = Finder(catalogue, settings, progress, wish)
    for named in (*liked, *unliked):
        if named.area is not None:
            finder.eligible = finder.eligible & ~named.area
    merits = finder.merits(taste)
    picks = select(catalogue, settings, finder.listable(merits), settings.k)
    report = list_report(finder, taste, merits, picks)
    report.notes += [note for named in (*liked, *unliked) for note in named.notes]
    report.notes += [f"Took 'like {name}' as --name." for name in wish_likes]
    report.notes += [f"Took 'not like {name}' as --unlike." for name in wish_unlikes]
    liked_rows = [finder.row(place) for place in taste.liked]
    report.notes += [
        f"{row['name']} is under a travel advisory{advisory_date(catalogue)}: {row['advisory']}."
        for row in liked_rows
        if row["advisory"]
    ]
    if len(liked_rows) == 1:
        report.query |= liked_rows[0]
    report.query |= {
        "like": [catalogue.ids[place] for place in taste.liked],
        "unlike": [catalogue.ids[place] for place in taste.unliked],
        "about": about,
    }
    if liked:
        report.layers.append(map_layer("Asked for", liked_rows))
    report.title = _title(liked, unliked, f"'{wish}'" if wish else "", finder.settings)
    return report


def _split_wish(catalogue: Catalogue, about: str | None) -> tuple[list[str], list[str], str | None]:
    """The places that a wish is to be like and unlike, and whatever else it asks for."""
    if about is None:
        return [], [], None
    # Imported here, since its patterns are slow to compile and most queries have no wish.
    from recs_cli.destinations.queries.wishes import split_likeness

    liked, unliked, rest = split_likeness(catalogue, about)
    return liked, unliked, None if (liked or unliked) and not key_words(rest) else rest


def _distinct(catalogue: Catalogue, names: Sequence[str]) -> list[Named]:
    resolved = (resolve(catalogue, typed) for typed in names)
    return list({tuple(named.places): named for named in resolved}.values())


def _same(catalogue: Catalogue, one: Named, other: Named) -> bool:
    return set(catalogue.canonical[one.places]) == set(catalogue.canonical[other.places])


def _title(liked: list[Named], unliked: list[Named], about: str, settings: Settings) -> str:
    categories = settings.filters.category
    if liked:
        title = f"Places like {' and '.join(named.label for named in liked)}"
        title += f", for {about}" if about else ""
    elif about or categories:
        title = f"Places for {about or ', '.join(categories)}"
    elif settings.near:
        title = f"Places near {settings.near}"
    else:
        title = "Places with much to offer"
    return f"{title}, unlike {' or '.join(named.label for named in unliked)}" if unliked else title
