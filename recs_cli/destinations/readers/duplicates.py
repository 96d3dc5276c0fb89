"""Finds the rows of a table that are one place under two names."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from recs_cli.core.geo.geography import distance_km
from recs_cli.core.names import Names
from recs_cli.core.text import fold
from recs_cli.destinations.data.catalogue import Coded, country_numbers
from recs_cli.destinations.readers.column import CatalogueFields, Cells
from recs_cli.destinations.readers.strings import take
from recs_cli.storage.tables.cells import as_numpy

_GENERIC = "^the | (?:city|town|dc|d c|islands?|national park)$"
_SAME_NAME_KM = 25  # namesakes further apart than this are different places
_SAME_SPOT_KM = 2
_SAME_POINT_KM = 0.2
_SAME_POINT_DESCRIBED_KM = 0.02  # where each row has a description of its own
_DISTINCTIVE_LENGTH = 30  # a shorter description, such as "A lovely town", may fit two places
_BAND_DEGREES = 0.25
_NEIGHBOURS = 3
_LEAST_COSINE = 0.7  # of categories, for two rows with different names to be one place
_TABLE_OF_SIGHTS = 0.05  # with this share of close pairs, sharing a spot is ordinary


def name_codes(spellings: pa.Array) -> NDArray:
    """A number for each folded name, the same for "new york" and "new york city"."""
    bare = pc.replace_substring_regex(spellings, _GENERIC, "")
    return as_numpy(pc.dictionary_encode(bare).indices)


def canonical_rows(
    fields: CatalogueFields,
    names: pa.Array,
    alike: NDArray,
    descriptions: Cells | None,
    areas: list[Coded],
) -> NDArray[np.int32]:
    """For each row, the first of the rows that are the same place.

    `fields` are a catalogue's, `names` its folded names and `alike` the `name_codes` of its
    spellings. `areas` are the table's other columns that say where a place is.
    """
    country = country_numbers(fields["country_at"], fields["country"])
    described = descriptions.filled if descriptions else np.zeros(len(country), bool)
    found = [_namesakes(fields, country, alike), _neighbours(fields, names, described)]
    if descriptions:
        found.append(_same_description(fields, country, descriptions))
    pairs = np.hstack(found)
    # Rows in different towns or states are different places, unless they are on one spot.
    on_one_spot = _km(fields, pairs) <= _SAME_SPOT_KM
    apart = np.zeros(pairs.shape[1], bool)
    for area in (fields["state"], fields["city"], *areas) if pairs.size else ():
        first, second = area.map(fold, object)[pairs]
        apart |= (first != second) & (first != "") & (second != "")
    pairs = pairs[:, on_one_spot | ~apart]
    canonical = np.arange(len(country), dtype=np.int32)
    while (canonical[pairs[0]] != canonical[pairs[1]]).any():
        for side in pairs:
            np.minimum.at(canonical, side, canonical[pairs].min(axis=0))
        canonical = canonical[canonical]
    return canonical


def _namesakes(fields: CatalogueFields, country: NDArray, alike: NDArray) -> NDArray:
    """Rows of one name in one country, unless their positions tell them apart."""
    owners = fields["spelling_owners"]
    pairs = owners[_matching_pairs(alike, country[owners])]
    kept: NDArray = pairs[:, ~(_km(fields, pairs) > _SAME_NAME_KM)]
    return kept


def _same_description(fields: CatalogueFields, country: NDArray, descriptions: Cells) -> NDArray:
    """Rows of one country with a description that no third row has."""
    codes = descriptions.codes
    pairs = _matching_pairs(codes, country)
    pairs = pairs[:, np.bincount(codes)[codes[pairs[0]]] == 2]
    letters = as_numpy(pc.utf8_length(take(descriptions.values, codes[pairs[0]])))
    far_apart = _km(fields, pairs) > _SAME_NAME_KM
    kept: NDArray = pairs[:, (letters > _DISTINCTIVE_LENGTH) & ~far_apart]
    return kept


def _neighbours(fields: CatalogueFields, names: pa.Array, described: NDArray) -> NDArray:
    """Rows on one spot with like categories, and like names or else the very same position.

    In a table of sights a shared position says nothing: it may be that of their town.
    """
    latitude, longitude = fields["latitude"], fields["longitude"]
    placed = np.flatnonzero(~np.isnan(latitude))
    northward = placed[np.argsort(latitude[placed], kind="stable")]
    eastward = longitude[northward] / _BAND_DEGREES
    found = []
    # Close rows are next to each other by latitude in one of two sets of overlapping bands.
    for shift in (0, 0.5):
        bands = np.floor(eastward + shift).astype(np.int16)
        order = northward[np.argsort(bands, kind="stable")]
        north = latitude[order]
        for lag in range(1, _NEIGHBOURS + 1):
            close = np.flatnonzero(np.abs(north[lag:] - north[:-lag]) < _SAME_SPOT_KM / 100)
            pairs = order[np.array([close, close + lag])]
            found.append(pairs[:, _km(fields, pairs) <= _SAME_SPOT_KM])
    keys = np.unique([len(latitude), 1] @ np.hstack(found))
    pairs = np.array(np.divmod(keys, len(latitude)))
    of_sights = len(keys) > max(_NEIGHBOURS, _TABLE_OF_SIGHTS * len(latitude))
    of_sights |= any(fields["city"].values)
    alone = np.bincount(pairs.ravel(), minlength=len(latitude)) == 1
    terms = fields["category_vectors"]
    vectors = terms.by_place.sparse()
    cosines = (vectors[pairs[0]] * vectors[pairs[1]]).sum(axis=1)
    pairs = pairs[:, (cosines >= _LEAST_COSINE) | ~terms.has_terms()[pairs].all(axis=0)]
    firsts, seconds = (take(names, side).to_pylist() for side in pairs)
    alike = np.array(list(map(_similar_names, firsts, seconds)), bool)
    if not of_sights:
        reach = np.where(described[pairs].all(axis=0), _SAME_POINT_DESCRIBED_KM, _SAME_POINT_KM)
        alike |= (_km(fields, pairs) <= reach) & alone[pairs].all(axis=0)
    return pairs[:, alike]


def _similar_names(first: str, second: str) -> bool:
    """Whether one folded name holds the other, or is a misspelling of it."""
    shorter, longer = sorted((first, second), key=len)
    return shorter[:2] in longer and bool(Names([longer], [0]).candidates(shorter))


def _matching_pairs(codes: NDArray, country: NDArray) -> NDArray:
    """Pairs of rows that chain together those with the same code and country."""
    repeated = np.flatnonzero(np.bincount(codes)[codes] > 1)
    order = repeated[np.lexsort((country[repeated], codes[repeated]))]
    pairs = np.array([order[:-1], order[1:]])
    kept: NDArray = pairs[:, (np.diff(codes[order]) == 0) & (np.diff(country[order]) == 0)]
    return kept


def _km(fields: CatalogueFields, pairs: NDArray) -> NDArray:
    (north1, north2), (east1, east2) = fields["latitude"][pairs], fields["longitude"][pairs]
    return distance_km(north1, east1, north2, east2)
