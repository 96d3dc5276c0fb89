"""Another tool's lists or predictions, to be scored on the same split as ours."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from msgspec.structs import replace

from recs_cli.core.errors import DataError
from recs_cli.core.maths.ranking import top_k_rows
from recs_cli.core.maths.sparse import SparseRows
from recs_cli.core.text import counted
from recs_cli.movies.data.dataset import MAX_RATINGS, Dataset
from recs_cli.movies.evaluation.tasks import list_depth
from recs_cli.movies.models.film_lists import FilmLists, Picker, pick_for
from recs_cli.movies.models.interface import Pairs
from recs_cli.movies.models.paper import association, matching
from recs_cli.movies.models.person_lists import used_up
from recs_cli.movies.readers.catalogue import IDS
from recs_cli.movies.readers.schema import USERS
from recs_cli.movies.settings import Settings
from recs_cli.storage.tables.lists import LIST_ROLES, list_scores, positions_of, rows_of_fold
from recs_cli.storage.tables.reader import Schema, Table, read_table

_SCHEMA = Schema(
    "recommendations",
    {
        "user": ("query", *USERS),
        "item": ("id", *IDS),
        **LIST_ROLES,
    },
    required=("user", "item"),
    positional=("user", "item", "score"),
    shared=("user", "item"),
    limit=MAX_RATINGS,
)


class ExternalLists:
    """One fold's rows of the file: for each query (a user, or a film), films with a score."""

    def __init__(
        self, path: Path, train: Dataset, settings: Settings, fold: int, folds: int
    ) -> None:
        self.train, self.settings = train, settings
        task = settings.evaluate.task
        schema = (
            replace(_SCHEMA, required=("user", "item", "score")) if task == "ratings" else _SCHEMA
        )
        table = read_table(path, schema, settings)
        query_ids = train.catalogue.ids if task == "items" else train.user_ids
        queries = positions_of(table, "user", query_ids)
        films = positions_of(table, "item", train.catalogue.ids)
        scores = list_scores(table, by_rank=task != "ratings")

        known = (queries >= 0) & (films >= 0)
        kept = np.flatnonzero(known & _in_fold(table, fold, folds))
        if not len(kept):
            raise DataError(f"No row of {table.name} has ids that are in {train.name}.")
        self.notes = list(table.notes)
        if unknown := int((~known).sum()):
            self.notes.append(
                f"{table.name}: dropped {counted(unknown, 'row')} with an unknown id."
            )
        kept = kept[np.argsort(-scores[kept], kind="stable")]  # of repeats, the best stands
        cells = queries[kept] * np.int64(train.film_count) + films[kept]
        self.cells, first = np.unique(cells, return_index=True)
        shape = len(query_ids), train.film_count
        self.rows = SparseRows.of(
            *np.divmod(self.cells, train.film_count), scores[kept[first]], shape
        )

    def lists_for_users(self, users: np.ndarray) -> np.ndarray:
        scores = self._dense(users)
        seen = used_up(self.train, self.settings, self.train.histories.take(users))
        scores[seen.entry_rows(), seen.columns] = -np.inf
        return top_k_rows(scores, list_depth(self.settings))

    def lists_for_films(self, films: np.ndarray, picker: Picker) -> Iterator[FilmLists]:
        links = association.linked(self.train, self.settings.rules)
        for film in films.tolist():
            scores, pick = self._dense(np.array([film]))[0], pick_for(picker, film)
            yield FilmLists(
                film, pick(scores), matching.matches(self.train, links, film, pick), scores
            )

    def predictions(self, pairs: Pairs) -> np.ndarray:
        users, films = pairs
        wanted = users * np.int64(self.train.film_count) + films
        places = np.minimum(np.searchsorted(self.cells, wanted), len(self.cells) - 1)
        return np.where(self.cells[places] == wanted, self.rows.values[places], np.nan)

    def _dense(self, queries: np.ndarray) -> np.ndarray:
        rows = self.rows.take(queries)
        scores = np.full((len(rows), rows.width), -np.inf)
        scores[rows.entry_rows(), rows.columns] = rows.values
        return scores


def _in_fold(table: Table, fold: int, folds: int) -> np.ndarray:
    rows = rows_of_fold(table, fold, folds, "Or score one fold, with --train and --test.")
    if table.has("fold") and not rows.any():
        raise DataError(f"{table.name} has no rows for fold {fold}. Folds count from 1.")
    if folds == 1 and not rows.all():
        raise DataError(f"{table.name} has several folds, and this split has one.")
    return rows
