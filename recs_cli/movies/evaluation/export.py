"""The rows of an evaluation's splits, so that another tool can train on the same ratings."""

from collections.abc import Iterator

import numpy as np

from recs_cli.core.errors import UsageError
from recs_cli.core.maths.sparse import blocks
from recs_cli.core.progress import Progress, silent
from recs_cli.core.report import Row
from recs_cli.movies.data.dataset import Dataset
from recs_cli.movies.evaluation.splits import make_folds
from recs_cli.movies.settings import Settings


def split_files(
    settings: Settings, progress: Progress = silent
) -> Iterator[tuple[str, Iterator[Row]]]:
    """A name and the rows for each scored fold's training and test events, unmerged."""
    if settings.evaluate.train or settings.evaluate.test:
        raise UsageError("--train and --test are files already: there is no split to export.")
    folds = make_folds(settings, progress)
    data = folds.data
    for fold in folds.scored(settings.evaluate.max_ratings):
        for part, kept in zip(("train", "test"), folds.parts(fold), strict=True):
            yield f"fold{fold}-{part}.csv", _rating_rows(data, kept)


def _rating_rows(data: Dataset, kept: np.ndarray) -> Iterator[Row]:
    rows, users, films = data.events.rows, list(data.user_ids), list(data.catalogue.ids)
    owners, times = rows.entry_rows(), data.events.times
    header = "amount" if data.scale.amounts else "rating"
    for entries in blocks(np.flatnonzero(kept), 64):
        columns = {
            "user": [users[user] for user in owners[entries].tolist()],
            "item": [films[film] for film in rows.columns[entries].tolist()],
        }
        if data.graded:
            columns[header] = rows.values[entries].astype(float).round(6).tolist()
        if times is not None:
            columns["timestamp"] = times[entries].tolist()
        for values in zip(*columns.values(), strict=True):
            yield dict(zip(columns, values, strict=True))
