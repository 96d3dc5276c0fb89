"""Fits the scorers to most of the data and their mix to the rest, then the scorers to all of it."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np

from recs_cli.core.evaluation.splits import places_in_group
from recs_cli.core.maths.ranking import top_k_rows
from recs_cli.core.maths.sparse import SparseRows, blocks
from recs_cli.core.threads import in_threads
from recs_cli.movies.data import cuts
from recs_cli.movies.data.dataset import Dataset
from recs_cli.movies.data.histories import Histories
from recs_cli.movies.models.blend import links as linking
from recs_cli.movies.models.blend.links import VIEWS, Links
from recs_cli.movies.models.blend.mix import Options, fit_weights
from recs_cli.movies.models.blend.model import Blend
from recs_cli.movies.models.blend.traits import Traits, fit_traits
from recs_cli.movies.models.linear import Dense, Weights
from recs_cli.movies.models.parts.interest import Interest
from recs_cli.movies.settings import Settings

# Each term's weight with nothing to validate on, and its least weight. The least keep a term from
# turning against its meaning, and keep order and dislikes in play on any data.
_EVIDENCE = {
    "ease of all": (1.0, 0.0),
    "tastes of all": (1.5, 0.1),
    "tastes of recent": (0.3, 0.0),
    "tastes of last": (0.1, 0.0),
    "near of all": (0.5, 0.0),
    "next of recent": (0.3, 0.05),
    "next of last": (0.3, 0.02),
    "again of all": (0.3, 0.0),
    "again of recent": (0.3, 0.0),
    "popular": (0.3, 0.01),
    "trending now": (0.2, 0.0),
    "trending lately": (0.2, 0.0),
    "trending slowly": (0.2, 0.0),
}
_SHARPNESS = (2.5, 0.5)
_TRAITS = {
    "ratings": (-0.3, -np.inf),
    "liked": (0.2, 0.0),
    "mean rating": (0.2, 0.0),
    "opinions": (0.3, 0.0),
    "genres": (0.5, 0.1),
    "disliked genres": (1.0, 1.0),
    "era": (0.1, 0.0),
    "rising now": (0.3, 0.0),
    "rising lately": (0.3, 0.0),
    "rising slowly": (0.0, 0.0),
    "new": (0.1, 0.0),
    "period": (0.0, 0.0),
}
_PERSONAL = ("opinions", "genres", "disliked genres", "era", "period")
_ONE_WINDOW = 100
_MOST_RATINGS = 1_000_000  # larger data is validated on a sample of its users
_ENOUGH_LIKES = 15_000
_LIKELY = 100  # options of a person: the likeliest films,
_CHANCE = 30  # and a sample of the rest


class _Scorers(NamedTuple):
    links: Links
    crowd: dict[str, np.ndarray]
    traits: Traits

    def evidence_terms(self) -> list[str]:
        """The inner terms that this data can give."""
        present = {name for name, links in self.links._asdict().items() if links} | {*self.crowd}
        return [
            term
            for term in _EVIDENCE
            if term.partition(" of ")[0] in present
            and (self.links.next or term.partition(" of ")[2] in ("", "all"))
        ]

    def trait_terms(self) -> list[str]:
        return list(dict.fromkeys(self.traits.names))


def fit(data: Dataset, settings: Settings) -> Blend:
    key = [settings.blend, settings.include_seen, settings.seed]
    return data.fitted("blend", key, Blend, lambda: _fit(data, settings))


def _fit(data: Dataset, settings: Settings) -> Blend:
    interest = Interest.of(data)
    jobs: list[Callable[[], Any]] = [
        lambda: _fit_mix(data, settings, interest),
        lambda: _scorers(data, settings),
    ]
    (shown, sizes), scorers = in_threads(lambda job: job(), jobs, settings)
    # A term that validation could not see, such as a trend in its one day, is left out.
    weights = {term: weight / sizes.get(term, 1) for term, weight in shown.items()}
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
        weights={term: round(weight, 3) for term, weight in shown.items()},
    )


def _scorers(data: Dataset, settings: Settings) -> _Scorers:
    links = linking.taste_links(data, settings)
    if cuts.usual_cut(data) != "random":
        assert links.ease
        assert links.ease.dense
        head = links.ease.dense.head
        near, following = data.remembered(
            "sequences", [len(head)], lambda: linking.sequence_links(data, head)
        )
        links = links._replace(near=near, next=following)
    if settings.include_seen:
        links = links._replace(again=linking.self_links(data.film_count))
    seed = settings.seed
    traits, crowd = data.remembered("blend traits", [seed], lambda: fit_traits(data, seed))
    return _Scorers(links, crowd, traits)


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
    """Each term's weight, and for an inner term the mean size in which that weight is reckoned."""
    cut, rng = (
        settings.blend.validation or cuts.usual_cut(data),
        np.random.default_rng(settings.seed),
    )
    train, people, likes = data.remembered(
        "validation",
        [cut, settings.seed, settings.include_seen],
        lambda: _validation(data, cut, settings),
    )
    scorers = _scorers(train, settings)
    asked = np.flatnonzero(likes.lengths * people.ratings.lengths)
    if not len(asked):
        asked = np.flatnonzero(people.ratings.lengths)
        likes = likes.where(np.zeros(len(likes.values), bool))
    asked = rng.permutation(asked)[: settings.blend.validation_users]
    theirs = likes.lengths[asked]
    asked = np.sort(asked[np.cumsum(theirs) - theirs < _ENOUGH_LIKES])
    parts = [
        _options(scorers, interest, people.take(group), likes.take(group), rng)
        for group in blocks(asked, 4 * data.film_count)
    ]
    evidence, traits, counts, picked, stands_for = (
        np.concatenate(each, axis=-1) for each in zip(*parts, strict=True)
    )
    sizes = np.abs(evidence).mean(axis=1) if len(picked) else np.zeros(len(evidence), np.float32)
    sizes[sizes < 1e-12] = 1
    starts = (np.cumsum(counts) - counts)[counts > 0]
    options = Options(evidence / sizes[:, None], traits, starts, picked, stands_for)
    inner, outer = scorers.evidence_terms(), scorers.trait_terms()
    prior, least = np.array([*map(_EVIDENCE.get, inner), _SHARPNESS, *map(_TRAITS.get, outer)]).T
    # One stretch of time has only a few hits, so it says little about terms of the film alone.
    stiffness = np.array(
        [_ONE_WINDOW if cut == "future" and term not in _PERSONAL else 1 for term in outer]
    )
    weights = fit_weights(options, prior, least, stiffness).tolist()
    return (
        dict(zip([*inner, "sharpness", *outer], weights, strict=True)),
        dict(zip(inner, sizes.tolist(), strict=True)),
    )


def _validation(
    data: Dataset, cut: cuts.Cut, settings: Settings
) -> tuple[Dataset, Histories, SparseRows]:
    """Data to fit the scorers to, everyone's history, and the likes that were held out."""
    rows, seed = data.events.rows, settings.seed
    if len(rows.values) > 1.2 * _MOST_RATINGS:
        chosen = np.random.default_rng(seed).random(len(rows)) < _MOST_RATINGS / len(rows.values)
        chosen[rows.lengths.argmax()] = True
        data = data.only_events(rows.per_entry(chosen))
        rows = data.events.rows
    hidden = cuts.held_out(data, cut, seed)
    if hidden.all():
        hidden = ~hidden
    train = known = data.only_events(~hidden)
    if cut == "future" and data.events.times is not None:
        # People who joined after the cut count too, with the first half of what they did.
        late = np.flatnonzero(rows.per_entry(train.by_user.lengths == 0))
        owners = rows.entry_rows()[late]
        places = places_in_group(owners, data.events.times[late])
        hidden[late[places < rows.lengths[owners] // 2]] = False
        known = data.only_events(~hidden)
    later = data.only_events(hidden).by_user
    return train, known.histories, later.where(later.values >= data.liked_from)


def _options(
    scorers: _Scorers,
    interest: Interest,
    people: Histories,
    likes: SparseRows,
    rng: np.random.Generator,
) -> tuple[np.ndarray, ...]:
    """Every term's value for some films of each person: the likeliest, the liked, and a sample."""
    ratings, terms = people.ratings, scorers.evidence_terms()
    count, width = len(ratings), ratings.width
    values = dict(zip(terms, _evidence(scorers, interest, people), strict=True))
    rough = np.zeros((count, width), np.float32)
    for term in ("popular", "trending lately", "tastes of all", "ease of all", "next of recent"):
        if term in values:
            rough += values[term] / (values[term].max(axis=-1, keepdims=True).clip(0) + 1e-12)
    seen = ratings.entry_rows(), ratings.columns
    rough[seen] = -np.inf
    # How many films each option stands for. The spare last column takes the lists' padding.
    stands_for, each = np.zeros((count, width + 1), np.float32), np.arange(count)[:, None]
    sample = (rng.integers(width, size=(count, 1)) + rng.permutation(width)[:_CHANCE]) % width
    stands_for[each, sample] = max(width / _CHANCE, 1)
    stands_for[each, top_k_rows(rough, _LIKELY)] = 1
    picked = np.zeros((count, width), bool)
    picked[likes.entry_rows(), likes.columns] = True
    stands_for[likes.entry_rows(), likes.columns] = 1
    stands_for[seen] = scorers.links.again is not None
    owners, films = np.nonzero(stands_for[:, :width] > 0)

    evidence = [each[owners, films] if each.ndim > 1 else each[films] for each in values.values()]
    leanings, traits = scorers.traits.of(people, interest.weights(ratings.values)), []
    for span in map(scorers.traits.columns, scorers.trait_terms()):
        theirs = np.ascontiguousarray(scorers.traits.films[:, span]).take(films, axis=0)
        traits.append(np.einsum("og,og->o", leanings[:, span][owners], theirs))
    counts = np.bincount(owners, minlength=count)
    chosen = owners, films
    return np.array(evidence), np.array(traits), counts, picked[chosen], stands_for[chosen]


def _evidence(scorers: _Scorers, interest: Interest, people: Histories) -> Iterator[np.ndarray]:
    """Each inner term's scores: people by films, or one row if they are the same for all."""
    seen = linking.views(people, interest, ordered=scorers.links.next is not None)
    for term in scorers.evidence_terms():
        name, _, view = term.partition(" of ")
        if view:
            history = people.ratings.with_values(seen[VIEWS.index(view)])
            yield getattr(scorers.links, name).times(history.where(history.values != 0))
        else:
            yield scorers.crowd[name]
