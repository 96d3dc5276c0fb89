"""The two questions about photos: what are their styles, and where should their owner go?"""

from collections.abc import Sequence
from pathlib import Path

import msgspec
import numpy as np
from numpy.typing import NDArray

from recs_cli import destinations
from recs_cli.core.progress import Progress, silent
from recs_cli.core.report import Column, Row, Section
from recs_cli.core.text import counted, first_few, printable
from recs_cli.images.features.describe import problem_notes
from recs_cli.images.models import travellers
from recs_cli.images.queries.album import Album, PhotoReport, open_album
from recs_cli.images.queries.categories import categories_of, mapping_option
from recs_cli.images.settings import Settings

_SHOWN = 3  # photos named behind each style and place
_STEERING = ("data", "passport", "near", "diverse")  # the rest of `places` are filters
_PHOTOS = Column("photos", below=True)
_TRAVELLER_COLUMNS = [
    Column("traveller"),
    Column("similarity", format="{:.2f}"),
    Column("photos"),
    Column("likes"),
]


def classify(
    settings: Settings,
    paths: Sequence[str | Path] = (),
    user: str | None = None,
    progress: Progress = silent,
) -> PhotoReport:
    """The style of each photo at `paths` (files, folders or zips), or in a traveller's album."""
    album = open_album(settings, paths, user, "gallery", progress)
    styled, report = album.styled, album.report("images classify")
    report.title = f"Styles of {counted(len(album.rows), 'photo')}"
    report.results = [
        {
            "path": printable(styled.features.photos[row].path),
            "style": printable(styled.names[styled.styles[row]]),
            "confidence": round(float(styled.confidence[row]), 4),
        }
        for row in album.rows.tolist()
    ]
    report.columns = [Column("path"), Column("style"), Column("confidence", format="{:.0%}")]
    report.failures = [f"{printable(photo.path)}: {why}." for photo, why in album.problems.items()]
    report.failures += album.misses
    return report


def recommend(
    settings: Settings,
    album: str | Path | None = None,
    user: str | None = None,
    progress: Progress = silent,
) -> PhotoReport:
    """Places for the owner of the photos in `album`, or for a traveller of the data set."""
    settings = settings.change({"k": settings.k or settings.default_k})
    places = _place_settings(settings)  # checked before the long work
    opened = open_album(settings, [album] if album else [], user, "albums", progress)
    styled, report = opened.styled, opened.report("images")
    report.title = f"Places for {opened.name}" if user else "Places for your photos"
    report.notes += problem_notes(styled.features.problems)
    if copies := len(opened.rows) - len(opened.distinct):
        report.notes.append(f"Left out {counted(copies, 'exact copy', 'exact copies')} of photos.")
    counts = np.bincount(styled.styles[opened.distinct], minlength=len(styled.names))
    interests, similar = _interests(opened, travellers.shares(counts[1:]))
    profile = _profile(opened, report, counts, interests)
    report.details = [
        Section("profile", "Style profile", profile, _profile_columns(bool(similar))),
        Section("travellers", "Similar travellers", similar, _TRAVELLER_COLUMNS),
    ]
    wanted = {name: share for name, share in zip(styled.names[1:], interests, strict=True) if share}
    meant = {style: categories_of(style, settings) for style in wanted}
    if unmapped := [style for style in wanted if not meant[style]]:
        report.notes.append(
            f"No category of places goes with {first_few(unmapped, 20)}. Give each one, as in "
            f"{mapping_option(unmapped[0])}. Choose from: {', '.join(destinations.CATEGORIES)}."
        )
    weights: dict[str, float] = {}
    for style, categories in meant.items():
        for category in categories:
            weights[category] = weights.get(category, 0) + float(wanted[style]) / len(categories)
    if weights:
        _add_places(report, opened, places, weights, meant, progress)
    elif not wanted:
        report.notes.append(
            "No photo shows a style of destination. Add some from outdoors or from your trips."
        )
    return report


def _interests(album: Album, own: NDArray) -> tuple[NDArray, list[Row]]:
    """The profile mixed with those of the most similar travellers, and a row for each of them."""
    if not album.peers:
        return own, []
    styled, choice = album.styled, album.settings.travellers
    names = album.peers.names
    # Someone else's copy of the album says nothing new, and the album may lie among the peers.
    counts = travellers.album_counts(styled, album.peers, without=album.distinct)
    profiles = travellers.shares(counts)
    similarities = travellers.cosine(own[None], profiles)
    say = travellers.print_message(similarities, choice.neighbours)[0]
    nearest = np.argsort(-say, kind="stable")[: np.count_nonzero(say)]
    rows = [
        {
            "traveller": printable(names[peer]),
            "similarity": round(float(similarities[0, peer]), 4),
            "photos": int(counts[peer].sum()),
            "likes": _favourites(profiles[peer], styled.names[1:]),
        }
        for peer in nearest.tolist()
    ]
    return own + choice.weight * (say @ profiles - own) if rows else own, rows


def _favourites(profile: NDArray, names: list[str]) -> str:
    order = np.argsort(-profile, kind="stable")[: min(_SHOWN, np.count_nonzero(profile))]
    return ", ".join(f"{printable(names[style])} {profile[style]:.0%}" for style in order)


def _profile(album: Album, report: PhotoReport, counts: NDArray, interests: NDArray) -> list[Row]:
    shares = travellers.shares(counts[1:])
    styles = [1 + int(at) for at in np.argsort(-interests, kind="stable")] + [0]
    return [
        {
            "style": printable(album.styled.names[style]),
            "count": int(counts[style]),
            "share": round(float(shares[style - 1]), 4) if style else None,
            "interest": round(float(interests[style - 1]), 4) if style else None,
            "photos": _photos_of(report, [album.styled.names[style]], album),
        }
        for style in styles
        if counts[style] or (style and interests[style - 1])
    ]


def _photos_of(report: PhotoReport, styles: list[str], album: Album) -> str:
    """The surest photos of these styles, taking one of each in turn."""
    lists = [report.photos.get(style, []) for style in styles]
    taken = [photos[turn][0] for turn in range(_SHOWN) for photos in lists if turn < len(photos)]
    return ", ".join(printable(album.short(photo)) for photo in taken[:_SHOWN])


def _place_settings(settings: Settings) -> destinations.Settings:
    asked = msgspec.structs.asdict(settings.places)
    del asked["visited_km"]
    own = {key if key in _STEERING else f"filters.{key}": value for key, value in asked.items()}
    reading = ("columns", "encoding", "separator", "decimal", "date_order", "sheet")
    own |= {key: getattr(settings, key) for key in reading}
    given = {key: value for key, value in own.items() if value or type(value) is float}
    return destinations.Settings.load(given, k=settings.k)


def _add_places(
    report: PhotoReport,
    album: Album,
    places: destinations.Settings,
    weights: dict[str, float],
    meant: dict[str, list[str]],
    progress: Progress,
) -> None:
    km = album.settings.places.visited_km
    positions = filter(None, (album.styled.features.positions[row] for row in album.distinct))
    # To about a kilometre, so that thousands of photos are a few dozen spots.
    spots = sorted({(round(lat, 2), round(lon, 2)) for lat, lon in positions}) if km else []
    found = destinations.places_for(weights, places, spots, km, progress)
    report.results = rows = found.collect()
    for row in rows:
        picked = row["picked_for"].split(", ")
        styles = [style for category in picked for style in meant if category in meant[style]]
        row["photos"] = _photos_of(report, list(dict.fromkeys(styles)), album)
        row["why"] = f"for {row['picked_for']}"
        row["why"] += "" if row["photos"] else ", which similar travellers like"
    report.columns = [*(each for each in found.columns if each.key != "language"), _PHOTOS]
    report.query |= found.query
    report.scores["mean_similarity"] = found.scores["mean_similarity"]
    report.notes += found.notes
    report.caption, report.layers = found.caption, found.layers


def _profile_columns(with_peers: bool) -> list[Column]:
    mixed = [Column("interest", "with travellers", "{:.0%}")] if with_peers else []
    shown = [Column("count", "photos"), Column("share", format="{:.0%}"), *mixed]
    return [Column("style"), *shown, Column("photos", "surest")]
