"""The places task: rank each user's hidden places among all that they have not visited."""

import numpy as np

from recs_cli.core.evaluation.metrics import coverage, error_metrics, list_metrics
from recs_cli.core.evaluation.outcome import Outcome
from recs_cli.core.maths.ranking import top_k_rows
from recs_cli.routes.data.city import Travellers
from recs_cli.routes.evaluation.external import Lists
from recs_cli.routes.evaluation.measures import ranking_scores
from recs_cli.routes.evaluation.splits import Split, batches
from recs_cli.routes.models.methods import PlaceMethod
from recs_cli.routes.models.visit_scores import visit_scores
from recs_cli.routes.settings import Settings


def measure_places(parts: Split, source: PlaceMethod | Lists, settings: Settings) -> Outcome:
    """Measure a method, or another tool's lists, on one split."""
    train, k = parts.train, settings.length("evaluate")
    users = np.unique(parts.test.visits.user)
    if not len(users):
        empty = ("ndcg", "recall", "precision", "hit_rate", "ranking_score", "rmse", "mae")
        return Outcome(dict.fromkeys(empty, np.zeros(0)), users)
    model = source.fit(train, settings) if isinstance(source, PlaceMethod) else None
    lists = {} if isinstance(source, PlaceMethod) else source
    tops, measures = [], []
    for batch in batches(len(users), train):
        travellers = train.travellers(users[batch])
        hidden = parts.test.travellers(users[batch]).visits > 0
        scores = model.score(travellers) if model else _listed(lists, travellers)
        scores[travellers.visits > 0] = -np.inf
        top = top_k_rows(scores if model else np.where(scores > 0, scores, -np.inf), k)
        hits = np.take_along_axis(hidden, top, axis=1) & (top >= 0)
        tops.append(top)
        measures.append(
            list_metrics(hits, hidden.sum(axis=1), k)
            | {"ranking_score": ranking_scores(scores, hidden)}
        )
    samples = {key: np.concatenate([m[key] for m in measures]) for key in measures[0]}
    notes = []
    if not model and not lists.keys() >= set(users.tolist()):
        notes.append("Users that the file has no list for count as misses.")
    return Outcome(
        samples | _score_errors(parts, source, settings),
        users,
        overall={"coverage": coverage(np.concatenate(tops), train.size)},
        counts={"cases": len(users)},
        notes=notes,
    )


def _listed(lists: Lists, travellers: Travellers) -> np.ndarray:
    """Falling positive scores for each user's listed places, and 0 for the rest."""
    scores = np.zeros(travellers.visits.shape)
    for row, user in enumerate(travellers.users.tolist()):
        places = lists.get(user, [])
        scores[row, places] = np.arange(len(places), 0, -1)
    return scores


def _score_errors(
    parts: Split, source: PlaceMethod | Lists, settings: Settings
) -> dict[str, np.ndarray]:
    """Each tested user's mean error in the scores of their hidden places. Lists have none."""
    users, places, counts = parts.test.cells
    if isinstance(source, PlaceMethod):
        predicted = source.predict(parts.train, settings, users, places)
    else:
        predicted = np.full(len(users), np.nan)
    actual = visit_scores(counts, parts.train.cells[2].max())
    errors = error_metrics(np.clip(predicted, 0, 1), actual)
    case = np.unique(users, return_inverse=True)[1]
    return {key: np.bincount(case, values) / np.bincount(case) for key, values in errors.items()}
