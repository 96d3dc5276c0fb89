"""--unlike, --novelty and --diverse, on top of any method's scores."""

from collections import defaultdict
from collections.abc import Callable
from functools import cache
from itertools import pairwise

import numpy as np

from recs_cli.movies.data import lookup, titles
from recs_cli.movies.data.dataset import Dataset
from recs_cli.movies.data.series import series_name, words
from recs_cli.movies.settings import Settings

# Turns one row of scores into another to rank by. In both, -inf marks what may not be listed.
Steer = Callable[[np.ndarray], np.ndarray]

_LEVEL_TOP = 10  # added to every rank, so that the first few places are nearly level
_UNLIKE_PUSH = 0.5  # under 1, so that a film nearer to the query than to an unwanted one stays
_UNLIKE_REACH = 300  # films further down an unwanted film's list lose nothing
_NOVELTY_PULL = 5  # at either end, the standing between the most and the least rated film
_FEW_RATINGS = 10  # added to a count, so that having one rating is hardly more novel than three
_RARE_WORD = 400  # a word that opens a series is in at most one title of this many


def standing(scores: np.ndarray) -> np.ndarray:
    """Minus the logarithm of each film's rank, from 0 for the last film up.

    Methods score on scales of their own; their standings can be added.
    """
    ranks = np.empty(len(scores))
    ranks[np.argsort(-scores, kind="stable")] = np.arange(1, len(scores) + 1)
    found = np.log((len(scores) + _LEVEL_TOP) / (ranks + _LEVEL_TOP))
    return np.where(scores > -np.inf, found, -np.inf)


def steering_for(data: Dataset, settings: Settings, notes: list[str]) -> Steer | None:
    """What `settings.steering` asks for, or None if that is nothing."""
    options, pulls = settings.steering, np.zeros(data.film_count)
    if not options.unlike and not options.diverse and options.novelty is None:
        return None
    if options.unlike:
        unwanted = [lookup.film_by_id_or_title(data, each, notes) for each in options.unlike]
        pulls -= _UNLIKE_PUSH * _nearness(data, settings, np.unique(unwanted))
        pulls[unwanted] = -np.inf
    if options.novelty is not None:
        fame = np.log(data.counts + _FEW_RATINGS)
        pulls += (
            _NOVELTY_PULL * (1 - 2 * options.novelty) * (fame - fame.min()) / (np.ptp(fame) or 1)
        )
    franchises = Franchises(data) if options.diverse else None

    def steer(scores: np.ndarray) -> np.ndarray:
        steered = standing(scores) + pulls
        return franchises.one_of_each(steered, settings.k) if franchises else steered

    return steer


def _nearness(data: Dataset, settings: Settings, films: np.ndarray) -> np.ndarray:
    """Each film's highest standing on the lists of these films, above that at _UNLIKE_REACH."""
    from recs_cli.movies.models.hybrid.model import fit

    best = np.max([standing(row) for row in fit(data, settings).film_rows(films)], axis=0)
    reach = min(_UNLIKE_REACH, data.film_count)
    return np.maximum(best - np.log((data.film_count + _LEVEL_TOP) / (reach + _LEVEL_TOP)), 0)


class Franchises:
    """Tells sequels and remakes by the catalogue's franchises, and by titles that are alike."""

    def __init__(self, data: Dataset) -> None:
        from recs_cli.movies.models.hybrid.terms import all_terms

        self.films, self.labels = data.catalogue, data.content.franchise.films
        terms, most = all_terms(data).title, max(data.film_count // _RARE_WORD, 5)
        titles_with = zip(terms.names, terms.by_term.lengths.tolist(), strict=True)
        self.rare = {name for name, count in titles_with if count <= most}
        self._marks = cache(self._title_marks)

    def one_of_each(self, scores: np.ndarray, k: int) -> np.ndarray:
        """The scores of the best k films (0: all) of different franchises; -inf for the rest."""
        kept, listed = np.full(len(scores), -np.inf), 0
        holders: dict[int | str, list[int]] = defaultdict(list)
        for film in np.argsort(-scores, kind="stable")[: np.isfinite(scores).sum()].tolist():
            named, marks = self.labels.row(film)[0].tolist(), self._marks(film)
            if any(holders[each] for each in named) or any(
                self._may_be_kin(film, other) for each in marks for other in holders[each]
            ):
                continue
            for each in (*named, *marks):
                holders[each].append(film)
            kept[film], listed = scores[film], listed + 1
            if listed == k:
                break
        return kept

    def _title_marks(self, film: int) -> set[str]:
        """The title without its number or subtitle, its pairs of words, and a rare first word."""
        if not self.films.has_titles:
            return set()
        name = titles.spoken(self.films.titles[film])
        own = words(name)
        first = own[0] if own and f"word:{own[0]}" in self.rare else ""
        return {series_name(name), *map(" ".join, pairwise(own)), first} - {""}

    def _may_be_kin(self, film: int, other: int) -> bool:
        """Titles that are alike are chance if the genres, or the franchises given, differ."""
        if self.labels.lengths[film] and self.labels.lengths[other]:
            return False
        own, theirs = self.films.genres[film], self.films.genres[other]
        return bool(2 * (own & theirs).sum() >= min(own.sum(), theirs.sum()))
