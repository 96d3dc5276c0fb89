"""The baseline where there are times: the films that most people have liked lately."""

import numpy as np
from msgspec.structs import replace

from recs_cli.core.maths.ranking import top_k
from recs_cli.movies.data import cuts
from recs_cli.movies.data.dataset import Dataset
from recs_cli.movies.models.linear import Linear, Weights, tie_break
from recs_cli.movies.models.person_model import Because
from recs_cli.movies.settings import Settings

_DAY = 86_400
_HALF_LIVES = 0.5 ** np.arange(1, 10)  # to choose from, as shares of the data's time span
_JUDGED = 30  # places of the list


def fit(data: Dataset, settings: Settings) -> Linear:
    """A linear model with no weights, so that its prior alone decides."""
    days = settings.trending.half_life

    def build() -> np.ndarray:
        likes = recent_likes(data, days * _DAY if days else _best_half_life(data))
        return likes.astype(np.float32) + tie_break(data)

    prior = data.fitted_array("trending", [days], build)
    return replace(Linear.of(data, Weights()), prior=prior, prior_is=Because.TRENDING)


def recent_likes(data: Dataset, half_life: float, before: float = np.inf) -> np.ndarray:
    """Each film's likes, each halved for every `half_life` seconds of its age."""
    rows, times = data.events.rows, data.events.times
    assert times is not None
    kept = (rows.values >= data.liked_from) & (times < before)
    dates = times[kept].astype(float)
    weights = np.exp2((dates - dates.max(initial=-np.inf)) / half_life)
    return np.bincount(rows.columns[kept], weights, data.film_count)


def _best_half_life(data: Dataset) -> float:
    """The one whose list, made from the earlier events, best foretells the latest likes."""
    rows, times = data.events.rows, data.events.times
    assert times is not None
    cut = cuts.moment_at(times, 1 - cuts.FUTURE_SHARE)
    coming = rows.columns[(times >= cut) & (rows.values >= data.liked_from)]
    likes = np.bincount(coming, minlength=data.film_count)

    def gain(half_life: float) -> float:
        listed = top_k(recent_likes(data, half_life, cut), _JUDGED)
        return float(likes[listed] @ (1 / np.log2(np.arange(len(listed)) + 2)))

    return float(max(_HALF_LIVES * max(float(times.max()) - float(times.min()), 1), key=gain))
