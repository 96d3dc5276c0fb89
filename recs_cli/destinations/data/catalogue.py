"""A catalogue of places as plain arrays, in the natural order of its ids."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from recs_cli.core.geo.geography import distance_km
from recs_cli.core.report import Row
from recs_cli.core.text import natural_key
from recs_cli.destinations.data.themes import labels_for
from recs_cli.destinations.sparse import Terms
from recs_cli.storage.texts import Texts


@dataclass(frozen=True)
class Coded:
    """A column with few distinct values: each once, and every place's position among them."""

    values: Sequence[str]
    codes: NDArray

    def __getitem__(self, place: int | np.integer) -> str:
        return self.values[self.codes[place]]

    def texts(self) -> Texts:
        """Every place's value."""
        return Texts.of(np.array(self.values, object)[self.codes].tolist())

    def each(self, read: Callable[[str], Any], dtype: type) -> NDArray:
        """`read` of every place's value, called once for each distinct one."""
        distinct: NDArray = np.array([read(value) for value in self.values], dtype)
        result: NDArray = distinct[self.codes]
        return result


@dataclass(frozen=True, eq=False)
class Catalogue:
    """What is not known of a place is empty text, NaN, no months or -1."""

    key: str  # names the file and the way it was read, for whatever is cached from it
    data: Row
    notes: list[str]
    columns: dict[str, str]  # the header, or headers, that served as each role
    currency: str
    ids: Texts
    names: Texts
    descriptions: Texts
    spellings: Texts  # folded names and other names, sorted
    spelling_owners: NDArray
    twin: NDArray  # the first of the rows that are the same place
    country: Coded  # as the table writes it, like the next three
    state: Coded
    region: Coded
    language: Coded
    country_at: NDArray  # positions in `countries()`
    continent_at: NDArray  # positions in `CONTINENTS`
    visa: NDArray  # the table's own, as `Visa` numbers
    latitude: NDArray
    longitude: NDArray
    southern: NDArray
    budget: NDArray
    budget_word: Coded
    months: NDArray
    celsius: NDArray  # twelve rows of monthly means, or no rows
    labels: Texts  # the table's own categories
    listed: Terms  # each place's strength in the labels that it counts as having
    concepts: Texts  # the labels, and the themes that they speak of
    category_vectors: Terms  # over concepts, of unit length
    word_vectors: Terms  # TF-IDF of the descriptions, of unit length

    def __len__(self) -> int:
        return len(self.ids)

    @classmethod
    def unpack(cls, entry: dict[str, Any]) -> "Catalogue":
        """The catalogue in a cache entry that `pack` made."""
        values = {}
        for field in fields(cls):
            if field.type in (Coded, Terms):
                parts = (entry[f"{field.name}.{part.name}"] for part in fields(field.type))
                values[field.name] = field.type(*parts)
            else:
                values[field.name] = entry[field.name]
        return cls(**values)

    def position(self, place_id: str) -> int:
        """The row that has this id, or -1."""
        at = bisect_left(self.ids, natural_key(place_id), key=natural_key)
        return at if at < len(self) and self.ids[at] == place_id else -1

    def categories(self, place: int) -> list[str]:
        """The labels of a place: the strongest first, and of those the rarest."""
        terms, strengths = self.listed.row(place)
        holders = self.listed.term_starts[terms + 1] - self.listed.term_starts[terms]
        return [self.labels[term] for term in terms[np.lexsort((holders, -strengths))].tolist()]

    def strengths(self, category: str) -> NDArray:
        """Each place's strength in a category: 0 where it does not count as having it."""
        strengths = np.zeros(len(self), np.float32)
        for label in labels_for(category, self.labels):
            places, values = self.listed.column(label)
            strengths[places] = np.maximum(strengths[places], values)
        return strengths

    def label(self, place: int) -> str:
        return ", ".join(dict.fromkeys(filter(None, (self.names[place], self.country[place]))))

    def km_from(self, latitude: float, longitude: float, places: Any = slice(None)) -> NDArray:
        return distance_km(latitude, longitude, self.latitude[places], self.longitude[places])

    @cached_property
    def log_budget(self) -> NDArray[np.float32]:
        """Natural logs. A budget of nothing counts as half the smallest other one."""
        budget = self.budget.astype(np.float32)
        floor = budget.min(where=budget > 0, initial=np.finfo(np.float32).max) / 2
        logs: NDArray[np.float32] = np.log(np.maximum(budget, floor))
        return logs


def pack(values: dict[str, Any]) -> dict[str, Any]:
    """A catalogue's fields as a flat cache entry."""
    entry: dict[str, Any] = {}
    for name, value in values.items():
        if isinstance(value, Coded):
            value = Coded(Texts.of(value.values), value.codes)
        if isinstance(value, Coded | Terms):
            entry |= {f"{name}.{part}": array for part, array in vars(value).items()}
        else:
            entry[name] = value
    return entry
