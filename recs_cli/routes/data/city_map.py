"""What an OpenStreetMap extract says about a city, as plain arrays."""

from collections.abc import Iterator, Sequence
from hashlib import sha256
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from recs_cli.core.text import fold_all
from recs_cli.routes.data.places import Places
from recs_cli.routes.data.streets import Box, Streets, inside
from recs_cli.storage.cache import cached
from recs_cli.storage.texts import Texts

CREDIT = "Map data © OpenStreetMap contributors (ODbL)."
AREA_KINDS = ("water", "park")
LINE_KINDS = ("river", "shore", "rail", "path", "street", "road")
SHAPE_KINDS = AREA_KINDS + LINE_KINDS  # in the order of drawing


class Shapes(NamedTuple):
    """The lines and areas of a map. A shape has one part, or several if an area has islands."""

    points: np.ndarray  # rows of (lat, lon), one part after another
    starts: np.ndarray  # where each part begins, and then where the last one ends
    shape: np.ndarray  # for each part; an area's rings are filled by the even-odd rule
    kind: np.ndarray  # for each part, a position in SHAPE_KINDS

    def within(self, box: Box) -> Iterator[tuple[str, list[np.ndarray]]]:
        """The kind and the parts of each shape that reaches into the box, in drawing order."""
        if not len(self.shape):
            return
        low, high = (f.reduceat(self.points, self.starts[:-1]) for f in (np.minimum, np.maximum))
        parts = np.flatnonzero((high >= box[:2]).all(axis=1) & (low <= box[2:]).all(axis=1))
        for group in np.split(parts, np.flatnonzero(np.diff(self.shape[parts])) + 1):
            if len(group):
                lines = [self.points[self.starts[part] : self.starts[part + 1]] for part in group]
                yield SHAPE_KINDS[self.kind[group[0]]], lines


class Spots(NamedTuple):
    """What can be found by name but is no sight: hotels, stations, eateries, streets, addresses."""

    names: Texts
    kinds: Texts  # such as hotel, station, street or address
    lat: np.ndarray
    lon: np.ndarray
    all_names: Texts  # a spot may have several
    owners: np.ndarray  # the spot of each of those

    @property
    def spellings(self) -> Texts:
        """`all_names`, folded. Most plans look up no name, so this waits until one does."""

        def build() -> dict[str, Texts]:
            return {"folded": Texts.of(fold_all(list(self.all_names)))}

        key = sha256(self.all_names.data.data).hexdigest()
        folded: Texts = cached("routes/spellings", key, build)["folded"]
        return folded


class CityMap(Struct, frozen=True, eq=False):
    """The map of one city."""

    key: str  # stands for its file and area, in the keys of cached legs
    country: str  # ISO 3166-1 alpha-2
    bounds: Sequence[float]  # south, west, north, east
    sights: Places
    eateries: Places  # the category is the kind, and the description the cuisine
    spots: Spots
    streets: Streets
    shapes: Shapes

    def covers(self, lat: np.ndarray | float, lon: np.ndarray | float) -> np.ndarray:
        """Marks the positions within the map's bounds."""
        south, west, north, east = self.bounds
        return inside((south, west, north, east), lat, lon)
