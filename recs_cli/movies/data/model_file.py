"""A saved model: the films, what was fitted to the ratings, and if wanted the ratings too."""

from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from msgspec.structs import replace

from recs_cli.core.keys import by_dotted_key
from recs_cli.core.maths.sparse import SparseRows
from recs_cli.core.progress import Progress
from recs_cli.movies.data.catalogue import Catalogue
from recs_cli.movies.data.dataset import Dataset, Saved
from recs_cli.movies.data.events import Events
from recs_cli.movies.data.pair_counts import PairCounts
from recs_cli.movies.data.scale import RatingScale
from recs_cli.movies.settings import Settings
from recs_cli.storage.cache import digest
from recs_cli.storage.packing import pack, unpack
from recs_cli.storage.saved import Format, damaged, read_saved, write_saved
from recs_cli.storage.sources import existing, stamp
from recs_cli.storage.texts import Texts

# tests/movies/test_saved_models.py fails when the layout changes and this version does not.
FORMAT = Format("recs movies", 1)
# The parameters that go with the file: those of the models, and of reading recent events.
_KEPT = (
    *("method", "liked_from", "include_seen", "seed", "neighbours", "events", "rules", "fans"),
    *("likeness", "ease", "blend", "trending", "sequence", "als"),
)


class _Contents(NamedTuple):
    """The fields without a comment are those of Dataset."""

    name: str
    simulated: bool
    catalogue: Catalogue
    user_ids: Texts
    by_user: SparseRows
    by_film: SparseRows
    times: np.ndarray | None
    unmerged: Events | None
    graded: bool
    rating_range: tuple[float, float]
    scale: RatingScale
    liked_from: float
    notes: list[str]
    pair_counts: PairCounts | None
    parameters: dict[str, Any]  # the settings that it was fitted with
    records: dict[str, str]  # by name, a digest of each fitted record's parameters
    methods: list[str]  # those that it was fitted for


_DATASET_FIELDS = _Contents._fields[: _Contents._fields.index("parameters")]


def save_model(
    path: Path, data: Dataset, settings: Settings, records: dict[str, Any], methods: list[str]
) -> int:
    """Write `data` and its fitted `records`, each with its parameters. Returns the file's size."""
    own = {name: getattr(data, name) for name in _DATASET_FIELDS}
    contents = _Contents(
        **own,
        parameters={key: settings.value(key) for key in _KEPT},
        records={name: digest(parameters) for name, (parameters, _) in sorted(records.items())},
        methods=methods,
    )
    values = pack(contents)
    for name, (_, record) in sorted(records.items()):
        values |= pack(record, f"{name}/")
    return write_saved(path, FORMAT, values)


def open_model(settings: Settings, progress: Progress) -> tuple[Dataset, Settings]:
    """The data of `settings.model`, and the settings with the model's own in place of defaults."""
    path = existing(str(settings.model)).absolute()
    values = read_saved(path, FORMAT)
    try:
        contents = unpack(_Contents, values)
    except KeyError:
        raise damaged(path) from None
    own = {name: getattr(contents, name) for name in _DATASET_FIELDS}
    settings = _with_parameters(settings, contents.parameters)
    saved = Saved(values, contents.records, contents.methods)
    data = Dataset(**own, key=digest(stamp(path)), progress=progress, saved=saved)
    if settings.liked_from not in (None, data.liked_from):
        data.need_histories("Another --liked-from")
        # All that was fitted rests on what a like is, except the films' content.
        saved = Saved(values, {"content": contents.records["content"]}, [])
        data = replace(data, liked_from=settings.liked_from, saved=saved)
    return data, settings


def without_histories(data: Dataset, pair_counts: PairCounts) -> Dataset:
    """The same films with no users. `by_film` keeps its rows' lengths, but not their entries."""
    empty = np.zeros(0, np.int32), np.zeros(0, np.float32)
    return replace(
        data,
        user_ids=Texts.of([]),
        by_user=SparseRows(np.zeros(len(data.by_user) + 1, np.int32), *empty, data.film_count),
        by_film=SparseRows(data.by_film.starts, *empty, data.by_film.width),
        times=None if data.times is None else data.times[:0],
        unmerged=None,
        notes=[],  # they may quote rows of the files
        pair_counts=pair_counts,
    )


def _with_parameters(settings: Settings, parameters: dict[str, Any]) -> Settings:
    """A parameter that this run changed stays changed. The others take the model's value."""
    now = by_dotted_key(settings.params())
    differing = {
        key: value
        for key, value in by_dotted_key(parameters).items()
        if now.get(key) != value and (key in now or key.startswith("events."))
    }
    if not differing:
        return settings
    usual = by_dotted_key(Settings.load().params())
    return settings.change({k: v for k, v in differing.items() if now.get(k) == usual.get(k)})
