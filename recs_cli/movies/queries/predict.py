"""The rating that a user would give a film."""

import numpy as np

from recs_cli.core.report import Column, Report
from recs_cli.movies.data.dataset import Dataset
from recs_cli.movies.models.interface import Pairs
from recs_cli.movies.models.methods import FOR_RATINGS, PREDICTORS, predictor_for
from recs_cli.movies.models.ratings.means import fill_and_clip
from recs_cli.movies.queries.rows import WHY, new_report
from recs_cli.movies.settings import Settings


def prediction(data: Dataset, settings: Settings, user: int, film: int, notes: list[str]) -> Report:
    """A row for `settings.method`, or for every method with the default first."""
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
        raw = predictor.fit(data, settings).score(Pairs(users, np.array([film])))
        fell_back = bool(np.isnan(raw[0]))
        rows.append(
            {
                "method": name,
                "default": name == FOR_RATINGS,
                "rating": round(float(fill_and_clip(data, raw, users)[0]), 4),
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
