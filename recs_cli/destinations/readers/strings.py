"""Columns of text in Arrow, so that a million names or descriptions never become Python objects."""

from collections.abc import Callable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from recs_cli.core.text import fold, natural_key
from recs_cli.storage.tables.cells import as_arrow, as_numpy, clean, distinct
from recs_cli.storage.texts import Texts


def scalar(text: str) -> pa.Scalar:
    """A text as an Arrow scalar. Arrow's own conversion would first import pandas."""
    return as_arrow([text])[0]


def take(strings: pa.Array, positions: NDArray) -> pa.Array:
    """`strings[positions]`, without importing pandas."""
    numbers = pa.py_buffer(np.ascontiguousarray(positions, np.int32))
    return strings.take(pa.Array.from_buffers(pa.int32(), len(positions), [None, numbers]))


def marked(flags: pa.Array) -> NDArray[np.bool_]:
    """Arrow's booleans as NumPy's."""
    return as_numpy(flags.cast(pa.uint8())).astype(bool)


def lengths(strings: pa.Array) -> NDArray:
    """Each string's length in bytes."""
    return as_numpy(pc.binary_length(strings))


def joined(columns: list[pa.Array], separator: str) -> pa.Array:
    """Each row's strings end to end."""
    if len(columns) == 1:
        return columns[0]
    return pc.binary_join_element_wise(*columns, scalar(separator))


def as_texts(strings: pa.Array) -> Texts:
    """The same strings in the form that the cache keeps. None may hold a NUL character."""
    marked_off = joined([scalar(""), pa.concat_arrays([strings, as_arrow([""])])], "\0")
    _, offsets, data = marked_off.buffers()
    marks = np.frombuffer(offsets, np.int32, len(marked_off)).astype(np.intp)
    return Texts(np.frombuffer(data, np.uint8, marks[-1] + 1), marks)


def distinct_strings(column: pa.ChunkedArray) -> tuple[pa.Array, NDArray]:
    """A column's cleaned spellings, and which of them each row has."""
    if not pa.types.is_string(column.type) or column.null_count:
        values, codes = distinct(column)
        return as_arrow(values), codes
    encoded = column.dictionary_encode().combine_chunks()
    values = encoded.dictionary
    return _rewritten(values, r"[^ -~]|^[ ']| $", clean, values), as_numpy(encoded.indices)


def folded(strings: pa.Array) -> pa.Array:
    """`fold` of each string."""
    return _rewritten(strings, r"[^A-Za-z0-9 ]|^ |  | $", fold, pc.ascii_lower(strings))


def natural_order(strings: pa.Array) -> NDArray:
    """The positions that sort the strings by `natural_key`."""
    return plain_order(_rewritten(strings, "[0-9]", natural_key, strings))


def plain_order(strings: pa.Array) -> NDArray:
    """The positions that sort the strings as Python does."""
    return as_numpy(pc.sort_indices(strings)).astype(np.intp)


def flatten_pieces(lists: pa.Array) -> tuple[NDArray, pa.Array, NDArray]:
    """From a list for each row: where its pieces start, the distinct ones, and each one's code."""
    pieces = pc.dictionary_encode(pc.list_flatten(lists))
    return as_numpy(lists.offsets), pieces.dictionary, as_numpy(pieces.indices)


def _rewritten(
    strings: pa.Array, pattern: str, rewrite: Callable[[str], str], usual: pa.Array
) -> pa.Array:
    """`rewrite` of the few strings in which the pattern is found; for the others, `usual`."""
    odd = pc.match_substring_regex(strings, pattern)
    if not odd.true_count:
        return usual
    return pc.replace_with_mask(usual, odd, as_arrow(map(rewrite, strings.filter(odd).to_pylist())))
