import numpy as np
import pytest

from recs_cli.movies.models.interface import Pairs
from recs_cli.movies.models.paper import similar_users


@pytest.mark.parametrize("weighted", [False, True])
def test_equation_5(sample, stars, settings, weighted):
    user, film, similarity = 6, 49, {}
    for other in np.flatnonzero(stars[:, film]):
        both = (stars[user] > 0) & (stars[other] > 0)
        if other != user and both.any():
            distance = (
                np.mean((stars[user, both] - stars[other, both]) ** 2) / stars[stars > 0].var()
            )
            similarity[other] = both.sum() / (both.sum() + 10) / (1 + distance)
    nearest = sorted(similarity, key=similarity.get, reverse=True)[:10]
    weights = [similarity[other] if weighted else 1 for other in nearest]
    found = similar_users.fit(sample, settings, weighted).score(
        Pairs(np.array([user]), np.array([film]))
    )
    assert found[0] == pytest.approx(np.average(stars[nearest, film], weights=weights))
