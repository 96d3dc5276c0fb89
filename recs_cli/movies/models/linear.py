"""A film-to-film weight matrix, in three parts that keep it small at any size of catalogue."""

from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise

import numpy as np

from recs_cli.core.maths.sparse import SparseRows, blocks, positions
from recs_cli.movies.data.dataset import Arrays, Dataset

_FAINT = 1e-7  # popularity decides only where the weights have nothing to say
_BY_GENRES = 1e-4  # a film that nobody else has rated speaks through its genres, softly
_LONG_HISTORY = 2000


@dataclass(frozen=True)
class Linear:
    """The weight from film i to film j is the sum of up to three terms.

    `dense[i, j]` among the most-rated films (the head), `inputs[i] . outputs[j]` for all films,
    and a sparse link.
    """

    data: Dataset
    arrays: Arrays = field(repr=False)
    fill: bool = True  # whether films that nothing points to are listed too, by popularity

    @cached_property
    def _links(self) -> SparseRows:
        return SparseRows.unpack(self.arrays, "links", self.data.film_count)

    @cached_property
    def _places(self) -> np.ndarray:
        return positions(self.arrays["head"], self.data.film_count)

    @cached_property
    def _prior(self) -> np.ndarray:
        likes = self.data.likes
        return self.arrays.get("prior", np.float32(_FAINT * (likes + 1) / (likes.max() + 1)))

    def scores(self, ratings: SparseRows) -> np.ndarray:
        """Every film's score, one row for each person's `ratings`."""
        arrays, history = self.arrays, ratings.with_values(self.data.strength(ratings.values))
        if "inputs" in arrays:
            scores = history.times(arrays["inputs"]) @ arrays["outputs"].T
        else:
            scores = np.zeros((len(history), self.data.film_count), np.float32)
        if "dense" in arrays:
            head = arrays["head"]
            exact = history.select_columns(head).times(arrays["dense"])
            # Row by row, NumPy adds into scattered columns several times faster.
            for row, extra in zip(scores, exact, strict=True):
                row[head] += extra
        if "links" in arrays:
            links = self._links.take(history.columns)
            cells = (
                links.per_entry(history.entry_rows() * np.int64(self.data.film_count))
                + links.columns
            )
            np.add.at(scores.reshape(-1), cells, links.values * links.per_entry(history.values))
        unrated = history.where(self.data.counts[history.columns] == 0)
        if self.fill and len(unrated.columns):
            directions = self.data.catalogue.genre_directions
            scores += _BY_GENRES * unrated.times(directions) @ directions.T
        if self.fill:
            scores += self._prior
        else:
            scores[scores <= 0] = -np.inf
        return scores

    def causes(self, ratings: SparseRows, lists: np.ndarray) -> np.ndarray:
        """For each listed film, the rated film that adds most to its score, or -1 if none adds."""
        causes = np.full(lists.shape, -1)
        for people in blocks(np.flatnonzero(ratings.lengths), lists.shape[1] * _LONG_HISTORY):
            theirs = ratings.take(people)
            added = self._weights(theirs, lists[people])
            added *= self.data.strength(theirs.values)[:, None]
            for person, (start, stop) in zip(people, pairwise(theirs.starts.tolist()), strict=True):
                causes[person] = start + added[start:stop].argmax(axis=0)
            best = causes[people]
            adds = np.take_along_axis(added, best, axis=0) > 0
            causes[people] = np.where(adds, theirs.columns[best], -1)
        return causes

    def _weights(self, ratings: SparseRows, lists: np.ndarray) -> np.ndarray:
        """The weights from each rated film (a row) to the films of its rater's list."""
        arrays, sources, owners = self.arrays, ratings.columns, ratings.entry_rows()
        weights = np.zeros((len(sources), lists.shape[1]), np.float32)
        if "inputs" in arrays:
            inputs, outputs = arrays["inputs"].take(sources, 0), arrays["outputs"].take(lists, 0)
            for targets, (start, stop) in zip(
                outputs, pairwise(ratings.starts.tolist()), strict=True
            ):
                np.dot(inputs[start:stop], targets.T, out=weights[start:stop])
        if "dense" in arrays:
            size = len(arrays["head"])
            rows, columns = self._places[sources, None], self._places[lists][owners]
            exact = arrays["dense"].take(rows * size + columns, mode="clip")
            weights += exact * ((rows < size) & (columns < size))
        if "links" in arrays:
            links = self._links.take(sources)
            # The spare last column takes the lists' padding.
            place = np.full((len(lists), self.data.film_count + 1), -1, np.int32)
            np.put_along_axis(place, lists, np.arange(lists.shape[1]), axis=1)
            found = place[links.per_entry(owners), links.columns]
            listed = found >= 0
            weights[links.entry_rows()[listed], found[listed]] += links.values[listed]
        return weights
