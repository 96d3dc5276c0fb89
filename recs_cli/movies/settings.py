"""The parameters of the movies system. Their defaults and meanings are in configs/movies.yaml."""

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

DenseFilms = Annotated[int, Meta(ge=1, le=15_000)]
Rank = Annotated[int, Meta(ge=1, le=512)]
Rounds = Annotated[int, Meta(ge=1, le=1000)]
Weight = Annotated[float, Meta(ge=0, le=100)]
Exponent = Annotated[float, Meta(ge=0, le=2)]


class Filters(Block, frozen=True):
    genres: list[str]
    without_genres: list[str]
    min_year: Count | None
    max_year: Count | None
    min_ratings: Count
    exclude: list[str]
    only: str | None

    def __post_init__(self) -> None:
        if self.min_year and self.max_year and self.min_year > self.max_year:
            raise ValueError(f"min_year {self.min_year} is after max_year {self.max_year}")


class Steering(Block, frozen=True):
    unlike: list[str]
    novelty: Share | None
    diverse: bool


class Rules(Block, frozen=True):
    support: PositiveInt | Annotated[float, Meta(gt=0, le=1)] | None
    confidence: Share
    max_length: Annotated[int, Meta(ge=2, le=1000)]
    sort: Literal["confidence", "support", "lift"]


class Fans(Block, frozen=True):
    user_discount: Exponent
    popularity_discount: Annotated[float, Meta(ge=-2, le=2)]
    odds: Annotated[float, Meta(ge=0, lt=1)]
    quality: Exponent
    genres: Weight
    sequence: Weight


class Likeness(Block, frozen=True):
    tastes: Weight
    fans: Weight
    niche: Weight
    genres: Weight
    title: Weight
    people: Weight
    themes: Weight
    origin: Weight
    era: Weight
    acclaim: Weight
    known: Weight
    few_ratings: Positive


class Ease(Block, frozen=True):
    regularisation: Positive
    films: DenseFilms
    rank: Rank


class Blend(Block, frozen=True):
    films: DenseFilms
    rank: Rank
    regularisation: Positive
    dropout: Weight
    user_discount: Exponent
    validation: Literal["future", "time", "leave-one-out", "random"] | None
    validation_users: PositiveInt


class Trending(Block, frozen=True):
    half_life: Positive | None


class Sequence(Block, frozen=True):
    decay: Annotated[float, Meta(gt=0, lt=1)]


class Als(Block, frozen=True):
    factors: Annotated[int, Meta(ge=1, le=256)]
    rounds: Rounds
    regularisation: Positive
    confidence: Weight


class SimilarUsers(Block, frozen=True):
    neighbours: PositiveInt
    shrinkage: NonNegative


class Factorisation(Block, frozen=True):
    factors: Rank
    epochs: Rounds
    max_steps: PositiveInt
    learning_rate: Annotated[float, Meta(gt=0, le=0.2)]
    regularisation: Share


class Bayes(Block, frozen=True):
    factors: Annotated[int, Meta(ge=1, le=32)]
    rounds: Rounds
    noise: Annotated[float, Meta(ge=0.01, le=10)]
    traits: Rank
    regularisation: Positive


class Evaluate(Evaluation, frozen=True):
    task: Literal["users", "items", "likeness", "ratings"]
    split: Literal["official", "future", "kfold", "time", "leave-one-out"] | None
    cut: list[str]
    folds: Annotated[int, Meta(ge=2, le=100)] | None
    cutoffs: list[Annotated[int, Meta(ge=1, le=10_000)]]
    test_share: Annotated[float, Meta(gt=0, lt=1)]
    train: str | None
    test: str | None
    recommendations: str | None
    pairs: str | None
    hide: Literal["query", "item"] | None
    max_ratings: PositiveInt
    max_users: PositiveInt


class Settings(settings.Settings, frozen=True):
    system: ClassVar[str] = "movies"

    model: str | None
    catalogue: str | None
    content: list[str]
    text_model: str
    method: str | None
    k: Count
    liked_from: float | None
    include_seen: bool
    recent: str | None
    exclusions: str | None
    fallback: bool
    profile: str | None
    neighbours: Annotated[int, Meta(ge=1, le=1000)]
    events: dict[str, float]
    filters: Filters
    steering: Steering
    rules: Rules
    fans: Fans
    likeness: Likeness
    ease: Ease
    blend: Blend
    trending: Trending
    sequence: Sequence
    als: Als
    similar_users: SimilarUsers
    mf: Factorisation
    bayes: Bayes
    evaluate: Evaluate
