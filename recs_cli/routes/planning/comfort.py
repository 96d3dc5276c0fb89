"""What makes days pleasant beyond their scores: variety, short ways, no waits, and balance."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from recs_cli.routes.planning.orienteering import SLACK, Problem

NEVER_MIN = 1e4  # the travel time between two stops that may not follow each other
SAME_AGAIN_MIN = 6  # the strain of a second stop of a kind in a row; the third costs four times it
IMBALANCE = 0.5  # the strain of each minute by which one day has more time to spare than another
NEXT_DOOR_MIN = 4  # sights this close belong on one day
COMING_BACK = 5  # the strain of each minute by which those of two days are closer than that
SPREAD = 6  # the strain of each minute that the sights lie from the middle of their day, on average
OUTING_MIN = 20  # further out it is one ride, which the travel counts already
SIDE_TRIP_MIN, DOUBLING_BACK = 6, 2  # a longer detour for one sight strains so much more a minute
OWN_TRIP_MIN = 100  # a sight with so long a stay is worth a trip of its own, and never a repeat
IDLE_DAY_MIN = 240  # the strain of a day without a sight
# The search may pass through days that are too full, at this strain for each minute over.
OVERTIME, MOST_OVER_MIN, EXTRA_SIGHT_MIN = 8, 40, 15
EARLY_MEAL_MIN = 10  # a wait for a meal that is better than one more sight before it


class Comfort(Struct, frozen=True):
    """What a traveller minds. The arrays have an entry for each node."""

    kind: np.ndarray  # equal numbers for sights of one kind; -1 for what nobody tires of
    anywhere: np.ndarray  # marks the meals that are taken wherever the day has got to
    repeat: float  # what a sight counts, for each better one of its kind on the same day
    travel_cost: float  # a minute of strain, in average minutes of the plan
    same_count: bool  # whether the number of stops is what was asked for


class Judged(NamedTuple):
    """A day that keeps all opening hours."""

    stops: list[int]  # without its ends, and without the meals that may be anywhere
    nodes: list[int]  # with them
    score: float  # less what repeats take from it
    strain: float  # minutes of travel and waiting, and some for each stop like the one before
    spare: float  # the minutes that are not spent at stops
    over: float  # the minutes past its deadline, and some for a sight too many


class Judge:
    """Times and scores days. It reads single cells, which lists serve faster than arrays."""

    def __init__(self, problem: Problem, comfort: Comfort) -> None:
        self.days, self.comfort = problem.days, comfort
        self.travel, self.stay = problem.travel.tolist(), problem.stay.tolist()
        self.score, self.kind = problem.score.tolist(), comfort.kind.tolist()
        small = problem.stay < OWN_TRIP_MIN
        self.outlying = (np.minimum(problem.travel, OUTING_MIN) * small).tolist()
        self.repeated = np.where(small, comfort.kind, -1).tolist()  # where one tires of the kind
        self.is_meal = problem.meal.tolist()
        self.opens = problem.opens.tolist()
        self.last_begin = (problem.closes - problem.stay + SLACK).tolist()
        self.minutes = sum(day.deadline - day.begins for day in self.days)

    def day(self, day: int, stops: list[int], meals: list[int]) -> Judged | None:
        """The day with these stops in order and the meals in between, or None if it can't be.

        A meal is taken as soon as it is time or, if that fails, as late as it may be.
        """
        rough = self.at_best(day, stops, meals)
        return rough and self.timed(day, rough, meals)

    def timed(self, day: int, rough: Judged, meals: list[int]) -> Judged | None:
        """`day`, for one that `at_best` has judged."""
        soon = self._timed(day, rough, meals, soon=True)
        return soon or (self._timed(day, rough, meals, soon=False) if meals else None)

    def at_best(self, day: int, stops: list[int], meals: list[int]) -> Judged | None:
        """The day if nothing had to be waited for: never worse than `day`, and quicker to judge."""
        travel, stay = self.travel, self.stay
        here, end, begins, deadline, _ = self.days[day]
        spare, legs = deadline - begins - stay[here], 0.0
        for there in [*stops, end]:
            spare -= stay[there]
            legs += travel[here][there]
            here = there
        for meal in meals:
            spare -= stay[meal]
        over = legs - spare - SLACK if legs > spare + SLACK else 0.0
        if over > MOST_OVER_MIN:
            return None
        strain = legs + OVERTIME * over + self._sprawl(stops) + (0 if stops else IDLE_DAY_MIN)
        return Judged(stops, [], self._varied(stops), strain, spare, over)

    def _timed(self, day: int, rough: Judged, meals: list[int], soon: bool) -> Judged | None:
        travel, stay, kind, stops = self.travel, self.stay, self.kind, rough.stops
        opens, last_begin = self.opens[day], self.last_begin[day]
        here, end, begins, deadline, most = self.days[day]
        nodes, clock, meals = [here], begins + stay[here], meals[::-1]
        strain, run = 0.0, 0
        for there in [*stops, end]:
            leg = travel[here][there]
            begin = max(clock + leg, opens[there])
            if meals and travel[here][meal := meals[-1]] < NEVER_MIN > travel[meal][there]:
                due = there == end or (soon and clock + EARLY_MEAL_MIN >= opens[meal])
                fed = max(clock, opens[meal]) + stay[meal]
                if (due or begin + stay[there] > last_begin[meal]) and fed + leg <= last_begin[
                    there
                ]:
                    if clock > last_begin[meal]:
                        return None
                    strain += fed - stay[meal] - clock
                    nodes.append(meals.pop())
                    clock, begin = fed, max(fed + leg, opens[there])
            if begin > last_begin[there]:
                return None
            run = run + 1 if kind[here] == kind[there] >= 0 else 0
            # A day that has to wait for its first place sets out later, which is half as bad.
            strain += (begin - clock - leg) / (2 if clock == begins else 1)
            strain += SAME_AGAIN_MIN * run * run
            here, clock = there, begin + stay[there]
            nodes.append(there)
        over = max(clock - deadline - SLACK, 0)
        if len(stops) > most:
            over += EXTRA_SIGHT_MIN * max(
                len(stops) - sum(self.is_meal[n] for n in stops) - most, 0
            )
        if meals or over > MOST_OVER_MIN:
            return None
        strain += rough.strain + OVERTIME * (over - rough.over)
        return Judged(stops, nodes, rough.score, strain, rough.spare, over)

    def worth(self, days: Sequence[Judged], overlap: float) -> float:
        """The days' scores, less what strain and unevenness take from them."""
        score, strain, most, least = 0.0, overlap, -math.inf, math.inf
        for _, _, own_score, own_strain, spare, _ in days:
            score += own_score
            strain += own_strain
            most = spare if spare > most else most
            least = spare if spare < least else least
        strain += IMBALANCE * (most - least)
        return score / (1 + self.comfort.travel_cost * strain / self.minutes)

    def overlap(self, days: Sequence[Judged]) -> float:
        """The strain of coming back to where an earlier day has been."""
        strain, seen = 0.0, list(days[0].stops)
        for day in days[1:]:
            for stop in day.stops if seen else ():
                nearest = min(map(self.travel[stop].__getitem__, seen))
                strain += COMING_BACK * max(NEXT_DOOR_MIN - nearest, 0)
            seen += day.stops
        return strain

    def _sprawl(self, stops: list[int]) -> float:
        """The strain of going out and back for one sight, and of a day that is all over town."""
        travel, strain = self.travel, 0.0
        for before, stop, after in zip(stops, stops[1:], stops[2:], strict=False):
            onward = travel[before]
            detour = onward[stop] + travel[stop][after] - onward[after]
            if detour > SIDE_TRIP_MIN and self.stay[stop] < OWN_TRIP_MIN:
                strain += DOUBLING_BACK * (detour - SIDE_TRIP_MIN)
        if len(self.days) > 1 and stops:
            middle = self.outlying[stops[len(stops) // 2]]
            strain += SPREAD * sum(map(middle.__getitem__, stops)) / len(stops)
        return strain

    def _varied(self, stops: list[int]) -> float:
        score, repeated, repeat, total = self.score, self.repeated, self.comfort.repeat, 0.0
        shares: dict[int, float] = {}
        for stop in sorted(stops, key=score.__getitem__, reverse=True):
            if (kind := repeated[stop]) in shares:
                shares[kind] *= repeat
                total += shares[kind] * score[stop]
            else:
                total += score[stop]
                if kind >= 0:
                    shares[kind] = 1
        return total
