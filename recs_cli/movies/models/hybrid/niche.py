"""Little-known films that the same few people sought out."""

import numpy as np

from recs_cli.movies.data.dataset import Dataset

KNOWN_FROM = 20  # ratings; a film's niche counts less and less up to here
_CHOOSY = 1 / 3  # one shared rater is full evidence, with this share of the usual number of ratings


def niche_norms(data: Dataset) -> np.ndarray:
    """Two films' norms, times the number of people who rated both, give their likeness in niche.

    That is a cosine in which each rater is as long as their history, since those who rate
    everything meet by chance. The norm is 0 for a film that is well known, or unrated.
    """
    norms = np.zeros(data.film_count, np.float32)
    films = np.flatnonzero((data.counts > 0) & (data.counts < KNOWN_FROM))
    if len(films):
        raters = data.by_film.take(films)
        histories = data.by_user.lengths[raters.columns]
        lengths = raters.sums(histories / (_CHOOSY * histories.mean()))
        norms[films] = (1 - data.counts[films] / KNOWN_FROM) / np.sqrt(lengths)
    return norms
