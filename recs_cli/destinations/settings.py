"""The parameters of `recs destinations`. `configs/destinations.yaml` explains each."""

from typing import Annotated, ClassVar, Literal

from msgspec import Meta
from msgspec.structs import force_setattr

from recs_cli.core import settings
from recs_cli.core.settings import (
    Block,
    Evaluation,
    NonNegative,
    Positive,
    PositiveInt,
    Share,
)

Weight = Annotated[float, Meta(ge=0, le=1e6)]
Scale = Annotated[float, Meta(ge=1e-3, le=1e6)]


class Filters(Block, frozen=True):
    """What a place must satisfy to be listed."""

    month: list[str]
    min_budget: NonNegative | None
    max_budget: NonNegative | None
    category: list[str]
    continent: list[str]
    country: list[str]
    language: list[str]
    max_distance: Positive | None
    visa_free: bool
    visa: list[str]

    @classmethod
    def none(cls) -> "Filters":
        """The filters that every place passes."""
        return cls([], None, None, [], [], [], [], None, False, [])

    def __post_init__(self) -> None:
        """`--country Spain,Italy` is two countries."""
        for name in ("category", "continent", "country", "language", "visa"):
            parts = (part.strip() for typed in getattr(self, name) for part in typed.split(","))
            force_setattr(self, name, list(dict.fromkeys(filter(None, parts))))


class Weights(Block, frozen=True):
    """Each feature's share of the similarity."""

    categories: Weight
    budget: Weight
    climate: Weight
    season: Weight
    description: Weight
    meaning: Weight


class VisaEase(Block, frozen=True):
    """How easy each kind of entry is, from 0 to 1."""

    visa_free: Share
    on_arrival: Share
    eta: Share
    e_visa: Share
    required: Share
    unknown: Share
    no_admission: Share


class Renown(Block, frozen=True):
    """The share of its score that the least known place loses, by the kind of query."""

    names: Share
    categories: Share


class Cosine(Block, frozen=True):
    """The parameters of the default method."""

    weights: Weights
    category_power: Annotated[float, Meta(ge=1, le=10)]
    budget_ratio: Annotated[float, Meta(ge=1.001)]
    climate_degrees: Scale
    renown: Renown
    visa_weight: Share
    visa_ease: VisaEase


class Wishes(Block, frozen=True):
    """How a wish in plain words is matched."""

    meaning: Weight
    words: Weight
    categories: Weight
    qualities: Weight
    renown: Weight
    share: Share
    passages: PositiveInt
    most_places: PositiveInt


class Decay(Block, frozen=True):
    """A weight that fades with distance, on the scale of `km`."""

    weight: Share
    km: Scale


class Levels(Block, frozen=True):
    """The dollars a day that budget words stand for."""

    free: Positive
    very_low: Positive
    low: Positive
    medium: Positive
    high: Positive
    very_high: Positive


class Reading(Block, frozen=True):
    """How a table of places is interpreted."""

    listed: Annotated[float, Meta(gt=0, le=1)]
    comfort: Annotated[list[float], Meta(min_length=2, max_length=2)]
    levels: Levels
    ignore: list[str]
    encode: bool


class Evaluate(Evaluation, frozen=True):
    """What `evaluate` measures against."""

    pairs: str | None
    recommendations: str | None
    part: Literal["all", "validation", "test"]
    queries: PositiveInt


class Settings(settings.Settings, frozen=True):
    """All the parameters. `Settings.load` makes one."""

    system: ClassVar[str] = "destinations"

    method: str
    k: PositiveInt
    passport: str | None
    near: str | None
    diverse: bool
    include_advisories: bool
    filters: Filters
    cosine: Cosine
    text_model: str
    wishes: Wishes
    unlike_weight: Share
    nearness: Decay
    diversity: Decay
    catalogue: Reading
    evaluate: Evaluate
