"""Growing samples of a large album, each spread over all its days."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from hashlib import sha256
from pathlib import PurePath

from recs_cli.core.text import counted
from recs_cli.images.data.folders import PhotoFile
from recs_cli.images.features.recipe import Record
from recs_cli.images.settings import Sampling


def samples(
    photos: list[PhotoFile], metadata: Mapping[PhotoFile, Record], sampling: Sampling
) -> Iterator[list[PhotoFile]]:
    """Samples that double in size, each holding the one before, in the order of `photos`.

    Each day has its share of every sample. Photos without a date are spread over their folders.
    """
    if sampling.all_photos or len(photos) <= 2 * sampling.first:
        yield photos
        return
    order = _sampling_order(photos, metadata)
    size, most = sampling.first, min(sampling.most, len(photos))
    while True:
        yield [photos[at] for at in sorted(order[: min(size, most)])]
        if size >= most:
            return
        size *= 2


def _sampling_order(photos: list[PhotoFile], metadata: Mapping[PhotoFile, Record]) -> list[int]:
    """The photos' positions, shuffled so that any start of the list has its share of each day.

    They are shuffled by a hash of their names, so a growing album keeps most of its cached sample.
    """
    paths = [PurePath(photo.path) for photo in photos]
    days = defaultdict(list)
    for at in sorted(range(len(photos)), key=lambda at: _hash_fraction(paths[at].name)):
        days[metadata[photos[at]].taken[:10] or paths[at].parent.name].append(at)
    turns = {
        at: (rank + _hash_fraction(day)) / len(taken)
        for day, taken in days.items()
        for rank, at in enumerate(taken)
    }
    return sorted(turns, key=turns.__getitem__)


def _hash_fraction(name: str) -> float:
    """A number from 0 to 1 that looks random, and is always the same for this name."""
    return int.from_bytes(sha256(name.encode(errors="replace")).digest()[:4]) / 2**32


def sampling_note(
    sample: list[PhotoFile], metadata: Mapping[PhotoFile, Record], settled: bool
) -> str:
    """Says how much of the album was read, and how to read the rest."""
    days = len({metadata[photo].taken[:10] for photo in sample} - {""})
    spread = f"from {counted(days, 'day')}" if days else "evenly spread"
    end = "by when the list had settled" if settled else "and the list may still shift"
    return (
        f"Looked at {len(sample):,} of {len(metadata):,} photos, {spread}, {end}. "
        "--all-photos reads every one."
    )
