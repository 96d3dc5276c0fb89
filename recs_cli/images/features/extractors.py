"""Computes each kind of features for one photo. This is the slow step, which workers share."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL.Image import Image, Resampling

from recs_cli.images.data.folders import PhotoFile
from recs_cli.images.features.recipe import Recipe, Record
from recs_cli.images.readers.photos import (
    TemporaryPhotoError,
    UnusablePhotoError,
    read_photo,
    square,
    squeezed,
)
from recs_cli.networks.image import SIDE
from recs_cli.storage.memo import memoised

# Values, and for local descriptors the height of each in the photo, from 0 to under 1.
Extracted = tuple[NDArray, NDArray | None]


def extract(job: tuple[Recipe, list[PhotoFile]]) -> list[Record]:
    """A record for each photo of a job. An unusable photo gets one that names its problem."""
    recipe, photos = job
    return [_record(recipe, photo) for photo in photos]


def _record(recipe: Recipe, file: PhotoFile) -> Record:
    side = recipe.network.load().side if recipe.network else SIDE
    try:
        photo = read_photo(file, side, recipe.max_megapixels)
        # SigLIP was trained on whole photos, squeezed to a square.
        fit = squeezed if recipe.kind == "siglip" else square
        values, heights = EXTRACTORS[recipe.kind](fit(photo.image, side), recipe)
    except UnusablePhotoError as error:
        return Record(problem=str(error), cacheable=not isinstance(error, TemporaryPhotoError))
    layout = photo.image.resize((4, 4), Resampling.BOX).tobytes()
    return Record(digest=photo.digest, position=photo.position, layout=layout).with_values(
        values, heights
    )


def _sift(image: Image, recipe: Recipe) -> Extracted:
    """SIFT descriptors (Lowe 2004), on a grid or at the keypoints that SIFT detects."""
    import cv2

    grey, sift = np.asarray(image.convert("L")), cv2.SIFT.create()
    points, found = sift.compute(grey, _grid() if recipe.dense else sift.detect(grey))
    if not points or not found.any():
        raise UnusablePhotoError("no keypoints")
    textured = found.any(axis=1)
    heights = np.array([point.pt[1] for point in points]) / SIDE
    return found[textured].astype(np.uint8), heights[textured]


@memoised
def _grid() -> list[Any]:
    """Upright patches of 16 and 27 pixels (six times the keypoint's size), 8 pixels apart."""
    import cv2

    steps = range(12, SIDE - 11, 8)
    return [cv2.KeyPoint(x, y, size, 0) for size in (2.7, 4.5) for y in steps for x in steps]


def _conv(image: Image, recipe: Recipe) -> Extracted:
    """A convolutional layer as dense descriptors: each position's channels are one."""
    layer = _output(image, recipe)
    channels, height, width = layer.shape
    # Half precision would overflow on a user's network with large activations.
    scaled = layer / max(float(np.abs(layer).max()), 1e-12)
    heights = (np.arange(height * width) // width + 0.5) / height
    return scaled.reshape(channels, -1).T.astype(np.float16), heights


def _embedding(image: Image, recipe: Recipe) -> Extracted:
    """The class token, and the mean of the patches' tokens."""
    tokens = _output(image, recipe)
    return np.stack([tokens[0], tokens[1:].mean(axis=0)]).astype(np.float16), None


def _siglip(image: Image, recipe: Recipe) -> Extracted:
    return _output(image, recipe).astype(np.float16), None


def _output(image: Image, recipe: Recipe) -> NDArray:
    assert recipe.network
    return np.asarray(recipe.network.load().encode(image)[0])


EXTRACTORS = {"sift": _sift, "conv": _conv, "embedding": _embedding, "siglip": _siglip}
