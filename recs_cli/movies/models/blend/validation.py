"""What the mix is fitted on: held-out likes, and every term's value for them and their rivals."""

from __future__ import annotations  # or `np.random` would be imported by every query

import numpy as np

from recs_cli.core.evaluation.splits import places_in_group
from recs_cli.core.maths.ranking import top_k_rows
from recs_cli.core.maths.sparse import SparseRows
from recs_cli.movies.data import cuts
from recs_cli.movies.data.dataset import Dataset
from recs_cli.movies.data.histories import Histories
from recs_cli.movies.models.blend.links import VIEWS, views
from recs_cli.movies.models.blend.scorers import Scorers
from recs_cli.movies.models.parts.interest import Interest
from recs_cli.movies.settings import Settings

_MOST_RATINGS = 1_000_000  # larger data is validated on a sample of its users
_LIKELIEST = 100  # a person's likes compete with this many of their likeliest films,
_SAMPLED = 30  # and with this many drawn from the rest
# These terms, equally weighted, find the likeliest.
_SHORTLIST_TERMS = ("popular", "trending lately", "tastes of all", "ease of all", "next of recent")


def held_out_likes(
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


def options_of(
    scorers: Scorers,
    interest: Interest,
    people: Histories,
    likes: SparseRows,
    rng: np.random.Generator,
) -> tuple[np.ndarray, ...]:
    """The parts of `mix.Options` for these people, with their numbers of options for `starts`."""
    ratings, terms = people.ratings, scorers.evidence_terms()
    seen = views(people, interest, ordered=scorers.links.next is not None)
    scores = {term: scorers.crowd[term] for term in terms if term in scorers.crowd}
    factors = {}  # people's sides of the low-rank terms that are needed only for the options
    for term in [each for each in terms if each not in scores]:
        name, _, view = term.partition(" of ")
        history = ratings.with_values(seen[VIEWS.index(view)])
        links, history = getattr(scorers.links, name), history.where(history.values != 0)
        if links.low_rank and term not in _SHORTLIST_TERMS:
            factors[term] = history.times(links.low_rank.inputs), links.low_rank.outputs
        else:
            scores[term] = links.times(history)
    shortlist_scores = [scores[term] for term in _SHORTLIST_TERMS if term in scores]
    again = scorers.links.again is not None
    cells, stands_for = _candidates(shortlist_scores, ratings, likes, again, rng)
    owners, films = np.divmod(cells, ratings.width)

    def at_options(own: np.ndarray, theirs: np.ndarray) -> np.ndarray:
        theirs = np.ascontiguousarray(theirs)
        return np.einsum("of,of->o", own.take(owners, axis=0), theirs.take(films, axis=0))

    values = {term: each.take(cells if each.ndim > 1 else films) for term, each in scores.items()}
    values |= {term: at_options(*sides) for term, sides in factors.items()}
    presence = scorers.traits.presence(people)[owners]
    values |= {term: values[term] * presence for term in terms if term.startswith("trending")}
    leanings = scorers.traits.of(people, interest.weights(ratings.values))
    spans = map(scorers.traits.columns, scorers.trait_terms())
    traits = [at_options(leanings[:, span], scorers.traits.films[:, span]) for span in spans]
    counts, picked = (
        np.bincount(owners, minlength=len(ratings)),
        np.isin(cells, cuts.cell_numbers(likes)),
    )
    return np.array([values[term] for term in terms]), np.array(traits), counts, picked, stands_for


def _candidates(
    shortlist_scores: list[np.ndarray],
    ratings: SparseRows,
    likes: SparseRows,
    again: bool,
    rng: np.random.Generator,
) -> tuple[np.ndarray, np.ndarray]:
    """The options, as cells of people by films, and how many films each stands for."""
    count, width = len(ratings), ratings.width
    total = np.zeros((count, width), np.float32)
    for term in shortlist_scores:
        total += term * (1 / (term.max(axis=-1, keepdims=True).clip(0) + 1e-12))
    seen, offsets = cuts.cell_numbers(ratings), np.arange(count)[:, None] * width
    total.reshape(-1)[seen] = -np.inf
    likeliest = top_k_rows(total, _LIKELIEST)
    certain = np.concatenate(
        [(offsets + likeliest)[likeliest >= 0], cuts.cell_numbers(likes), seen]
    )
    sample = (rng.integers(width, size=(count, 1)) + rng.permutation(width)[:_SAMPLED]) % width
    # The lowest bit sorts a film that is certain to be an option before its sampled copy.
    keys = np.sort(np.concatenate([2 * certain, 2 * (offsets + sample).ravel() + 1]))
    keys = keys[np.diff(keys >> 1, prepend=-1) > 0]
    if not again:
        keys = keys[total.take(keys >> 1) > -np.inf]
    return keys >> 1, np.where(keys & 1, max(width / _SAMPLED, 1), 1).astype(np.float32)
