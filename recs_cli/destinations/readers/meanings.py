"""What the places' texts mean, as vectors: those that ship with the catalogue, or the encoder's."""

import zlib
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from recs_cli.core.errors import UsageError
from recs_cli.core.maths.vectors import unit
from recs_cli.core.paths import bundled
from recs_cli.core.progress import Progress
from recs_cli.destinations.data.passages import passages
from recs_cli.destinations.settings import Settings

SHIPPED_MODEL = "Xenova/all-MiniLM-L6-v2"


def shipped_file() -> Path:
    """Holds `checksums` of the bundled descriptions, sorted, and their `vectors`."""
    return bundled("sample_data", "destinations", "vectors.npz")


def checksums(texts: Iterable[str]) -> NDArray[np.uint32]:
    """What identifies each text in the shipped file."""
    return np.array([zlib.crc32(text.encode()) for text in texts], np.uint32)


def shipped_vectors(texts: Sequence[str]) -> NDArray | None:
    """The texts' vectors if all are bundled descriptions, as in a copy of the catalogue."""
    with np.load(shipped_file()) as shipped:
        known = shipped["checksums"]
        if len(texts) > len(known) or not np.isin(wanted := checksums(texts), known).all():
            return None
        return unit(shipped["vectors"][np.searchsorted(known, wanted)].astype(np.float32))


def passage_vectors(
    texts: Sequence[str], settings: Settings, progress: Progress
) -> tuple[NDArray, NDArray]:
    """The vectors of all the texts' passages, and how many each text has: at least one."""
    if settings.text_model == SHIPPED_MODEL and (shipped := shipped_vectors(texts)) is not None:
        return shipped, np.ones(len(texts), np.intp)
    from recs_cli.networks.text import encode

    parts = [passages(text, settings.wishes.passages) or [""] for text in texts]
    vectors = encode([passage for part in parts for passage in part], settings.text_model, progress)
    return vectors, np.array(list(map(len, parts)))


def check_encodable(rows: int, settings: Settings) -> None:
    """Refuses a table that is too long for `catalogue.encode`."""
    if settings.catalogue.encode and rows > settings.wishes.most_places:
        raise UsageError(
            f"catalogue.encode reads up to {settings.wishes.most_places:,} places, and the table "
            f"has {rows:,}. Raise wishes.most_places to wait for more."
        )


def place_vectors(texts: Sequence[str], settings: Settings, progress: Progress) -> NDArray:
    """A unit vector for each place, or zeros for one with no text. Without any, no columns.

    Only `catalogue.encode` runs the encoder, so that a list by name needs no network.
    """
    if not settings.catalogue.encode:
        shipped = shipped_vectors(texts)
        return np.empty((len(texts), 0), np.float32) if shipped is None else shipped
    vectors, counts = passage_vectors(texts, settings, progress)
    means = unit(np.add.reduceat(vectors, np.cumsum(counts) - counts))
    return means * np.array(list(map(bool, texts)))[:, None]
