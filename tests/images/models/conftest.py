"""Simulated feature vectors."""

import numpy as np
import pytest

from recs_cli.images.models.training import Examples

STYLES = 5


@pytest.fixture
def domain():
    return _domain


def _domain(seed, counts, shift=0.0):
    """Clusters around the same five centres. `shift` moves them all towards the first."""
    centres = np.random.default_rng(0).normal(size=(STYLES, 40))
    labels = np.repeat(np.arange(STYLES), counts)
    noise = np.random.default_rng(seed).normal(size=(len(labels), 40)) * 0.7
    vectors = centres[labels] + noise + shift * centres[0]
    return Examples(vectors.astype(np.float32), labels, np.arange(len(labels)))
