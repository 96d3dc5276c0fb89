"""Writes vectors.npz: what each description of destinations.csv means to the text encoder.

Run it after any change to a description:

    python sample_data/destinations/make_vectors.py
"""

import csv
from pathlib import Path

import numpy as np

from recs_cli.destinations.readers.meanings import SHIPPED_MODEL, checksums
from recs_cli.networks.text import encode

FOLDER = Path(__file__).parent


def main() -> None:
    with (FOLDER / "destinations.csv").open(encoding="utf-8", newline="") as file:
        texts = [row["description"] for row in csv.DictReader(file)]
    sums, vectors = checksums(texts), encode(texts, SHIPPED_MODEL)
    # Only a vector's direction counts, so each is stretched to fill the range of a byte.
    rounded = np.round(vectors * 127 / np.abs(vectors).max(axis=1, keepdims=True)).astype(np.int8)
    order = np.argsort(sums)
    np.savez(FOLDER / "vectors.npz", checksums=sums[order], vectors=rounded[order])


if __name__ == "__main__":
    main()
