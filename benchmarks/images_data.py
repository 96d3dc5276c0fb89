"""Albums of any size for the images benchmarks, made from the drawn sample."""

import io
from pathlib import Path

import numpy as np
from PIL import Image

from recs_cli.core.paths import bundled

SAMPLE = bundled("sample_data", "images")


def write_album(folder: Path, count: int, size: tuple[int, int]) -> None:
    """JPEGs with a camera's grain, and so its bytes for each pixel. No two files are equal."""
    random = np.random.default_rng(0)
    grain = random.normal(0, 5, (size[1], size[0], 1)).astype(np.float32)
    encoded = []
    for path in sorted((SAMPLE / "gallery").glob("*/0[12].jpg"))[:count]:
        pixels = np.asarray(Image.open(path).resize(size)) + grain
        buffer = io.BytesIO()
        Image.fromarray(pixels.clip(0, 255).astype(np.uint8)).save(buffer, "JPEG", quality=90)
        encoded.append(buffer.getvalue())
    folder.mkdir()
    for number in range(count):
        # Bytes after a JPEG's end are ignored by decoders.
        (folder / f"{number}.jpg").write_bytes(encoded[number % len(encoded)] + b"%d" % number)
