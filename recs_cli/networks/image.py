"""Runs a network on one square picture, with its colours scaled as in its training."""

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from recs_cli.networks.runtime import Session

if TYPE_CHECKING:
    from PIL.Image import Image

SIDE = 224  # pixels each way, unless a graph fixes another size
# The mean and the spread of red, green and blue, from 0 to 1.
Scaling = tuple[tuple[float, ...], tuple[float, ...]]
IMAGENET_SCALING: Scaling = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)
SIGLIP_SCALING: Scaling = (0.5, 0.5, 0.5), (0.5, 0.5, 0.5)


class ImageEncoder:
    """A network whose first input is a picture of the shape (1, 3, side, side)."""

    def __init__(self, session: Session, scaling: Scaling) -> None:
        self._mean, self._spread = np.array(scaling, np.float32) * 255
        self._session = session
        self._input, self.shape = next(iter(session.inputs.items()), ("", []))
        self.side = self.shape[-1] if self.shape and isinstance(self.shape[-1], int) else SIDE

    def takes_squares(self) -> bool:
        """Whether every dimension that the graph fixes fits one square RGB picture."""
        pairs = zip(self.shape, (1, 3, self.side, self.side), strict=False)
        return all(fixed == ours for fixed, ours in pairs if isinstance(fixed, int))

    def encode(self, square: "Image | NDArray") -> NDArray:
        """The first output, as a batch of one, for RGB values from 0 to 255."""
        pixels = (np.asarray(square, np.float32) - self._mean) / self._spread
        return np.asarray(self._session.run({self._input: pixels.transpose(2, 0, 1)[None]})[0])
