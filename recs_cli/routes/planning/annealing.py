"""Turns days with high scores into pleasant ones, by simulated annealing on their comfort."""

import math
import random
from bisect import bisect
from functools import lru_cache
from itertools import accumulate

from recs_cli.routes.planning.comfort import Comfort, Judge, Judged
from recs_cli.routes.planning.orienteering import Problem

# The share of the worth that a move may well lose, for a plan of one day: at first, and at last.
HOT, COLD = 0.03, 0.0015
REMEMBERED_DAYS = 20_000

Change = dict[int, list[int]]  # the new stops of some days


def anneal(
    problem: Problem, comfort: Comfort, tours: list[list[int]], moves: int, seed: int
) -> list[list[int]]:
    """Tours that are at least as pleasant, with all the required stops and the meals of these."""
    annealer = _Annealer(problem, comfort, tours, seed)
    return annealer.run(moves) or tours


class _Annealer:
    def __init__(
        self, problem: Problem, comfort: Comfort, tours: list[list[int]], seed: int
    ) -> None:
        self.problem, self.judge = problem, Judge(problem, comfort)
        self.random = random.Random(seed)
        self.place = problem.place.tolist()
        self.twins = [set((problem.place == each).nonzero()[0].tolist()) for each in self.place]
        self.kept = (problem.required | problem.meal).tolist()
        self.meals = [[node for node in tour if comfort.anywhere[node]] for tour in tours]
        self.first = [[node for node in tour[1:-1] if not comfort.anywhere[node]] for tour in tours]
        self.sights = [n for n, score in enumerate(self.judge.score) if score and not self.kept[n]]
        # Where every place fits, none is dropped for being out of the way.
        left = {self.place[n] for n in self.sights} - {self.place[n] for t in tours for n in t}
        self.same_count = comfort.same_count or not left
        self.odds = list(accumulate(math.sqrt(self.judge.score[node]) for node in self.sights))
        # Once the search has cooled, it tries the same few days again and again.
        self.at_best = lru_cache(REMEMBERED_DAYS)(self._at_best)

    def run(self, moves: int) -> list[list[int]] | None:
        judge, chance = self.judge, self.random.random
        current = self.start()
        if not current or not any(self.first):
            return None
        best = current
        best_worth = worth = judge.worth(current, judge.overlap(current))
        shares = {self.bring_in: 3, self.reorder: 2, self.trade: 3 if len(current) > 1 else 0}
        kinds = [kind for kind, share in shares.items() for _ in range(share)]
        for move in range(moves):
            if not (change := kinds[int(chance() * len(kinds))](current)):
                continue
            heat = HOT * (COLD / HOT) ** (move / moves) / len(current)
            least = worth * (1 + heat * math.log(1 - chance()))
            if not (trial := self.changed(current, change, least)):
                continue
            if (trial_worth := judge.worth(trial, judge.overlap(trial))) >= least:
                current, worth = trial, trial_worth
                if worth > best_worth + 1e-12 and not any(day.over for day in current):
                    best, best_worth = current, worth
        return [day.nodes for day in best]

    def start(self) -> list[Judged] | None:
        """The given days. Where a meal falls awkwardly now, their least sights make room."""
        days = []
        for day, given in enumerate(self.first):
            stops = list(given)
            optional = sorted(
                (n for n in stops if not self.kept[n]), key=self.judge.score.__getitem__
            )
            while not (judged := self.judge.day(day, stops, self.meals[day])) or judged.over:
                if not optional or self.same_count:
                    return None
                stops.remove(optional.pop(0))
            days.append(judged)
        return days

    def changed(self, days: list[Judged], change: Change, least: float) -> list[Judged] | None:
        """The days after a change. None if it breaks a limit, or is surely worth under `least`."""
        judge, days = self.judge, list(days)
        for day, stops in change.items():
            if not (rough := self.at_best(day, *stops)):
                return None
            days[day] = rough
        if judge.worth(days, 0) < least:  # spares most moves the timetable and the overlap
            return None
        for day in change:
            if not (timed := judge.timed(day, days[day], self.meals[day])):
                return None
            days[day] = timed
        return days

    def _at_best(self, day: int, *stops: int) -> Judged | None:
        return self.judge.at_best(day, list(stops), self.meals[day])

    def bring_in(self, days: list[Judged]) -> Change:
        """A new sight, in place of up to two others."""
        if not self.sights:
            return {}
        new = self.sights[bisect(self.odds, self.random.random() * self.odds[-1])]
        for each in days:
            if not self.twins[new].isdisjoint(each.stops):
                return {}
        # Of two days the nearer, and of two stops the lesser: fewer moves are wasted so.
        travel, score = self.judge.travel[new], self.judge.score
        day, other = self.pick(len(days)), self.pick(len(days))
        if other != day:
            day = min(
                (day, other),
                key=lambda day: min(map(travel.__getitem__, days[day].stops), default=0),
            )
        stops = list(days[day].stops)
        for _ in range((0, 1, 1, 1 if self.same_count else 2)[self.pick(4)]):
            if optional := [node for node in stops if not self.kept[node]]:
                two = optional[self.pick(len(optional))], optional[self.pick(len(optional))]
                stops.remove(min(two, key=score.__getitem__))
        return {day: self.with_stops(day, stops, [new])}

    def reorder(self, days: list[Judged]) -> Change:
        """Reverse a stretch of a day, or rotate it, as by moving its first stop to its end."""
        day = self.pick(len(days))
        stops = days[day].stops
        first, last = sorted((self.pick(len(stops) + 1), self.pick(len(stops) + 1)))
        if len(part := stops[first:last]) < 2:
            return {}
        cut = (1, -1, self.pick(len(part)), 0, 0)[self.pick(5)]
        return {
            day: stops[:first] + (part[cut:] + part[:cut] if cut else part[::-1]) + stops[last:]
        }

    def trade(self, days: list[Judged]) -> Change:
        """Two days swap stretches of up to four stops. One of the stretches may be empty."""
        one = self.pick(len(days))
        other = (one + 1 + self.pick(len(days) - 1)) % len(days)
        rests, parts = [], []
        for day, least in ((one, 1), (other, 0)):
            stops = days[day].stops
            first = self.pick(len(stops))
            last = first + (least, 1, 1, 2, 3, 4)[self.pick(6)]
            rests.append(stops[:first] + stops[last:])
            parts.append(stops[first:last])
        return {
            one: self.with_stops(one, rests[0], parts[1]),
            other: self.with_stops(other, rests[1], parts[0]),
        }

    def with_stops(self, day: int, stops: list[int], new: list[int]) -> list[int]:
        """The stops, with each new one where it is the least detour, or now and then anywhere."""
        travel, (start, end, _, _, _) = self.judge.travel, self.problem.days[day]
        for node in new:
            if not self.pick(6):
                stops.insert(self.pick(len(stops) + 1), node)
                continue
            onward, before, least, at = travel[node], travel[start], math.inf, 0
            for position, after in enumerate([*stops, end]):
                if (detour := before[node] + onward[after] - before[after]) < least:
                    least, at = detour, position
                before = travel[after]
            stops.insert(at, node)
        return stops

    def pick(self, count: int) -> int:
        return int(self.random.random() * count)
