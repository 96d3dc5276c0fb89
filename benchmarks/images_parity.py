"""The ONNX graphs that recs builds, against the reference implementations in transformers.

    python benchmarks/images_parity.py [--peer-python PYTHON]

PYTHON is an interpreter with torch, transformers, sentencepiece, protobuf and pillow.
"""

import argparse
import sys
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from PIL import Image
from timing import process, show

from recs_cli import images
from recs_cli.core.maths.vectors import unit
from recs_cli.core.paths import bundled
from recs_cli.images.features.network import REVISIONS
from recs_cli.images.features.recipe import Recipe
from recs_cli.images.readers.photos import square
from recs_cli.networks.hub import download
from recs_cli.networks.image import SIDE
from recs_cli.networks.weights import WEIGHTS

TEXTS = (
    "a photo of a sandy beach",
    "a travel photo of Mérida, Mexico",
    "Petra. " + "A narrow gorge opens on the Treasury, carved into rose-red cliffs. " * 6,
)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--peer-python", default=sys.executable)
    peer = [parser.parse_args().peer_python, Path(__file__).with_name("images_peer.py")]
    paths = sorted(bundled("sample_data", "images", "gallery").glob("*/01.jpg"))
    photos = [square(Image.open(path), SIDE) for path in paths]
    defaults = images.Settings.load()
    resnet = download(defaults.conv.model, WEIGHTS, REVISIONS[defaults.conv.model], "")
    with TemporaryDirectory() as folder:
        np.save(Path(folder, "photos.npy"), np.stack(photos))
        process([*peer, "references", folder, REVISIONS[defaults.embedding.model], resnet, *TEXTS])
        references = dict(np.load(Path(folder, "references.npz")))
    rows = []
    for kind, bits in [("conv", 32), *product(("embedding", "siglip", "text"), (32, 8))]:
        quantise = {"embedding.quantise": bits == 8, "siglip.quantise": bits == 8}
        features = {"features": "siglip" if kind == "text" else kind}
        network = Recipe.of(defaults.change(features | quantise)).network
        encoder, inputs = (
            (network.load_text_half(), TEXTS) if kind == "text" else (network.load(), photos)
        )
        ours = np.stack([encoder.encode(each).ravel() for each in inputs])
        theirs = references[kind].reshape(ours.shape)
        rows.append(
            {
                "network": network.model + (", texts" if kind == "text" else ""),
                "bits": bits,
                "largest difference": f"{np.abs(ours - theirs).max():.1e}",
                "least cosine": float((unit(ours) * unit(theirs)).sum(axis=1).min()),
            }
        )
    show("Parity with transformers", rows)


if __name__ == "__main__":
    main()
