"""--unlike, --novelty and --diverse, on top of any method's scores."""

import numpy as np

from recs_cli.core.text import first_few
from recs_cli.movies.data import lookup
from recs_cli.movies.data.dataset import Dataset
from recs_cli.movies.models.interface import Steer
from recs_cli.movies.queries.franchises import Franchises
from recs_cli.movies.settings import Settings

_RANK_OFFSET = 10  # added to every rank, so that the first few places are nearly level
_UNLIKE_PUSH = 0.5  # under 1, so that a film nearer to the query than to an unwanted one stays
_UNLIKE_REACH = 300  # films further down an unwanted film's list lose nothing
_NOVELTY_PULL = 5  # at 0 or 1, the gap in standing between the most and the least rated film
_FEW_RATINGS = 10  # added to a count, so that having one rating is hardly more novel than three


def standing(scores: np.ndarray) -> np.ndarray:
    """Minus the logarithm of each film's rank, from 0 for the last film up.

    Methods score on scales of their own; their standings can be added.
    """
    ranks = np.empty(len(scores))
    ranks[np.argsort(-scores, kind="stable")] = np.arange(1, len(scores) + 1)
    found = np.log((len(scores) + _RANK_OFFSET) / (ranks + _RANK_OFFSET))
    return np.where(scores > -np.inf, found, -np.inf)


def steering_for(data: Dataset, settings: Settings, notes: list[str]) -> Steer | None:
    """What `settings.steering` asks for, or None if that is nothing."""
    options, pulls = settings.steering, np.zeros(data.film_count)
    if not options.unlike and not options.diverse and options.novelty is None:
        return None
    if options.unlike:
        unwanted = _unwanted(data, settings, notes)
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


def unlike_words(data: Dataset, settings: Settings) -> str:
    """The end of a list's title, which says what films `--unlike` was taken to mean."""
    names = [data.catalogue.full_title(film) for film in _unwanted(data, settings, notes=[])]
    return f", unlike {first_few(names, 3)}" if names else ""


def _unwanted(data: Dataset, settings: Settings, notes: list[str]) -> list[int]:
    return [lookup.film_by_id_or_title(data, each, notes) for each in settings.steering.unlike]


def _nearness(data: Dataset, settings: Settings, films: np.ndarray) -> np.ndarray:
    """Each film's highest standing on the lists of these films, above that at _UNLIKE_REACH."""
    from recs_cli.movies.models.hybrid.model import fit

    best = np.max([standing(row) for row in fit(data, settings).film_rows(films)], axis=0)
    reach = min(_UNLIKE_REACH, data.film_count)
    return np.maximum(best - np.log((data.film_count + _RANK_OFFSET) / (reach + _RANK_OFFSET)), 0)
