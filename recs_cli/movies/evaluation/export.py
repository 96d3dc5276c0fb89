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
    """A name and the rows for each scored fold's training and test ratings."""
    if settings.evaluate.train or settings.evaluate.test:
        raise UsageError("--train and --test are files already: there is no split to export.")
    folds = make_folds(settings, progress)
    data = folds.data
    for fold in folds.scored(settings.evaluate.max_ratings):
        for part, kept in (("train", folds.numbers != fold), ("test", folds.numbers == fold)):
            yield f"fold{fold}-{part}.csv", _rating_rows(data, kept)


def _rating_rows(data: Dataset, kept: np.ndarray) -> Iterator[Row]:
    rows, users, films = data.by_user, list(data.user_ids), list(data.catalogue.ids)
    owners = rows.entry_rows()
    for entries in blocks(np.flatnonzero(kept), 64):
        columns = {
            "user": [users[user] for user in owners[entries].tolist()],
            "item": [films[film] for film in rows.columns[entries].tolist()],
        }
        if data.graded:
            columns["rating"] = rows.values[entries].astype(float).round(6).tolist()
        if data.times is not None:
            columns["timestamp"] = data.times[entries].tolist()
        for values in zip(*columns.values(), strict=True):
            yield dict(zip(columns, values, strict=True))
