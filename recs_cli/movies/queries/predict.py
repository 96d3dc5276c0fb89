"""The rating that a user would give a film."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from recs_cli.core.errors import UsageError, unknown_choice
from recs_cli.core.maths.factorisation import Factors, factorise
from recs_cli.core.report import Column, Report
from recs_cli.movies.data.dataset import Dataset
from recs_cli.movies.models.paper import similar_users
from recs_cli.movies.models.ratings import bayes
from recs_cli.movies.queries.rows import WHY, new_report
from recs_cli.movies.settings import Settings

FOR_RATINGS = "bayes"


class Predictor(NamedTuple):
    about: str
    uses: tuple[str, ...]  # its blocks of the settings
    # (data, settings, users, films) to ratings, with NaN where it has nothing to go on
    predict: Callable[[Dataset, Settings, np.ndarray, np.ndarray], np.ndarray]


def _sgd(data: Dataset, settings: Settings) -> Factors:
    rows, options = data.by_user, settings.mf
    return factorise(
        rows.entry_rows(),
        rows.columns,
        rows.values,
        (len(rows), data.film_count),
        factors=options.factors,
        epochs=min(options.epochs, max(options.max_steps // len(rows.values), 1)),
        learning_rate=options.learning_rate,
        regularisation=options.regularisation,
        seed=settings.seed,
    )


def _factorised(name: str, about: str, fit: Callable[[Dataset, Settings], Factors]) -> Predictor:
    def predict(
        data: Dataset, settings: Settings, users: np.ndarray, films: np.ndarray
    ) -> np.ndarray:
        key = [getattr(settings, name), settings.seed]
        model = Factors(**data.fitted(name, key, lambda: fit(data, settings)._asdict()))
        return model.predict(users, films)

    return Predictor(about, (name,), predict)


PREDICTORS = {
    "bayes": _factorised("bayes", "Bayesian factorisation with informed priors", bayes.fit),
    "mf": _factorised("mf", "biased matrix factorisation by SGD", _sgd),
    "paper": Predictor(
        "the mean of the most similar users (equation 5)",
        ("similar_users",),
        partial(similar_users.predict, weighted=False),
    ),
    "weighted": Predictor(
        "the same, weighted by similarity",
        ("similar_users",),
        partial(similar_users.predict, weighted=True),
    ),
    "mean": Predictor("the film's mean rating", (), lambda data, _s, _u, films: data.means[films]),
}


def predictor_for(data: Dataset, name: str) -> Predictor:
    if not data.graded:
        raise UsageError(
            f"{data.name} has no ratings to predict, only who watched what. Name its rating "
            "column with --set columns.rating=HEADER, or ask for a list with --user."
        )
    if name not in PREDICTORS:
        raise unknown_choice("method for ratings", name, PREDICTORS)
    return PREDICTORS[name]


def settled(data: Dataset, raw: np.ndarray, users: np.ndarray) -> np.ndarray:
    """Predictions within the scale, with the user's mean wherever a method had none."""
    missing = np.isnan(raw)
    theirs = data.by_user.take(users[missing])
    means = theirs.sums(theirs.values) / np.maximum(theirs.lengths, 1)
    filled = raw.astype(np.float64)
    filled[missing] = np.where(theirs.lengths, means, data.moments[0])
    return np.clip(filled, *data.scale)


def prediction(data: Dataset, settings: Settings, user: int, film: int, notes: list[str]) -> Report:
    report, films = new_report(data, settings, "movies predict"), data.catalogue
    report.notes += notes
    who, title = data.user_ids[user], films.full_title(film)
    report.query = {"user": who, "id": films.ids[film], "title": title}
    report.title = f"How user {who} would rate {title}"
    report.columns = [
        Column("method"),
        Column("default", "*", "*"),
        Column("rating", format="{:.2f}"),
        WHY,
    ]
    users, rows = np.array([user]), []
    for name in [settings.method.lower()] if settings.method else PREDICTORS:
        predictor = predictor_for(data, name)
        raw = predictor.predict(data, settings, users, np.array([film]))
        fell_back = bool(np.isnan(raw[0]))
        rows.append(
            {
                "method": name,
                "default": name == FOR_RATINGS,
                "rating": round(float(settled(data, raw, users)[0]), 4),
                "fell_back": fell_back,
                "why": "the user's mean: no rating of it to go by"
                if fell_back
                else predictor.about,
            }
        )
    report.results = rows
    seen, ratings = data.by_user.row(user)
    report.scores = {"predicted": rows[0]["rating"], "user_mean": round(float(ratings.mean()), 2)}
    if film in seen:
        report.scores["actual"] = actual = round(float(ratings[seen == film][0]), 4)
        report.notes.append(
            f"User {who} has rated this film {actual:g}, which the models have seen."
        )
    if not data.counts[film]:
        report.notes.append("Nobody has rated this film, so these are rough guesses.")
    return report
