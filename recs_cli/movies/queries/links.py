"""What links two films, in words: the reasons on the rows of `hybrid`."""

from collections import defaultdict
from functools import cache, lru_cache

from recs_cli.core.text import fold
from recs_cli.movies.data.dataset import Dataset
from recs_cli.movies.data.original_titles import FOREIGN
from recs_cli.movies.data.series import series_name, words
from recs_cli.movies.models.hybrid.model import FORMATS
from recs_cli.movies.models.hybrid.niche import KNOWN_FROM
from recs_cli.movies.models.hybrid.terms import all_terms
from recs_cli.movies.queries.rows import SpokenTitles

_FEW_FANS = 10  # below this, a percentage would claim too much
_LEAST_SHARED = 3  # fewer shared fans are chance
_LEAST_SHARE = 0.2  # and so is a smaller share of them
_LEAST_ADDED = 0.03  # by one kind of term to a likeness, to be worth naming
_TELLING_WORD = 0.25  # the same, for a single word of the title
_SAME_ERA = 3  # years
_MOST_GENRES = 3
_FILMS_KEPT = 20_000
# By kind of term, in the order in which they are named: the words, and the most terms in them.
_PHRASES = {
    "franchise": ("the same series ({})", 1),
    "director": ("also directed by {}", 2),
    "series": ("{} in both titles", 1),
    "tag": ("also tagged {}", 3),
    "cast": ("also with {}", 2),
    "word": ("{} in both titles", 3),
    "story": ("both descriptions speak of {}", 3),
    "country": ("also from {}", 2),
    "language": ("in the same language ({})", 1),
    "guessed": ("probably both {}", 1),
}


class Links:
    """Names the two strongest links, and only those that the data shows."""

    def __init__(self, data: Dataset) -> None:
        self.data, self.terms, self.names = data, all_terms(data), SpokenTitles(data)
        self.likes, self.years = data.likes.tolist(), data.catalogue.years.tolist()
        self.counts = data.counts.tolist()
        self._terms_of = lru_cache(_FILMS_KEPT)(self._weighted_terms)
        self._genres_of = cache(self._genres)
        self._term = cache(lambda likeness, term: self.terms[likeness].names[term].split(":", 1))

    def of(self, film: int, listed: list[int]) -> list[str]:
        """A reason for each listed film."""
        return [self._reason(film, other) for other in listed]

    def _reason(self, film: int, other: int) -> str:
        fans = self._shared_fans(film, other) or self._shared_niche(film, other)
        links = self._shared_terms(film, other)[: 1 if fans else 2]
        if fans:
            links.append(fans)
        if len(links) < 2 and (genres := self._shared_genres(film, other)):
            year = self.years[film]
            near = year and abs(year - self.years[other]) <= _SAME_ERA
            links.append(f"{genres}; from the same years" if near and not links else genres)
        if not links and (raters := self.data.shared_raters(film, other)):
            return f"{raters:,} of those who rated {self.names[film]} also rated it"
        return "; ".join(links) or "the nearest left, with no direct link"

    def _shared_fans(self, film: int, other: int) -> str:
        own, theirs = self.likes[film], self.likes[other]
        fewer = min(own, theirs)
        both = self.data.shared_fans(film, other) if fewer >= _LEAST_SHARED else 0
        if both < max(_LEAST_SHARED, _LEAST_SHARE * fewer):
            return ""
        # The smaller audience gives the higher confidence.
        share = f"{both / fewer:.0%} of" if fewer >= _FEW_FANS else f"{both} of"
        count = "" if fewer >= _FEW_FANS else f"{fewer} "
        if theirs < own:
            return f"{share} its {count}fans like {self.names[film]}"
        return f"{share} the {count}fans of {self.names[film]} like it"

    def _shared_niche(self, film: int, other: int) -> str:
        own, theirs = self.counts[film], self.counts[other]
        if max(own, theirs) >= KNOWN_FROM:
            return ""
        both = self.data.shared_raters(film, other)
        if not both or both < _LEAST_SHARE * own:
            return ""
        who = f"{both} of the {own} people" if own > 1 else "the one person"
        return f"{who} who rated {self.names[film]} rated it too"

    def _shared_terms(self, film: int, other: int) -> list[str]:
        own, theirs = self._terms_of(film), self._terms_of(other)
        if not (shared := own.keys() & theirs.keys()):
            return []
        texts, added = defaultdict(list), defaultdict[str, float](float)
        for key in sorted(shared, key=lambda each: (-own[each] * theirs[each], each)):
            kind, text = self._term(*key)
            if (kind, text) != ("guessed", FOREIGN):
                texts[kind].append(text)
                added[kind] += own[key] * theirs[key]
        if "franchise" in texts or "series" in texts:
            added["word"] = 0
        if "franchise" in texts:
            added["series"] = 0
        if "language" in texts:
            added["guessed"] = 0
        if len(texts["story"]) < 2:  # one word is chance
            added["story"] = 0
        if len(texts["word"]) < 2 and added["word"] < _TELLING_WORD:
            added["word"] = 0
        return [
            phrase.format(self._spelt(film, kind, texts[kind][:most]))
            for kind, (phrase, most) in _PHRASES.items()
            if added[kind] >= _LEAST_ADDED
        ]

    def _spelt(self, film: int, kind: str, texts: list[str]) -> str:
        """The terms as one phrase. A title's folded words get their spelling back."""
        if kind not in ("word", "series"):
            return ", ".join(texts)
        typed = [word.strip(":,") for word in self.names[film].split()]
        if kind == "word":
            kept = [word for word in typed if not set(words(word)).isdisjoint(texts)]
            return '"' + '", "'.join(dict.fromkeys(kept)) + '"'
        openings = (" ".join(typed[:end]) for end in range(1, len(typed) + 1))
        return f'"{next((each for each in openings if series_name(each) == texts[0]), texts[0])}"'

    def _shared_genres(self, film: int, other: int) -> str:
        own, theirs = self._genres_of(film), self._genres_of(other)
        shared = ", ".join([name for name in own if name in theirs][:_MOST_GENRES])
        if shared and own == theirs and len(own) <= _MOST_GENRES:
            return f"the same genres: {shared}"
        return shared and f"also {shared}"

    def _weighted_terms(self, film: int) -> dict[tuple[int, int], float]:
        rows = (terms.by_film.row(film) for terms in self.terms)
        return {
            (likeness, term): weight
            for likeness, (terms, weights) in enumerate(rows)
            for term, weight in zip(terms.tolist(), weights.tolist(), strict=True)
        }

    def _genres(self, film: int) -> list[str]:
        films = self.data.catalogue
        return [
            name for name in films.named_genres(films.genres[film]) if fold(name) not in FORMATS
        ]
