"""From `--data` to a Dataset: through the cache when the files have been read before."""

from __future__ import annotations

from functools import cache
from pathlib import Path

import numpy as np

from recs_cli.core.errors import UsageError
from recs_cli.core.progress import Progress, silent
from recs_cli.movies.data.content import Content
from recs_cli.movies.data.dataset import Dataset
from recs_cli.movies.data.parsed import ParsedFiles
from recs_cli.movies.readers.discovery import id_map_beside, ratings_and_catalogue
from recs_cli.movies.settings import Settings
from recs_cli.storage.cache import cached_record, digest
from recs_cli.storage.datasets.locate import SAMPLE, Located, locate
from recs_cli.storage.sources import Source, existing, fingerprint


def load_or_open(settings: Settings, progress: Progress = silent) -> tuple[Dataset, Settings]:
    """The data or the saved model that a query asks, and the settings to ask it with."""
    if not settings.model:
        return load(settings, progress), settings
    from recs_cli.movies.data.model_file import open_model

    return open_model(settings, progress)


def load(settings: Settings, progress: Progress = silent) -> Dataset:
    """The data set that `settings.data` names."""
    place = locate(settings.data, settings.system, progress)
    ratings, catalogue = ratings_and_catalogue(place.path)
    return _open(place, ratings, catalogue, None, settings, progress)[0]


def load_pair(settings: Settings, progress: Progress = silent) -> tuple[Dataset, np.ndarray]:
    """`evaluate.train` and `evaluate.test` as one data set, and which events are the test's.

    The catalogue is that of `data`, if any is named, or else the one beside the training file.
    """
    options = settings.evaluate
    if not (options.train and options.test):
        raise UsageError("Give both --train and --test.")
    train, test = existing(options.train).absolute(), existing(options.test).absolute()
    ratings, catalogue = ratings_and_catalogue(train)
    if settings.data.lower() != SAMPLE:
        named = locate(settings.data, settings.system, progress)
        catalogue = ratings_and_catalogue(named.path)[1] or catalogue
    data, parsed = _open(Located(train.name, train), ratings, catalogue, test, settings, progress)
    assert parsed.tested is not None
    return data, parsed.tested


def identity(source: Source) -> list[str]:
    """Changes whenever the file does."""
    if isinstance(source, Path):
        return [fingerprint(source)]
    return [fingerprint(Path(str(source.root.filename))), source.at]


def _open(
    place: Located,
    ratings: list[Source],
    catalogue: Source | None,
    test: Source | None,
    settings: Settings,
    progress: Progress,
) -> tuple[Dataset, ParsedFiles]:
    from recs_cli.movies.readers.side_files import content_beside, links_beside

    def read() -> ParsedFiles:
        from recs_cli.movies.readers.ratings import read_ratings

        found = read_ratings(ratings, catalogue, id_map, test, settings, progress)
        if not links:
            return found
        from recs_cli.movies.readers.content import with_imdb_ids

        return found._replace(catalogue=with_imdb_ids(found.catalogue, links, settings))

    @cache
    def content() -> Content:
        from recs_cli.movies.readers.content import read_content

        return read_content(data, beside, named, settings)

    if settings.catalogue:
        catalogue = existing(settings.catalogue).absolute()
    links = catalogue and links_beside(catalogue)
    beside = content_beside(catalogue) if catalogue else []
    named = [existing(path).absolute() for path in settings.content]
    id_map = id_map_beside(ratings[0], catalogue)
    key = [
        [source and identity(source) for source in (*ratings, catalogue, id_map, test, links)],
        settings.reading(),
        settings.events,
        bool(test) and settings.include_seen,
    ]
    parsed = cached_record("movies/data", key, ParsedFiles, read)
    notes = [*place.notes, *parsed.notes]
    liked_from = parsed.usual_like if settings.liked_from is None else settings.liked_from
    low, high = parsed.lowest, parsed.highest
    plain = liked_from <= low if parsed.scale.amounts else 3 < liked_from <= 4
    if settings.liked_from is None and parsed.graded and not plain:
        notes.append(
            f"{'Amounts' if parsed.scale.amounts else 'Ratings'} run from {low:g} to {high:g}, "
            f"so a like is {liked_from:g} or more (--liked-from)."
        )
    data = Dataset(
        name=place.name,
        simulated=place.sample,
        catalogue=parsed.catalogue,
        user_ids=parsed.user_ids,
        by_user=parsed.by_user,
        by_film=parsed.by_film,
        times=parsed.times,
        unmerged=parsed.unmerged,
        graded=parsed.graded,
        rating_range=(low, high),
        scale=parsed.scale,
        liked_from=liked_from,
        notes=notes,
        key=digest([key, list(map(identity, [*beside, *named]))]),
        progress=progress,
        read_content=content if beside or named else None,
    )
    return data, parsed
