"""Builds the index of a catalogue's words, the first time that a query needs it."""

from collections.abc import Sequence
from functools import reduce
from itertools import islice, starmap
from operator import add

import numpy as np
from numpy.typing import NDArray

from recs_cli.core.maths.sparse import SparseRows
from recs_cli.destinations.data.catalogue import Catalogue
from recs_cli.destinations.data.words import WordIndex, stems
from recs_cli.storage.cache import cached_record
from recs_cli.storage.memo import latest
from recs_cli.storage.texts import Texts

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
    from scipy.sparse import csr_array

    texts = [catalogue.descriptions, *filter(None, (catalogue.other_prose, catalogue.names))]
    areas = catalogue.city, catalogue.state, catalogue.country
    tags = (catalogue.labels, catalogue.listed), (catalogue.activities, catalogue.seasons)
    numbers: dict[str, int] = {}
    columns = (*texts, *(area.values for area in areas), *(names for names, _ in tags))
    streams = [_stream(column, numbers) for column in columns]
    vocabulary = sorted(filter(None, numbers))
    position = np.full(len(numbers), len(vocabulary), np.int32)  # past the end for the empty word
    position[[numbers[stem] for stem in vocabulary]] = np.arange(len(vocabulary))

    def count(words: NDArray, starts: NDArray) -> csr_array:
        entries = np.ones(len(words), np.float32), position[words], starts
        counts = csr_array(entries, shape=(len(starts) - 1, len(vocabulary) + 1), copy=True)
        counts.sum_duplicates()
        return counts[:, :-1]

    parts = starmap(count, streams)  # in the order of `columns`
    total = reduce(add, islice(parts, len(texts)))
    for area in areas:
        total += next(parts)[area.codes]
    for _, held in tags:
        total += held.by_place.sparse().sign() @ next(parts)
    lengths, (words, starts) = total.sum(axis=1), streams[0]
    return WordIndex(
        vocabulary=Texts.of(vocabulary),
        counts=SparseRows.from_scipy(total.T.tocsr()),
        lengths=lengths / (lengths.mean() or 1),
        stream=position[words],
        starts=starts,
    )


def _stream(column: Sequence[str], numbers: dict[str, int]) -> tuple[NDArray, NDArray]:
    """The texts' stems end to end, and where each text starts. New stems get the next `numbers`."""
    import pyarrow.compute as pc

    from recs_cli.destinations.readers.strings import flatten_pieces
    from recs_cli.storage.tables.cells import as_arrow

    texts, parts, sizes = as_arrow(column), [np.empty(0, np.int32)], [np.zeros(1, np.intp)]
    step = max(len(texts) * _BYTES_AT_ONCE // max(texts.nbytes, 1), 1)
    for start in range(0, len(texts), step):
        # Punctuation leaves an empty word, so that no pair of words spans it.
        block = pc.replace_substring_regex(texts[start : start + step], r"[.,;:!?\n]+", "  ")
        block = pc.replace_substring_regex(block, r"[^\pL\pM ]", " ")
        starts, words, word_at = flatten_pieces(pc.split_pattern(block, " "))
        found = [numbers.setdefault(stem, len(numbers)) for stem in stems(words.to_pylist())]
        parts.append(np.array(found, np.int32)[word_at])
        sizes.append(np.diff(starts))
    return np.concatenate(parts), np.cumsum(np.concatenate(sizes))
