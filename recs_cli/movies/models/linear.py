"""A film-to-film matrix that scores people: each rated film adds its row of weights."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from recs_cli.core.maths.sparse import SparseRows, blocks, positions
from recs_cli.movies.data.dataset import Dataset
from recs_cli.movies.data.histories import Histories
from recs_cli.movies.data.scale import RatingScale
from recs_cli.movies.models.interface import Mapper
from recs_cli.movies.models.parts.svd import LowRank

_TIE_BREAK = 1e-7  # the weight of popularity, which decides only between equal scores
_BY_GENRES = 1e-4  # the weight of the genres of a film that nobody else has rated
_LONG_HISTORY = 2000


class Dense(NamedTuple):
    """A weight for every pair of the most-rated films."""

    head: np.ndarray  # those films
    values: np.ndarray  # head by head


class Weights(NamedTuple):
    """The weight from one film to another is the sum of these parts, which keep it small."""

    dense: Dense | None = None
    low_rank: LowRank | None = None  # covers all films
    links: SparseRows | None = None  # films by films, for single pairs


@dataclass(frozen=True, eq=False)
class Linear:
    """A film's score is the sum, over a person's ratings, of strength times weight."""

    weights: Weights
    scale: RatingScale
    counts: np.ndarray  # each film's number of ratings
    genre_directions: np.ndarray  # films by genres, each row of length 1
    prior: np.ndarray | None  # added to all scores; with none, only films with a weight are listed

    @staticmethod
    def of(data: Dataset, weights: Weights) -> "Linear":
        """A model with these weights, whose ties go to the better-liked film."""
        prior = (_TIE_BREAK * (data.likes + 1) / (data.likes.max() + 1)).astype(np.float32)
        return Linear(weights, data.scale, data.counts, data.catalogue.genre_directions, prior)

    @property
    def film_count(self) -> int:
        return len(self.counts)

    def score(self, people: Histories) -> np.ndarray:
        """A row for each person, and a column for each film."""
        dense, low_rank, links = self.weights
        history = people.ratings.with_values(self.scale.strength(people.ratings.values))
        if low_rank is not None:
            scores = history.times(low_rank.inputs) @ low_rank.outputs.T
        else:
            scores = np.zeros((len(history), self.film_count), np.float32)
        if dense is not None:
            exact = history.select_columns(dense.head).times(dense.values)
            # Row by row, NumPy adds into scattered columns several times faster.
            for row, extra in zip(scores, exact, strict=True):
                row[dense.head] += extra
        if links is not None:
            links = links.take(history.columns)
            cells = (
                links.per_entry(history.entry_rows() * np.int64(self.film_count)) + links.columns
            )
            np.add.at(scores.reshape(-1), cells, links.values * links.per_entry(history.values))
        if self.prior is None:
            scores[scores <= 0] = -np.inf
            return scores
        unrated = history.where(self.counts[history.columns] == 0)
        if len(unrated.columns):
            scores += _BY_GENRES * unrated.times(self.genre_directions) @ self.genre_directions.T
        scores += self.prior
        return scores

    def film_rows(self, films: np.ndarray, _mapper: Mapper = map) -> Iterator[np.ndarray]:
        """For each film, the scores of a person whose one rating is the top one for it."""
        for block in blocks(films, self.film_count):
            ratings = np.full(len(block), self.scale.top, np.float32)
            rows = SparseRows(np.arange(len(block) + 1), block, ratings, self.film_count)
            yield from self.score(Histories(rows))

    def causes(self, ratings: SparseRows, lists: np.ndarray) -> np.ndarray:
        """For each listed film, the rated film that adds most to its score, or -1 if none adds."""
        causes = np.full(lists.shape, -1)
        for people in blocks(np.flatnonzero(ratings.lengths), lists.shape[1] * _LONG_HISTORY):
            theirs = ratings.take(people)
            added = self._pair_weights(theirs, lists[people])
            added *= self.scale.strength(theirs.values)[:, None]
            for person, (start, stop) in zip(people, pairwise(theirs.starts.tolist()), strict=True):
                causes[person] = start + added[start:stop].argmax(axis=0)
            best = causes[people]
            adds = np.take_along_axis(added, best, axis=0) > 0
            causes[people] = np.where(adds, theirs.columns[best], -1)
        return causes

    def _pair_weights(self, ratings: SparseRows, lists: np.ndarray) -> np.ndarray:
        """The weights from each rated film (a row) to the films of its rater's list."""
        dense, low_rank, links = self.weights
        sources, owners = ratings.columns, ratings.entry_rows()
        weights = np.zeros((len(sources), lists.shape[1]), np.float32)
        if low_rank is not None:
            inputs, outputs = low_rank.inputs.take(sources, 0), low_rank.outputs.take(lists, 0)
            for targets, (start, stop) in zip(
                outputs, pairwise(ratings.starts.tolist()), strict=True
            ):
                np.dot(inputs[start:stop], targets.T, out=weights[start:stop])
        if dense is not None:
            size, places = len(dense.head), positions(dense.head, self.film_count)
            rows, columns = places[sources, None], places[lists][owners]
            exact = dense.values.take(rows * size + columns, mode="clip")
            weights += exact * ((rows < size) & (columns < size))
        if links is not None:
            links = links.take(sources)
            # The spare last column takes the lists' padding.
            place = np.full((len(lists), self.film_count + 1), -1, np.int32)
            np.put_along_axis(place, lists, np.arange(lists.shape[1]), axis=1)
            found = place[links.per_entry(owners), links.columns]
            listed = found >= 0
            weights[links.entry_rows()[listed], found[listed]] += links.values[listed]
        return weights
