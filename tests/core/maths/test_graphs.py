import numpy as np
import pytest
from scipy.sparse import random_array
from scipy.sparse.csgraph import connected_components, dijkstra

from recs_cli.core.maths.graphs import connected_parts, least_costs
from recs_cli.core.maths.sparse import SparseRows


@pytest.mark.parametrize("limit", [1.0, np.inf])
@pytest.mark.parametrize("seed", range(10))
def test_least_costs_are_dijkstra_s(seed, limit):
    rng = np.random.default_rng(seed)
    links = random_array((80, 80), density=0.04, format="csr", rng=rng)
    seeds, head_starts = rng.integers(80, size=(5, 2)), rng.random((5, 2))
    goals = rng.integers(80, size=1 + 3 * seed)
    found = least_costs(SparseRows.from_scipy(links), seeds, head_starts, goals, limit)[:, goals]
    wanted = (dijkstra(links)[seeds] + head_starts[..., None]).min(axis=1)[:, goals]
    assert np.minimum(found, limit) == pytest.approx(np.minimum(wanted, limit))


@pytest.mark.parametrize("seed", range(10))
def test_connected_parts_are_scipy_s(seed):
    links = random_array((200, 200), density=0.001 * seed, rng=np.random.default_rng(seed))
    parts = connected_components(links, directed=False)[1]
    lowest = np.unique(parts, return_index=True)[1]
    assert connected_parts(*links.coords, 200).tolist() == lowest[parts].tolist()
