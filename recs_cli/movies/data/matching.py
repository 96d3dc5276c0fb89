"""Decides which film a title means. A miss is better than a wrong film."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from recs_cli.core.names import is_misspelling
from recs_cli.movies.data import titles
from recs_cli.movies.data.dataset import Dataset
from recs_cli.movies.data.title_index import Keys, main_words

_WELL_KNOWN = 2_000  # the most-rated films, which a short or inexact title is likely to mean
_FEWEST_RATINGS = 5  # of a well-known film
_DISTINCTIVE = 12  # letters and spaces, from which two films seldom share a title
_RARE_WORD = 6  # letters, from which a word that one title alone has can stand for it: "totoro"
_LATE_RELEASE = 3  # years by which a catalogue's release may follow the first showing
_SLOW_RELEASES_UNTIL = 1990  # later, two or three years apart is more often a remake
_LONGEST = 300  # characters of a title that is matched loosely
_EDITION = re.compile(
    r" (the )?(movie|3d|imax|remastered|unrated|uncut|(directors|final|extended|theatrical|special"
    r"|ultimate|collectors|unrated|anniversary) (cut|edition|version))$"
)
# What follows a title and only names it further: `Star Wars: Episode IV`, `Birdman or (...)`.
_SECOND_NAME = re.compile(
    r":? (episode \w|or \(|or[:,]|or how )|, or |: (the story of|based on) ", re.IGNORECASE
)
# Whose film it is: `Monty Python's Life of Brian`, but not `The Devil's Double`.
_PRESENTER = re.compile(
    r"^(disney|marvel|(?!the |an? )(\S+ ){1,2}\S+)(['’]s|s['’]| presents?:?) ", re.IGNORECASE
)
_SMALL_WORDS = frozenset(("of", "in", "on", "to", "for", "at", "with", "my", "i", "is", "it"))


class Match(NamedTuple):
    films: Sequence[int] = ()  # the film, with any copies of it in the catalogue
    exact: bool = False  # by an id, or but for case, accents and punctuation
    rivals: Sequence[int] = ()  # the films that fit, when several do


class TitleMatcher:
    """Matches titles to one catalogue.

    With `typed`, a few words may stand for a title, since the person sees at once what was taken.
    """

    def __init__(self, data: Dataset, typed: bool = False) -> None:
        self.catalogue, self.counts, self.typed = data.catalogue, data.counts, typed
        self.keys, self.years = Keys(data), data.catalogue.years.tolist()

    def match(self, title: str, year: int = 0, imdb_id: int = 0, tmdb_id: int = 0) -> Match:
        """The film by an id, or else by its title (without a year in it) and year (0: unknown)."""
        if imdb_id and imdb_id in self._by_imdb:
            return Match(self._by_imdb[imdb_id], exact=True)
        if tmdb_id and tmdb_id in self._by_tmdb:
            return Match(self._by_tmdb[tmdb_id], exact=True)
        match = self._by_title(title, year)
        if imdb_id and match.films and self.catalogue.imdb_ids[match.films[0]]:
            # IMDb now and then renumbers a film, so the very same title and year still count.
            return Match(match.films) if match.exact and year else Match()
        return match

    def _by_title(self, title: str, year: int) -> Match:
        if not (key := titles.key(title)):
            return Match()
        for films in self._candidates(title, key, year):
            if films:
                return self._one_of(films, title, year)
        return Match()

    def _candidates(self, title: str, key: str, year: int) -> Iterator[list[int]]:
        """The films that fit in each way, the surest way first."""
        namesakes = self.keys.films(key)
        yield self._named(namesakes, title, year)
        if len(title) > _LONGEST:
            return
        if year:
            yield [film for film in namesakes if self._misdated(film, title, year, namesakes)]
        elif namesakes:
            return
        for name in _other_names(title, year):
            yield self._named(self.keys.films(*self.keys.respelled(titles.key(name))), name, year)
        yield self._misspelt(key, year)
        yield self._with_inserted_words(key, year)
        yield self._by_part(key, year)

    def _one_of(self, films: list[int], title: str, year: int) -> Match:
        films = sorted(films, key=lambda film: (-self.counts[film], film))
        if len({(titles.spoken(self.catalogue.titles[f]), self.years[f]) for f in films}) > 1:
            return Match(rivals=films)
        if len({self.catalogue.full_title(film) for film in films}) > 1 and self.typed:
            return Match(rivals=films)
        return Match(films, self._is_called(films[0], title) and year in (0, self.years[films[0]]))

    def _named(self, films: list[int], title: str, year: int) -> list[int]:
        """Of films with the title's key, those that it means. `The Batman` is not `Batman`."""
        if year:
            films = [f for f in films if self.years[f] == year] or [
                f for f in films if not self.years[f]
            ]
        literal = [film for film in films if self._is_called(film, title)]
        words = titles.plain(title).split()
        if not films or titles.key(title).isdigit():  # `Nine` and `9` are two films of 2009
            return literal or [f for f in films if self._is_called(f, f"the {title}")]
        if year:
            return literal or films
        if words[0] in titles.ENGLISH_ARTICLES:
            return literal or (films if len(words) > 3 else [])
        if self.typed:  # people leave articles out, so "mask" may well be `The Mask`
            return films
        if literal or len(words) > 1:
            return literal or films
        return [f for f in films if self._well_known(f) or not self._is_called(f, f"the {title}")]

    def _misdated(self, film: int, title: str, year: int, namesakes: list[int]) -> bool:
        """Sources differ on the year of a film that opened at a festival or abroad."""
        late, key = self.years[film] - year, titles.key(title)
        distinctive = len(key) >= _DISTINCTIVE and " " in key
        alone = len({self.years[other] for other in namesakes}) == 1
        if abs(late) == 1:
            called = self._is_called(film, title) or self.typed
            return distinctive or (called and (alone or self._well_known(film)))
        return 0 < late <= _LATE_RELEASE and distinctive and alone and year < _SLOW_RELEASES_UNTIL

    def _misspelt(self, key: str, year: int) -> list[int]:
        meant = self.keys.misspelt(key)
        if " " in key:
            return self._near(self.keys.films(*meant), key, year)
        # One word with another ending or a new letter is often a title too: Contract, Contact.
        meant = [
            other
            for other in meant
            if set(key) == set(other) or (key[-1] == other[-1] and len(key) <= len(other))
        ]
        films = self._near(self.keys.films(*meant), key, year)
        return [film for film in films if year or self.typed or self._well_known(film)]

    def _near(self, films: list[int], key: str, year: int) -> list[int]:
        """The films of that year; for a long title, of the years next to it if there is none."""
        if not year:
            return films
        slack = len(main_words(key)) > 3
        return [f for f in films if self.years[f] == year] or [
            f for f in films if (slack and abs(self.years[f] - year) == 1) or not self.years[f]
        ]

    def _with_inserted_words(self, key: str, year: int) -> list[int]:
        """`Ice Age: The Meltdown` for `Ice Age 2: The Meltdown`, or the reverse."""
        words, found = main_words(key), []
        for other in self.keys.holding([words[0], words[-1]]) if len(words) > 2 else ():
            short, long = sorted((words, main_words(other)), key=len)
            if len(short) > 2 and (short[0], short[-1]) == (long[0], long[-1]):
                added = _added(short, long)
                if added and (all(map(str.isdigit, added)) or (year and len(added) < len(short))):
                    found.append(other)
        return self._near(self.keys.films(*found), key, year)

    def _by_part(self, key: str, year: int) -> list[int]:
        """The film whose title holds these words in a row, if nothing else could be meant."""
        words = main_words(key)
        holders = {
            film: longer
            for other in self.keys.holding(words)
            if f" {' '.join(words)} " in f" {' '.join(longer := main_words(other))} "
            for film in self._near(self.keys.films(other), key, year)
            if longer != words
        }
        if not holders:
            return self._by_misspelt_piece(key, year)
        fitting = [f for f, longer in holders.items() if self._stands_for(words, longer, f, year)]
        if year:
            return fitting
        if not fitting:  # the name of a series fits each of its films
            series = [f for f in holders if key in titles.part_keys(self.catalogue.titles[f])[:1]]
            return series if len({self.catalogue.titles[f] for f in series}) > 1 else []
        # A making-of or a parody is no rival to a film with many times its ratings.
        most = max(self.counts[film] for film in fitting)
        return [film for film in holders if 10 * self.counts[film] >= most]

    def _stands_for(self, words: list[str], longer: list[str], film: int, year: int) -> bool:
        title, key = self.catalogue.titles[film], " ".join(words)
        year = year if self.years[film] else 0
        pieces = [" ".join(main_words(piece)) for piece in titles.part_keys(title)]
        telling = sum(word not in _SMALL_WORDS for word in words)
        begins, rest = longer[: len(words)] == words, longer[len(words) :]
        if begins and rest[0].isdigit():  # `Toy Story` is not `Toy Story 2`
            return rest[0] == "1" or bool(year and key in pieces[:1])
        presented = titles.key(_PRESENTER.sub("", titles.spoken(title)))
        whole_piece = key in pieces or (main_words(presented) == words and (year or telling > 1))
        if year:
            mostly = telling > 1 and 2 * len(words) >= len(longer)
            return bool(mostly or (whole_piece and (begins or telling > 1 or not pieces)))
        if whole_piece and not begins and telling > 1:
            return telling > 2 or self._well_known(film)
        if whole_piece and self.typed:  # people leave a subtitle out: "lagaan"
            return begins
        if whole_piece:  # were it a well-known sequel, the first film would be here too
            return begins and self._well_known(film) and telling > 1
        rare = len(key) >= _RARE_WORD and len(self.keys.films(*self.keys.holding(words))) == 1
        enough = telling > 1 or (rare and not pieces and len(longer) <= 3)
        return self.typed and enough and (self._well_known(film) or telling > 2)

    def _by_misspelt_piece(self, key: str, year: int) -> list[int]:
        """`empire strikes bak` for `Star Wars: Episode V - The Empire Strikes Back`."""
        words = main_words(key)
        if not self.typed or len(words) < 3:
            return []
        others = [words[:at] + words[at + 1 :] for at in range(len(words))]
        films = self.keys.films(*(found for some in others for found in self.keys.holding(some)))
        return [
            film
            for film in self._near(films, key, year)
            if any(is_misspelling(key, p) for p in titles.part_keys(self.catalogue.titles[film]))
        ]

    def _is_called(self, film: int, title: str) -> bool:
        return titles.plain(title) in map(titles.plain, titles.names(self.catalogue.titles[film]))

    def _well_known(self, film: int) -> bool:
        return bool(self.counts[film] >= self._well_known_from)

    @cached_property
    def _well_known_from(self) -> int:
        return max(_FEWEST_RATINGS, int(np.sort(self.counts)[-_WELL_KNOWN:][0]))

    @cached_property
    def _by_imdb(self) -> dict[int, list[int]]:
        return _films_by_number(self.catalogue.imdb_ids)

    @cached_property
    def _by_tmdb(self) -> dict[int, list[int]]:
        return _films_by_number(self.catalogue.tmdb_ids)


def _other_names(title: str, year: int) -> list[str]:
    """The title, and what is left of it without words that don't make it another film."""
    plain = titles.plain(title)
    names = [*titles.names(title), _EDITION.sub("", plain), re.sub(r"( part)? (1|i)$", "", plain)]
    if year:
        pieces = titles.part_keys(title)
        names += [_SECOND_NAME.split(title)[0], _PRESENTER.sub("", title)]
        names += [piece for piece in pieces[:1] if piece[-1:].isdigit()]  # `Terminator 2: ...`
        names += [piece for piece in pieces[-1:] if len(main_words(piece)) > 2]
    return [name for name in dict.fromkeys([title, *names]) if titles.key(name)]


def _added(short: list[str], long: list[str]) -> list[str]:
    """The words that the longer title adds, if it has all the shorter one's, in their order."""
    added, at = [], 0
    for word in long:
        if at < len(short) and word == short[at]:
            at += 1
        else:
            added.append(word)
    return added if at == len(short) else []


def _films_by_number(numbers: np.ndarray) -> dict[int, list[int]]:
    films: dict[int, list[int]] = {}
    for film in np.flatnonzero(numbers).tolist():
        films.setdefault(int(numbers[film]), []).append(film)
    return films
