"""What `recs movies evaluate` compares, and how one method is scored on one fold."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from recs_cli.core.errors import UsageError
from recs_cli.core.evaluation.experiment import Candidate, Plan
from recs_cli.core.evaluation.outcome import Outcome
from recs_cli.core.maths.sparse import blocks
from recs_cli.core.progress import Progress, silent
from recs_cli.core.report import Row
from recs_cli.movies.data.dataset import Dataset
from recs_cli.movies.evaluation import tasks as scoring
from recs_cli.movies.evaluation.splits import Folds, Split, make_folds
from recs_cli.movies.models import methods
from recs_cli.movies.queries import predict as prediction
from recs_cli.movies.queries.for_person import top_lists
from recs_cli.movies.settings import Settings
from recs_cli.storage.sources import existing

OUTSIDE = "file"
# Each task's main methods: the default first and the baseline last.
MAIN = {
    "users": (methods.FOR_PEOPLE, "ease", "cosine", "paper", "popular"),
    "items": (methods.FOR_FILMS, "fans", "cosine", "paper", "popular"),
    "ratings": (prediction.FOR_RATINGS, "mf", "weighted", "paper", "mean"),
}
_BLOCKS = ("neighbours", "fans", "hybrid", "ease", "blend", "similar_users", "mf", "bayes")

# The folds in use, with all that has been fitted to them: what the runs of a sweep share.
_current: dict[str, Folds] = {}


def plan(settings: Settings, progress: Progress = silent) -> Plan[Settings]:
    options, task = settings.evaluate, settings.evaluate.task
    if not settings.k and task != "ratings":
        raise UsageError("An evaluation needs a --k of 1 or more.")
    if any(settings.value("filters").values()):
        raise UsageError("An evaluation ranks all films, so it takes no filters.")
    folds = _kept(make_folds(settings, progress))
    data, parts = folds.data, folds.scored(options.max_ratings)
    names = [name.lower() for name in options.methods] or _main_methods(data, task)
    candidates = [_candidate(data, task, name) for name in dict.fromkeys(names)]
    if options.recommendations:
        candidates.append(Candidate({"method": OUTSIDE}, ignores=_BLOCKS))
    notes = list(data.notes)
    if len(parts) < folds.count:
        notes.append(f"Scored on {len(parts)} of {folds.count} folds (evaluate.max_ratings).")
    ranking = task != "ratings"
    shown = ("coverage",) if options.sweep else ("recall", "coverage", "matching_ratio")
    return Plan(
        data=data.describe(),
        query={"task": task, "split": folds.kind, "folds": len(parts)},
        title=f"Task {task}, {folds.kind} split" + (f", top {settings.k}" if ranking else ""),
        candidates=candidates,
        baseline=_candidate(data, task, MAIN[task][-1]),
        parts=parts,
        score=partial(_score, folds.key),
        metric="ndcg" if ranking else "rmse",
        shown=shown if ranking else ("mae",),
        notes=notes,
    )


def split_files(
    settings: Settings, progress: Progress = silent
) -> Iterator[tuple[str, Iterator[Row]]]:
    """A name and the rows for each scored fold's training and test ratings."""
    if settings.evaluate.train or settings.evaluate.test:
        raise UsageError("--train and --test are files already: there is no split to export.")
    folds = _kept(make_folds(settings, progress))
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


def _main_methods(data: Dataset, task: str) -> list[str]:
    able = task == "ratings" or data.catalogue.genre_names
    return [name for name in MAIN[task] if able or not methods.METHODS[name].by_genres]


def _candidate(data: Dataset, task: str, name: str) -> Candidate:
    if task == "ratings":
        uses = prediction.predictor_for(data, name).uses
    else:
        method = methods.method_for(data, name)
        uses = (*method.uses, *(["neighbours"] if task == "users" and not method.fit else []))
    ignores = tuple(block for block in _BLOCKS if block not in uses)
    return Candidate({"method": name}, {"method": name}, name == MAIN[task][0], ignores)


def _kept(folds: Folds) -> Folds:
    kept = _current.get(folds.key, folds)
    _current.clear()
    _current[folds.key] = kept
    return kept


def _score(
    key: str, settings: Settings, candidate: Candidate, fold: int, validation: bool
) -> Outcome:
    folds = _current.get(key) or _kept(make_folds(settings))
    split, name = folds.split(fold, validation), candidate.labels["method"]
    if name == OUTSIDE:
        return _score_file(split, settings, fold, folds.count)
    train, task = split.train, settings.evaluate.task
    if task == "ratings":
        predict = partial(prediction.PREDICTORS[name].predict, train, settings)
        return scoring.score_ratings(split, settings, predict)
    if task == "items":
        lists = partial(methods.film_lists, train, settings, name, matching=True)
        return scoring.score_items(split, settings, lists)
    model = methods.personal_model(train, settings, name, train.by_user)

    def lists_for(users: np.ndarray) -> np.ndarray:
        return top_lists(model, train.by_user.take(users), users[:0], settings.k)[0]

    return scoring.score_users(split, settings, lists_for)


def _score_file(split: Split, settings: Settings, fold: int, folds: int) -> Outcome:
    from recs_cli.movies.evaluation.external import Outside

    path = existing(str(settings.evaluate.recommendations))
    outside, task = Outside(path, split.train, settings, fold, folds), settings.evaluate.task
    if task == "users":
        outcome = scoring.score_users(split, settings, outside.lists_for_users)
    elif task == "items":
        outcome = scoring.score_items(split, settings, outside.lists_for_films)
    else:
        outcome = scoring.score_ratings(split, settings, outside.predictions)
    outcome.notes += outside.notes
    return outcome
