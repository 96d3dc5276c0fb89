"""The tables of methods: METHODS make lists, and PREDICTORS predict ratings.

All that differs between two methods is written here, so no other code tests a method's name.
"""

from collections.abc import Callable
from importlib import import_module
from typing import TYPE_CHECKING, Any, Literal

from recs_cli.core.errors import UsageError, unknown_choice
from recs_cli.core.method import Method, method_named
from recs_cli.movies.data.cuts import has_clock
from recs_cli.movies.data.dataset import Dataset
from recs_cli.movies.models.interface import ListModel, Pairs
from recs_cli.movies.settings import Settings

if TYPE_CHECKING:
    from recs_cli.movies.models.person_model import PersonModel

# The default methods.
FOR_FILMS = "hybrid"
FOR_PEOPLE = "blend"
FOR_RATINGS = "bayes"

# What the reason for a film on another film's list speaks of.
Reason = Literal["links", "fans", "raters", "genres", "popularity"]


class ListMethod(Method[Dataset, Settings, Any], frozen=True):
    """A method that makes lists, both for a film and for a person."""

    fit: Callable[[Dataset, Settings], ListModel]
    # Without this, a person's list adds up the lists of the films that they rated.
    fit_for_people: Callable[[Dataset, Settings], "PersonModel"] | None = None
    reason: Reason = "fans"  # one of the paper's matches always speaks of fans
    matches_first: bool = False  # the paper's matches head the list
    fills: bool = True  # films with no evidence fill a list up; if not, it may be short
    needs_genres: bool = False
    needs_times: bool = False
    portable: bool = False  # once fitted, it answers without users' histories
    needs_ratings: bool = True  # of the query film; one with none gets a list by genres

    @property
    def reads_content(self) -> bool:
        return "likeness" in self.blocks

    @property
    def uses_rules(self) -> bool:
        return "rules" in self.blocks

    @property
    def uses_distance(self) -> bool:
        """Whether the paper's distance, and so not the score alone, orders its lists."""
        return self.needs_genres or self.matches_first


class Predictor(Method[Dataset, Settings, Pairs], frozen=True):
    """A method that predicts ratings."""

    about: str  # shown as the reason for a prediction


def _on_demand(
    module: str, name: str = "fit", **options: Any
) -> Callable[[Dataset, Settings], Any]:
    """The `fit` of a module under models/, imported when called: a list's query starts sooner."""

    def fit(data: Dataset, settings: Settings) -> Any:
        return getattr(import_module(f"{__package__}.{module}"), name)(data, settings, **options)

    return fit


def _for_people(fit: Callable[[Dataset, Settings], Any], block: str, **options: Any) -> ListMethod:
    """A method that is made for people. To it, a query film is a history of one."""
    return ListMethod(fit, (block,), fit_for_people=fit, portable=True, **options)


METHODS = {
    "hybrid": ListMethod(
        _on_demand("hybrid.model"),
        ("likeness", "rules"),
        reason="links",
        portable=True,
        matches_first=True,
        needs_ratings=False,
    ),
    "blend": _for_people(_on_demand("blend.fitting"), "blend"),
    "fans": ListMethod(_on_demand("fans"), ("fans",)),
    "ease": _for_people(_on_demand("ease"), "ease"),
    "als": _for_people(_on_demand("als"), "als"),
    "sequence": _for_people(_on_demand("sequence"), "sequence", needs_times=True),
    "cosine": ListMethod(_on_demand("cosine"), (), reason="raters"),
    "paper": ListMethod(
        _on_demand("paper.knn"),
        ("rules",),
        reason="genres",
        matches_first=True,
        needs_genres=True,
        needs_ratings=False,
    ),
    "knn": ListMethod(
        _on_demand("paper.knn"), (), reason="genres", needs_genres=True, needs_ratings=False
    ),
    "rules": ListMethod(
        _on_demand("paper.association"), ("rules",), fills=False, needs_ratings=False
    ),
    "popular": ListMethod(
        _on_demand("popular"),
        (),
        fit_for_people=_on_demand("popular", "fit_for_people"),
        reason="popularity",
        needs_ratings=False,
        portable=True,
    ),
    "trending": _for_people(
        _on_demand("trending"),
        "trending",
        reason="popularity",
        needs_ratings=False,
        needs_times=True,
    ),
}

PREDICTORS = {
    "bayes": Predictor(
        _on_demand("ratings.bayes"), ("bayes",), "Bayesian factorisation with informed priors"
    ),
    "mf": Predictor(_on_demand("ratings.mf"), ("mf",), "biased matrix factorisation by SGD"),
    "paper": Predictor(
        _on_demand("paper.similar_users"),
        ("similar_users",),
        "the mean of the most similar users (equation 5)",
    ),
    "weighted": Predictor(
        _on_demand("paper.similar_users", weighted=True),
        ("similar_users",),
        "the same, weighted by similarity",
    ),
    "mean": Predictor(_on_demand("ratings.means"), (), "the film's mean rating"),
}


def method_for(data: Dataset, name: str) -> ListMethod:
    """The method of this name. Raises UsageError if there is none, or the data can't serve it."""
    method = method_named(name, METHODS)
    if method.needs_genres and not data.catalogue.genre_names:
        raise UsageError(
            f"--method {name} needs genres, and {data.name} gives none. "
            "Add a --catalogue, or use --method hybrid or cosine."
        )
    if method.needs_times and data.times is None:
        raise UsageError(
            f"--method {name} needs times, and {data.name} has none. Use --method blend or popular."
        )
    if not method.portable or (data.saved and name not in [*data.saved.methods, "popular"]):
        data.need_histories(f"--method {name}")
    return method


def baseline_for(data: Dataset) -> str:
    """The method for someone of whom nothing is known."""
    return "trending" if has_clock(data) else "popular"


def predictor_for(data: Dataset, name: str) -> Predictor:
    """`method_for`, among the methods that predict ratings."""
    if not data.graded:
        raise UsageError(
            f"{data.name} has no ratings to predict, only who watched what. Name its rating "
            "column with --set columns.rating=HEADER, or ask for a list with --user."
        )
    if name not in PREDICTORS:
        raise unknown_choice("method for ratings", name, PREDICTORS)
    return PREDICTORS[name]
