"""How a photo's features are made, and the record of them that the cache keeps."""

import hashlib

import msgspec
import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from recs_cli.core.paths import PACKAGE
from recs_cli.images.features.network import Network
from recs_cli.images.settings import Settings
from recs_cli.storage.cache import digest
from recs_cli.storage.memo import memoised

# The modules that decide a cached record. An update that leaves them alone keeps the records.
EXTRACTION_CODE = (
    "images/readers/photos",
    "images/features/extractors",
    "images/features/network",
    "images/features/recipe",
    "networks/graphs",
    "networks/image",
    "networks/runtime",
    "networks/siglip",
    "networks/weights",
)
# Histograms are made from those records by these, so a change here reads no photo again.
HISTOGRAM_CODE = ("images/features/visual_words", "core/maths/vectors")


class Recipe(Struct, frozen=True):
    """All that decides a photo's record, besides the photo."""

    kind: str
    network: Network | None
    dense: bool  # SIFT on a grid, not at detected keypoints
    max_megapixels: float

    @classmethod
    def of(cls, settings: Settings) -> "Recipe":
        assert settings.features
        kind, network = settings.features, None
        if kind == "conv":
            network = Network.named(kind, settings.conv.model, settings.conv.layer)
        elif kind == "embedding":
            network = Network.named(kind, settings.embedding.model, "", settings.embedding.quantise)
        elif kind == "siglip":
            network = Network.named(kind, settings.siglip.model, "", settings.siglip.quantise)
        return cls(kind, network, kind == "sift" and settings.sift.dense, settings.max_megapixels)

    @property
    def key(self) -> str:
        """The name under which the cache keeps the records of this recipe."""
        return digest([source_stamp(EXTRACTION_CODE), self])


class Record(msgspec.Struct, frozen=True, array_like=True):
    """One photo's features, or the problem that it has."""

    digest: str = ""  # of the file's bytes, the same for every copy
    position: tuple[float, float] | None = None
    layout: bytes = b""  # the mean colours of a grid of 4 by 4
    taken: str = ""  # the date and time, as 2024-05-31T17:05:00, in the records of `metadata`
    problem: str = ""
    cacheable: bool = True  # false where the problem may be gone next time
    data: bytes = b""  # rows of `width` numbers of the type `dtype`
    dtype: str = ""
    width: int = 0
    levels: bytes = b""  # each descriptor's height in the photo, of 256

    def with_values(self, values: NDArray, heights: NDArray | None = None) -> "Record":
        """A copy that holds these features, with their heights in the photo if they have any."""
        levels = b"" if heights is None else (heights * 256).astype(np.uint8).tobytes()
        return msgspec.structs.replace(
            self,
            data=values.tobytes(),
            dtype=values.dtype.str,
            width=values.shape[1],
            levels=levels,
        )

    def summary(self) -> "Record":
        """A copy without the features."""
        return msgspec.structs.replace(self, data=b"", levels=b"")

    @property
    def values(self) -> NDArray:
        return np.frombuffer(self.data, self.dtype).reshape(-1, self.width)

    @property
    def heights(self) -> NDArray:
        return np.frombuffer(self.levels, np.uint8) / 256


@memoised
def source_stamp(modules: tuple[str, ...]) -> str:
    """Changes whenever the text of one of these modules does."""
    sources = ((PACKAGE / f"{name}.py").read_bytes() for name in modules)
    return hashlib.sha256(b"".join(sources)).hexdigest()
