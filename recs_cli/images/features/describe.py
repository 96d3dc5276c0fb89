"""Turns photos into feature vectors, one a photo, and says which photos could not be used."""

from collections.abc import Sequence

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from recs_cli.core.errors import DataError
from recs_cli.core.maths.vectors import unit
from recs_cli.core.progress import Progress
from recs_cli.core.text import first_few, printable
from recs_cli.images.data.folders import PhotoFile
from recs_cli.images.features import visual_words
from recs_cli.images.features.recipe import HISTOGRAM_CODE, Recipe, source_stamp
from recs_cli.images.features.store import PhotoRecords, cached_records, read_records
from recs_cli.images.settings import Settings
from recs_cli.storage.cache import cached, digest


class Features(Struct):
    """The usable photos of a list, in its order, and what is wrong with the others."""

    photos: list[PhotoFile]
    vectors: NDArray
    digests: list[str]
    positions: list[tuple[float, float] | None]
    layouts: list[bytes]
    problems: dict[PhotoFile, str]

    def require_usable(self) -> None:
        """Raise DataError if no photo could be used."""
        if not self.photos:
            raise none_usable(self.problems)


def problem_notes(problems: dict[PhotoFile, str]) -> list[str]:
    """A line for each kind of problem, naming its photos."""
    return [f"Skipped {first_few(paths, 50)}: {why}." for why, paths in _by_problem(problems)]


def none_usable(problems: dict[PhotoFile, str]) -> DataError:
    """The error for a folder in which every photo has a problem."""
    named = [f"{first_few(paths)} ({why})" for why, paths in _by_problem(problems)]
    return DataError(f"No photo can be used: {first_few(named, 3)}.")


def _by_problem(problems: dict[PhotoFile, str]) -> list[tuple[str, list[str]]]:
    paths: dict[str, list[str]] = {}
    for photo, problem in problems.items():
        paths.setdefault(problem, []).append(printable(photo.path))
    return list(paths.items())


class Describer:
    """Gives photos their vectors. A vocabulary, where one is needed, comes from `gallery` alone."""

    def __init__(
        self, gallery: Sequence[PhotoFile], settings: Settings, progress: Progress
    ) -> None:
        self._gallery, self._settings, self._progress = gallery, settings, progress
        self._bag = {"sift": settings.sift, "conv": settings.conv}.get(settings.features or "")

    def describe(self, photos: Sequence[PhotoFile]) -> Features:
        """The features of these photos, from the cache where it has them."""
        settings = self._settings
        found = (
            self._histograms(photos)
            if self._bag
            else read_records(photos, settings, self._progress)
        )
        record_of = dict(found)
        usable = [photo for photo in photos if not record_of[photo].problem]
        rows = [record_of[photo].values for photo in usable]
        vectors = np.array(rows, np.float32) if rows else np.empty((0, 1, 0), np.float32)
        if settings.features == "embedding" and rows:
            weights = np.array([[1], [settings.embedding.patch_weight]], np.float32)
            vectors = unit(vectors) * (weights / np.linalg.norm(weights))
        elif settings.features == "siglip":
            vectors = unit(vectors)
        return Features(
            usable,
            vectors.reshape(len(rows), vectors.shape[1] * vectors.shape[2]),
            [record_of[photo].digest for photo in usable],
            [record_of[photo].position for photo in usable],
            [record_of[photo].layout for photo in usable],
            {photo: record_of[photo].problem for photo in photos if record_of[photo].problem},
        )

    def _histograms(self, photos: Sequence[PhotoFile]) -> PhotoRecords:
        assert self._bag
        settings, bag = self._settings, self._bag
        stamps = [photo.stamp for photo in self._gallery]
        key = [Recipe.of(settings).key, stamps, bag.words, settings.seed]
        learned = cached("images/vocabularies", key, lambda: self._learn(bag.words))

        def compute(missing: list[PhotoFile]) -> PhotoRecords:
            for photo, record in read_records(missing, settings, self._progress):
                yield photo, visual_words.as_histogram(record, learned["words"], bag)

        made_by = [key[0], source_stamp(HISTOGRAM_CODE), learned["name"], bag]
        return cached_records(digest(made_by), photos, compute)

    def _learn(self, size: int) -> dict[str, object]:
        per_photo = -(-visual_words.SAMPLE // len(self._gallery))
        samples, problems = {}, {}
        for photo, record in read_records(self._gallery, self._settings, self._progress):
            if record.problem:
                problems[photo] = record.problem
            else:  # seeded by the photo's content, so that its name and place don't matter
                random = np.random.default_rng([self._settings.seed, int(record.digest, 16)])
                samples[record.digest] = random.permutation(record.values)[:per_photo].copy()
        if not samples:
            raise none_usable(problems)
        self._progress("Learning visual words", 0, 1)
        descriptors = np.concatenate(list(samples.values()))
        vocabulary = visual_words.learn_vocabulary(descriptors, size, self._settings.seed)
        self._progress("Learning visual words", 1, 1)
        return {"words": vocabulary, "name": digest(vocabulary.tobytes())}
