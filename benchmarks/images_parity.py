"""The ONNX graphs that recs builds, against the reference implementations in transformers.

    python benchmarks/images_parity.py [--peer-python PYTHON]

PYTHON is an interpreter with torch, transformers and pillow.
"""

import argparse
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from PIL import Image
from timing import process, show

from recs_cli import images
from recs_cli.core.maths.vectors import unit
from recs_cli.core.paths import bundled
from recs_cli.images.features.network import REVISIONS, WEIGHTS
from recs_cli.images.features.recipe import Recipe
from recs_cli.images.readers.photos import square
from recs_cli.networks.hub import download
from recs_cli.networks.image import SIDE

MEAN, SPREAD = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--peer-python", default=sys.executable)
    peer = [parser.parse_args().peer_python, Path(__file__).with_name("images_peer.py")]
    paths = sorted(bundled("sample_data", "images", "gallery").glob("*/01.jpg"))
    photos = [square(Image.open(path), SIDE) for path in paths]
    defaults = images.Settings.load()
    resnets = (defaults.conv.model, defaults.imagenet.model)
    weights = [download(name, WEIGHTS, REVISIONS[name], "") for name in resnets]
    with TemporaryDirectory() as folder:
        pixels = (np.stack(photos) / 255 - MEAN) / SPREAD
        np.save(Path(folder, "pixels.npy"), pixels.transpose(0, 3, 1, 2).astype(np.float32))
        process([*peer, "references", folder, REVISIONS[defaults.embedding.model], *weights])
        references = dict(np.load(Path(folder, "references.npz")))
    rows = []
    for kind, bits in (("conv", 32), ("imagenet", 32), ("embedding", 32), ("embedding", 8)):
        network = Recipe.of(
            defaults.change({"features": kind, "embedding.quantise": bits == 8})
        ).network
        ours = np.stack([network.load().encode(photo).ravel() for photo in photos])
        theirs = references[kind].reshape(ours.shape)
        rows.append(
            {
                "network": network.model,
                "bits": bits,
                "largest difference": f"{np.abs(ours - theirs).max():.1e}",
                "least cosine": float((unit(ours) * unit(theirs)).sum(axis=1).min()),
            }
        )
    show("Parity with transformers", rows)


if __name__ == "__main__":
    main()
