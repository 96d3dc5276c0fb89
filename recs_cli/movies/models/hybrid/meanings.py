"""Finds films by the meaning of a few words."""

import numpy as np

from recs_cli.core.errors import UsageError
from recs_cli.movies.data import titles
from recs_cli.movies.data.dataset import Dataset
from recs_cli.movies.data.series import words
from recs_cli.movies.models.hybrid import model
from recs_cli.movies.models.hybrid.terms import telling_tags
from recs_cli.movies.settings import Settings
from recs_cli.networks.text import encode, model_version

_MOST_TAGS = 20
_BEST_FITS = 15  # the films whose audience says who the text is for
# Weights beside the cosine of meanings:
_AUDIENCE = 0.2  # of nearness in tastes to the best fits, which finds films that have no text
_GENRE = 0.06  # of having a genre that the text names
_KNOWN = 0.2  # of having more than a few ratings


def scores(data: Dataset, settings: Settings, text: str) -> np.ndarray:
    """How well each film fits the text."""
    likeness, films = model.fit(data, settings), data.catalogue
    wanted = encode([text], settings.text_model, data.progress)[0]
    fits = meanings(data, settings) @ wanted + _KNOWN * likeness.traits.known
    named = [bool(own) and set(own) <= set(words(text)) for own in map(words, films.genre_names)]
    fits += _GENRE * films.genre_flags @ np.array(named, np.float32)
    best = np.argsort(-fits, kind="stable")[:_BEST_FITS]
    return fits + _AUDIENCE * likeness.tastes @ likeness.tastes[best].mean(axis=0)


def meanings(data: Dataset, settings: Settings) -> np.ndarray:
    """A unit vector for each film's text."""

    def build() -> np.ndarray:
        if not any(texts := film_texts(data)):
            raise UsageError(
                f"--about needs titles or descriptions. Add a --catalogue to {data.name}."
            )
        return encode(texts, settings.text_model, data.progress)

    return data.fitted_array("meanings", [model_version(settings.text_model)], build)


def film_texts(data: Dataset) -> list[str]:
    """All that is known of each film, as a few sentences."""
    films, content = data.catalogue, data.content
    tags, texts = telling_tags(content), []
    for film, (title, description) in enumerate(
        zip(films.titles, content.descriptions, strict=True)
    ):
        genres = [
            name
            for name in films.named_genres(films.genres[film])
            if name.lower() not in model.FORMATS
        ]
        decade = f"{films.years[film] // 10}0s" if films.years[film] else ""
        kind = " ".join(filter(None, [decade, *content.country.of_film(film)[:1], *genres]))
        people = [*content.director.of_film(film)[:2], *content.cast.of_film(film)[:3]]
        parts = [
            kind and f"A {kind} film",
            ", ".join(tags.of_film(film)[:_MOST_TAGS]),
            description.rstrip("."),
            titles.spoken(title) if films.has_titles else "",
            ", ".join(people),
        ]
        texts.append(". ".join(filter(None, parts)))
    return texts
