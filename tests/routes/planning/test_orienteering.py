from itertools import pairwise, permutations

import numpy as np
import pytest
from msgspec.structs import replace
from scipy.sparse.csgraph import shortest_path

from recs_cli.routes.planning.orienteering import (
    Day,
    _shorter_orders,
    inner_nodes,
    shortest_order,
    solve,
)
from tests.routes.oracle import optimum, random_problem


def finish(problem, day, nodes):
    """When a day through these nodes ends, or infinity if a place is shut."""
    clock = problem.days[day].begins + problem.stay[nodes[0]]
    for here, there in pairwise(nodes):
        clock = max(clock + problem.travel[here, there], problem.opens[day, there])
        clock += problem.stay[there]
        if clock > problem.closes[day, there] + 1e-6:
            return np.inf
    return clock


def with_windows(problem, seed):
    rng = np.random.default_rng(seed)
    opens = rng.uniform(0, 200, problem.opens.shape) * (rng.random(problem.opens.shape) < 0.6)
    closes = opens + rng.uniform(40, 250, opens.shape)
    opens[:, :2], closes[:, :2] = 0, np.inf
    return replace(problem, opens=opens, closes=closes)


@pytest.mark.parametrize(("seed", "budget"), [(12, 240), (15, 240), (3, 240), (13, 360)])
def test_within_one_percent_of_highs_at_30_places(seed, budget):
    problem = random_problem(30, seed, budget)
    (tour,) = solve(problem, 400, 0)
    best = optimum(problem)
    assert 0.99 * best <= problem.score[tour.nodes].sum() <= best * 1.001


@pytest.mark.parametrize("seed", range(8))
def test_equals_brute_force_with_opening_hours(seed):
    problem = with_windows(random_problem(8, seed, 260), seed)
    orders = ([0, *inner, 1] for size in range(7) for inner in permutations(range(2, 8), size))
    best = max(problem.score[nodes].sum() for nodes in orders if finish(problem, 0, nodes) <= 260)
    (tour,) = solve(problem, 400, 0)
    assert problem.score[tour.nodes].sum() == pytest.approx(best)


@pytest.mark.parametrize("seed", range(20))
def test_no_day_breaks_a_limit_and_no_place_comes_twice(seed):
    problem = with_windows(random_problem(40, seed, days=3), seed)
    days = [Day(0, 1, 0, 200 + 60 * day, 3 + day) for day in range(3)]
    problem = replace(problem, days=days, place=np.arange(40) // 2)
    tours = solve(problem, 30, seed)
    places = problem.place[inner_nodes(tours)].tolist()
    assert len(places) == len(set(places)) > 3
    for number, (day, tour) in enumerate(zip(days, tours, strict=True)):
        assert finish(problem, number, tour.nodes) <= day.deadline + 1e-6
        assert len(tour.nodes) - 2 <= day.max_stops


def test_a_required_stop_is_taken_whatever_it_costs():
    problem = random_problem(20, 1, 240)
    worst = 2 + int(np.argmin(problem.score[2:]))
    assert worst not in solve(problem, 100, 0)[0].nodes
    assert worst in solve(replace(problem, required=np.arange(20) == worst), 100, 0)[0].nodes


def test_what_cannot_fit_has_no_solution():
    assert solve(random_problem(10, 0, budget=0.1), 10, 0) is None
    assert solve(replace(random_problem(30, 0, 200), required=np.arange(30) > 1), 10, 0) is None


@pytest.mark.parametrize("seed", range(10))
def test_shortest_order_of_a_short_trip_is_exact(seed):
    distance = random_problem(5, seed).travel

    def length(nodes):
        return distance[nodes[:-1], nodes[1:]].sum()

    best = min(length([0, *inner, 4]) for inner in permutations([1, 2, 3]))
    assert length(shortest_order(distance, [0, 1, 2, 3, 4])) == pytest.approx(best)


def one_way(problem, seed):
    """The problem with each direction of each leg slowed by its own amount."""
    travel = problem.travel * np.random.default_rng(seed).uniform(1, 3, problem.travel.shape)
    return replace(problem, travel=shortest_path(travel))


@pytest.mark.parametrize("seed", range(6))
def test_within_one_percent_of_highs_when_the_way_back_differs(seed):
    problem = one_way(random_problem(16, seed, 330), seed)
    (tour,) = solve(problem, 400, 0)
    best = optimum(problem)
    assert finish(problem, 0, tour.nodes) <= 330 + 1e-6
    assert 0.99 * best <= problem.score[tour.nodes].sum() <= best * 1.001


@pytest.mark.parametrize("seed", range(10))
def test_reordering_finds_every_shorter_move_when_the_way_back_differs(seed):
    distance, nodes = np.random.default_rng(seed).random((8, 8)), list(range(8))

    def length(order):
        return distance[order[:-1], order[1:]].sum()

    orders = []
    for i, j in permutations(range(1, 7), 2):
        rest = nodes[:i] + nodes[i + 1 :]
        orders.append([*rest[:j], i, *rest[j:]])
        if i < j:
            orders.append(nodes[:i] + nodes[j : i - 1 : -1] + nodes[j + 1 :])
    shorter = {tuple(order) for order in orders if length(order) < length(nodes)}
    found = _shorter_orders(distance, nodes, 1000)
    assert set(map(tuple, found)) == shorter
    assert (np.diff([length(order) for order in found]) > -1e-9).all()
