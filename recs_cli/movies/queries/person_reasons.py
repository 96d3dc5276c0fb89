"""Why a film is on a person's list, in words."""

import numpy as np

from recs_cli.core.maths.sparse import blocks
from recs_cli.core.report import Row
from recs_cli.movies.data.dataset import Dataset
from recs_cli.movies.data.histories import Histories
from recs_cli.movies.models.parts.interest import Interest
from recs_cli.movies.models.person_model import Because, PersonModel
from recs_cli.movies.queries.rows import SpokenTitles, popularity

# Kinds of reason that follow those of `Because`, for what the person made of the film named.
_WATCHED, _LIKED, _DISLIKED, _ITSELF = range(Because.RATED, Because.RATED + 4)
_PHRASES = {
    Because.TRENDING: "trending: liked by many lately",
    _WATCHED: "because you watched {}",
    _LIKED: "because you liked {}",
    _DISLIKED: "unlike {}, which you disliked",
    _ITSELF: "you have had it before",
}
_LONG_HISTORY = 500


class PersonReasons:
    """A reason is a number, from its kind and the film it speaks of, so each is worded once."""

    def __init__(self, data: Dataset) -> None:
        self.data, self.names, self.interest = data, SpokenTitles(data), Interest.of(data)

    def codes(self, model: PersonModel, people: Histories, lists: np.ndarray) -> np.ndarray:
        """A reason for each place of each list."""
        groups = blocks(np.arange(len(people)), lists.shape[1] * _LONG_HISTORY // 4)
        return np.vstack([self._codes(model, people.take(each), lists[each]) for each in groups])

    def field(self, code: int) -> Row:
        """The `why` field of a row."""
        kind, film = divmod(code, self.data.film_count)
        if kind == Because.POPULAR:
            return {"why": popularity(self.data, film)}
        if kind == Because.GENRES:
            films = self.data.catalogue
            return {"why": f"fits your genres: {', '.join(films.named_genres(films.genres[film]))}"}
        return {"why": _PHRASES[kind].format(self.names[film])}

    def _codes(self, model: PersonModel, people: Histories, lists: np.ndarray) -> np.ndarray:
        (kinds, entries), films = model.reasons(people, lists), lists.copy()
        rated = kinds == Because.RATED
        films[rated] = people.ratings.columns[entries[rated]]
        ratings = people.ratings.values[entries[rated]]
        opinions = self.data.graded and not self.data.scale.amounts
        kinds[rated] = np.select(
            [
                films[rated] == lists[rated],
                self.interest.weights(ratings) < 0,
                (ratings >= self.data.liked_from) & opinions,
            ],
            [_ITSELF, _DISLIKED, _LIKED],
            _WATCHED,
        )
        return kinds * self.data.film_count + films
