"""What `recs movies evaluate` compares, and how one method is scored on one fold."""

from functools import partial

import numpy as np

from recs_cli.core.errors import UsageError
from recs_cli.core.evaluation.experiment import Candidate, Plan
from recs_cli.core.evaluation.outcome import Outcome
from recs_cli.core.progress import Progress, silent
from recs_cli.movies.data.cuts import has_clock
from recs_cli.movies.data.dataset import Dataset
from recs_cli.movies.data.loading import load
from recs_cli.movies.evaluation import likeness, tasks
from recs_cli.movies.evaluation.splits import Folds, Split, cut_text, make_folds
from recs_cli.movies.models import methods
from recs_cli.movies.models.film_lists import film_lists
from recs_cli.movies.models.person_lists import personal_model, top_lists, used_up
from recs_cli.movies.settings import Settings
from recs_cli.storage.memo import latest
from recs_cli.storage.sources import existing

EXTERNAL = "file"
# Each task's main methods: the default first and the baseline last.
MAIN = {
    "users": (methods.FOR_PEOPLE, "ease", "cosine", "paper", "popular"),
    "items": (methods.FOR_FILMS, "fans", "cosine", "paper", "popular"),
    "likeness": (methods.FOR_FILMS, "fans", "ease", "cosine", "paper", "popular"),
    "ratings": (methods.FOR_RATINGS, "mf", "weighted", "paper", "mean"),
}
_BLOCKS = (
    "neighbours",
    "fans",
    "likeness",
    "ease",
    "blend",
    "trending",
    "sequence",
    "als",
    "similar_users",
    "mf",
    "bayes",
)
# The folds in use stay in memory with all that is fitted to them, for the runs of a sweep to share.
_FOLDS = "movies/folds"


def plan(settings: Settings, progress: Progress = silent) -> Plan[Settings]:
    """The methods, folds and metrics of the evaluation that the settings ask for."""
    options, task = settings.evaluate, settings.evaluate.task
    if not settings.k and task != "ratings":
        raise UsageError("An evaluation needs a --k of 1 or more.")
    for name in ("model", "recent", "exclusions"):
        if getattr(settings, name):
            raise UsageError(f"An evaluation fits its own models to --data, so it takes no {name}.")
    if task == "likeness":
        data = load(settings, progress)
        baseline = _candidate(data, task, MAIN[task][-1])
        return likeness.plan(settings, data, _candidates(data, settings), baseline)
    if options.pairs or options.hide:
        raise UsageError("--pairs and --hide go with --task likeness.")
    fresh = make_folds(settings, progress)
    folds = latest(_FOLDS, fresh.key, lambda: fresh)
    data, parts = folds.data, folds.scored(options.max_ratings)
    candidates = _candidates(data, settings)
    if options.recommendations:
        candidates.append(Candidate({"method": EXTERNAL}, ignores=_BLOCKS))
    notes = list(data.notes)
    if any(settings.value("filters").values()):
        notes.append("An evaluation ranks all films, so `filters` were not used.")
    if data.scale.amounts and settings.liked_from is None and folds.kind != "files":
        notes.append("In each fold, the least amount that is a like comes from the training part.")
    if len(parts) < folds.count:
        notes.append(f"Scored on {len(parts)} of {folds.count} folds (evaluate.max_ratings).")
    ranking, simplest = task != "ratings", MAIN[task][-1]
    if task == "users" and folds.cut == "future":
        simplest = methods.baseline_for(data)
    if folds.moments:
        cuts = ", ".join(map(cut_text, folds.moments))
        notes.append(f"Cut at {cuts}. 'New' users have no rating before it.")
    return Plan(
        data=data.describe(),
        query={"task": task, "split": folds.kind, "folds": len(parts)}
        | ({"cuts": list(map(cut_text, folds.moments))} if folds.moments else {}),
        title=f"Task {task}, {folds.kind} split" + (f", top {settings.k}" if ranking else ""),
        candidates=candidates,
        baseline=_candidate(data, task, simplest),
        parts=parts,
        score=partial(_score, folds.key),
        metric="ndcg" if ranking else "rmse",
        shown=_shown(settings, folds),
        notes=notes,
    )


def _shown(settings: Settings, folds: Folds) -> tuple[str, ...]:
    """The table's columns after the main metric."""
    options, future = settings.evaluate, folds.cut == "future"
    if options.task == "ratings":
        return ("mae", "rmse_new") if future else ("mae",)
    if options.sweep:
        return ("coverage",)
    if options.cutoffs:
        return tuple(f"ndcg@{cutoff}" for cutoff in options.cutoffs)
    if future and options.task == "users":
        return ("recall", "users", "ndcg_new", "new_users")
    return ("recall", "coverage", "matching_ratio")


def _candidates(data: Dataset, settings: Settings) -> list[Candidate]:
    options = settings.evaluate
    names = [name.lower() for name in options.methods] or _main_methods(data, options.task)
    return [_candidate(data, options.task, name) for name in dict.fromkeys(names)]


def _main_methods(data: Dataset, task: str) -> list[str]:
    able = task == "ratings" or data.catalogue.genre_names
    names = [name for name in MAIN[task] if able or not methods.METHODS[name].needs_genres]
    if task == "users" and has_clock(data):
        names.insert(-1, "trending")
    return names


def _candidate(data: Dataset, task: str, name: str) -> Candidate:
    if task == "ratings":
        uses = methods.predictor_for(data, name).blocks
    else:
        method = methods.method_for(data, name)
        uses = method.blocks
        if task == "users" and not method.fit_for_people:
            uses += ("neighbours",)
    ignores = tuple(block for block in _BLOCKS if block not in uses)
    return Candidate({"method": name}, {"method": name}, name == MAIN[task][0], ignores)


def _score(
    key: str, settings: Settings, candidate: Candidate, fold: int, validation: bool
) -> Outcome:
    folds = latest(_FOLDS, key, lambda: make_folds(settings))
    split, name = folds.split(fold, validation), candidate.labels["method"]
    if not settings.blend.validation:
        settings = settings.change({"blend.validation": folds.cut})

    def scored(settings: Settings) -> Outcome:
        if name == EXTERNAL:
            return _score_file(split, settings, fold, folds.count)
        return _score_method(split, settings, name)

    outcome = scored(settings)
    if settings.evaluate.task == "items":  # here a longer list need not start with the shorter one
        for cutoff in settings.evaluate.cutoffs:
            outcome.samples |= tasks.at_cutoff(
                scored(settings.change({"k": cutoff})).samples, cutoff
            )
    return outcome


def _score_method(split: Split, settings: Settings, name: str) -> Outcome:
    train, task = split.train, settings.evaluate.task
    if task == "ratings":
        predict = methods.PREDICTORS[name].fit(train, settings).score
        return tasks.score_ratings(split, settings, predict)
    if task == "items":
        lists = partial(film_lists, train, settings, name, find_matches=True)
        return tasks.score_items(split, settings, lists)
    model = personal_model(train, settings, name, train.histories)

    def lists_for(users: np.ndarray) -> np.ndarray:
        people = train.histories.take(users)
        unwanted = [used_up(train, settings, people)]
        return top_lists(model, people, tasks.list_depth(settings), unwanted=unwanted)[0]

    return tasks.score_users(split, settings, lists_for)


def _score_file(split: Split, settings: Settings, fold: int, folds: int) -> Outcome:
    from recs_cli.movies.evaluation.external import ExternalLists

    path = existing(str(settings.evaluate.recommendations))
    external, task = ExternalLists(path, split.train, settings, fold, folds), settings.evaluate.task
    if task == "users":
        outcome = tasks.score_users(split, settings, external.lists_for_users)
    elif task == "items":
        outcome = tasks.score_items(split, settings, external.lists_for_films)
    else:
        outcome = tasks.score_ratings(split, settings, external.predictions)
    outcome.notes += external.notes
    return outcome
