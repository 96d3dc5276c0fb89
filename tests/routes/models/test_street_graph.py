import numpy as np
import pytest
from scipy.sparse.csgraph import csgraph_from_dense, dijkstra

from recs_cli.routes.data.streets import RIDE_BACKWARD, RIDE_FORWARD, WALK
from recs_cli.routes.models.street_graph import StreetGraph
from recs_cli.routes.readers.osm.scan import Feature
from recs_cli.routes.readers.osm.streets import build_streets

KINDS = [
    {"highway": "residential"},
    {"highway": "residential", "oneway": "yes"},
    {"highway": "residential", "oneway": "-1", "foot": "no"},
    {"highway": "steps"},
]


def random_streets(rng):
    """Streets that wander over a grid, so that they cross, loop, run double and tie in length."""
    steps = np.array([(0, 1), (1, 0), (0, -1), (-1, 0)])
    walks = (rng.integers(4, size=2) + steps[rng.integers(4, size=5)].cumsum(0) for _ in range(14))
    return build_streets([Feature("w1", rng.choice(KINDS), [walk / 2000]) for walk in walks])


def step_costs(streets, pushing):
    """From each point to its neighbours, and for nothing to other points of the same junction."""
    costs = np.full((len(streets.km),) * 2, np.inf)
    costs[(streets.vertex[:, None] == streets.vertex) & (streets.vertex >= 0)] = 0
    for point in np.flatnonzero(np.diff(streets.street) == 0):
        bits, km = streets.access[streets.street[point]], np.diff(streets.km)[point]
        for step, ride in (((point, point + 1), RIDE_FORWARD), ((point + 1, point), RIDE_BACKWARD)):
            if pushing and bits & ride:
                costs[step] = km
            elif bits & WALK:
                costs[step] = km * (pushing or 1)
    return costs


@pytest.mark.parametrize("pushing", [0, 3])
@pytest.mark.parametrize("seed", range(6))
def test_costs_and_ways_are_those_of_a_graph_of_every_point(seed, pushing):
    rng = np.random.default_rng(seed)
    streets = random_streets(rng)
    graph, steps = StreetGraph(streets, pushing), step_costs(streets, pushing)
    wanted = dijkstra(csgraph_from_dense(steps, null_value=np.inf))
    many, few = np.arange(len(steps)), rng.integers(len(steps), size=4)
    assert graph.costs(few, many, np.inf) == pytest.approx(wanted[few])
    assert graph.costs(many, few, 0.2) == pytest.approx(
        np.where(wanted <= 0.2, wanted, np.inf)[:, few]
    )
    for origin in few:
        for target in np.flatnonzero(np.isfinite(wanted[origin]))[::5]:
            way = graph.way(origin, target, wanted[origin, target] + 1e-6)
            assert wanted[origin, way[0]] == wanted[way[-1], target] == 0
            assert wanted[way[:-1], way[1:]].sum() == pytest.approx(wanted[origin, target])
            assert wanted[way[:-1], way[1:]].max(initial=0) <= 0.025 * (pushing or 1)
