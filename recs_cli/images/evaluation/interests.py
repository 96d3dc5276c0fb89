"""How well similar travellers predict a traveller's interest in styles that are hidden.

Each traveller in turn has half of the styles hidden. Neighbours are found by the other half,
and their profiles predict the hidden shares. This is the paper's last experiment.
"""

from functools import partial

import numpy as np
from numpy.typing import NDArray

from recs_cli.core.errors import DataError, UsageError, unknown_choice
from recs_cli.core.evaluation.experiment import Candidate, Plan
from recs_cli.core.evaluation.metrics import error_metrics, list_metrics
from recs_cli.core.evaluation.outcome import Outcome
from recs_cli.core.evaluation.splits import fold_numbers
from recs_cli.core.maths.ranking import top_k_rows
from recs_cli.core.progress import Progress
from recs_cli.images.data.loading import open_sources
from recs_cli.images.features.describe import problem_notes
from recs_cli.images.models import travellers
from recs_cli.images.models.methods import METHODS, resolve_choices
from recs_cli.images.models.styles import assign_styles
from recs_cli.images.settings import Settings

_FOLDS = 5
_ROUNDS = 20  # choices of hidden styles for each traveller
_POPULARITY = Candidate({"method": "popularity", "neighbours": None})
# How each method and baseline compares travellers. Without a similarity, everyone counts alike.
_SIMILARITIES = {
    **dict.fromkeys(METHODS, travellers.cosine),
    "cf": travellers.jaccard,
    "popularity": None,
}


def plan_interests(settings: Settings, progress: Progress) -> Plan[Settings]:
    """The evaluation of `--task recommend`."""
    asked = settings.evaluate
    baselines = [name for name in _SIMILARITIES if name not in METHODS]
    methods = [name.lower() for name in asked.methods] or [settings.method, *baselines]
    for name in methods:
        if name not in _SIMILARITIES:
            raise unknown_choice("method", name, _SIMILARITIES)
    ours = [name for name in methods if name in METHODS] or [settings.method]
    if any(len(set(given)) > 1 for given in (ours, asked.features, asked.adapt)):
        raise UsageError(
            "--task recommend takes one classification of the photos as the truth. Give one of "
            f"--method {' or '.join(METHODS)}, one --features and one --adapt."
        )
    chosen = {
        "method": ours[0],
        "features": next(iter(asked.features), settings.features),
        "adapt": next(iter(asked.adapt), settings.adapt),
    }
    sources = open_sources(settings, settings.peers, "albums")
    if not sources.albums:
        raise UsageError("--task recommend needs --peers DIR, with a folder for each traveller.")
    own, photos = resolve_choices(settings.change(chosen), sources), list(sources.albums.of)
    styled = assign_styles(photos, sources.gallery, sources.labelled, own, progress)
    counts = travellers.album_counts(styled, sources.albums)
    profiles = travellers.shares(counts[counts.any(axis=1)][:, counts.any(axis=0)])
    if min(profiles.shape) < 3:
        raise DataError(
            f"--task recommend needs three albums and three styles or more. "
            f"{sources.albums.name} has {len(profiles)} and {profiles.shape[1]}."
        )
    folds = min(_FOLDS, len(profiles))
    available = len(profiles) - -(-len(profiles) // folds)
    hidden = -(-profiles.shape[1] // 2)
    k = min(settings.k or max(1, round(hidden / 3)), hidden)
    swept = "travellers.neighbours" in asked.sweep
    sizes = (
        [settings.travellers.neighbours]
        if swept
        else sorted({min(n, available) for n in asked.neighbours})
    )
    candidates = [
        Candidate(
            {"method": name, "neighbours": size},
            {"travellers.neighbours": size} if name in METHODS else {},
            default=name == settings.method
            and size == min(settings.travellers.neighbours, available),
        )
        for name in methods
        if _SIMILARITIES[name]
        for size in sizes
    ]
    if not all(_SIMILARITIES[name] for name in methods):
        candidates.append(_POPULARITY)
    return Plan(
        data=sources.data(photos),
        query={
            "task": "recommend",
            "travellers": len(profiles),
            "k": k,
            "features": own.features,
            "adapt": own.adapt,
        },
        title=f"Interest in hidden styles, for {len(profiles)} travellers",
        candidates=candidates,
        baseline=_POPULARITY,
        parts=range(folds),
        score=partial(_score, profiles, folds, hidden, k),
        metric="precision",
        shown=("recall", "rmse"),
        pooled=True,
        notes=sources.albums.notes + styled.notes + problem_notes(styled.features.problems),
    )


def _score(
    profiles: NDArray,
    folds: int,
    hidden: int,
    k: int,
    settings: Settings,
    candidate: Candidate,
    fold: int,
    validation: bool,
) -> Outcome:
    numbers = fold_numbers(len(profiles), folds, settings.seed)
    tested = numbers == fold
    known = ~tested
    if validation:
        tested = numbers == (fold + 1) % folds
        known &= ~tested
    random = np.random.default_rng([settings.seed, fold, validation])
    styles = profiles.shape[1]
    rounds = [
        _round(profiles[tested], profiles[known], random.permutation(styles) < hidden, k, candidate)
        for _ in range(_ROUNDS)
    ]
    samples = {name: np.concatenate([each[name] for each in rounds]) for name in rounds[0]}
    return Outcome(samples, np.tile(np.flatnonzero(tested), _ROUNDS))


def _round(
    own: NDArray, others: NDArray, hidden: NDArray, k: int, candidate: Candidate
) -> dict[str, NDArray]:
    """Each tested traveller's scores, with the styles in `hidden` unseen."""
    predicted = np.tile(others[:, hidden].mean(axis=0), (len(own), 1))
    if neighbours := candidate.labels["neighbours"]:
        similarity = _SIMILARITIES[candidate.labels["method"]]
        assert similarity
        # Both similarities ignore the size of the visible part, which would tell of the hidden one.
        weights = travellers.neighbour_weights(
            similarity(own[:, ~hidden], others[:, ~hidden]), neighbours
        )
        predicted = np.where(
            weights.any(axis=1, keepdims=True), weights @ others[:, hidden], predicted
        )
    actual = own[:, hidden]
    liked = actual >= 0.5 / own.shape[1]
    hits = np.take_along_axis(liked, top_k_rows(predicted, k), axis=1)
    lists = list_metrics(hits, np.maximum(liked.sum(axis=1), 1), k)
    scores = {
        name: np.where(liked.any(axis=1), lists[name], np.nan) for name in ("precision", "recall")
    }
    return scores | {"rmse": error_metrics(predicted, actual)["rmse"].mean(axis=1)}
