"""Fits the scorers to most of the data and their mix to the rest, then the scorers to all of it."""

from collections.abc import Callable
from typing import Any

import numpy as np

from recs_cli.core.maths.sparse import blocks
from recs_cli.core.threads import in_threads
from recs_cli.movies.data import cuts
from recs_cli.movies.data.dataset import Dataset
from recs_cli.movies.models.blend.links import VIEWS, Links
from recs_cli.movies.models.blend.mix import Options, fit_weights
from recs_cli.movies.models.blend.model import Blend
from recs_cli.movies.models.blend.scorers import EVIDENCE, PERSONAL, SHARPNESS, TRAITS, fit_scorers
from recs_cli.movies.models.blend.validation import held_out_likes, options_of
from recs_cli.movies.models.linear import Dense, Weights
from recs_cli.movies.models.parts.interest import Interest
from recs_cli.movies.settings import Settings

_FUTURE_STIFFNESS = 100  # times the penalty on a film's own traits, when validating on the future
_MOST_LIKES = 15_000  # held-out likes that the mix is fitted to


def fit(data: Dataset, settings: Settings) -> Blend:
    key = [settings.blend, settings.include_seen, settings.seed]
    return data.fitted("blend", key, Blend, lambda: _fit(data, settings))


def _fit(data: Dataset, settings: Settings) -> Blend:
    # SciPy has its own BLAS. Loaded inside the threads, it would escape their limit of one core
    # each, and a process's first fit would differ from its later ones in the last digits.
    import scipy.linalg  # noqa: F401

    interest = Interest.of(data)
    jobs: list[Callable[[], Any]] = [
        lambda: _fit_mix(data, settings, interest),
        lambda: fit_scorers(data, settings),
    ]
    (fitted, sizes), scorers = in_threads(lambda job: job(), jobs, settings)
    # A term that validation could not see, such as a trend in its one day, is left out.
    weights = {term: weight / sizes.get(term, 1) for term, weight in fitted.items()}
    view_weights = np.array(
        [[weights.get(f"{name} of {view}", 0) for view in VIEWS] for name in Links._fields],
        np.float32,
    )
    crowd = {name: shares * weights.get(name, 0) for name, shares in scorers.crowd.items()}
    popular = crowd.pop("popular")
    return Blend(
        scale=data.scale,
        film_count=data.film_count,
        interest=interest,
        links=_merged(scorers.links, view_weights),
        view_weights=view_weights,
        popular=popular,
        trending=sum(crowd.values(), np.zeros_like(popular)),
        sharpness=weights["sharpness"],
        traits=scorers.traits,
        trait_weights=np.array([weights.get(name, 0) for name in scorers.traits.names], np.float32),
        weights={term: round(weight, 3) for term, weight in fitted.items()},
    )


def _merged(links: Links, view_weights: np.ndarray) -> Links:
    """`near` added into `ease`, which reads the same view, so that one product serves both.

    `view_weights` is changed to match.
    """
    if not (links.ease and links.ease.dense and links.near and links.near.dense):
        return links
    ease, near = (view_weights[Links._fields.index(name)] for name in ("ease", "near"))
    values = ease[0] * links.ease.dense.values + near[0] * links.near.dense.values
    tail = links.near.links
    tail = tail.with_values(near[0] * tail.values) if tail and near[0] else None
    ease[0] = 1
    return links._replace(ease=Weights(Dense(links.ease.dense.head, values), links=tail), near=None)


def _fit_mix(
    data: Dataset, settings: Settings, interest: Interest
) -> tuple[dict[str, float], dict[str, float]]:
    """Each term's weight, and each evidence term's mean size, which is its weight's unit."""
    cut, rng = (
        settings.blend.validation or cuts.usual_cut(data),
        np.random.default_rng(settings.seed),
    )
    train, people, likes = data.remembered(
        "validation",
        [cut, settings.seed, settings.include_seen],
        lambda: held_out_likes(data, cut, settings),
    )
    scorers = fit_scorers(train, settings)
    users = np.flatnonzero(likes.lengths * people.ratings.lengths)
    if not len(users):
        users = np.flatnonzero(people.ratings.lengths)
        likes = likes.where(np.zeros(len(likes.values), bool))
    users = rng.permutation(users)[: settings.blend.validation_users]
    like_counts = likes.lengths[users]
    users = np.sort(users[np.cumsum(like_counts) - like_counts < _MOST_LIKES])
    parts = [
        options_of(scorers, interest, people.take(group), likes.take(group), rng)
        for group in blocks(users, 4 * data.film_count)
    ]
    evidence, traits, counts, picked, stands_for = (
        np.concatenate(each, axis=-1) for each in zip(*parts, strict=True)
    )
    sizes = np.abs(evidence).mean(axis=1) if len(picked) else np.zeros(len(evidence), np.float32)
    sizes[sizes < 1e-12] = 1
    starts = (np.cumsum(counts) - counts)[counts > 0]
    options = Options(evidence / sizes[:, None], traits, starts, picked, stands_for)
    evidence_terms, trait_terms = scorers.evidence_terms(), scorers.trait_terms()
    prior, least = np.array(
        [*map(EVIDENCE.get, evidence_terms), SHARPNESS, *map(TRAITS.get, trait_terms)]
    ).T
    # One stretch of time has only a few hits, so it says little about terms of the film alone.
    stiff = [cut == "future" and term not in PERSONAL for term in trait_terms]
    stiffness = np.where(stiff, _FUTURE_STIFFNESS, 1)
    weights = fit_weights(options, prior, least, stiffness).tolist()
    return (
        dict(zip([*evidence_terms, "sharpness", *trait_terms], weights, strict=True)),
        dict(zip(evidence_terms, sizes.tolist(), strict=True)),
    )
