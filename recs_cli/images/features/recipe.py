"""How a photo's features are made, and the record of them that the cache keeps."""

import hashlib
from dataclasses import dataclass
from functools import cache

import msgspec
import numpy as np
from numpy.typing import NDArray

from recs_cli.core.paths import PACKAGE
from recs_cli.images.features.network import Network
from recs_cli.images.settings import Settings
from recs_cli.storage.cache import digest

# The code that records depend on. An update that leaves it alone keeps them.
_SOURCES = (
    "images/readers/photos",
    "images/features/extractors",
    "images/features/recipe",
    "images/features/visual_words",
    "images/features/network",
    "networks/image",
    "networks/runtime",
    "networks/graphs",
    "core/maths/vectors",
)


@dataclass(frozen=True)
class Recipe:
    """All that decides a photo's record, besides the photo."""

    kind: str
    network: Network | None
    dense: bool
    max_megapixels: float

    @classmethod
    def of(cls, settings: Settings) -> "Recipe":
        assert settings.features
        kind, network = settings.features, None
        if kind == "conv":
            network = Network.named(kind, settings.conv.model, settings.conv.layer)
        elif kind == "embedding":
            network = Network.named(kind, settings.embedding.model, "", settings.embedding.quantise)
        elif kind == "imagenet":
            network = Network.named(kind, settings.imagenet.model, "fc")
        return cls(kind, network, kind == "sift" and settings.sift.dense, settings.max_megapixels)

    @property
    def key(self) -> str:
        return digest([_code(), self])


class Record(msgspec.Struct, frozen=True, array_like=True):
    """One photo's features, or the problem that it has."""

    digest: str = ""
    position: tuple[float, float] | None = None
    problem: str = ""
    lasting: bool = True  # false where the problem may be gone next time
    data: bytes = b""
    dtype: str = ""
    width: int = 0
    levels: bytes = b""  # each descriptor's height in the photo, of 256

    def holding(self, values: NDArray, heights: NDArray | None = None) -> "Record":
        levels = b"" if heights is None else (heights * 256).astype(np.uint8).tobytes()
        return msgspec.structs.replace(
            self,
            data=values.tobytes(),
            dtype=values.dtype.str,
            width=values.shape[1],
            levels=levels,
        )

    @property
    def values(self) -> NDArray:
        return np.frombuffer(self.data, self.dtype).reshape(-1, self.width)

    @property
    def heights(self) -> NDArray:
        return np.frombuffer(self.levels, np.uint8) / 256


@cache
def _code() -> str:
    sources = ((PACKAGE / f"{name}.py").read_bytes() for name in _SOURCES)
    return hashlib.sha256(b"".join(sources)).hexdigest()
