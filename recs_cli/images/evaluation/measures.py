"""Accuracy, recall, precision and F1 of a classification, and what chance would score."""

import numpy as np
from numpy.typing import NDArray

from recs_cli.core.evaluation.outcome import Outcome

_OVERALL = ("recall", "precision", "macro_f1", "rejected", "other_rejected", "mmd", "mmd_after")


def measure(truths: NDArray, guesses: NDArray, extras: dict[str, float]) -> Outcome:
    """Accuracy photo by photo, and the means over the true classes."""
    classes = np.unique(truths)[:, None]
    actual, guessed = truths == classes, guesses == classes
    right = (actual & guessed).sum(axis=1)
    means = {
        "recall": np.mean(right / actual.sum(axis=1)),
        "precision": np.mean(right / np.maximum(guessed.sum(axis=1), 1)),
        "macro_f1": np.mean(2 * right / (actual.sum(axis=1) + guessed.sum(axis=1))),
    }
    return _outcome_of(truths == guesses, means | extras)


def measure_chance(truths: NDArray, styles: int) -> Outcome:
    """The exact expectation of `measure`, when each photo gets one of the styles at random."""
    from scipy.special import bdtr

    photos = len(truths)
    sizes = np.unique(truths, return_counts=True)[1][:, None]
    # A class is guessed a binomial number of times, and each guess is right as often as it occurs.
    times = np.arange(photos + 1)
    odds = np.diff(bdtr(times, photos, 1 / styles), prepend=0)
    right = times * sizes / photos
    means = {
        "recall": 1 / styles,
        "precision": np.mean(right / np.maximum(times, 1) @ odds),
        "macro_f1": np.mean(2 * right / (sizes + times) @ odds),
    }
    return _outcome_of(np.full(photos, 1 / styles), means)


def _outcome_of(accuracy: NDArray, found: dict[str, float]) -> Outcome:
    """An outcome with every field of a row, so that all rows have the same ones."""
    overall = dict.fromkeys(_OVERALL, np.nan) | found
    return Outcome({"accuracy": accuracy}, overall=overall, counts={"photos": len(accuracy)})
