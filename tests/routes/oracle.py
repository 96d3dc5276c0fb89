"""Random orienteering problems, and their exact optimum from HiGHS."""

import numpy as np
from scipy.optimize import Bounds, LinearConstraint, milp
from scipy.sparse import coo_array

from recs_cli.routes.planning.orienteering import Day, Problem


def random_problem(places, seed, budget=300.0, days=1):
    """Clustered places with heavy-tailed scores; node 0 is the start and node 1 the end."""
    rng = np.random.default_rng(seed)
    districts = rng.uniform(0, 70, (4, 2))
    points = districts[rng.integers(4, size=places)] + rng.normal(0, 12, (places, 2))
    score, stay = rng.lognormal(0, 0.7, places), rng.uniform(10, 45, places)
    score[:2] = stay[:2] = 0
    return Problem(
        travel=np.linalg.norm(points[:, None] - points, axis=2),
        stay=stay,
        score=score,
        place=np.arange(places),
        opens=np.zeros((days, places)),
        closes=np.full((days, places), np.inf),
        required=np.zeros(places, bool),
        days=[Day(0, 1, 0.0, budget, places)] * days,
    )


def optimum(problem):
    """The best score of a one-day problem without opening hours, by single-commodity flow."""
    n, budget = len(problem.score), problem.days[0].deadline
    tail, head = np.array([(i, j) for i in range(n) for j in range(1, n) if i not in (1, j)]).T
    arcs = np.arange(len(tail))
    most = np.searchsorted(np.sort(problem.stay[2:]).cumsum(), budget, "right") + 1

    def matrix(rows, columns, values=1.0):
        values = np.broadcast_to(values, len(arcs))
        return coo_array((values, (rows, columns)), (rows.max() + 1, 2 * len(arcs))).tocsr()

    flows = arcs + len(arcs)
    out, into = matrix(tail, arcs), matrix(head, arcs)
    minutes = problem.travel[tail, head] + problem.stay[head]
    constraints = [
        LinearConstraint(out[[0]], 1, 1),
        LinearConstraint(into, 0, 1),
        LinearConstraint((out - into)[2:], 0, 0),
        LinearConstraint(matrix(0 * arcs, arcs, minutes), 0, budget),
        LinearConstraint((matrix(head, flows) - matrix(tail, flows) - into)[1:], 0, 0),
        LinearConstraint(matrix(arcs, flows) - matrix(arcs, arcs, float(most)), -np.inf, 0),
    ]
    chosen = np.arange(2 * len(arcs)) < len(arcs)
    result = milp(
        np.concatenate([-problem.score[head], np.zeros(len(arcs))]),
        constraints=constraints,
        integrality=chosen,
        bounds=Bounds(0, np.where(chosen, 1, most)),
    )
    return -result.fun
