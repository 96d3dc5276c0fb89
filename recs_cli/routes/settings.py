"""The parameters of `recs routes`. Their defaults and meanings are in configs/routes.yaml."""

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
from recs_cli.routes.clock import parse_time, parse_weekday

MOST_DAYS = 14

Hours = Annotated[float, Meta(gt=0, le=24)]


class ListLengths(Block, frozen=True):
    routes: PositiveInt
    places: PositiveInt
    evaluate: PositiveInt


class Matching(Block, frozen=True):
    radius_m: Positive
    gap_hours: Annotated[float, Meta(gt=0, le=10**6)]


class Extracts(Block, frozen=True):
    radius_km: Annotated[float, Meta(ge=0.5, le=50)]
    ask_above_mb: NonNegative
    agreed: bool
    bbbike: str
    geofabrik: str


class Stays(Block, frozen=True):
    default_min: Positive
    floor_min: NonNegative
    quantile: Share


class Vehicle(Block, frozen=True):
    kmh: Positive
    overhead_min: NonNegative


class Travel(Block, frozen=True):
    mode: Literal["auto", "walk", "cycle", "drive", "transit"]
    longest_walk_min: Positive
    detour: Annotated[float, Meta(ge=1)]
    walk: Vehicle
    cycle: Vehicle
    drive: Vehicle
    transit: Vehicle


class Planning(Block, frozen=True):
    hours: Hours | Annotated[list[Hours], Meta(max_length=MOST_DAYS)] | None
    stops: Annotated[int, Meta(ge=1, le=50)] | None
    days: Annotated[int, Meta(ge=1, le=MOST_DAYS)]
    start_time: str
    day: str | None
    pace: Literal["relaxed", "normal", "packed"]
    indoor: bool
    repeat_share: Annotated[float, Meta(gt=0, le=1)]
    travel_cost: NonNegative
    default_hours: Hours
    longest_hours: Hours
    max_overlap: Share
    candidates: Annotated[int, Meta(ge=1, le=2000)]
    rounds: Annotated[int, Meta(ge=0, le=100_000)]

    def __post_init__(self) -> None:
        if isinstance(self.hours, list):
            if len(self.hours) <= 1:
                force_setattr(self, "hours", next(iter(self.hours), None))
            elif self.days in (1, len(self.hours)):
                force_setattr(self, "days", len(self.hours))
            else:
                raise ValueError(f"--hours lists {len(self.hours)} days, but --days is {self.days}")
        if len(self.start_times) > self.days:
            raise ValueError("--start-time lists more times than there are --days")
        if self.day:
            parse_weekday(self.day)

    @property
    def day_hours(self) -> list[float]:
        """The most hours of each day."""
        hours = self.hours or self.longest_hours
        return hours if isinstance(hours, list) else [hours] * self.days

    @property
    def start_times(self) -> list[int]:
        """When each day begins, in minutes. The last time that is listed holds for the rest."""
        times = [parse_time(time) for time in self.start_time.split(",")]
        return times + times[-1:] * (self.days - len(times))


class Pace(Block, frozen=True):
    stay: Positive
    stops_an_hour: Positive
    spare: Annotated[float, Meta(ge=0, lt=1)]


class Paces(Block, frozen=True):
    relaxed: Pace
    normal: Pace
    packed: Pace


class Mealtime(Block, frozen=True):
    earliest: str
    latest: str
    minutes: Positive

    def __post_init__(self) -> None:
        if parse_time(self.earliest) > parse_time(self.latest):
            raise ValueError("a meal's earliest time is after its latest")


class Meals(Block, frozen=True):
    skip: bool
    lunch: Mealtime
    dinner: Mealtime
    detour_min: NonNegative


class Appeal(Block, frozen=True):
    floor: Annotated[float, Meta(gt=0, le=1)]
    contrast: Annotated[float, Meta(gt=0, le=5)]
    interest_boost: NonNegative


class Ranker(Block, frozen=True):
    place_regularisation: Positive
    trip_regularisation: Positive
    beam: Annotated[int, Meta(ge=1, le=5000)]


class PaperWeights(Block, frozen=True):
    fuzzy: NonNegative
    demographic: NonNegative
    content: NonNegative
    geography: NonNegative
    factorisation: NonNegative


class Paper(Block, frozen=True):
    weights: PaperWeights
    centres: PositiveInt
    nearness_km: Positive
    terms: PositiveInt
    factors: Annotated[int, Meta(ge=1, le=512)]
    negatives: Annotated[int, Meta(ge=0, le=100)]
    epochs: Annotated[int, Meta(ge=1, le=10_000)]
    learning_rate: Annotated[float, Meta(gt=0, le=0.5)]
    regularisation: NonNegative


class Fuzzy(Block, frozen=True):
    neighbours: PositiveInt


class Ease(Block, frozen=True):
    regularisation: Positive


class Evaluate(Evaluation, frozen=True):
    task: Literal["trips", "places"]
    split: Literal["folds", "leave-one-out"]
    folds: Annotated[int, Meta(ge=2, le=10**6)]
    repeats: Annotated[int, Meta(ge=1, le=100)]
    hidden_share: Annotated[float, Meta(gt=0, lt=1)]
    max_cases: PositiveInt
    recommendations: str | None


class Settings(settings.Settings, frozen=True):
    system: ClassVar[str] = "routes"

    city: list[str]
    default_city: str
    pois: str | None
    visits: str | None
    checkins: str | None
    users: str | None
    osm: str | None
    method: str
    k: PositiveInt | None
    default_k: ListLengths
    extracts: Extracts
    match: Matching
    stay: Stays
    travel: Travel
    plan: Planning
    paces: Paces
    meals: Meals
    appeal: Appeal
    ranker: Ranker
    paper: Paper
    fuzzy: Fuzzy
    ease: Ease
    evaluate: Evaluate

    def length(self, command: str) -> int:
        """`k`, or this command's default for it."""
        return self.k or int(getattr(self.default_k, command))
