"""The trips task: given a hidden trip's two ends and its length, name its stops in order."""

from functools import cache

import numpy as np

from recs_cli.core.evaluation.outcome import Outcome
from recs_cli.core.maths.ranking import top_k
from recs_cli.routes.data.city import City, Trip
from recs_cli.routes.evaluation.external import Lists
from recs_cli.routes.evaluation.measures import trip_measures
from recs_cli.routes.evaluation.splits import Split, batches
from recs_cli.routes.models.methods import PlaceMethod, trip_scores
from recs_cli.routes.planning.orienteering import shortest_order
from recs_cli.routes.settings import Settings


def measure_trips(parts: Split, source: PlaceMethod | Lists, settings: Settings) -> Outcome:
    """Measure a method, or another tool's lists, on one split."""
    visits, rows = parts.test.visits, parts.test.trips()
    truths = [visits.place[trip].tolist() for trip in rows]
    firsts = np.array([trip.start for trip in rows], int)
    notes = []
    if isinstance(source, PlaceMethod):
        answers = _answer_trips(parts.train, source, visits.user[firsts], truths, settings)
    else:
        answers = []
        for trip, (start, *inner, end) in zip(visits.trip[firsts].tolist(), truths, strict=True):
            listed = [place for place in source.get(trip, []) if place not in (start, end)]
            answers.append([start, *listed[: len(inner)], end])
        if not source.keys() >= set(visits.trip.tolist()):
            notes.append("Trips that the file has no list for count as their two ends alone.")
    measures = [trip_measures(*pair) for pair in zip(truths, answers, strict=True)]
    samples = {key: np.array([m[key] for m in measures]) for key in ("f1", "pairs_f1", "inner_f1")}
    return Outcome(samples, visits.user[firsts], counts={"trips": len(truths)}, notes=notes)


def _answer_trips(
    train: City, method: PlaceMethod, users: np.ndarray, truths: list[list[int]], settings: Settings
) -> list[list[int]]:
    """The best places between each trip's ends, in the order of the shortest path."""
    fitted = cache(lambda each: each.fit(train, settings))
    trips = [Trip(truth[0], truth[-1], len(truth) - 2) for truth in truths]
    answers = []
    for batch in batches(len(trips), train):
        travellers = train.travellers(users[batch])
        scores = trip_scores(method, fitted, travellers, trips[batch])
        for (start, end, stops), row in zip(trips[batch], scores, strict=True):
            row[[start, end]] = -np.inf
            answer = np.array([start, *top_k(row, stops), end])
            if method.shortens_trips and stops > 1:
                km = train.sites.km(answer, answer)
                answer = answer[shortest_order(km, [*range(len(answer))])]
            answers.append(answer.tolist())
    return answers
