"""The bag of visual words: a k-means vocabulary, and a photo as its histogram of those words."""

import numpy as np
from numpy.typing import NDArray

from recs_cli.core.maths.vectors import unit
from recs_cli.images.features.recipe import Record
from recs_cli.images.settings import Words

SAMPLE = 30_000  # descriptors from which a vocabulary is learned


def rooted(descriptors: NDArray) -> NDArray:
    """Signed square roots at unit length (RootSIFT), so that no single strong channel decides."""
    values = descriptors.astype(np.float32)
    return unit(np.sign(values) * np.sqrt(np.abs(values)))


def learn_vocabulary(descriptors: NDArray, words: int, seed: int) -> NDArray:
    """The centres of up to `words` clusters of the descriptors, a row each."""
    from sklearn.cluster import KMeans
    from threadpoolctl import threadpool_limits

    distinct = rooted(np.unique(descriptors, axis=0))
    means = KMeans(
        min(words, len(distinct)), init="random", n_init=1, max_iter=10, random_state=seed
    )
    with threadpool_limits(1):  # threads add in no fixed order, which moves the centres
        return np.asarray(means.fit(distinct).cluster_centers_, np.float32)


def histogram(descriptors: NDArray, heights: NDArray, vocabulary: NDArray, bag: Words) -> NDArray:
    """Square roots of the words' counts: in the whole photo, then in each horizontal band.

    `heights` place the descriptors from 0, the top, to under 1.
    """
    size = len(vocabulary)
    fits = rooted(descriptors) @ vocabulary.T - (vocabulary**2).sum(axis=1) / 2
    band = (heights * bag.bands).astype(int)
    counts = np.zeros((bag.bands, size))
    for _ in range(min(bag.votes, size)):
        nearest = fits.argmax(axis=1)
        np.add.at(counts, (band, nearest), 1)
        fits[np.arange(len(fits)), nearest] = -np.inf
    if bag.bands > 1:
        counts = np.vstack([counts.sum(axis=0), counts])
    return unit(np.sqrt(counts.ravel()))


def as_histogram(record: Record, vocabulary: NDArray, bag: Words) -> Record:
    """A photo's record, with its histogram in place of its descriptors."""
    if record.problem:
        return record
    counts = histogram(record.values, record.heights, vocabulary, bag)
    return record.with_values(counts[None].astype(np.float16))
