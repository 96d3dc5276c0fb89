"""Arrow helpers for cells that are split into pieces, such as labels or words."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from recs_cli.destinations.data.catalogue import Coded
from recs_cli.storage.tables.cells import as_numpy


def per_place(of_values: pa.Array, column: Coded) -> pa.Array:
    """Expands a value for each distinct cell of a column to a value for each place."""
    codes = pa.py_buffer(column.codes.astype(np.int32))
    return of_values.take(pa.Array.from_buffers(pa.int32(), len(column.codes), [None, codes]))


def flatten_pieces(lists: pa.Array) -> tuple[NDArray, pa.Array, NDArray]:
    """From a list for each place: each piece's place, the distinct pieces, and its code in them."""
    pieces = pc.dictionary_encode(pc.list_flatten(lists))
    places = as_numpy(pc.list_parent_indices(lists)).astype(np.int32)
    return places, pieces.dictionary, as_numpy(pieces.indices)
