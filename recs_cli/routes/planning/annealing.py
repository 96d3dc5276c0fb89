"""Turns days with high scores into pleasant ones, by simulated annealing on their comfort."""

import math
import random
from bisect import bisect
from itertools import accumulate

from recs_cli.routes.planning.comfort import Comfort, Judge, Judged
from recs_cli.routes.planning.orienteering import Problem
from recs_cli.routes.planning.refilling import Refiller

# The share of the worth that a move may well lose, for a plan of one day: at first, and at last.
HOT, COLD = 0.05, 0.0025
REFILL_EFFORT = 6  # a refill takes as long as so many of the other moves
MOST_REMOVED = 8

Change = dict[int, list[int]]  # the new stops of some days


def anneal(
    problem: Problem, comfort: Comfort, tours: list[list[int]], effort: int, seed: int
) -> list[list[int]]:
    """Tours that are at least as pleasant, with all the required stops and the meals of these.

    `effort` is counted in simple moves.
    """
    annealer = _Annealer(problem, comfort, tours, seed)
    return annealer.run(effort) or tours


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
        self.same_count, self.has_choice = comfort.same_count or not left, bool(left)
        self.odds = list(accumulate(math.sqrt(self.judge.score[node]) for node in self.sights))
        self.refiller = Refiller(problem, self.judge, self.sights, seed)
        self.worth = 0.0  # of the days that the search stands at

    def run(self, effort: int) -> list[list[int]] | None:
        judge, chance = self.judge, self.random.random
        current = self.start()
        if not current or not any(self.first):
            return None
        best, spent = current, 0
        best_worth = self.worth = judge.worth(current, judge.overlap(current))
        refills, reorders, trades = (2, 4, 1) if self.has_choice else (1, 8, 8)
        moves = [(self.reorder, 1)] * reorders
        moves += [(self.refill, REFILL_EFFORT)] * refills if self.sights else []
        moves += [(self.trade, 1)] * trades if len(current) > 1 else []
        while spent < effort:
            move, cost = moves[self.pick(len(moves))]
            spent += cost
            if not (change := move(current)):
                continue
            heat = HOT * (COLD / HOT) ** (spent / effort) / len(current)
            least = self.worth * (1 + heat * math.log(1 - chance()))
            if not (trial := self.changed(current, change, least)):
                continue
            if (worth := judge.worth(trial, judge.overlap(trial))) >= least:
                current, self.worth = trial, worth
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
            if not (rough := judge.at_best(day, stops, self.meals[day])):
                return None
            days[day] = rough
        if judge.worth(days, 0) < least:  # spares most moves the timetable and the overlap
            return None
        for day in change:
            if not (timed := judge.timed(day, days[day], self.meals[day])):
                return None
            days[day] = timed
        return days

    def refill(self, days: list[Judged]) -> Change:
        """Take out some stops, and fill their days again from all the sights."""
        day, count = self.pick(len(days)), 1 + self.pick(MOST_REMOVED)
        own, new, way = days[day].stops, [], self.pick(3) if days[day].stops else 0
        if way == 0:  # lesser stops, for a sight that the refill might never choose
            new = [self.sights[bisect(self.odds, self.random.random() * self.odds[-1])]]
            least_first = sorted(own, key=lambda n: self.judge.score[n] * self.random.random())
            gone = {*least_first[: (count + 1) // 2], *self.twins[new[0]]}
        elif way == 1:  # a stretch of the day
            gone = set(own[max(self.pick(len(own)) - count // 2, 0) :][:count])
        else:  # a neighbourhood, on whichever days it is visited
            minutes = self.judge.travel[own[self.pick(len(own))]]
            everywhere = [stop for each in days for stop in each.stops]
            gone = set(sorted(everywhere, key=minutes.__getitem__)[:count])
        stops = [[n for n in each.stops if n not in gone or self.kept[n]] for each in days]
        touched = [n for n, each in enumerate(days) if n == day or stops[n] != each.stops]
        self.with_stops(day, stops[day], new)
        self.random.shuffle(touched)
        price = self.worth * self.judge.comfort.travel_cost / self.judge.minutes
        for each in touched:
            self.refiller.fill(each, stops, self.meals[each], price, self.same_count)
        if self.same_count and sum(map(len, stops)) < sum(len(each.stops) for each in days):
            return {}
        return {each: stops[each] for each in touched if stops[each] != days[each].stops}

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
