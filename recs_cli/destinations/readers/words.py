"""Builds the index of a catalogue's words, the first time that a query needs it."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from recs_cli.core.maths.sparse import SparseRows
from recs_cli.destinations.data.catalogue import Catalogue
from recs_cli.destinations.data.words import WordIndex, stems
from recs_cli.storage.cache import cached_record
from recs_cli.storage.memo import latest
from recs_cli.storage.texts import Texts

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_QUICK_UP_TO = 100_000  # places
_BYTES_AT_ONCE = 8 << 20


def is_quick_to_index(catalogue: Catalogue) -> bool:
    """Whether queries other than a wish may look into the texts."""
    return len(catalogue) <= _QUICK_UP_TO


def load_words(catalogue: Catalogue) -> WordIndex:
    """The index of each place's sentences, name, whereabouts, categories and activities."""
    kind, key = "destinations/words", catalogue.key
    return latest(kind, key, lambda: cached_record(kind, key, WordIndex, lambda: _index(catalogue)))


def _index(catalogue: Catalogue) -> WordIndex:
    numbers: dict[str, int] = {}
    texts = filter(None, (catalogue.descriptions, catalogue.other_prose, catalogue.names))
    parts = [_count(column, numbers) for column in texts]
    parts += [
        _count(area.values, numbers)[area.codes]
        for area in (catalogue.city, catalogue.state, catalogue.country)
    ]
    for held, names in (
        (catalogue.listed, catalogue.labels),
        (catalogue.seasons, catalogue.activities),
    ):
        if names:
            parts.append(held.by_place.sparse().sign() @ _count(names, numbers))
    for part in parts:
        part.resize((len(catalogue), len(numbers)))
    counts = sum(parts[1:], parts[0])
    vocabulary = sorted(filter(None, numbers))  # a blank cell splits into one empty word
    by_stem = counts.T.tocsr()[[numbers[stem] for stem in vocabulary]]
    lengths = by_stem.sum(axis=0)
    return WordIndex(
        Texts.of(vocabulary), SparseRows.from_scipy(by_stem), lengths / (lengths.mean() or 1)
    )


def _count(column: Sequence[str], numbers: dict[str, int]) -> "csr_array":
    """How often each text holds each stem. New stems are given the next `numbers`."""
    import pyarrow.compute as pc
    from scipy.sparse import csr_array, vstack

    from recs_cli.destinations.readers.pieces import flatten_pieces
    from recs_cli.storage.tables.cells import as_arrow

    texts, blocks = as_arrow(column), []
    step = max(len(texts) * _BYTES_AT_ONCE // max(texts.nbytes, 1), 1)
    for start in range(0, len(texts), step):
        block = pc.replace_substring_regex(texts[start : start + step], r"[^\pL\pM ]+", " ")
        rows, words, word_at = flatten_pieces(pc.utf8_split_whitespace(block))
        found = [numbers.setdefault(stem, len(numbers)) for stem in stems(words.to_pylist())]
        entries = np.ones(len(rows), np.float32), (rows, np.array(found, np.int32)[word_at])
        blocks.append(csr_array(entries, shape=(len(block), len(numbers))))
    for block in blocks:
        block.resize((block.shape[0], len(numbers)))
    return vstack(blocks, format="csr")
