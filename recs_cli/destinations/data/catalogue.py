"""A catalogue of places as plain arrays, in the natural order of its ids."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from recs_cli.core.errors import UsageError
from recs_cli.core.geo.geography import distance_km
from recs_cli.core.maths.vectors import unit
from recs_cli.core.report import Row
from recs_cli.core.text import natural_key
from recs_cli.destinations.data.terms import TermMatrix
from recs_cli.destinations.data.themes import labels_for
from recs_cli.storage.texts import Texts

PLACES_KEPT = 4096  # in the memos of rows and labels: a batch lists the same places often
_ARTICLE_BYTES = 2000  # descriptions of this mean length are articles


class Coded(Struct, frozen=True):
    """A dictionary-encoded column: the distinct values, and each place's position among them."""

    values: Sequence[str]
    codes: NDArray

    def __getitem__(self, place: int | np.integer) -> str:
        return self.values[self.codes[place]]

    def compact(self) -> "Coded":
        """The same column with its values as `Texts`, which the cache maps without parsing."""
        return Coded(Texts.of(self.values), self.codes)

    def map(self, read: Callable[[str], Any], dtype: type) -> NDArray:
        """`read` of every place's value, called once for each distinct one."""
        distinct: NDArray = np.array([read(value) for value in self.values], dtype)
        result: NDArray = distinct[self.codes]
        return result


class Catalogue(Struct, frozen=True, eq=False, dict=True):
    """A table of places, a field a column. An unknown value is empty text, NaN, 0 months or -1."""

    key: str  # names the file and the way it was read, for whatever is cached from it
    data: Row
    notes: list[str]
    columns: dict[str, str]  # the header, or headers, that served as each role
    currency: str
    ids: Texts
    names: Texts
    descriptions: Texts
    other_prose: Texts  # each place's other columns of sentences; no rows if there are none
    spellings: Texts  # folded names and other names, sorted
    spelling_owners: NDArray  # the place that each spelling names
    canonical: NDArray  # each place's first row, which differs from its own only for a duplicate
    country: Coded  # as the table writes it, like the next four
    state: Coded
    city: Coded  # where the table lists sights and not towns
    region: Coded
    language: Coded
    country_at: NDArray  # positions in `countries()`
    also_in: NDArray  # for places on a border: a row of places, and one of their other countries
    continent_at: NDArray  # positions in `CONTINENTS`
    visa: NDArray  # the table's own, as `Visa` numbers
    latitude: NDArray
    longitude: NDArray
    southern: NDArray  # whether it has the southern hemisphere's seasons
    budget: NDArray  # the least that a day costs, in `currency`
    budget_word: Coded  # such as "Luxury", where the table gives no amount
    months: NDArray  # the best months as 12 bits, January lowest
    celsius: NDArray  # twelve rows of monthly means, or no rows
    labels: Texts  # the table's own categories
    listed: TermMatrix  # each place's strength in the labels that it counts as having
    concepts: Texts  # the labels, and the themes that they belong to
    category_vectors: TermMatrix  # over concepts, of unit length
    word_vectors: TermMatrix  # TF-IDF of the descriptions, of unit length
    meanings: NDArray  # the descriptions' vectors from the text encoder, or no columns
    activities: Texts  # those that have a season somewhere
    seasons: TermMatrix  # each place's months for its activities, as 12 bits
    renown: NDArray  # on the table's own scale, like the next
    crowds: NDArray
    advisory: Coded  # the advice against going, if there is any

    def __len__(self) -> int:
        return len(self.ids)

    def position(self, place_id: str) -> int:
        """The row that has this id, or -1."""
        at = bisect_left(self.ids, natural_key(place_id), key=natural_key)
        return at if at < len(self) and self.ids[at] == place_id else -1

    @cached_property
    def categories(self) -> Callable[[int], list[str]]:
        """Gives the labels of a place: the strongest first, and of those the rarest."""
        names, listed = list(self.labels), self.listed

        @lru_cache(PLACES_KEPT)
        def of_place(place: int) -> list[str]:
            terms, strengths = listed.by_place.row(place)
            order = np.lexsort((listed.by_term.lengths[terms], -strengths))
            return [names[term] for term in terms[order].tolist()]

        return of_place

    def strengths(self, category: str) -> NDArray:
        """Each place's strength in a category: 0 where it does not count as having it."""
        return self.listed.highest(labels_for(category, self.labels))

    def season(self, activity: str) -> NDArray:
        """Each place's months for an activity; 0 where it has no such season."""
        months = np.zeros(len(self), np.uint16)
        if (at := self.activities.find(activity)) >= 0:
            places, bits = self.seasons.by_term.row(at)
            months[places] = bits
        return months

    def text(self, place: int) -> str:
        """All that the table says of a place in sentences."""
        more = self.other_prose[place] if self.other_prose else ""
        return "\n".join(filter(None, (self.descriptions[place], more)))

    def label(self, place: int) -> str:
        """The name with its country, such as "Granada, Spain"."""
        return ", ".join(dict.fromkeys(filter(None, (self.names[place], self.country[place]))))

    def lies_in(self, country: int) -> NDArray:
        """Marks the places that lie in a country, given by its position, wholly or in part."""
        inside: NDArray = self.country_at == country
        inside[self.also_in[0, self.also_in[1] == country]] = True
        return inside

    def coordinates(self, place: int) -> tuple[float, float]:
        """A place's latitude and longitude, or a UsageError."""
        if np.isnan(self.latitude[place]):
            raise UsageError(f"{self.label(place)} has no coordinates to measure from.")
        return round(float(self.latitude[place]), 6), round(float(self.longitude[place]), 6)

    def km_from(self, latitude: Any, longitude: Any, places: Any = slice(None)) -> NDArray:
        """The distance to these places from one position, or from one each. NaN if unknown."""
        return distance_km(latitude, longitude, self.latitude[places], self.longitude[places])

    @cached_property
    def centred_meanings(self) -> NDArray:
        """`meanings` without what all travel writing has in common, of unit length."""
        known = np.asarray(self.meanings.any(axis=1))
        if not known.any():
            return self.meanings
        centred: NDArray = unit(self.meanings - self.meanings[known].mean(axis=0)) * known[:, None]
        return centred

    @cached_property
    def scaled_renown(self) -> NDArray[np.float32]:
        """Renown from 0 to 1. Without that column, a longer article stands for more of it."""
        if "renown" in self.columns:
            return scaled(self.renown)
        if self.descriptions.data.size < _ARTICLE_BYTES * len(self):
            return np.full(len(self), 0.5, np.float32)
        return scaled(np.log(np.maximum(np.diff(self.descriptions.marks), _ARTICLE_BYTES / 2)))

    @cached_property
    def log_budget(self) -> NDArray[np.float32]:
        """Natural logs. A budget of nothing counts as half the smallest other one."""
        budget = self.budget.astype(np.float32)
        floor = budget.min(where=budget > 0, initial=np.finfo(np.float32).max) / 2
        logs: NDArray[np.float32] = np.log(np.maximum(budget, floor))
        return logs


def country_numbers(country_at: NDArray, written: Coded) -> NDArray:
    """A number for each place's country, whichever way a known country is spelled."""
    return np.where(country_at >= 0, country_at, -1 - written.codes)


def scaled(values: NDArray) -> NDArray[np.float32]:
    """Values from 0 for the least to 1 for the most. What is unknown, or all alike, is 0.5."""
    least, most = np.fmin.reduce(values), np.fmax.reduce(values)
    shares = (values - least) / (most - least) if most > least else values * np.nan
    result: NDArray[np.float32] = np.nan_to_num(shares, nan=0.5).astype(np.float32)
    return result
