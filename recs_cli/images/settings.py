"""The parameters of the images system. Their defaults and meanings are in configs/images.yaml."""

from typing import Annotated, ClassVar, Literal

from msgspec import Meta

from recs_cli.core import settings
from recs_cli.core.settings import (
    Block,
    Count,
    Evaluation,
    NonNegative,
    Positive,
    PositiveInt,
    Share,
)

FeatureKind = Literal["sift", "conv", "embedding", "siglip"]
Adaptation = Literal["auto", "none", "mmd", "cdsvm", "mmd+cdsvm"]


class Siglip(Block, frozen=True):
    model: str
    quantise: bool


class Embedding(Block, frozen=True):
    model: str
    quantise: bool
    patch_weight: NonNegative


class Words(Block, frozen=True):
    words: Annotated[int, Meta(ge=2, le=4096)]
    votes: Annotated[int, Meta(ge=1, le=16)]
    bands: Annotated[int, Meta(ge=1, le=7)]


class Conv(Words, frozen=True):
    model: str
    layer: str


class Sift(Words, frozen=True):
    dense: bool


class KernelWeights(Block, frozen=True):
    gaussian: NonNegative
    linear: NonNegative
    polynomial: NonNegative
    laplacian: NonNegative

    def __post_init__(self) -> None:
        if not self.gaussian + self.linear + self.polynomial + self.laplacian:
            raise ValueError("give at least one kernel a weight above 0")


class Svm(Block, frozen=True):
    kernel: Literal["gaussian", "linear", "polynomial", "laplacian", "sum", "weighted"]
    weights: KernelWeights
    c: Annotated[float, Meta(gt=0, le=1e6)]
    gamma: Positive
    degree: Annotated[int, Meta(ge=1, le=10)]
    sharpness: Positive


class Mmd(Block, frozen=True):
    dimensions: PositiveInt
    regularisation: Annotated[float, Meta(ge=1e-9)]


class Cdsvm(Block, frozen=True):
    beta: NonNegative


class Align(Block, frozen=True):
    min_photos: Count
    min_variety: Share
    min_mmd: NonNegative


class Other(Block, frozen=True):
    neighbours: PositiveInt
    siglip: Share | None
    embedding: Share | None
    conv: Share | None
    sift: Share | None


class Bursts(Block, frozen=True):
    layout: Share
    siglip: Share | None
    embedding: Share | None
    conv: Share | None
    sift: Share | None


class Sampling(Block, frozen=True):
    all_photos: bool
    first: PositiveInt
    most: PositiveInt


class Looks(Block, frozen=True):
    tolerance: Annotated[float, Meta(ge=0.002, le=1)]
    theme_bonus: NonNegative
    country_penalty: NonNegative


class Been(Block, frozen=True):
    similarity: Share
    lead: Share
    crowd_lead: Share
    scenery_lead: Share
    evidence: NonNegative
    share: Share


class Travellers(Block, frozen=True):
    neighbours: Count
    weight: Share


class Places(Block, frozen=True):
    data: str | None
    passport: str | None
    near: str | None
    diverse: bool
    include_advisories: bool
    month: list[str]
    min_budget: NonNegative | None
    max_budget: NonNegative | None
    continent: list[str]
    country: list[str]
    language: list[str]
    max_distance: Positive | None
    visa_free: bool
    visa: list[str]
    visited_km: NonNegative


class ImagesEvaluation(Evaluation, frozen=True):
    task: Literal["classify", "recommend"]
    features: list[FeatureKind]
    adapt: list[Adaptation]
    test: str | None
    test_share: Annotated[float, Meta(gt=0, lt=1)]
    folds: Annotated[int, Meta(ge=1, le=100)]
    neighbours: Annotated[list[PositiveInt], Meta(min_length=1)]


class Settings(settings.Settings, frozen=True):
    system: ClassVar[str] = "images"

    method: str
    k: PositiveInt | None
    default_k: PositiveInt
    gallery: str | None
    labelled: str | None
    peers: str | None
    features: FeatureKind | None
    adapt: Adaptation
    max_megapixels: Positive
    siglip: Siglip
    embedding: Embedding
    conv: Conv
    sift: Sift
    svm: Svm
    mmd: Mmd
    cdsvm: Cdsvm
    align: Align
    other: Other
    bursts: Bursts
    sampling: Sampling
    looks: Looks
    been: Been
    travellers: Travellers
    places: Places
    phrases: dict[str, str]
    categories: dict[str, list[str]]
    evaluate: ImagesEvaluation
