"""Fits the weights of the mix, so that held-out likes come first.

    score = sharpness * squashed(weights . evidence) + weights . traits

The chance that a person picks a film is the softmax of their scores: a conditional logit
(McFadden, 1974). Its log loss would be spent on likes that no list could reach, so a power of the
chance is maximised in its place (Zhang and Sabuncu, "Generalized Cross Entropy Loss", 2018).
"""

from typing import NamedTuple

import numpy as np

from recs_cli.core.threads import serial_blas

_POWER = 0.4
_USUAL_CHANCE = 0.01  # a like with this chance weighs as much as under the log loss
_STEPS = 12
_HALVINGS = 5
_CONVERGED = 3e-4  # gain in a step, for each person
_EVIDENCE_PENALTY = 1.0
_TRAIT_PENALTY = 20.0


class Options(NamedTuple):
    """Some of the films that each person could pick, person after person."""

    evidence: np.ndarray  # terms by options, each of mean size 1
    traits: np.ndarray  # terms by options
    starts: np.ndarray  # where each person's options begin
    picked: np.ndarray  # the held-out likes
    stands_for: np.ndarray  # how many films each option represents


def squashed(evidence: np.ndarray) -> np.ndarray:
    """log(1 + x), mirrored for negative x."""
    size = np.abs(evidence)
    size += 1
    return np.copysign(np.log(size, out=size), evidence, out=size)


def fit_weights(
    options: Options, prior: np.ndarray, least: np.ndarray, stiffness: np.ndarray
) -> np.ndarray:
    """The evidence's weights, the sharpness, then the traits' weights, none below `least`.

    These are Gauss-Newton steps with a ridge penalty, so few likes leave the weights near `prior`.
    `stiffness` multiplies the penalty on each trait's weight.
    """
    if not options.picked.any():
        return prior
    with serial_blas:
        return _gauss_newton(options, prior, least, stiffness)


def _gauss_newton(
    options: Options, prior: np.ndarray, least: np.ndarray, stiffness: np.ndarray
) -> np.ndarray:
    evidence, traits, starts, picked, stands_for = options
    split = len(evidence)  # the place of the sharpness among the weights
    sizes = np.diff(starts, append=len(picked))
    likes = np.flatnonzero(picked)
    fans = np.searchsorted(starts, likes, "right") - 1
    # Someone with many likes says more than someone with one, but not in proportion.
    worth = np.bincount(fans)[fans] ** -0.5
    worth *= len(starts) / worth.sum()
    spread = np.append(1, stiffness * (traits.var(axis=1) + 1e-4))
    penalty = np.concatenate([np.full(split, _EVIDENCE_PENALTY), _TRAIT_PENALTY * spread])
    slopes = np.vstack([evidence, np.zeros_like(evidence[:1]), traits])

    def assess(weights: np.ndarray) -> tuple[float, np.ndarray, np.ndarray, np.ndarray]:
        single = weights.astype(np.float32)
        total = single[:split] @ evidence
        scores = single[split] * squashed(total) + single[split + 1 :] @ traits
        scores -= np.repeat(np.maximum.reduceat(scores, starts), sizes)
        chances = np.exp(np.maximum(scores, -40)) * stands_for
        chances /= np.repeat(np.add.reduceat(chances, starts), sizes)
        gains = worth * (chances[likes] / _USUAL_CHANCE) ** _POWER
        return penalty @ (weights - prior) ** 2 / 2 - gains.sum() / _POWER, total, chances, gains

    weights = prior
    loss, total, chances, gains = assess(weights)
    for _ in range(_STEPS):
        np.multiply(evidence, np.float32(weights[split]) / (1 + np.abs(total)), out=slopes[:split])
        slopes[split] = squashed(total)
        pull = np.bincount(fans, gains, len(starts))
        weighted = slopes * chances
        expected = np.add.reduceat(weighted, starts, axis=1).astype(float)
        gradient = expected @ pull - slopes[:, likes] @ gains + penalty * (weights - prior)
        weighted *= np.repeat(pull.astype(np.float32), sizes)
        curvature = (weighted @ slopes.T - (expected * pull) @ expected.T) * (1 - _POWER)
        curvature += np.diag(penalty)
        free, step = (weights > least) | (gradient < 0), np.zeros(len(weights))
        step[free] = np.linalg.lstsq(curvature[np.ix_(free, free)], gradient[free])[0]
        for halvings in range(_HALVINGS):
            moved = np.maximum(weights - step / 2**halvings, least)
            if (trial := assess(moved))[0] < loss:
                break
        else:
            break
        weights, before = moved, loss
        loss, total, chances, gains = trial
        if before - loss < _CONVERGED * len(starts):
            break
    return weights
