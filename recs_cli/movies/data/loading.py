"""From `--data` to a Dataset: through the cache when the files have been read before."""

from __future__ import annotations

from pathlib import Path

import numpy as np

from recs_cli.core.errors import UsageError
from recs_cli.core.maths.sparse import SparseRows
from recs_cli.core.progress import Progress, silent
from recs_cli.movies.data.catalogue import Catalogue
from recs_cli.movies.data.dataset import LIKE, Arrays, Dataset
from recs_cli.movies.readers import discovery as files
from recs_cli.movies.settings import Settings
from recs_cli.storage.cache import cached, digest
from recs_cli.storage.datasets.registry import SAMPLE, Located, locate
from recs_cli.storage.sources import Source, existing, fingerprint


def load(settings: Settings, progress: Progress = silent) -> Dataset:
    place = locate(settings.data, settings.system, progress)
    ratings, catalogue = files.ratings_and_catalogue(place.path)
    return _opened(place, ratings, catalogue, None, settings, progress)[0]


def load_pair(settings: Settings, progress: Progress = silent) -> tuple[Dataset, np.ndarray]:
    """`evaluate.train` and `evaluate.test` as one data set, and which entries are the test's.

    The catalogue is that of `data`, if any is named, or else the one beside the training file.
    """
    options = settings.evaluate
    if not (options.train and options.test):
        raise UsageError("Give both --train and --test.")
    train, test = existing(options.train).absolute(), existing(options.test).absolute()
    ratings, catalogue = files.ratings_and_catalogue(train)
    if settings.data.lower() != SAMPLE:
        named = locate(settings.data, settings.system, progress)
        catalogue = files.ratings_and_catalogue(named.path)[1] or catalogue
    data, arrays = _opened(Located(train.name, train), ratings, catalogue, test, settings, progress)
    return data, arrays["tested"]


def identity(source: Source) -> list[str]:
    """Changes whenever the file does."""
    if isinstance(source, Path):
        return [fingerprint(source)]
    return [fingerprint(Path(str(source.root.filename))), source.at]


def _opened(
    place: Located,
    ratings: Source,
    catalogue: Source | None,
    test: Source | None,
    settings: Settings,
    progress: Progress,
) -> tuple[Dataset, Arrays]:
    def read() -> Arrays:
        from recs_cli.movies.readers.ratings import read_ratings

        return read_ratings(ratings, catalogue, test, settings, progress)

    if settings.catalogue:
        catalogue = existing(settings.catalogue).absolute()
    key = [
        [source and identity(source) for source in (ratings, catalogue, test)],
        settings.reading(),
    ]
    arrays = cached("movies/data", key, read)
    ids, user_ids, notes = arrays["ids"], arrays["user_ids"], [*place.notes, *arrays["notes"]]
    liked_from = arrays["liked_from"] if settings.liked_from is None else settings.liked_from
    low, high = arrays["scale"]
    floor = min(low, 0)
    if settings.liked_from is None and arrays["graded"] and not 3 < liked_from <= 4:
        notes.append(
            f"Ratings run from {low:g} to {high:g}, so a like is {liked_from:g} or more "
            "(--liked-from)."
        )
    data = Dataset(
        name=place.name,
        simulated=place.sample,
        catalogue=Catalogue(
            ids, arrays.get("titles", ids), arrays["years"], arrays["genre_names"], arrays["genres"]
        ),
        user_ids=user_ids,
        by_user=SparseRows.unpack(arrays, "by_user", len(ids)),
        by_film=SparseRows.unpack(arrays, "by_film", len(user_ids)),
        times=arrays.get("time"),
        graded=arrays["graded"],
        scale=(low, high),
        full_marks=floor + (arrays["liked_from"] - floor) / LIKE,
        liked_from=liked_from,
        notes=notes,
        key=digest(key),
        progress=progress,
    )
    return data, arrays
