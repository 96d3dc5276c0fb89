"""Similar travellers, against a naive version."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from recs_cli.images.models import travellers


@given(arrays(np.int64, (6, 4), elements=st.integers(0, 5)), st.integers(0, 7))
def test_only_the_nearest_travellers_have_weight(counts, neighbours):
    profiles = travellers.shares(counts)
    alike = travellers.cosine(profiles[:1], profiles[1:])[0]
    nearest = [
        at for at in sorted(range(5), key=lambda at: -alike[at])[:neighbours] if alike[at] > 0
    ]
    expected = np.zeros(5)
    expected[nearest] = alike[nearest] / sum(alike[nearest])
    np.testing.assert_allclose(travellers.neighbour_weights(alike[None], neighbours)[0], expected)
