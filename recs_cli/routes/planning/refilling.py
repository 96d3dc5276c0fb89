"""The annealing's large move: take some stops out of a plan, and fill the gaps anew.

After Schrimpf, Schneider, Stamm-Wilbrandt and Dueck, "Record breaking optimization results using
the ruin and recreate principle" (2000). All sights are weighed at once, by a rough copy of the
comfort's terms. That only steers the search: the judge has the last word.
"""

import random
from itertools import pairwise

import numpy as np

from recs_cli.routes.planning import comfort
from recs_cli.routes.planning.comfort import Judge
from recs_cli.routes.planning.orienteering import Problem

NOISE = 0.35  # a score counts up to this share more or less, so that refills differ
_NOISY_ROWS = 128


class Refiller:
    """Fills days with the sights that add most to a plan's worth."""

    def __init__(self, problem: Problem, judge: Judge, sights: list[int], seed: int) -> None:
        self.judge, self.stay = judge, problem.stay
        self.leaving, self.arriving = problem.travel, problem.travel.T.copy()
        count, same_place = len(self.stay), problem.place[:, None] == problem.place
        begins, deadlines = np.array([(day.begins, day.deadline) for day in problem.days]).T
        earliest = np.maximum(problem.opens, begins[:, None]) + self.stay
        is_open = earliest <= np.minimum(problem.closes, deadlines[:, None])
        is_open &= np.bincount(sights, minlength=count) > 0
        # Row n of each matrix says what a stop at node n does to every other node.
        kind = np.array(judge.repeated)
        self.shares = np.where((kind[:, None] == kind) & (kind >= 0), judge.comfort.repeat, 1.0)
        self.shares[same_place] = 0
        self.next_door = comfort.COMING_BACK * np.maximum(comfort.NEXT_DOOR_MIN - self.arriving, 0)
        self.next_door[same_place] = np.inf
        self.spread = np.array(judge.outlying) * (comfort.SPREAD if len(problem.days) > 1 else 0)
        self.shut = np.where(is_open, 0, np.inf)
        self.doubling_back = comfort.DOUBLING_BACK * (self.stay < comfort.OWN_TRIP_MIN)
        draws = np.frombuffer(random.Random(seed).randbytes(_NOISY_ROWS * count), np.uint8)
        self.scores = problem.score * (1 + NOISE * (draws.reshape(-1, count) / 127.5 - 1))
        self.turn = 0

    def fill(
        self, day: int, days: list[list[int]], meals: list[int], price: float, keen: bool
    ) -> None:
        """Add sights to `days[day]` while they fit, and are worth their strain.

        `price` is the score that a minute of strain costs. If `keen`, any that fits will do.
        """
        stops, judge = days[day], self.judge
        start, end, begins, deadline, most = judge.days[day]
        if len(stops) >= most:
            return
        path = [start, *stops, end]
        left = deadline - begins - sum(map(judge.stay.__getitem__, path + meals))
        left -= sum(judge.travel[here][there] for here, there in pairwise(path))
        strain = self.shut[day]
        if others := [stop for each in days if each is not stops for stop in each]:
            strain = strain + np.maximum.reduce(self.next_door.take(others, 0))
        if stops:
            strain = strain + self.spread[stops[len(stops) // 2]] / min(most, 2 * len(stops) + 2)
        self.turn += 1
        scores = self.scores[self.turn % _NOISY_ROWS] * np.multiply.reduce(
            self.shares.take(stops, 0)
        )
        while len(stops) < most:
            nodes = np.array(path)
            before, after = nodes[:-1], nodes[1:]
            detours = self.leaving.take(before, 0) + self.arriving.take(after, 0)
            detours -= self.leaving[before, after][:, None]
            detour = np.minimum.reduce(detours)
            side_trip = self.doubling_back * np.maximum(detour - comfort.SIDE_TRIP_MIN, 0)
            # A day's first or last sight is no side trip.
            way = np.minimum(detour + side_trip, np.minimum(detours[0], detours[-1]))
            gains, minutes = scores - price * (strain + way), detour + self.stay
            np.putmask(gains, (minutes > left) | (scores == 0), -np.inf)
            new = int(gains.argmax())
            # A stop may also even out the days.
            least = -np.inf if keen else -price * comfort.IMBALANCE * judge.stay[new]
            if gains[new] <= least:
                return
            at = int(detours[:, new].argmin())
            if way[new] < detour[new] + side_trip[new]:
                at = 0 if detours[0, new] <= detours[-1, new] else len(stops)
            stops.insert(at, new)
            path.insert(at + 1, new)
            left, scores = left - detours[at, new] - self.stay[new], scores * self.shares[new]
