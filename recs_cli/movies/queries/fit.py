"""`fit`: saves a model, or the films' vectors, and shows the mix that `blend` found."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, fields
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from recs_cli.core.errors import UsageError
from recs_cli.core.maths.ranking import top_k
from recs_cli.core.maths.sparse import SparseRows
from recs_cli.core.report import Column, Report
from recs_cli.core.threads import in_threads
from recs_cli.movies.data import lookup
from recs_cli.movies.data.cuts import has_clock
from recs_cli.movies.data.dataset import Dataset
from recs_cli.movies.data.model_file import FORMAT, save_model, without_histories
from recs_cli.movies.data.pair_counts import Counts, PairCounts
from recs_cli.movies.data.scale import RatingScale
from recs_cli.movies.models.methods import FOR_FILMS, FOR_PEOPLE, METHODS, baseline_for, method_for
from recs_cli.movies.models.paper import association
from recs_cli.movies.models.parts.cooccurrence import Cooccurrence
from recs_cli.movies.models.parts.interest import Interest
from recs_cli.movies.queries.rows import new_report
from recs_cli.movies.settings import Settings
from recs_cli.storage.atomic import saving
from recs_cli.storage.packing import Record

# A model without histories keeps all pairs of so many films, and beyond that so many of each kind.
_ALWAYS_WHOLE = 11_000
_MOST_PAIRS = 30_000_000
_SOME_PAIRS = (
    "There are too many pairs of films to keep, so each film has those that share most people "
    "with it. Lists for a film may differ a little from the data's."
)


@dataclass(frozen=True, eq=False)
class _Noting(Dataset):
    """Notes the fitted records that a query asks for, but not those that only go into them."""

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


def fit_report(
    data: Dataset, settings: Settings, save: Path | None, histories: bool, vectors: Path | None
) -> Report:
    """A row for each term of the blend. The files are written before it is returned."""
    if not (histories or save):
        raise UsageError("--without-histories goes with --save FILE.")
    report = new_report(data, settings, "movies fit")
    report.title = "The weights of blend"
    report.columns = [Column("term"), Column("weight", format="{:.2f}")]
    chosen = (settings.method or FOR_PEOPLE).lower()
    if not (method_for(data, chosen).portable or histories):
        able = ", ".join(name for name, method in METHODS.items() if method.portable)
        raise UsageError(f"--method {chosen} needs the histories. These do not: {able}.")
    weights = METHODS[FOR_PEOPLE].fit(data, settings).weights  # type: ignore[attr-defined]
    report.results = [{"term": term, "weight": weight} for term, weight in weights.items()]
    if save:
        methods = list(dict.fromkeys([FOR_PEOPLE, FOR_FILMS, baseline_for(data), chosen]))
        size = _save(data, settings, save, methods, histories, report.notes)
        report.query = {"save": str(save), "histories": histories}
        report.scores = {"version": FORMAT.version, "bytes": size}
        held = "with every user's id and history" if histories else "without users' histories"
        report.notes.append(f"Wrote {save}, {held}.")
    if vectors:
        _write_vectors(data, settings, vectors)
        report.notes.append(f"Wrote {vectors}.")
    return report


def _save(
    data: Dataset,
    settings: Settings,
    path: Path,
    methods: list[str],
    histories: bool,
    notes: list[str],
) -> int:
    noting = _Noting(**{each.name: getattr(data, each.name) for each in fields(data)})
    _ = noting.likes, noting.content, has_clock(noting), Interest.of(noting), lookup.names(noting)
    association.linked(noting, settings.rules)
    for name in methods:
        METHODS[name].fit(noting, settings)
    if not histories:
        likes = data.by_user.where(data.by_user.values >= data.liked_from)
        pairs = (Counts.of(_shared(rows, settings, notes)) for rows in (likes, data.by_user))
        data = without_histories(data, PairCounts(*pairs))
    return save_model(path, data, settings, noting.records, methods)


def _shared(marks: SparseRows, settings: Settings, notes: list[str]) -> Iterator[np.ndarray]:
    """For each film, the users that it shares with each other. Large data keeps the highest."""
    by_user, count = marks.with_values(np.ones(len(marks.values))), marks.width
    products = Cooccurrence(by_user, by_user.transposed(), RatingScale(0, 1), 0, None)
    rows = products.rows(np.arange(count), partial(in_threads, settings=settings))
    if count <= _ALWAYS_WHOLE:
        yield from rows
        return
    room = _MOST_PAIRS
    for film, row in enumerate(rows):
        most = room // (count - film)
        if np.count_nonzero(row) > most:
            strongest = top_k(row, most)
            row = np.bincount(strongest, row[strongest], count)
            if _SOME_PAIRS not in notes:
                notes.append(_SOME_PAIRS)
        room -= int(np.count_nonzero(row))
        yield row


def _write_vectors(data: Dataset, settings: Settings, path: Path) -> None:
    import pyarrow as pa
    from pyarrow import parquet

    vectors = METHODS[FOR_FILMS].fit(data, settings).tastes  # type: ignore[attr-defined]
    films, width = data.catalogue, vectors.shape[1]
    table = pa.table(
        {
            "id": list(films.ids),
            "title": [films.full_title(film) for film in range(data.film_count)],
            "ratings": data.counts,
            "vector": pa.FixedSizeListArray.from_arrays(pa.array(vectors.ravel()), width),
        }
    )
    with saving(path) as file:
        parquet.write_table(table, file)
