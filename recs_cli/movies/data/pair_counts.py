"""How many people each two films have in common: what stands in for the histories in a file."""

import zlib
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

import numpy as np

_NUMBER = np.dtype("<u4")


class Counts(NamedTuple):
    """Films by films. Each row is compressed by itself, and equal rows are kept once."""

    packed: np.ndarray  # bytes
    spans: np.ndarray  # for each film, where its row starts and stops among them

    @classmethod
    def of(cls, rows: Iterable[np.ndarray]) -> "Counts":
        packed, spans, starts = bytearray(), [], dict[bytes, int]()
        for row in map(_packed, rows):
            if row not in starts:
                starts[row] = len(packed)
                packed += row
            spans.append((starts[row], starts[row] + len(row)))
        return cls(np.frombuffer(packed, np.uint8), np.array(spans, np.int64))

    def row(self, film: int) -> np.ndarray:
        """The count for this film and each other one. It is read-only."""
        return _unpacked(self.packed[slice(*self.spans[film])].tobytes(), len(self.spans))


class PairCounts(NamedTuple):
    """The people who liked both films, and those who rated both."""

    fans: Counts
    raters: Counts


def _packed(row: np.ndarray) -> bytes:
    """The steps from film to film, then their counts. Both are small numbers, so they are laid
    out by byte, all lowest bytes first, which leaves long runs of zeros."""
    others = np.flatnonzero(row)
    numbers = np.concatenate([np.diff(others, prepend=0), row[others].astype(np.int64)])
    planes = numbers.astype(_NUMBER).view(np.uint8).reshape(-1, _NUMBER.itemsize).T
    packer = zlib.compressobj(strategy=zlib.Z_RLE)
    return packer.compress(planes.tobytes()) + packer.flush()


@lru_cache(2)  # a list's reasons ask for the same film's rows again and again
def _unpacked(packed: bytes, film_count: int) -> np.ndarray:
    planes = np.frombuffer(zlib.decompress(packed), np.uint8).reshape(_NUMBER.itemsize, -1)
    steps, counts = np.frombuffer(planes.T.tobytes(), _NUMBER).reshape(2, -1)
    row = np.zeros(film_count, np.int32)
    row[np.cumsum(steps)] = counts
    row.flags.writeable = False
    return row
