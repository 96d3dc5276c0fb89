"""Where and when photos were taken. No pixel is decoded, so a whole library takes seconds."""

from collections.abc import Sequence

from recs_cli.core.progress import Progress
from recs_cli.images.data.folders import PhotoFile
from recs_cli.images.features.recipe import Record, source_stamp
from recs_cli.images.features.store import PhotoRecords, cached_records

_CODE = ("images/readers/photos", "images/readers/sidecars", "images/features/metadata")


def read_metadata(photos: Sequence[PhotoFile], progress: Progress) -> dict[PhotoFile, Record]:
    """A record of `position` and `taken` for each photo.

    A sidecar's position wins over the EXIF's, since that is where users correct it.
    """

    def compute(missing: list[PhotoFile]) -> PhotoRecords:
        from recs_cli.images.readers.photos import read_header
        from recs_cli.images.readers.sidecars import read_sidecar

        for done, photo in enumerate(missing, 1):
            position, taken = read_header(photo)
            noted_position, noted_time = read_sidecar(photo) if photo.sidecar else (None, "")
            yield photo, Record(position=noted_position or position, taken=taken or noted_time)
            progress("Reading dates", done, len(missing))

    return dict(cached_records(source_stamp(_CODE), photos, compute))
