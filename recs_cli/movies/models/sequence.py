"""What people went on to after a person's latest films."""

import numpy as np

from recs_cli.core.maths.sparse import SparseRows
from recs_cli.movies.data.dataset import Dataset
from recs_cli.movies.data.histories import Histories
from recs_cli.movies.models.linear import Weights, tie_break
from recs_cli.movies.models.parts.interest import Interest, recency
from recs_cli.movies.models.parts.transitions import followers, next_links
from recs_cli.movies.models.person_model import Because, PersonModel, Reasons
from recs_cli.movies.settings import Settings


class Sequence(PersonModel, frozen=True):
    """Adds up the films that followed each of a person's, with most weight on their latest."""

    interest: Interest
    decay: float  # of a rating's weight, for each later one
    links: Weights
    prior: np.ndarray  # decides between films that nothing leads to

    def score(self, people: Histories) -> np.ndarray:
        history = self._weighted(people)
        return self.links.times(history.where(history.values != 0)) + self.prior

    def reasons(self, people: Histories, lists: np.ndarray) -> Reasons:
        shares = self.links.shares(self._weighted(people), lists)
        return Reasons.by_largest(people.ratings, shares, Because.POPULAR)

    def _weighted(self, people: Histories) -> SparseRows:
        ratings, (recent,) = people.ratings, recency(people, (self.decay,))
        return ratings.with_values(self.interest.weights(ratings.values) * recent)


def fit(data: Dataset, settings: Settings) -> Sequence:
    def build() -> Sequence:
        links, decay = Weights(links=next_links(data, followers(data))), settings.sequence.decay
        return Sequence(
            data.scale, data.film_count, Interest.of(data), decay, links, tie_break(data)
        )

    return data.fitted("sequence", [settings.sequence], Sequence, build)
