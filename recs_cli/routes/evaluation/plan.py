"""`recs routes evaluate`: every method on hidden trips or hidden places, city by city."""

from functools import cache

import numpy as np

from recs_cli.core.evaluation.experiment import Candidate, Plan
from recs_cli.core.evaluation.metrics import coverage, error_metrics, list_metrics
from recs_cli.core.evaluation.outcome import Outcome
from recs_cli.core.maths.ranking import top_k, top_k_rows
from recs_cli.core.progress import Progress, silent
from recs_cli.core.report import Row
from recs_cli.routes.data.city import City, Travellers, Trip
from recs_cli.routes.data.loading import load_city
from recs_cli.routes.evaluation.external import Lists, read_lists
from recs_cli.routes.evaluation.splits import (
    Split,
    part_count,
    ranking_scores,
    sampling_notes,
    split,
    trip_measures,
)
from recs_cli.routes.models.methods import METHODS, method_named, trip_scores
from recs_cli.routes.models.paper import signals as paper
from recs_cli.routes.planning.orienteering import shortest_order
from recs_cli.routes.readers.discovery import select
from recs_cli.routes.settings import Settings

BASELINE = "popular"
OUTSIDE = "file"  # the row of lists that another tool made
COMPARED = {"trips": ["ranker", "paper", BASELINE], "places": list(METHODS)}
BATCH_CELLS = 50_000  # travellers x places (or x users) scored at once
DAMPING = 5.0  # made-up average visits behind a user's or a place's mean score


def plan(settings: Settings, progress: Progress = silent) -> Plan[Settings]:
    block, (data, selected, notes) = settings.evaluate, select(settings, progress)
    cities = [load_city(files, settings, progress) for files in selected]
    names = list(dict.fromkeys(name.lower() for name in block.methods)) or COMPARED[block.task]
    candidates = [_candidate(name, settings) for name in names]
    if block.recommendations:
        candidates.insert(0, Candidate({"method": OUTSIDE}, ignores=_unread(())))
    query: Row = {"task": block.task, "cities": [city.name for city in cities]}
    if block.task == "trips":
        how = f"{block.folds} folds" if block.split == "folds" else block.split
        metric, shown = "f1", ["pairs_f1", "inner_f1"]
    else:
        k = query["k"] = settings.length("evaluate")
        how = f"{block.hidden_share:.0%} hidden, {block.repeats} times, top {k}"
        metric, shown = "recall", ["precision", "ndcg", "ranking_score", "mae", "rmse"]
    return Plan(
        data=data,
        query=query | {"split": how},
        title=f"Hidden {block.task}: {how}",
        candidates=candidates,
        baseline=_candidate(BASELINE, settings),
        parts=[
            (c, part) for c, city in enumerate(cities) for part in range(part_count(city, settings))
        ],
        score=_score,
        metric=metric,
        shown=shown,
        pooled=True,
        group="city",
        notes=[
            *notes,
            *(note for city in cities for note in (*city.notes, *sampling_notes(city, settings))),
        ],
    )


def _candidate(name: str, settings: Settings) -> Candidate:
    unread = _unread(method_named(name).blocks)
    return Candidate({"method": name}, {"method": name}, name == settings.method.lower(), unread)


def _unread(blocks: tuple[str, ...]) -> tuple[str, ...]:
    return tuple({block for method in METHODS.values() for block in method.blocks} - set(blocks))


def _score(
    settings: Settings, candidate: Candidate, part: tuple[int, int], validation: bool
) -> Outcome:
    cities, name = select(settings).cities, candidate.labels["method"]
    city = load_city(cities[part[0]], settings)
    lists, notes = None, list[str]()
    if name == OUTSIDE:
        lists, notes = read_lists(settings, city, part[1], several_cities=len(cities) > 1)
    measure = _trips if settings.evaluate.task == "trips" else _places
    outcome = measure(split(city, settings, part[1], validation), name, lists, settings)
    outcome.group, outcome.notes = city.name, notes + outcome.notes
    return outcome


def _trips(parts: Split, name: str, lists: Lists | None, settings: Settings) -> Outcome:
    visits, rows = parts.test.visits, parts.test.trips()
    truths = [visits.place[trip].tolist() for trip in rows]
    firsts = np.array([trip.start for trip in rows], int)
    notes = []
    if lists is None:
        answers = _answer_trips(parts.train, name, visits.user[firsts], truths, settings)
    else:
        answers = []
        for trip, (start, *inner, end) in zip(visits.trip[firsts].tolist(), truths, strict=True):
            listed = [place for place in lists.get(trip, []) if place not in (start, end)]
            answers.append([start, *listed[: len(inner)], end])
        if not lists.keys() >= set(visits.trip.tolist()):
            notes.append("Trips that the file has no list for count as their two ends alone.")
    measures = [trip_measures(*pair) for pair in zip(truths, answers, strict=True)]
    samples = {key: np.array([m[key] for m in measures]) for key in ("f1", "pairs_f1", "inner_f1")}
    return Outcome(samples, visits.user[firsts], counts={"trips": len(truths)}, notes=notes)


def _answer_trips(
    train: City, name: str, users: np.ndarray, truths: list[list[int]], settings: Settings
) -> list[list[int]]:
    """The best places between each trip's ends, in the order of the shortest path."""
    fitted = cache(lambda fit: fit(train, settings))
    trips = [Trip(truth[0], truth[-1], len(truth) - 2) for truth in truths]
    answers = []
    for batch in _batches(len(trips), train):
        travellers = train.travellers(users[batch])
        scores = trip_scores(METHODS[name], fitted, train, travellers, trips[batch], settings)
        for (start, end, stops), row in zip(trips[batch], scores, strict=True):
            row[[start, end]] = -np.inf
            answer = np.array([start, *top_k(row, stops), end])
            # The literature's baseline keeps its places in falling order of popularity.
            if name != BASELINE and stops > 1:
                answer = answer[
                    shortest_order(train.places.km(answer, answer), [*range(len(answer))])
                ]
            answers.append(answer.tolist())
    return answers


def _places(parts: Split, name: str, lists: Lists | None, settings: Settings) -> Outcome:
    train, k = parts.train, settings.length("evaluate")
    users = np.unique(parts.test.visits.user)
    if not len(users):
        empty = ("ndcg", "recall", "precision", "hit_rate", "ranking_score", "rmse", "mae")
        return Outcome(dict.fromkeys(empty, np.zeros(0)), users)
    model = METHODS[name].fit(train, settings) if lists is None else {}
    tops, measures = [], []
    for batch in _batches(len(users), train):
        travellers, hidden = (
            train.travellers(users[batch]),
            parts.test.travellers(users[batch]).visits > 0,
        )
        if lists is None:
            scores = METHODS[name].score(model, train, travellers, settings)
        else:
            scores = _listed(lists, travellers)
        scores[travellers.visits > 0] = -np.inf
        top = top_k_rows(scores if lists is None else np.where(scores > 0, scores, -np.inf), k)
        hits = np.take_along_axis(hidden, top, axis=1) & (top >= 0)
        tops.append(top)
        measures.append(
            list_metrics(hits, hidden.sum(axis=1), k)
            | {"ranking_score": ranking_scores(scores, hidden)}
        )
    samples = {key: np.concatenate([m[key] for m in measures]) for key in measures[0]}
    unlisted = lists is not None and not lists.keys() >= set(users.tolist())
    return Outcome(
        samples | _score_errors(parts, name, settings),
        users,
        overall={"coverage": coverage(np.concatenate(tops), train.size)},
        counts={"cases": len(users)},
        notes=["Users that the file has no list for count as misses."] * unlisted,
    )


def _listed(lists: Lists, travellers: Travellers) -> np.ndarray:
    """Falling positive scores for each user's listed places, and 0 for the rest."""
    scores = np.zeros(travellers.visits.shape)
    for row, user in enumerate(travellers.users.tolist()):
        places = lists.get(user, [])
        scores[row, places] = np.arange(len(places), 0, -1)
    return scores


def _score_errors(parts: Split, name: str, settings: Settings) -> dict[str, np.ndarray]:
    """Each tested user's mean error in the scores of their hidden places.

    The paper's method predicts a score with its factorisation. The others only rank, and share
    the usual baseline: the mean score, plus damped biases of the place and of the user.
    """
    (users, places, counts), train = parts.test.cells, parts.train
    known_users, known_places, known_counts = train.cells
    if name == OUTSIDE:
        predicted = np.full(len(users), np.nan)
    elif name == "paper":
        predicted = paper.factors(train, settings, negatives=0).predict(users, places)
    else:
        known = paper.visit_scores(known_counts, known_counts.max())
        by_place = known.mean() + _damped_means(known_places, known - known.mean(), train.size)
        by_user = _damped_means(known_users, known - by_place[known_places], len(train.users))
        predicted = by_place[places] + by_user[users]
    errors = error_metrics(np.clip(predicted, 0, 1), paper.visit_scores(counts, known_counts.max()))
    case = np.unique(users, return_inverse=True)[1]
    return {key: np.bincount(case, values) / np.bincount(case) for key, values in errors.items()}


def _damped_means(groups: np.ndarray, values: np.ndarray, size: int) -> np.ndarray:
    return np.bincount(groups, values, size) / (np.bincount(groups, minlength=size) + DAMPING)


def _batches(count: int, city: City) -> list[slice]:
    step = max(1, BATCH_CELLS // max(city.size, len(city.users) // 20))
    return [slice(first, first + step) for first in range(0, count, step)]
