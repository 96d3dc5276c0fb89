"""What goes into a model's file: the fitted records, and the histories or counts in their place."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from msgspec import field
from msgspec.structs import asdict, replace

from recs_cli.core.errors import UsageError
from recs_cli.core.maths.ranking import top_k
from recs_cli.core.maths.sparse import SparseRows
from recs_cli.core.threads import in_threads
from recs_cli.movies.data import lookup
from recs_cli.movies.data.cuts import has_clock
from recs_cli.movies.data.dataset import Dataset
from recs_cli.movies.data.model_file import save_model, without_histories
from recs_cli.movies.data.pair_counts import Counts, PairCounts
from recs_cli.movies.data.scale import RatingScale
from recs_cli.movies.models.hybrid import model as hybrid
from recs_cli.movies.models.methods import METHODS
from recs_cli.movies.models.paper import association
from recs_cli.movies.models.parts.cooccurrence import Cooccurrence
from recs_cli.movies.models.parts.interest import Interest
from recs_cli.movies.settings import Settings
from recs_cli.storage.packing import Record

MIN_PEOPLE = 5  # behind each film's ratings, count and sequence in a model without histories
_ALL_PAIRS_UP_TO = 11_000  # films
_MOST_PAIRS = 30_000_000  # of each kind, with more films than that
_SOME_PAIRS = (
    "There are too many pairs of films to keep, so each film has those that share most people "
    "with it."
)


def pooled(data: Dataset) -> Dataset:
    """The data for a model without histories: none of the ratings of a film with few raters.

    Whatever is fitted to such a film describes those few people.
    """
    kept = data.counts[data.by_user.columns] >= MIN_PEOPLE
    if not kept.any():
        raise UsageError(
            f"--without-histories needs films with {MIN_PEOPLE} raters or more, and {data.name} "
            "has none."
        )
    return replace(data.only(kept), min_people=MIN_PEOPLE, read_content=lambda: data.content)


def save_whole(path: Path, data: Dataset, settings: Settings, methods: list[str]) -> int:
    """Write a model with every user's history. Returns the file's size."""
    return save_model(path, data, settings, _records(data, settings, methods), methods)


def save_pooled(
    path: Path,
    data: Dataset,
    common: Dataset,
    settings: Settings,
    methods: list[str],
    notes: list[str],
) -> int:
    """Write a model of `common`, which is `pooled(data)`, without histories. Returns its size."""
    records = _records(common, settings, methods)
    # hybrid favours a film with no ratings as new. Those left out here are only obscure.
    parameters, traits = records["traits"]
    actual = hybrid.traits(data, settings.likeness.few_ratings)
    records["traits"] = parameters, traits._replace(known=actual.known, leaning=actual.leaning)

    rated = common.by_user
    liked = rated.where(rated.values >= data.liked_from)
    counts = (Counts.of(_pair_counts(rows, settings, notes)) for rows in (liked, rated))
    bare = without_histories(data, PairCounts(*counts))
    return save_model(path, bare, settings, records, methods)


class _Recorder(Dataset, frozen=True):
    """Keeps the fitted records that are asked for, but not those that only go into them."""

    records: dict[str, Any] = field(default_factory=dict)
    building: list[str] = field(default_factory=list)

    def fitted(
        self, name: str, parameters: list[Any], shape: type[Record], build: Callable[[], Record]
    ) -> Record:
        asked = not self.building
        self.building.append(name)
        record = super().fitted(name, parameters, shape, build)
        self.building.remove(name)
        if asked:
            self.records[name] = parameters, record
        return record


def _records(data: Dataset, settings: Settings, methods: list[str]) -> dict[str, Any]:
    """By name, each record that a query with these methods needs, with its parameters."""
    recorder = _Recorder(**asdict(data))
    _ = recorder.likes, recorder.content
    for fit_record in (has_clock, Interest.of, lookup.names):
        fit_record(recorder)
    association.linked(recorder, settings.rules)
    if settings.rules.support is not None:  # for the note on a film that no rule reaches
        association.mine(recorder, settings.rules, 2)
    for name in methods:
        METHODS[name].fit(recorder, settings)
    return recorder.records


def _pair_counts(ratings: SparseRows, settings: Settings, notes: list[str]) -> Iterator[np.ndarray]:
    """For each film, the people that it shares with each other film, or 0 if they are few.

    A large catalogue keeps each film's highest counts.
    """
    by_user, film_count = ratings.with_values(np.ones(len(ratings.values))), ratings.width
    products = Cooccurrence(by_user, by_user.transposed(), RatingScale(0, 1), 0, None)
    rows = products.rows(np.arange(film_count), partial(in_threads, settings=settings))
    room = _MOST_PAIRS
    for film, shared in enumerate(rows):
        row, most = np.where(shared >= MIN_PEOPLE, shared, 0), room // (film_count - film)
        if film_count > _ALL_PAIRS_UP_TO and np.count_nonzero(row) > most:
            strongest = top_k(row, most)
            row = np.bincount(strongest, row[strongest], film_count)
            if _SOME_PAIRS not in notes:
                notes.append(_SOME_PAIRS)
        room -= int(np.count_nonzero(row))
        yield row
