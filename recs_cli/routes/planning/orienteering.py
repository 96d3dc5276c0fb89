"""The team orienteering problem with time windows: the best stops that fit each day.

Greedy insertion and 2-opt inside rounds of remove-and-refill, after Vansteenwegen, Souffriau,
Vanden Berghe and Van Oudheusden, "Iterated local search for the team orienteering problem with
time windows" (2009). Times are minutes after midnight.
"""

import random
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from msgspec import Struct

SLACK = 1e-9  # minutes; absorbs rounding in sums of legs
NOISE = 0.25  # spread of the random factor on scores in a refill
TOLERANCE = 0.04  # share of the score that an early round may lose and still be built on


class Day(NamedTuple):
    """A day runs from node `start` at `begins` until it leaves node `end`, by `deadline`."""

    start: int
    end: int
    begins: float
    deadline: float
    max_stops: int  # between the start and the end


class Problem(Struct, frozen=True):
    """Nodes with a positive score may be stops; those that share a `place` exclude each other."""

    travel: np.ndarray  # minutes from each node to each node; the way back may differ
    stay: np.ndarray
    score: np.ndarray
    place: np.ndarray
    opens: np.ndarray  # days x nodes
    closes: np.ndarray  # days x nodes; a stay must be over by then
    required: np.ndarray
    days: list[Day]
    meals: np.ndarray | None = None  # marks stops that come before any score, and are not counted

    @property
    def meal(self) -> np.ndarray:
        return np.zeros(len(self.score), bool) if self.meals is None else self.meals


class Tour(NamedTuple):
    """One day's nodes, with the time each stay begins and the latest that it could."""

    nodes: list[int]
    begin: list[float]
    latest: list[float]


def solve(problem: Problem, rounds: int, seed: int) -> list[Tour] | None:
    """The best tours found, one a day; None if the days' ends or a required stop do not fit."""
    return _Search(problem, seed).run(rounds)


def shortest_order(distance: np.ndarray, nodes: list[int]) -> list[int]:
    """Reorder all but the first and last node until no reversal or move shortens the path."""
    while shorter := _shorter_orders(distance, nodes, 1):
        nodes = shorter[0]
    return nodes


@cache
def _move_masks(edges: int) -> np.ndarray:
    """0 where a move is allowed and infinity elsewhere: reversals, then moves of one stop."""
    i, j = np.indices((edges, edges))
    allowed = np.stack([j > i + 1, (i > 0) & (j != i) & (j != i - 1)])
    return np.where(allowed, 0.0, np.inf)


def _shorter_orders(distance: np.ndarray, nodes: list[int], count: int) -> list[list[int]]:
    """The paths that one 2-opt reversal or one moved stop makes shortest, best first."""
    edges = len(nodes) - 1
    if edges < 3:
        return []
    among = distance.take(nodes, 0).take(nodes, 1)
    legs = among.diagonal(1)
    # change[0, i, j] is for reversing nodes i + 1 to j; change[1, i, j] for moving node i after j.
    tails = among[:-1, :-1]
    change = _move_masks(edges) + (np.array([tails, tails.T]) - legs[:, None] - legs)
    change[0] += among[1:, 1:]
    backwards = among.diagonal(-1) - legs  # what each leg costs more in reverse
    if backwards.any():
        total = backwards.cumsum()
        change[0] += (total - backwards) - total[:, None]
    change[1] += among[:-1, 1:]
    change[1, 1:] += (among.diagonal(2) - legs[:-1])[:, None]
    change = change.ravel()
    moves = (change < -1e-7).nonzero()[0]
    orders = []
    for move in moves[change[moves].argsort(kind="stable")[:count]].tolist():
        i, j = divmod(move % (edges * edges), edges)
        if move < edges * edges:
            orders.append(nodes[: i + 1] + nodes[j:i:-1] + nodes[j + 1 :])
        else:
            order = nodes[:i] + nodes[i + 1 :]
            order.insert(j + (j < i), nodes[i])
            orders.append(order)
    return orders


class _Search:
    def __init__(self, problem: Problem, seed: int) -> None:
        self.problem = problem
        self.random = random.Random(seed)
        self.last_begin = problem.closes - problem.stay + SLACK
        # A meal outweighs all the sights together, and a required stop all the meals too.
        self.meal = problem.meal
        rank = self.meal + problem.required * (2 * len(problem.days) + 1)
        self.value = problem.score + rank * (problem.score.sum() + 1)
        self.inbound = problem.travel.T.copy()  # a row holds the times to one node
        # A schedule reads single cells, which lists serve faster than arrays.
        self.travel, self.stay = problem.travel.tolist(), problem.stay.tolist()
        self.windows = list(zip(problem.opens.tolist(), self.last_begin.tolist(), strict=True))

    def run(self, rounds: int) -> list[Tour] | None:
        problem = self.problem
        bare = [self.schedule(d, [day.start, day.end]) for d, day in enumerate(problem.days)]
        tours = [tour for tour in bare if tour]
        if len(tours) < len(bare):
            return None
        greedy = (self.fill(tours, self.value, time_weight) for time_weight in (1.0, 0.0))
        best = current = max(greedy, key=self.quality)
        best_quality = quality = self.quality(best)
        for turn in range(rounds):
            priority = self.value * np.exp([self.random.gauss(0, NOISE) for _ in self.stay])
            trial = self.fill(self.shake(current, priority), priority, self.random.random())
            trial_quality = self.quality(trial)
            allowance = TOLERANCE * (1 - turn / rounds) * problem.score[inner_nodes(best)].sum()
            if trial_quality[0] >= quality[0] - allowance * self.random.random():
                current, quality = trial, trial_quality
            if trial_quality > best_quality:
                best, best_quality = trial, trial_quality
        missing = set(problem.place[problem.required]) - set(problem.place[inner_nodes(best)])
        return None if missing else best

    def quality(self, tours: list[Tour]) -> tuple[float, int, float]:
        """More score is better; then no empty day; then less time, squared to even days out."""
        score = round(float(self.value[inner_nodes(tours)].sum()), 9)
        spans = (tour.begin[-1] - tour.begin[0] for tour in tours)
        return score, sum(len(tour.nodes) > 2 for tour in tours), -sum(s * s for s in spans)

    def schedule(self, day: int, nodes: list[int]) -> Tour | None:
        """Time the nodes in this order, or None if a closing time or the deadline is missed."""
        travel, stay, (opens, last_begin) = self.travel, self.stay, self.windows[day]
        clock = self.problem.days[day].begins
        begin = [clock]
        for here, there in pairwise(nodes):
            clock += stay[here] + travel[here][there]
            if clock < opens[there]:
                clock = opens[there]
            if clock > last_begin[there]:
                return None
            begin.append(clock)
        limit = min(self.problem.days[day].deadline - stay[there] + SLACK, last_begin[there])
        if clock > limit:
            return None
        latest = [limit]
        for there, here in pairwise(reversed(nodes)):
            limit -= stay[here] + travel[here][there]
            if limit > last_begin[here]:
                limit = last_begin[here]
            latest.append(limit)
        return Tour(nodes, begin, latest[::-1])

    def fill(self, tours: list[Tour], priority: np.ndarray, time_weight: float) -> list[Tour]:
        """Insert stops by priority / minutes ** time_weight; shorten the days when none fits."""
        problem = self.problem
        tours = list(tours)
        taken = np.isin(problem.place, problem.place[inner_nodes(tours)], kind="table")
        free = ((self.value > 0) & ~taken).nonzero()[0]
        priority = priority[free]
        offers = [
            self.best_insertion(d, tour, free, priority, time_weight)
            for d, tour in enumerate(tours)
        ]
        while True:
            day = max(range(len(tours)), key=lambda d: offers[d][0])
            merit, position, node = offers[day]
            if merit > 0:
                nodes = tours[day].nodes
                longer = self.schedule(day, [*nodes[:position], node, *nodes[position:]])
                tours[day] = longer or tours[day]
                place = problem.place[node]
                priority[problem.place[free] == place] = 0
                stale = [d for d, offer in enumerate(offers) if problem.place[offer[2]] == place]
            else:
                shorter = [self.tighten(d, tour) for d, tour in enumerate(tours)]
                stale = [d for d, tour in enumerate(tours) if shorter[d] is not tour]
                tours = shorter
                if not stale:
                    return tours
            for d in stale:
                offers[d] = self.best_insertion(d, tours[d], free, priority, time_weight)

    def best_insertion(
        self, day: int, tour: Tour, free: np.ndarray, priority: np.ndarray, time_weight: float
    ) -> tuple[float, int, int]:
        """The day's best insertion as (merit, position, node); the merit is 0 if none fits."""
        problem = self.problem
        room = problem.days[day].max_stops - (len(tour.nodes) - 2)
        if room <= 0 and room + self.meal[tour.nodes].sum() <= 0:
            priority = priority * self.meal[free]
        if not priority.any():
            return 0.0, 0, tour.nodes[0]
        outward = problem.travel.take(tour.nodes[:-1], 0).take(free, 1)
        inward = self.inbound.take(tour.nodes[1:], 0).take(free, 1)
        times = np.array([tour.begin, tour.latest])[:, :, None]
        leave = times[0, :-1] + problem.stay.take(tour.nodes[:-1])[:, None]
        begin = np.maximum(leave + outward, problem.opens[day].take(free))
        onward = begin + inward + problem.stay.take(free)
        fits = (onward <= times[1, 1:]) & (begin <= self.last_begin[day].take(free))
        merit = fits * priority * (np.maximum(onward - times[0, 1:], 0) + 1) ** -time_weight
        edge, column = divmod(int(merit.argmax()), len(free))
        return float(merit[edge, column]), edge + 1, int(free[column])

    def tighten(self, day: int, tour: Tour) -> Tour:
        """Shorten the day's travel as far as opening hours allow, without ending later."""
        while True:
            for order in _shorter_orders(self.problem.travel, tour.nodes, 4):
                shorter = self.schedule(day, order)
                if shorter and shorter.begin[-1] <= tour.begin[-1] + SLACK:
                    tour = shorter
                    break
            else:
                return tour

    def shake(self, tours: list[Tour], priority: np.ndarray) -> list[Tour]:
        """Remove some stops, and bias `priority` so that the refill tries something else."""
        stops = inner_nodes(tours)
        if not stops:
            return tours
        count = self.random.randint(1, min(len(stops), 3 + len(stops) // 3, 10))
        kind = self.random.random()
        if kind < 0.35:
            removed = self.random.sample(stops, count)
        elif kind < 0.7:
            first = self.random.randrange(len(stops))
            removed = (stops + stops)[first : first + count]
        else:
            removed = sorted(stops, key=self.travel[self.random.choice(stops)].__getitem__)[:count]
        if self.random.random() < 0.5:
            priority[removed] *= 0.3
        if self.random.random() < 0.5:
            # A greedy refill never opens a far district by itself: push one place in first.
            priority[self.random.randrange(len(priority))] *= 100
        return [
            self.schedule(day, [node for node in tour.nodes if node not in removed]) or tour
            for day, tour in enumerate(tours)
        ]


def inner_nodes(tours: list[Tour]) -> list[int]:
    """The stops between the ends of all the days."""
    return [node for tour in tours for node in tour.nodes[1:-1]]
