"""Places that look like an album, and those that it was taken in. For the built-in styles."""

from collections import Counter

import numpy as np
from numpy.typing import NDArray

from recs_cli import destinations
from recs_cli.core.progress import Progress
from recs_cli.core.report import Column, Row, Section
from recs_cli.core.text import printable
from recs_cli.images.features.texts import text_vectors
from recs_cli.images.models import looks
from recs_cli.images.models.prompts import built_in_phrases
from recs_cli.images.queries.album import Album
from recs_cli.images.queries.photo_report import NAMED_PHOTOS, PhotoReport
from recs_cli.images.queries.places import copy_places, visited_positions
from recs_cli.images.settings import Settings

_LEAST_LIKENESS = 0.02  # the cosine under which a row claims no likeness
_BEEN_COLUMNS = [Column("name"), Column("country"), Column("count", "photos")]


def add_lookalikes(
    report: PhotoReport,
    album: Album,
    interests: dict[str, float],
    settings: destinations.Settings,
    progress: Progress,
) -> None:
    """Fill the report with places for these shares of styles, each with the photos behind it.

    The photos vote for places, and each rank of the list is a seat: see `models/looks.py`.
    """
    places = destinations.list_places(settings, progress)
    model = _place_looks(places, album.settings, progress)
    photos, choice = album.styled.features.vectors, album.settings.looks
    been = _recognised(album, model, settings, progress)
    report.details.append(_been_section(album, places, been))
    km, skip = album.settings.places.visited_km, visited_positions(album)
    open_places = np.ones(len(places.ids), bool)
    if km:
        open_places[list(been)] = False
        located = [at for at in been if not np.isnan(places.latitude[at])]
        skip += [(float(places.latitude[at]), float(places.longitude[at])) for at in located]

    styles = sorted(interests, key=lambda style: -interests[style])
    voters = [_voters(album, style) for style in styles]
    seats = looks.seat_order([interests[s] for s in styles], min(settings.k, len(places.ids)) + 1)
    votes = [
        looks.votes_of(_likeness(album, rows, places, model), open_places, choice.tolerance)
        for rows in voters
    ]
    countries = np.unique(["", *places.countries], return_inverse=True)[1][1:] - 1
    seen = countries[~open_places].tolist()
    election = looks.Election(votes, seats, open_places, countries, choice, seen)
    found = destinations.places_by_gain(election.gain, settings, skip, km, progress)
    copy_places(report, found)

    position = {place_id: at for at, place_id in enumerate(places.ids)}
    rows = report.collect()
    chosen = np.array([position[row["id"]] for row in rows], np.intp)
    for rank, row in enumerate(rows):
        seat, place = seats[rank], chosen[rank]
        support = election.weights(chosen[:rank]) * votes[seat][:, place]
        backers = voters[seat][support >= support.max() / 2]
        cosines = model.likeness(photos[backers])[:, place]
        closest = np.argsort(-cosines, kind="stable")[:NAMED_PHOTOS]
        row["similarity"] = round(float(cosines[closest].mean()), 4)
        _explain(report, album, row, styles[seat], backers[closest])
    report.query["categories"] = interests
    mean = round(float(np.mean([row["similarity"] for row in rows])), 4) if rows else None
    report.scores["mean_similarity"] = mean


def _place_looks(
    places: destinations.PlaceList, settings: Settings, progress: Progress
) -> looks.PlaceLooks:
    return looks.fit(places, lambda texts: text_vectors(texts, settings, progress))


def _voters(album: Album, style: str) -> NDArray:
    """The album's photos of a style or, if only similar travellers have it, theirs."""
    styled = album.styled
    has_style = styled.styles == styled.names.index(style)
    own = album.distinct[has_style[album.distinct]]
    rows = own if len(own) else np.flatnonzero(has_style)
    return np.array(sorted(rows.tolist(), key=styled.features.digests.__getitem__))


def _likeness(
    album: Album, rows: NDArray, places: destinations.PlaceList, model: looks.PlaceLooks
) -> NDArray:
    """Photos of one style x places: their cosine, plus a bonus where a place has their theme.

    Without the bonus, photos of a statue by the sea would lead to beaches.
    """
    styled, choice = album.styled, album.settings.looks
    cosines = model.likeness(styled.features.vectors[rows])
    style = looks.has_theme(places, [styled.names[styled.styles[rows[0]]]])
    theme = looks.has_theme(places, [styled.themes[row] for row in rows])
    return np.asarray(cosines + choice.theme_bonus * (style + theme) / 2)


def _recognised(
    album: Album, model: looks.PlaceLooks, settings: destinations.Settings, progress: Progress
) -> dict[int, list[int]]:
    """The places that photos were plainly taken in, each with those photos' rows.

    A photo with a position is skipped: its position says where it was, and it may show a replica.
    """
    styled, known = album.styled, model
    if settings.data != "sample":
        bundled = destinations.list_places(destinations.Settings.load(data="sample"), progress)
        known = _place_looks(bundled, album.settings, progress)
    rows = [
        row
        for row in album.distinct.tolist()
        if styled.styles[row] and not album.metadata[styled.features.photos[row]].position
    ]
    photos = styled.features.vectors[rows]
    phrases = text_vectors([each.text for each in built_in_phrases()], album.settings, progress)
    generic = (photos @ phrases.T).max(axis=1)
    monuments = styled.styles[rows] == styled.names.index("historic")
    cosines, rivals = model.score(photos), known.score(photos)
    places = looks.taken_in(cosines, rivals, generic, monuments, album.settings.been)
    been: dict[int, list[int]] = {}
    for row, place in zip(rows, places.tolist(), strict=True):
        if place >= 0:
            been.setdefault(place, []).append(row)
    return been


def _been_section(
    album: Album, places: destinations.PlaceList, been: dict[int, list[int]]
) -> Section:
    photos = album.styled.features.photos
    rows = [
        {
            "id": places.ids[place],
            "name": places.names[place],
            "country": places.countries[place] or None,
            "count": len(been[place]),
            "photos": album.names_of([photos[row] for row in been[place][:NAMED_PHOTOS]]),
        }
        for place in sorted(been, key=lambda place: (-len(been[place]), place))
    ]
    columns = [*_BEEN_COLUMNS, Column("photos", "such as", below=True)]
    return Section("been_there", "Been there, by the look of it", rows, columns)


def _explain(report: PhotoReport, album: Album, row: Row, style: str, behind: NDArray) -> None:
    """Give a place's row its theme and reason, from the rows of the photos that voted for it."""
    styled = album.styled
    theme = printable(Counter(styled.themes[at] for at in behind).most_common(1)[0][0])
    row["picked_for"], row["theme"] = printable(style), theme
    if behind[0] < len(album.rows):  # the album's photos come before the peers'
        report.place_photos[row["id"]] = [styled.features.photos[at] for at in behind]
        row["photos"] = album.names_of(report.place_photos[row["id"]])
        if row["similarity"] >= _LEAST_LIKENESS:
            row["why"] = f"looks like your {theme} photos"
        else:
            row["why"] = f"the closest left to your {theme} photos, but not much like them"
    else:
        row["photos"], row["why"] = "", f"for {theme}, which similar travellers like"
