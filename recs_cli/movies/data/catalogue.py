"""The films: their ids, titles, years, genres and content, in the natural order of the ids."""

from functools import cached_property

import numpy as np
from msgspec import Struct

from recs_cli.core.maths.vectors import unit
from recs_cli.movies.data import titles
from recs_cli.movies.data.content import Content
from recs_cli.storage.texts import Texts


class Catalogue(Struct, frozen=True, dict=True):
    """Each array has an entry for every film."""

    ids: Texts
    titles: Texts  # the id, where no title is known
    years: np.ndarray  # 0 where unknown
    genre_names: list[str]
    genres: np.ndarray  # films by genres, true or false
    has_titles: bool  # false when every title is just the id
    imdb_ids: np.ndarray  # 114709 for tt0114709; 0 where unknown
    tmdb_ids: np.ndarray  # from a links file; 0 where unknown
    own_ids: Texts  # in the catalogue's file, which may number films otherwise than the ratings
    content: Content  # from that file's columns; `Dataset.content` adds the files beside it

    @cached_property
    def genre_flags(self) -> np.ndarray:
        """`genres` as 0 and 1."""
        return self.genres.astype(np.float32)

    @cached_property
    def genre_counts(self) -> np.ndarray:
        """Each film's number of genres."""
        return self.genre_flags @ np.ones(len(self.genre_names), np.float32)

    @cached_property
    def genre_directions(self) -> np.ndarray:
        """The flags at unit length, so that the product of two films' is a cosine."""
        return unit(self.genre_flags)

    def named_genres(self, flags: np.ndarray) -> list[str]:
        """The names of the genres that are set in one row of flags."""
        return [self.genre_names[genre] for genre in flags.nonzero()[0].tolist()]

    def full_title(self, film: int) -> str:
        """The title with its year, whether or not the catalogue writes them together."""
        title, year = self.titles[film], self.years[film]
        return f"{title} ({year})" if year and not titles.split_year(title)[1] else title

    def label(self, film: int) -> str:
        """How a message names a film."""
        title, name = self.full_title(film), self.ids[film]
        return f"id {name}" if title == name else f"{title}, id {name}"
