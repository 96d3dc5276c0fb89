"""Places for an interest in styles, chosen by the destinations system."""

import msgspec

from recs_cli import destinations
from recs_cli.core.progress import Progress
from recs_cli.core.report import Column, Report
from recs_cli.core.text import first_few
from recs_cli.images.data.categories import categories_of, mapping_option
from recs_cli.images.queries.album import Album
from recs_cli.images.queries.photo_report import PhotoReport
from recs_cli.images.settings import Settings

# The other keys of `places` are filters.
_STEERING = ("data", "passport", "near", "diverse", "include_advisories")
_READING = ("columns", "encoding", "separator", "decimal", "date_order", "sheet")
_PHOTOS = Column("photos", below=True)


def place_settings(settings: Settings) -> destinations.Settings:
    """The settings of `recs destinations`, overridden by what `settings.places` fills in."""
    asked = msgspec.structs.asdict(settings.places)
    del asked["visited_km"]
    own = {key if key in _STEERING else f"filters.{key}": value for key, value in asked.items()}
    own |= {key: getattr(settings, key) for key in _READING}
    # An empty value is not given, but a budget of 0 is.
    given = {key: value for key, value in own.items() if value or type(value) is float}
    return destinations.Settings.load(given, k=settings.k)


def add_places(
    report: PhotoReport,
    album: Album,
    interests: dict[str, float],
    places: destinations.Settings,
    progress: Progress,
) -> None:
    """Fill the report with places for these shares of styles, or a note on why there are none."""
    categories = {style: categories_of(style, album.settings) for style in interests}
    if unmapped := [style for style in interests if not categories[style]]:
        report.notes.append(
            f"No category of places goes with {first_few(unmapped, 20)}. Give each one, as in "
            f"{mapping_option(unmapped[0])}. Choose from: {', '.join(destinations.CATEGORIES)}."
        )
    weights: dict[str, float] = {}
    for style, own in categories.items():
        for category in own:
            weights[category] = weights.get(category, 0) + interests[style] / len(own)
    if not weights:
        return
    km = album.settings.places.visited_km
    found = destinations.places_for(weights, places, visited_positions(album), km, progress)
    copy_places(report, found)
    report.scores["mean_similarity"] = found.scores["mean_similarity"]
    for row in report.collect():
        picked = row["picked_for"].split(", ")
        styles = [style for each in picked for style in categories if each in categories[style]]
        report.place_photos[row["id"]] = report.surest(list(dict.fromkeys(styles)))
        row["photos"] = album.names_of(report.place_photos[row["id"]])
        row["why"] = f"for {row['picked_for']}"
        if not row["photos"]:
            row["why"] += ", which similar travellers like"


def copy_places(report: PhotoReport, found: Report) -> None:
    """Move the rows, notes and map of the destinations' report into ours."""
    report.results = found.collect()
    report.columns = [*(each for each in found.columns if each.key != "language"), _PHOTOS]
    report.query |= found.query
    report.notes += found.notes
    report.caption, report.layers = found.caption, found.layers


def visited_positions(album: Album) -> list[tuple[float, float]]:
    """Where the photos were taken, to about a kilometre, so that thousands are a few dozen."""
    if not album.settings.places.visited_km:
        return []
    features = album.styled.features
    # Only decoding finds the EXIF at the end of a PNG.
    decoded = {features.photos[row]: features.positions[row] for row in album.rows}
    positions = (record.position or decoded.get(photo) for photo, record in album.metadata.items())
    return sorted({(round(lat, 2), round(lon, 2)) for lat, lon in filter(None, positions)})
