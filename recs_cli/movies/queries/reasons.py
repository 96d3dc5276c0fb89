"""Why a film is on another film's list, in words."""

from functools import cached_property

from recs_cli.core.text import counted
from recs_cli.movies.data.dataset import Dataset
from recs_cli.movies.models.methods import Reason
from recs_cli.movies.queries.links import Links
from recs_cli.movies.queries.rows import SpokenTitles, popularity

_FEW_FANS = 10  # below this, a percentage would claim too much


class FilmReasons:
    """Writes one kind of reason, as the table of methods names it."""

    def __init__(self, data: Dataset, kind: Reason) -> None:
        self.data, self.kind, self.names = data, kind, SpokenTitles(data)

    @cached_property
    def _links(self) -> Links:
        return Links(self.data)

    def of(
        self, film: int, listed: list[int], scores: list[float], matched: list[bool]
    ) -> list[str]:
        """A reason for each listed film. `matched` marks the paper's matches."""
        if self.kind == "links":
            return self._links.of(film, listed)
        if self.kind == "popularity":
            return [popularity(self.data, other) for other in listed]
        if not self.data.counts[film]:
            return [self._genres(film, other) for other in listed]
        if self.kind == "raters":
            alike = f"rated by the same people as {self.names[film]}"
            return [alike if score else "no one has rated both" for score in scores]
        return [
            self._shared_fans(film, other)
            if match or self.kind == "fans"
            else self._genres(film, other)
            for other, match in zip(listed, matched, strict=True)
        ]

    def _shared_fans(self, film: int, other: int) -> str:
        both, name = self.data.shared_fans(film, other), self.names[film]
        own, theirs = int(self.data.likes[film]), int(self.data.likes[other])
        if not both:
            if common := self.data.shared_raters(film, other):
                return f"{counted(common, 'person', 'people')} who rated {name} also rated it"
            return self._genres(film, other)
        # The smaller audience gives the higher confidence.
        if _FEW_FANS <= theirs < own:
            return f"{both / theirs:.0%} of its fans also liked {name}"
        if own >= _FEW_FANS:
            return f"{both / own:.0%} of the fans of {name} also liked it"
        return f"{both} of {counted(own, 'fan')} of {name} also liked it"

    def _genres(self, film: int, other: int) -> str:
        films = self.data.catalogue
        shared = ", ".join(films.named_genres(films.genres[film] & films.genres[other]))
        if not shared:
            return "the nearest left, with no genre in common" if films.genre_names else "no link"
        same = (films.genres[film] == films.genres[other]).all()
        return f"the same genres: {shared}" if same else f"also {shared}"
