"""Places as plain arrays, and the points of a route."""

from typing import NamedTuple

import numpy as np

from recs_cli.core.text import fold

NAME_SEPARATOR = ";"


class Point(NamedTuple):
    """Somewhere on a route: a place, or a bare position such as a hotel's."""

    name: str
    lat: float
    lon: float
    place: int | None = None


class Places(NamedTuple):
    """One entry a place, in the natural order of the ids."""

    ids: np.ndarray
    names: np.ndarray
    categories: np.ndarray
    descriptions: np.ndarray
    hours: np.ndarray  # opening hours as written; empty if unknown
    lat: np.ndarray
    lon: np.ndarray
    stay: np.ndarray  # minutes, as the file lists them; NaN if it does not
    other_names: np.ndarray  # joined by NAME_SEPARATOR, the local one first; may be empty
    indoor: np.ndarray  # 1 under a roof, 0 in the open, NaN if unknown
    prominence: np.ndarray  # 0 to 1: ranks places where nobody's visits do; NaN if unknown
    merits: np.ndarray  # what the prominence rests on, as a reason to go; may be empty

    @property
    def middle(self) -> tuple[float, float]:
        return middle_of(self.lat, self.lon)

    def point(self, place: int) -> Point:
        return Point(str(self.names[place]), float(self.lat[place]), float(self.lon[place]), place)

    def where(self, keep: np.ndarray) -> "Places":
        return Places(*(column[keep] for column in self))

    def spellings(self) -> tuple[list[str], list[int]]:
        """Every name of every place, folded, and the place that each belongs to."""
        names, places = list[str](), list[int]()
        pairs = zip(self.names.tolist(), self.other_names.tolist(), strict=True)
        for place, (main, others) in enumerate(pairs):
            own = [main, *filter(None, others.split(NAME_SEPARATOR))]
            names += map(fold, own)
            places += [place] * len(own)
        return names, places

    def texts(self) -> list[str]:
        """Each place's names, category and description, as one text."""
        columns = self.names, self.other_names, self.categories, self.descriptions
        rows = zip(*(column.tolist() for column in columns), strict=True)
        return [" ".join(filter(None, parts)) for parts in rows]


def middle_of(lat: np.ndarray, lon: np.ndarray) -> tuple[float, float]:
    """The median position. No two values are averaged, as they may lie across the date line."""
    middle_lat, middle_lon = np.sort([lat, lon])[:, (len(lat) - 1) // 2].tolist()
    return middle_lat, middle_lon
