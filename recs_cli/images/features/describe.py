"""From photos to feature vectors, through a cache that holds a record for each photo."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

import msgspec
import numpy as np
from numpy.typing import NDArray

from recs_cli.core.errors import DataError
from recs_cli.core.maths.vectors import unit
from recs_cli.core.parallel import run_jobs
from recs_cli.core.progress import Progress
from recs_cli.core.text import first_few, printable
from recs_cli.images.data.folders import PhotoFile
from recs_cli.images.features import visual_words as words
from recs_cli.images.features.recipe import Recipe, Record
from recs_cli.images.settings import Settings
from recs_cli.storage.cache import cached, digest
from recs_cli.storage.records import records

_JOB = 4  # photos in one job: few, so that cores finish together and an interruption loses little

Found = Iterator[tuple[PhotoFile, Record]]


@dataclass
class Features:
    """The usable photos of a list, in its order, and what is wrong with the others."""

    photos: list[PhotoFile]
    vectors: NDArray
    digests: list[str]
    positions: list[tuple[float, float] | None]
    problems: dict[PhotoFile, str]

    def require_some(self) -> None:
        if not self.photos:
            raise none_usable(self.problems)


def problem_notes(problems: dict[PhotoFile, str]) -> list[str]:
    """A line for each kind of problem, naming its photos."""
    paths: dict[str, list[str]] = {}
    for photo, problem in problems.items():
        paths.setdefault(problem, []).append(printable(photo.path))
    return [f"Skipped {first_few(named, 50)}: {problem}." for problem, named in paths.items()]


def none_usable(problems: dict[PhotoFile, str]) -> DataError:
    named = [f"{photo.path} ({problem})" for photo, problem in problems.items()]
    return DataError(f"No photo can be used: {first_few(named)}.")


def extracted(photos: Iterable[PhotoFile], settings: Settings, progress: Progress) -> Found:
    """Each photo's record, in no set order and one at a time, so that memory stays flat."""
    recipe = Recipe.of(settings)

    def compute(missing: list[PhotoFile]) -> Found:
        from recs_cli.images.features.extractors import extract

        if recipe.network and not settings.cluster:
            recipe.network.load(progress)
        jobs = [(recipe, missing[at : at + _JOB]) for at in range(0, len(missing), _JOB)]
        made = chain.from_iterable(run_jobs(extract, jobs, settings, threads=True))
        for done, pair in enumerate(zip(missing, made, strict=True), 1):
            yield pair
            progress("Reading photos", done, len(missing))

    return _remembered(recipe.key, photos, compute)


def surveyed(photos: Iterable[PhotoFile], settings: Settings, progress: Progress) -> Found:
    """`extracted`, less the features: it is much quicker to read again."""

    def compute(missing: list[PhotoFile]) -> Found:
        for photo, record in extracted(missing, settings, progress):
            yield photo, msgspec.structs.replace(record, data=b"", levels=b"")

    return _remembered(f"{Recipe.of(settings).key} survey", photos, compute)


class Describer:
    """Gives photos their vectors. A vocabulary, where one is needed, comes from `gallery` alone."""

    def __init__(
        self, gallery: Sequence[PhotoFile], settings: Settings, progress: Progress
    ) -> None:
        self._gallery, self._settings, self._progress = gallery, settings, progress
        self._bag = {"sift": settings.sift, "conv": settings.conv}.get(settings.features or "")

    def describe(self, photos: Sequence[PhotoFile]) -> Features:
        settings = self._settings
        found = (
            self._histograms(photos) if self._bag else extracted(photos, settings, self._progress)
        )
        of = dict(found)
        usable = [photo for photo in photos if not of[photo].problem]
        rows = [of[photo].values for photo in usable]
        vectors = np.array(rows, np.float32) if rows else np.empty((0, 1, 0), np.float32)
        if settings.features == "embedding" and rows:
            weights = np.array([[1], [settings.embedding.patch_weight]], np.float32)
            vectors = unit(vectors) * (weights / np.linalg.norm(weights))
        return Features(
            usable,
            vectors.reshape(len(rows), vectors.shape[1] * vectors.shape[2]),
            [of[photo].digest for photo in usable],
            [of[photo].position for photo in usable],
            {photo: of[photo].problem for photo in photos if of[photo].problem},
        )

    def _histograms(self, photos: Sequence[PhotoFile]) -> Found:
        assert self._bag
        settings, bag = self._settings, self._bag
        stamps = [photo.stamp for photo in self._gallery]
        key = [Recipe.of(settings).key, stamps, bag.words, settings.seed]
        learned = cached("images/vocabularies", key, lambda: self._learn(bag.words))

        def compute(missing: list[PhotoFile]) -> Found:
            for photo, record in extracted(missing, settings, self._progress):
                if not record.problem:
                    counts = words.histogram(record.values, record.heights, learned["words"], bag)
                    record = record.holding(counts[None].astype(np.float16))
                yield photo, record

        return _remembered(digest([key[0], learned["name"], bag]), photos, compute)

    def _learn(self, size: int) -> dict[str, object]:
        each = -(-words.SAMPLE // len(self._gallery))
        samples, problems = {}, {}
        for photo, record in extracted(self._gallery, self._settings, self._progress):
            if record.problem:
                problems[photo] = record.problem
            else:  # seeded by the photo's content, so that its name and place don't matter
                random = np.random.default_rng([self._settings.seed, int(record.digest, 16)])
                samples[record.digest] = random.permutation(record.values)[:each].copy()
        if not samples:
            raise none_usable(problems)
        self._progress("Learning visual words", 0, 1)
        descriptors = np.concatenate(list(samples.values()))
        vocabulary = words.learn_vocabulary(descriptors, size, self._settings.seed)
        self._progress("Learning visual words", 1, 1)
        return {"words": vocabulary, "name": digest(vocabulary.tobytes())}


def _remembered(
    key: str, photos: Iterable[PhotoFile], compute: Callable[[list[PhotoFile]], Found]
) -> Found:
    """The records that the cache has under `key`, and then the others as they are computed."""
    decoder, missing = msgspec.msgpack.Decoder(Record), []
    with records("images/photos") as store:
        for photo in dict.fromkeys(photos):
            if stored := store.get(key + photo.stamp):
                yield photo, decoder.decode(stored)
            else:
                missing.append(photo)
        for photo, record in compute(missing) if missing else ():
            if record.lasting:
                store.put(key + photo.stamp, msgspec.msgpack.encode(record))
            yield photo, record
