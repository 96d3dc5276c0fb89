"""Turns the places' descriptions into TF-IDF vectors."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from scipy.sparse import csr_array

from recs_cli.core.maths.sparse import SparseRows
from recs_cli.destinations.data.terms import TermMatrix
from recs_cli.destinations.readers.column import Cells
from recs_cli.destinations.readers.strings import flatten_pieces, joined, lengths, take
from recs_cli.storage.tables.cells import as_numpy

_PLACES_AT_ONCE = 50_000  # so that each block reuses the last one's memory


def word_vectors(columns: list[Cells], count: int) -> TermMatrix:
    """TF-IDF of each place's texts. A word of one place alone can match nothing, so is left out."""
    if not columns:
        return TermMatrix.of(csr_array((count, 0)))
    starts, stems, stem_at = _stems(columns, count)
    entries = np.ones(len(stem_at), bool), stem_at, starts
    present = csr_array(entries, shape=(count, len(stems))).tocsc()
    present.sum_duplicates()
    frequencies = np.diff(present.indptr)
    useful = (frequencies > 1) & (frequencies < count) & (lengths(stems) > 0)
    present, frequencies = present[:, useful], frequencies[useful]
    idf = np.log(count / frequencies).astype(np.float32)
    present.data = np.repeat(idf, frequencies)
    present.data /= np.sqrt(present @ idf)[present.indices]
    return TermMatrix(SparseRows.from_scipy(present.tocsr()), SparseRows.from_scipy(present.T))


def _stems(columns: list[Cells], count: int) -> tuple[NDArray, pa.Array, NDArray]:
    """Where each text's words start, the distinct stems, and each word's position among them."""
    blocks = []
    for start in range(0, count, _PLACES_AT_ONCE):
        texts = [take(c.values, c.codes[start : start + _PLACES_AT_ONCE]) for c in columns]
        blocks.append(flatten_pieces(pc.utf8_split_whitespace(joined(texts, " "))))
    starts, words, word_at = zip(*blocks, strict=True)
    letters = pc.replace_substring_regex(pc.utf8_lower(pa.chunked_array(words)), r"\PL+", "")
    crude = pc.replace_substring_regex(letters, "(es|s|e)$", "")
    stems = crude.dictionary_encode().combine_chunks()
    by_block = np.split(as_numpy(stems.indices), np.cumsum(list(map(len, words)))[:-1])
    stem_at = np.concatenate([own[at] for own, at in zip(by_block, word_at, strict=True)])
    sizes = np.concatenate([[0], *map(np.diff, starts)])
    return np.cumsum(sizes, dtype=np.int32), stems.dictionary, stem_at
