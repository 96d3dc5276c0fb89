"""Records survive the cache whole."""

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from recs_cli.core.maths.sparse import SparseRows
from recs_cli.storage.cache import cached_record
from recs_cli.storage.texts import Texts


class Example(Struct, frozen=True):
    weights: NDArray[np.float32]
    names: Texts
    links: SparseRows
    absent: SparseRows | None
    scale: float


def test_a_record_comes_back_from_the_cache_with_its_inner_records():
    links = SparseRows(np.array([0, 1, 1]), np.array([2]), np.array([0.5]), 3)
    made = Example(np.arange(3, dtype=np.float32), Texts.of(["a", "é"]), links, None, 1.5)
    builds = []
    for _ in range(2):
        found = cached_record("core/example", 1, Example, lambda: builds.append(1) or made)
        assert found.weights.tolist() == [0, 1, 2]
        assert (list(found.names), found.absent, found.scale) == (["a", "é"], None, 1.5)
        assert found.links.dense().tolist() == [[0, 0, 0.5], [0, 0, 0]]
    assert builds == [1]
