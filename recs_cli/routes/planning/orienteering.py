"""The team orienteering problem with time windows: the best stops that fit each day.

Greedy insertion and 2-opt inside rounds of remove-and-refill, after Vansteenwegen, Souffriau,
Vanden Berghe and Van Oudheusden, "Iterated local search for the team orienteering problem with
time windows" (2009). Times are minutes after midnight.
"""

import random
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from recs_cli.routes.planning.comfort import Comfort
from recs_cli.routes.planning.ordering import shorter_orders
from recs_cli.routes.planning.ordering import shortest_order as shortest_order

SLACK = 1e-9  # minutes; absorbs rounding in sums of legs
NOISE = 0.25  # spread of the random factor on scores in a refill
REGROUPED = 0.15  # share of the rounds that deal two days out again
POLISHED = 200  # orders that each step of the last polish looks at
TOLERANCE = 0.04  # share of the score that an early round may lose and still be built on


class Day(NamedTuple):
    """A day runs from node `start` at `begins` until it leaves node `end`, by `deadline`."""

    start: int
    end: int
    begins: float
    deadline: float
    max_stops: int  # between the start and the end


@dataclass(frozen=True)
class Problem:
    """Nodes with a positive score may be stops; those that share a `place` exclude each other."""

    travel: np.ndarray  # minutes from each node to each node; the way back may differ
    stay: np.ndarray
    score: np.ndarray
    place: np.ndarray
    opens: np.ndarray  # days x nodes
    closes: np.ndarray  # days x nodes; a stay must be over by then
    required: np.ndarray
    days: list[Day]
    comfort: Comfort | None = None  # without it, only the sum of the scores counts


class Tour(NamedTuple):
    """One day's nodes, with the time each stay begins and the latest that it could."""

    nodes: list[int]
    begin: list[float]
    latest: list[float]


def solve(
    problem: Problem, rounds: int, seed: int, patience: int | None = None
) -> list[Tour] | None:
    """The best tours found, one a day; None if the days' ends or a required stop do not fit.

    The search ends early once `patience` rounds have brought no gain.
    """
    return _Search(problem, seed).run(rounds, patience or rounds)


class _Search:
    def __init__(self, problem: Problem, seed: int) -> None:
        self.problem = problem
        self.random = random.Random(seed)
        self.rng = np.random.default_rng(seed)
        self.last_begin = problem.closes - problem.stay + SLACK
        self.comfort = comfort = problem.comfort
        meal = comfort.meal if comfort else np.zeros(len(problem.score), bool)
        self.is_meal, self.is_sight = meal.tolist(), ~meal
        # A meal outweighs all the sights together, and a required stop all the meals too.
        total = problem.score.sum() + 1
        self.bonus = total * (meal + problem.required * (2 * len(problem.days) + 1))
        self.value = problem.score + self.bonus
        self.inbound = problem.travel.T.copy()  # a row holds the times to one node
        # A schedule reads single cells, which lists serve faster than arrays.
        self.travel, self.stay = problem.travel.tolist(), problem.stay.tolist()
        self.windows = list(zip(problem.opens.tolist(), self.last_begin.tolist(), strict=True))

    def run(self, rounds: int, patience: int) -> list[Tour] | None:
        problem = self.problem
        bare = [self.schedule(d, [day.start, day.end]) for d, day in enumerate(problem.days)]
        tours = [tour for tour in bare if tour]
        if len(tours) < len(bare):
            return None
        greedy = (self.fill(tours, self.value, time_weight) for time_weight in (1.0, 0.0))
        best = current = max(greedy, key=self.quality)
        best_quality = quality = self.quality(best)
        gained = 0
        for turn in range(rounds):
            if turn - gained > patience:
                break
            priority = self.value * self.rng.lognormal(0, NOISE, len(self.value))
            regroups = self.comfort and len(tours) > 1 and self.random.random() < REGROUPED
            shaken = self.regroup(current, priority) if regroups else self.shake(current, priority)
            trial = self.fill(shaken, priority, self.random.random())
            trial_quality = self.quality(trial)
            allowance = TOLERANCE * (1 - turn / rounds) * problem.score[inner_nodes(best)].sum()
            if trial_quality[0] >= quality[0] - allowance * self.random.random():
                current, quality = trial, trial_quality
            if trial_quality > best_quality:
                best, best_quality, gained = trial, trial_quality, turn
        missing = np.setdiff1d(problem.place[problem.required], problem.place[inner_nodes(best)])
        return None if len(missing) else [self.polish(d, tour) for d, tour in enumerate(best)]

    def quality(self, tours: list[Tour]) -> tuple[float, int, float]:
        """More score is better; then no empty day; then less time, squared to even days out."""
        stops = inner_nodes(tours)
        if self.comfort:
            lengths = [day.deadline - day.begins for day in self.problem.days]
            worth = self.comfort.worth(tours, self.problem.score, self.travel, self.stay, lengths)
            score = round(worth + float(self.bonus[stops].sum()), 9)
        else:
            score = round(float(self.value[stops].sum()), 9)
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

    def fill(
        self, tours: list[Tour], priority: np.ndarray, time_weight: float, only: int | None = None
    ) -> list[Tour]:
        """Insert stops by priority / minutes ** time_weight; shorten the days when none fits."""
        problem = self.problem
        tours = list(tours)
        taken = np.isin(problem.place, problem.place[inner_nodes(tours)], kind="table")
        free = ((priority > 0) & ~taken).nonzero()[0]
        priority = priority[free]
        days = range(len(tours)) if only is None else [only]
        offers = {d: self.best_insertion(d, tours[d], free, priority, time_weight) for d in days}
        while True:
            day = max(days, key=lambda d: offers[d][0])
            merit, position, node = offers[day]
            if merit > 0:
                nodes = tours[day].nodes
                longer = self.schedule(day, [*nodes[:position], node, *nodes[position:]])
                tours[day] = longer or tours[day]
                place = problem.place[node]
                priority[problem.place[free] == place] = 0
                stale = [d for d, offer in offers.items() if problem.place[offer[2]] == place]
            else:
                shorter = {d: self.tighten(d, tours[d]) for d in days}
                stale = [d for d in days if shorter[d] is not tours[d]]
                tours = [shorter.get(d, tour) for d, tour in enumerate(tours)]
                if not stale:
                    return tours
            for d in stale:
                offers[d] = self.best_insertion(d, tours[d], free, priority, time_weight)

    def best_insertion(
        self, day: int, tour: Tour, free: np.ndarray, priority: np.ndarray, time_weight: float
    ) -> tuple[float, int, int]:
        """The day's best insertion as (merit, position, node); the merit is 0 if none fits."""
        problem = self.problem
        if not len(free):
            return 0.0, 0, tour.nodes[0]
        sights = [node for node in tour.nodes[1:-1] if not self.is_meal[node]]
        if len(sights) >= problem.days[day].max_stops:
            priority = priority * ~self.is_sight[free]
        elif self.comfort:
            priority = priority * self.comfort.freshness(sights, free)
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
            for order in shorter_orders(self.problem.travel, tour.nodes, 4):
                shorter = self.schedule(day, order)
                if shorter and shorter.begin[-1] <= tour.begin[-1] + SLACK:
                    tour = shorter
                    break
            else:
                return tour

    def polish(self, day: int, tour: Tour) -> Tour:
        """Try every reversal and move of one stop, for the order that is least of a strain."""
        if not (comfort := self.comfort):
            return tour
        while True:
            orders = shorter_orders(self.problem.travel, tour.nodes, POLISHED, margin=30)
            others = filter(None, (self.schedule(day, order) for order in orders))
            best = min([tour, *others], key=lambda t: comfort.strain(t, self.travel, self.stay))
            if best is tour:
                return tour
            tour = best

    def regroup(self, tours: list[Tour], priority: np.ndarray) -> list[Tour]:
        """Deal the sights of two days out again, on either side of a line across the city."""
        days = self.random.sample(range(len(tours)), 2)
        stops = inner_nodes([tours[day] for day in days])
        if len(sights := [node for node in stops if not self.is_meal[node]]) < 2:
            return tours
        here, there = (self.travel[node] for node in self.random.sample(sights, 2))
        sights.sort(key=lambda node: here[node] - there[node])
        minutes = np.cumsum(self.problem.stay[sights])
        half = int(np.searchsorted(minutes, minutes[-1] * self.random.uniform(0.4, 0.6)))
        kept = {day: [tours[day].nodes[0], tours[day].nodes[-1]] for day in days}
        tours = [(d in kept and self.schedule(d, kept[d])) or tour for d, tour in enumerate(tours)]
        for day, own in zip(days, (sights[:half], sights[half:]), strict=True):
            chosen = ~self.is_sight
            chosen[own] = True
            tours = self.fill(tours, priority * chosen, 0.5, only=day)
        return tours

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
        if any(self.is_meal) and self.random.random() < 0.5:
            removed += [node for node in stops if self.is_meal[node]]  # to follow the sights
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
