"""The fitted blend: its scores and its reasons."""

from collections.abc import Iterator

import numpy as np
from msgspec.structs import replace

from recs_cli.core.maths.sparse import SparseRows
from recs_cli.movies.data.histories import Histories
from recs_cli.movies.models.blend.links import Links, views
from recs_cli.movies.models.blend.mix import squashed
from recs_cli.movies.models.blend.scorers import PERSONAL
from recs_cli.movies.models.blend.traits import TREND_TRAITS, Traits
from recs_cli.movies.models.linear import Weights
from recs_cli.movies.models.parts.interest import Interest
from recs_cli.movies.models.person_model import Because, PersonModel, Ranking, Reasons

_CELLS_IN_CACHE = 1 << 16
# A visitor's evidence is scaled up, by at most _MOST_RAISED, until _LEADING films have _LEAD times
# the evidence of the crowd's favourite.
_LEADING = 10
_LEAD = 1.5
_MOST_RAISED = 100


class Blend(PersonModel, frozen=True):
    """score = sharpness * squashed(links from the history + popular + trending) + traits."""

    interest: Interest
    links: Links
    view_weights: np.ndarray  # links by views
    popular: np.ndarray  # each film's evidence from all likes
    trending: np.ndarray  # and from recent ones
    sharpness: float
    traits: Traits
    trait_weights: np.ndarray  # of each of their columns
    weights: dict[str, float]  # as they were fitted, by the name of the term; only to be shown

    def score(self, people: Histories) -> np.ndarray:
        evidence, (shared_traits, own) = self._evidence(people), self._trait_sums(people)
        crowd, presence = self.popular + self.trending, self.traits.presence(people)[:, None]
        for rows in _few_at_a_time(evidence):
            part = evidence[rows]
            part += crowd
            if (presence[rows] < 1).any():
                part -= (1 - presence[rows]) * self.trending
            np.multiply(squashed(part), np.float32(self.sharpness), out=part)
            part += shared_traits
            if own is not None:
                part += own[rows]
        return evidence

    def ranking(self, people: Histories) -> Ranking:
        """If only the links differ between people, exp(score / sharpness), which is quicker."""
        personal = self.trait_weights[np.isin(self.traits.names, PERSONAL)].any()
        if personal or (self.traits.presence(people) < 1).any():
            return super().ranking(people)
        evidence, shared_traits = self._evidence(people), self.traits.films @ self.trait_weights
        factors = np.exp(shared_traits / np.float32(self.sharpness))
        crowd, zeros = self.popular + self.trending, np.zeros_like(factors)
        for rows in _few_at_a_time(evidence):
            part = evidence[rows]
            part += crowd
            # exp(squashed(x)) is 1 + x, or for a negative x, 1 / (1 - x).
            divisor = np.minimum(part, zeros)
            np.subtract(1, divisor, out=divisor)
            part += divisor
            part /= divisor
            part *= factors
        return Ranking(evidence, lambda keys: np.float32(self.sharpness) * np.log(keys))

    def reasons(self, people: Histories, lists: np.ndarray) -> Reasons:
        """The history, the crowd or the genres: whichever the score would miss most."""
        shares = np.sum([links.shares(each, lists) for links, each in self._read(people)], axis=0)
        ratings, popular = people.ratings, self.popular[lists]
        trending = self.trending[lists] * self.traits.presence(people)[:, None]
        kinds, entries = Reasons.by_largest(ratings, shares, Because.POPULAR)
        own, rated = np.zeros(lists.shape, np.float32), ratings.lengths > 0
        own[rated] = np.add.reduceat(shares, ratings.starts[:-1][rated])
        total, leanings = own + popular + trending, self._leanings(people)

        def from_evidence(part: np.ndarray) -> np.ndarray:
            return self.sharpness * (squashed(total) - squashed(total - part))

        def from_traits(*names: str) -> np.ndarray:
            chosen = np.isin(self.traits.names, names)
            films = self.traits.films[lists[..., None], np.flatnonzero(chosen)]
            return np.einsum("pc,pkc->pk", leanings[:, chosen], films)

        missed = {
            Because.POPULAR: from_evidence(popular),
            Because.TRENDING: from_evidence(trending) + from_traits(*TREND_TRAITS),
            Because.RATED: from_evidence(own * (kinds == Because.RATED)),
            Because.GENRES: from_traits("genres"),
        }
        return Reasons(np.array(list(missed))[np.argmax(list(missed.values()), axis=0)], entries)

    def for_visitor(self, person: Histories) -> "Blend":
        """Drops the traits of trends, and scales the history's evidence up past the crowd's."""
        ratings = person.ratings
        if not (self.interest.weights(ratings.values) > 0).any():
            return self
        evidence = self._evidence(person)[0]
        evidence[ratings.columns] = 0
        own = np.sort(evidence)[-_LEADING:][0]
        wanted = _LEAD * (self.popular + self.trending).max()
        raised = float(np.clip(wanted / own, 1, _MOST_RAISED)) if own > 0 else 1
        lasting = [name not in TREND_TRAITS for name in self.traits.names]
        return replace(
            self,
            view_weights=self.view_weights * raised,
            trait_weights=self.trait_weights * lasting,
        )

    def _trait_sums(self, people: Histories) -> tuple[np.ndarray, np.ndarray | None]:
        """The traits' score in two parts: a row that these people share, and a row for each."""
        leanings, films = self._leanings(people), self.traits.films
        shared = (leanings == leanings[:1]).all(axis=0)
        own = None if shared.all() else leanings[:, ~shared] @ films[:, ~shared].T
        return films[:, shared] @ leanings[0, shared], own

    def _evidence(self, people: Histories) -> np.ndarray:
        evidence = None
        # The low-rank links come first, since their product makes the array that the rest add to.
        for links, history in sorted(self._read(people), key=lambda pair: not pair[0].low_rank):
            evidence = links.times(history.where(history.values != 0), evidence)
        assert evidence is not None
        return evidence

    def _read(self, people: Histories) -> Iterator[tuple[Weights, SparseRows]]:
        """Each kind of link that counts, with the histories as it weighs them."""
        seen = views(people, self.interest, ordered=self.links.next is not None)
        for links, weights in zip(self.links, self.view_weights, strict=True):
            if links is not None and weights.any():
                yield links, people.ratings.with_values(weights @ seen)

    def _leanings(self, people: Histories) -> np.ndarray:
        interest = self.interest.weights(people.ratings.values)
        return self.traits.of(people, interest) * self.trait_weights


def _few_at_a_time(matrix: np.ndarray) -> Iterator[slice]:
    """Rows that fit the processor's cache together."""
    step = max(_CELLS_IN_CACHE // matrix.shape[1], 1)
    return (slice(start, start + step) for start in range(0, len(matrix), step))
