"""An album's style profile, mixed with those of the most similar travellers."""

from collections import Counter

import numpy as np
from numpy.typing import NDArray

from recs_cli.core.report import Column, Row, Section
from recs_cli.core.text import printable
from recs_cli.images.models import travellers
from recs_cli.images.queries.album import Album
from recs_cli.images.queries.photo_report import PhotoReport

_FAVOURITES = 3  # styles named for each similar traveller
_TRAVELLER_COLUMNS = [
    Column("traveller"),
    Column("similarity", format="{:.2f}"),
    Column("photos"),
    Column("likes"),
]


def add_profile(report: PhotoReport, album: Album) -> dict[str, float]:
    """Add the profile and the similar travellers to the report's details.

    Returns:
        The owner's interest in each style that has any, as shares that add up to 1.
    """
    styled = album.styled
    counts = np.bincount(styled.styles[album.distinct], minlength=len(styled.names))
    interests, similar = _interests(album, travellers.shares(counts[1:]))
    profile = _profile(album, report, counts, interests)
    if styled.themes:
        for row in profile:
            row["themes"] = _themes(album, row["style"])
    report.details = [
        Section("profile", "Style profile", profile, _profile_columns(album, bool(similar))),
        Section("travellers", "Similar travellers", similar, _TRAVELLER_COLUMNS),
    ]
    pairs = zip(styled.names[1:], interests.tolist(), strict=True)
    return {style: share for style, share in pairs if share}


def _interests(album: Album, own: NDArray) -> tuple[NDArray, list[Row]]:
    """The profile mixed with those of the most similar travellers, and a row for each of them."""
    if not (peers := album.files.sources.albums):
        return own, []
    styled, choice = album.styled, album.settings.travellers
    names = peers.names
    # The album may itself lie among the peers, and must not be its own neighbour.
    counts = travellers.album_counts(styled, peers, without=album.rows)
    profiles = travellers.shares(counts)
    similarities = travellers.cosine(own[None], profiles)
    weights = travellers.neighbour_weights(similarities, choice.neighbours)[0]
    nearest = np.argsort(-weights, kind="stable")[: np.count_nonzero(weights)]
    rows = [
        {
            "traveller": printable(names[peer]),
            "similarity": round(float(similarities[0, peer]), 4),
            "photos": int(counts[peer].sum()),
            "likes": _favourites(profiles[peer], styled.names[1:]),
        }
        for peer in nearest.tolist()
    ]
    return own + choice.weight * (weights @ profiles - own) if rows else own, rows


def _favourites(profile: NDArray, names: list[str]) -> str:
    order = np.argsort(-profile, kind="stable")[: min(_FAVOURITES, np.count_nonzero(profile))]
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
            "photos": album.names_of(report.surest([album.styled.names[style]])),
        }
        for style in styles
        if counts[style] or (style and interests[style - 1])
    ]


def _themes(album: Album, style: str) -> str:
    """The themes of a style's photos, the commonest first."""
    styled = album.styled
    own = (row for row in album.distinct if printable(styled.names[styled.styles[row]]) == style)
    counts = Counter(sorted(styled.themes[row] for row in own))
    return ", ".join(printable(theme) for theme, _ in counts.most_common(_FAVOURITES))


def _profile_columns(album: Album, with_peers: bool) -> list[Column]:
    mixed = [Column("interest", "with travellers", "{:.0%}")] if with_peers else []
    shown = [Column("count", "photos"), Column("share", format="{:.0%}"), *mixed]
    if album.styled.themes:
        return [Column("style"), *shown, Column("themes"), Column("photos", "surest", below=True)]
    return [Column("style"), *shown, Column("photos", "surest")]
