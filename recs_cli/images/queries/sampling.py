"""Growing samples of a large album, each spread over all its days."""

from collections.abc import Iterator, Mapping

from recs_cli.core.text import counted
from recs_cli.images.data.folders import PhotoFile
from recs_cli.images.features.recipe import Record
from recs_cli.images.settings import Sampling


def samples(
    photos: list[PhotoFile], moments: Mapping[PhotoFile, Record], sampling: Sampling
) -> Iterator[list[PhotoFile]]:
    """Samples that double in size, each holding the one before, in the order of `photos`.

    They are evenly spaced in the order of time, so each day has its share. Photos without a date
    stay in the order of their folders and names.
    """
    if sampling.all_photos or len(photos) <= 2 * sampling.first:
        yield photos
        return
    by_time = sorted(range(len(photos)), key=lambda at: moments[photos[at]].taken)
    # Any start of the golden ratio's multiples is evenly spread, and in step with no pattern.
    turns = sorted(range(len(photos)), key=lambda turn: (turn + 1) * 0.6180339887498949 % 1)
    order = [at for _, at in sorted(zip(turns, by_time, strict=True))]
    size, most = sampling.first, min(sampling.most, len(photos))
    while True:
        yield [photos[at] for at in sorted(order[: min(size, most)])]
        if size >= most:
            return
        size *= 2


def sampling_note(
    sample: list[PhotoFile], moments: Mapping[PhotoFile, Record], settled: bool
) -> str:
    """Says how much of the album was read, and how to read the rest."""
    days = len({moments[photo].taken[:10] for photo in sample} - {""})
    spread = f"from {counted(days, 'day')}" if days else "evenly spread"
    end = "by when the list had settled" if settled else "and the list may still shift"
    return (
        f"Looked at {len(sample):,} of {len(moments):,} photos, {spread}, {end}. "
        "--all-photos reads every one."
    )
