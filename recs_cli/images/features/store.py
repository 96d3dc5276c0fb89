"""The cache of photo features: a record for each photo, computed when it is first needed."""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain

import msgspec

from recs_cli.core.parallel import run_jobs
from recs_cli.core.progress import Progress
from recs_cli.images.data.folders import PhotoFile
from recs_cli.images.features.recipe import Recipe, Record
from recs_cli.images.settings import Settings
from recs_cli.storage.records import records

_JOB = 4  # photos in one job: few, so that cores finish together and an interruption loses little

PhotoRecords = Iterator[tuple[PhotoFile, Record]]


def read_records(
    photos: Iterable[PhotoFile], settings: Settings, progress: Progress
) -> PhotoRecords:
    """Each photo's record, in no set order and one at a time, so that memory stays flat."""
    recipe = Recipe.of(settings)

    def compute(missing: list[PhotoFile]) -> PhotoRecords:
        from recs_cli.images.features.extractors import extract

        if recipe.network and not settings.cluster:
            recipe.network.load(progress)
        jobs = [(recipe, missing[at : at + _JOB]) for at in range(0, len(missing), _JOB)]
        made = chain.from_iterable(run_jobs(extract, jobs, settings, threads=True))
        for done, pair in enumerate(zip(missing, made, strict=True), 1):
            yield pair
            progress("Reading photos", done, len(missing))

    return cached_records(recipe.key, photos, compute)


def read_summaries(
    photos: Iterable[PhotoFile], settings: Settings, progress: Progress
) -> PhotoRecords:
    """Each photo's record without its features, which is much quicker to read again."""

    def compute(missing: list[PhotoFile]) -> PhotoRecords:
        for photo, record in read_records(missing, settings, progress):
            yield photo, record.summary()

    return cached_records(f"{Recipe.of(settings).key} summary", photos, compute)


def cached_records(
    key: str, photos: Iterable[PhotoFile], compute: Callable[[list[PhotoFile]], PhotoRecords]
) -> PhotoRecords:
    """The records that the cache has under `key`, and then the others as they are computed."""
    decoder, missing = msgspec.msgpack.Decoder(Record), []
    with records("images/photos") as store:
        for photo in dict.fromkeys(photos):
            if stored := store.get(key + photo.stamp):
                yield photo, decoder.decode(stored)
            else:
                missing.append(photo)
        for photo, record in compute(missing) if missing else ():
            if record.cacheable:
                store.put(key + photo.stamp, msgspec.msgpack.encode(record))
            yield photo, record
