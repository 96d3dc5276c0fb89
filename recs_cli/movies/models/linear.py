"""A film-to-film matrix that scores people: each rated film adds its row of weights."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from recs_cli.core.maths.sparse import SparseRows, positions
from recs_cli.movies.data.dataset import Dataset
from recs_cli.movies.data.histories import Histories
from recs_cli.movies.models.parts.svd import LowRank
from recs_cli.movies.models.person_model import Because, PersonModel, Reasons

_TIE_BREAK = 1e-7  # the weight of popularity, which decides only between equal scores
_BY_GENRES = 1e-4  # the weight of the genres of a film that nobody else has rated
_WORTH_SCIPY = 8  # people; a single query does without its import


class Dense(NamedTuple):
    """A weight for every pair of the most-rated films."""

    head: np.ndarray  # those films
    values: np.ndarray  # head by head


class Weights(NamedTuple):
    """The weight from one film to another is the sum of these parts, which keep it small."""

    dense: Dense | None = None
    low_rank: LowRank | None = None  # covers all films
    links: SparseRows | None = None  # films by films, for single pairs; rows are in film order

    def times(self, history: SparseRows, onto: np.ndarray | None = None) -> np.ndarray:
        """Each person's weighted sum of their films' rows, added `onto` scores if there are any."""
        dense, low_rank, links = self
        if low_rank is not None:
            scores = _product(history, low_rank.inputs) @ low_rank.outputs.T
            if onto is not None:
                scores += onto
        else:
            scores = np.zeros((len(history), history.width), np.float32) if onto is None else onto
        if dense is not None:
            exact = _product(history.select_columns(dense.head), dense.values)
            # Row by row, NumPy adds into scattered columns several times faster.
            for row, extra in zip(scores, exact, strict=True):
                np.add.at(row, dense.head, extra)
        if links is not None:
            if len(history) > _WORTH_SCIPY:
                found = SparseRows.from_scipy(links.sparse()[history.columns])
            else:
                found = links.take(history.columns)
            values, cells = found.per_entry(history.values), found.per_entry(_offsets(history))
            values *= found.values
            cells += found.columns
            np.add.at(scores.reshape(-1), cells, values)
        return scores

    def shares(self, history: SparseRows, lists: np.ndarray) -> np.ndarray:
        """What each entry of `history` (a row) adds to each film of its person's list."""
        dense, low_rank, links = self
        sources, owners = history.columns, history.entry_rows()
        weights = np.zeros((len(sources), lists.shape[1]), np.float32)
        if low_rank is not None:
            inputs, outputs = low_rank.inputs.take(sources, 0), low_rank.outputs.take(lists, 0)
            for targets, (start, stop) in zip(
                outputs, pairwise(history.starts.tolist()), strict=True
            ):
                np.dot(inputs[start:stop], targets.T, out=weights[start:stop])
        if dense is not None:
            size, places = len(dense.head), positions(dense.head, history.width)
            rows, columns = places[sources, None], places[lists][owners]
            exact = dense.values.take(rows * size + columns, mode="clip")
            weights += exact * ((rows < size) & (columns < size))
        if links is not None:
            counting = np.flatnonzero(history.values)
            weights[counting] += _cells(links, sources[counting], lists[owners[counting]])
        weights *= history.values[:, None]
        return weights


class Linear(PersonModel, frozen=True):
    """A film's score is the sum, over a person's ratings, of strength times weight."""

    weights: Weights
    counts: np.ndarray  # each film's number of ratings
    genre_directions: np.ndarray  # films by genres, each row of length 1
    prior: np.ndarray | None  # added to all scores; with none, only films with a weight are listed
    prior_is: int = Because.POPULAR  # the reason for a film to which no rating adds

    @staticmethod
    def of(data: Dataset, weights: Weights) -> "Linear":
        """A model with these weights, whose ties go to the better-liked film."""
        genres = data.catalogue.genre_directions
        return Linear(data.scale, data.film_count, weights, data.counts, genres, tie_break(data))

    def score(self, people: Histories) -> np.ndarray:
        history = self._strengths(people)
        scores = self.weights.times(history)
        if self.prior is None:
            scores[scores <= 0] = -np.inf
            return scores
        unrated = history.where(self.counts[history.columns] == 0)
        if len(unrated.columns):
            scores += _BY_GENRES * unrated.times(self.genre_directions) @ self.genre_directions.T
        scores += self.prior
        return scores

    def reasons(self, people: Histories, lists: np.ndarray) -> Reasons:
        shares = self.weights.shares(self._strengths(people), lists)
        return Reasons.by_largest(people.ratings, shares, self.prior_is)

    def _strengths(self, people: Histories) -> SparseRows:
        return people.ratings.with_values(self.scale.strength(people.ratings.values))


def _product(history: SparseRows, matrix: np.ndarray) -> np.ndarray:
    return history.sparse() @ matrix if len(history) > _WORTH_SCIPY else history.times(matrix)


def _offsets(history: SparseRows) -> np.ndarray:
    """For each entry, where its person's row begins among all the scores."""
    return history.per_entry(np.arange(len(history)) * history.width)


def _cells(links: SparseRows, sources: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """The link from each source film to each of its row of targets, by a binary search for all."""
    if not len(links.columns):
        return np.zeros(targets.shape, np.float32)
    starts, stops = (links.starts[each, None].astype(np.int32) for each in (sources, sources + 1))
    places, targets = np.repeat(starts, targets.shape[1], axis=1), targets.astype(np.int32)
    for bit in reversed(range(int((stops - starts).max(initial=0)).bit_length())):
        further = places + (1 << bit)
        fits = (further < stops) & (links.columns.take(further, mode="clip") <= targets)
        places += fits * np.int32(1 << bit)
    found = (places < stops) & (links.columns.take(places, mode="clip") == targets)
    return links.values.take(places, mode="clip") * found


def tie_break(data: Dataset) -> np.ndarray:
    """Scores too small to matter, except between films that are otherwise equal."""
    return (_TIE_BREAK * (data.likes + 1) / (data.likes.max() + 1)).astype(np.float32)
