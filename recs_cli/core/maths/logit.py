"""The conditional logit: weights that make the chosen one of several options the most probable.

McFadden, "Conditional logit analysis of qualitative choice behavior" (1974).
"""

from typing import NamedTuple

import numpy as np

from recs_cli.core.threads import serial_blas

MAX_STEPS = 25


class Choices(NamedTuple):
    """Observed choices, all among the same number of options."""

    features: np.ndarray  # choices x options x features
    offered: np.ndarray  # choices x options; False hides an option
    chosen: np.ndarray
    weight: np.ndarray


def log_shares(utility: np.ndarray, offered: np.ndarray) -> np.ndarray:
    """The log of the softmax over each row's offered options; minus infinity for the others."""
    utility = np.where(offered, utility, -np.inf)
    utility -= utility.max(axis=1, keepdims=True)
    return utility - np.log(np.exp(utility).sum(axis=1, keepdims=True))


class Evidence(NamedTuple):
    """Choices made ready for any number of fits."""

    choices: Choices
    variance: np.ndarray  # of each feature


def gather(parts: list[Choices]) -> Evidence | None:
    """Join batches of choices and centre their features. None if there are no batches."""
    if not parts:
        return None
    choices = Choices(*map(np.concatenate, zip(*parts, strict=True)))
    features, offered, chosen, _ = choices
    # Only differences between options matter, and centring keeps float32 sums accurate.
    features -= features[np.arange(len(chosen)), chosen][:, None]
    return Evidence(choices, features[offered].var(axis=0).astype(float))


def fit_choices(evidence: Evidence | None, prior: np.ndarray, regularisation: float) -> np.ndarray:
    """Newton's method, with a ridge penalty that pulls the standardised weights to `prior`.

    With few choices to learn from, the result is therefore the prior's rule of thumb.
    """
    if evidence is None:
        return prior
    # These products are too narrow to share out. On a busy machine, BLAS threads that wait for
    # one another make them several times slower.
    with serial_blas:
        return _newton(evidence, prior, regularisation)


def _newton(evidence: Evidence, prior: np.ndarray, regularisation: float) -> np.ndarray:
    features, offered, chosen, weight = evidence.choices
    rows, flat = np.arange(len(chosen)), features.reshape(-1, len(prior))
    penalty = regularisation * np.maximum(evidence.variance, 1e-3)

    def assess(weights: np.ndarray) -> tuple[float, np.ndarray]:
        shares = log_shares((flat @ weights.astype(np.float32)).reshape(offered.shape), offered)
        loss = penalty @ (weights - prior) ** 2 / 2 - weight @ shares[rows, chosen]
        return float(loss), np.exp(shares)

    weights = prior.astype(float)
    loss, shares = assess(weights)
    for _ in range(MAX_STEPS):
        expected = (shares[:, None] @ features)[:, 0]
        gradient = weight @ expected + penalty * (weights - prior)
        scaled = flat * np.sqrt(shares * weight[:, None], dtype=np.float32).reshape(-1, 1)
        hessian = scaled.T @ scaled - (expected.T * weight) @ expected + np.diag(penalty)
        step = np.linalg.solve(hessian, gradient)
        # A full step can overshoot far from the optimum, so it is halved until the loss falls.
        while gradient @ step > 1e-5 * loss and (trial := assess(weights - step))[0] >= loss:
            step /= 2
        if gradient @ step <= 1e-5 * loss:
            break
        weights, (loss, shares) = weights - step, trial
    return weights
