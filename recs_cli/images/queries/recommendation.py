"""The report of `recs images`: from an album's files to its profile and its places."""

from recs_cli import destinations
from recs_cli.core.progress import Progress
from recs_cli.core.text import counted
from recs_cli.images.features.describe import problem_notes
from recs_cli.images.features.metadata import read_metadata
from recs_cli.images.queries.album import Album, AlbumFiles, classify_album
from recs_cli.images.queries.lookalikes import add_lookalikes
from recs_cli.images.queries.next_step import add_next_step
from recs_cli.images.queries.photo_report import PhotoReport
from recs_cli.images.queries.places import add_places
from recs_cli.images.queries.profile import add_profile
from recs_cli.images.queries.sampling import samples, sampling_note


def places_report(
    files: AlbumFiles, places: destinations.Settings, progress: Progress
) -> PhotoReport:
    """The places for an album. Without a gallery, it is read only until their list settles."""
    metadata = read_metadata(files.photos, progress)
    sampling = files.settings.sampling
    rounds = [files.photos] if files.sources.gallery else samples(files.photos, metadata, sampling)
    listed: set[str] = set()
    for sample in rounds:
        report = _report(classify_album(files, sample, progress, metadata), places, progress)
        earlier, listed = listed, {row["id"] for row in report.collect()}
        if settled := bool(listed) and listed == earlier:
            break
    if len(sample) < len(files.photos):
        report.notes.append(sampling_note(sample, metadata, settled))
    return report


def _report(album: Album, places: destinations.Settings, progress: Progress) -> PhotoReport:
    report = album.report("images")
    name = album.files.name
    report.title = f"Places for {name}" if "user" in report.query else "Places for your photos"
    report.notes += problem_notes(album.styled.features.problems)
    different = len(set(album.styled.features.digests[: len(album.rows)]))
    if copies := len(album.rows) - different:
        report.notes.append(f"Left out {counted(copies, 'exact copy', 'exact copies')} of photos.")
    if near := different - len(album.distinct):
        repeats = counted(near, "near-copy", "near-copies")
        report.notes.append(f"Left out {repeats} of photos: a burst or an edit counts once.")
    if interests := add_profile(report, album):
        add = add_places if album.files.sources.gallery else add_lookalikes
        add(report, album, interests, places, progress)
        add_next_step(report, places)
    else:
        report.notes.append(
            "No photo shows a style of destination. Add some from outdoors or from your trips."
        )
    return report
