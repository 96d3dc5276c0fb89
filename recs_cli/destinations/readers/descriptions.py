"""Turns the places' descriptions into TF-IDF vectors."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy.sparse import csr_array

from recs_cli.core.maths.vectors import unit_sparse
from recs_cli.destinations.data.catalogue import Coded
from recs_cli.destinations.data.terms import TermMatrix
from recs_cli.destinations.readers.pieces import flatten_pieces, per_place
from recs_cli.storage.tables.cells import as_arrow, as_numpy


def word_vectors(columns: list[Coded]) -> TermMatrix:
    """TF-IDF of each place's texts. A word of one place alone can match nothing, so is left out."""
    count = len(columns[0].codes)
    texts = pa.concat_arrays([per_place(as_arrow(column.values), column) for column in columns])
    cells, tokens, token_at = flatten_pieces(pc.utf8_split_whitespace(texts))
    letters = pc.replace_substring_regex(pc.utf8_lower(tokens), r"\PL+", "")
    words = pc.dictionary_encode(
        pc.replace_substring_regex(letters, "(es|s|e)$", "")
    )  # a crude stem
    entries = (np.ones(len(cells), np.float32), (cells % count, as_numpy(words.indices)[token_at]))
    present = csr_array(entries, shape=(count, len(words.dictionary)))
    frequencies = np.bincount(present.indices, minlength=len(words.dictionary))
    useful = (frequencies > 1) & (as_numpy(pc.binary_length(words.dictionary)) > 0)
    idf = np.log(count / np.maximum(frequencies, 1)) * useful
    present.data = idf.astype(np.float32)[present.indices]
    return TermMatrix.of(unit_sparse(present))
