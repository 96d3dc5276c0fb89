"""The filters of a query, each as a mask of the places that pass it."""

import numpy as np
from numpy.typing import NDArray

from recs_cli.core.errors import UsageError, unknown_choice
from recs_cli.core.geo.countries import (
    CONTINENTS,
    PARTS_OF_COUNTRIES,
    continent_of,
    find_country,
    resolve_country,
)
from recs_cli.core.names import Names
from recs_cli.core.text import fold, singular
from recs_cli.destinations.data.catalogue import Catalogue
from recs_cli.destinations.data.months import NAMES
from recs_cli.destinations.data.themes import USUAL_SEASONS
from recs_cli.destinations.data.visas import Visa, Visas
from recs_cli.destinations.parsing.visas import parse_visa
from recs_cli.destinations.settings import Filters

FilterMasks = dict[str, NDArray]  # for each filter, as it is typed, the places that pass it


def filter_masks(
    catalogue: Catalogue, filters: Filters, visas: Visas, activities: list[str]
) -> FilterMasks:
    """A mask for each filter but the categories. A place whose value is unknown does not pass."""
    found: FilterMasks = {}
    if filters.month:
        if not (activities or catalogue.activities):
            require_column(catalogue, "--month", "months", "temperatures", "seasons")
        north, south = months_asked(filters.month)
        wanted = np.where(catalogue.southern, south, north)
        found["--month"] = months_for(catalogue, activities) & wanted > 0
    if filters.min_budget is not None:
        require_column(catalogue, "--min-budget", "budget")
        found["--min-budget"] = catalogue.budget >= filters.min_budget
    if filters.max_budget is not None:
        require_column(catalogue, "--max-budget", "budget")
        found["--max-budget"] = catalogue.budget <= filters.max_budget
    for role, typed, test in (
        ("continent", filters.continent, _on_continent),
        ("country", filters.country, _in_country),
        ("language", filters.language, _speaks),
    ):
        if typed:
            fallbacks = () if role == "language" else ("country", "country_code")
            require_column(catalogue, f"--{role}", role, *fallbacks)
            found[f"--{role}"] = np.any([test(catalogue, each) for each in typed], axis=0)
    kinds = [_visa_kind(kind) for kind in filters.visa]
    if filters.visa_free or Visa.VISA_FREE in kinds:
        kinds += [Visa.VISA_FREE, Visa.OWN_COUNTRY]
    if kinds:
        found["--visa" if filters.visa else "--visa-free"] = np.isin(visas.rules, kinds)
    return found


def require_column(catalogue: Catalogue, option: str, *roles: str) -> None:
    """Refuse an option when the catalogue has a column for none of these roles."""
    if not any(role in catalogue.columns for role in roles):
        raise UsageError(
            f"{option} needs a column for {roles[0]}, and none was found in "
            f"{catalogue.data['name']}. If there is one: --set columns.{roles[0]}=HEADER"
        )


def months_for(catalogue: Catalogue, activities: list[str]) -> NDArray:
    """Each place's months for all these activities or, with none, its best months."""
    if not activities and not catalogue.months.any():
        every = [catalogue.months, *map(catalogue.season, catalogue.activities)]
        return np.asarray(np.bitwise_or.reduce(every))
    seasons = [_season(catalogue, activity) for activity in activities]
    return np.asarray(np.bitwise_and.reduce(seasons)) if seasons else catalogue.months


def _season(catalogue: Catalogue, activity: str) -> NDArray:
    """A place's own season for an activity, else the usual one there, else its best months."""
    otherwise = catalogue.months
    if activity in USUAL_SEASONS:  # Vancouver is best in July, but not for skiing
        north, south = (months_asked([months])[0] for months in USUAL_SEASONS[activity])
        located = np.isfinite(catalogue.latitude) | (catalogue.country_at >= 0)
        either = north | south  # without a hemisphere, the place's best months decide
        unlocated = np.where(otherwise, otherwise & either, either)
        otherwise = np.where(located, np.where(catalogue.southern, south, north), unlocated)
    own = catalogue.season(activity)
    return np.where(own, own, otherwise)


def months_asked(typed: list[str]) -> tuple[int, int]:
    """The months that are typed, as they are meant in the north and in the south."""
    # Imported here, since its patterns are slow to compile and most queries name no month.
    from recs_cli.destinations.parsing.month_words import MONTH_OF
    from recs_cli.destinations.parsing.months import parse_months

    north = south = 0
    for text in typed:
        months = parse_months(text)
        if months is None:
            close = Names(list(MONTH_OF), list(MONTH_OF.values())).search(text, 1)
            hint = f" Did you mean {NAMES[close[0]]}?" if close else ""
            raise UsageError(f"'{text}' is not a month.{hint} Write dec, 12, nov-feb or summer.")
        north, south = north | months, south | (parse_months(text, southern=True) or 0)
    return north, south


def _on_continent(catalogue: Catalogue, typed: str) -> NDArray:
    """A continent, both Americas, or a region by the table's own name for it."""
    wanted = fold(typed).removeprefix("the ")
    named = [
        at
        for at, name in enumerate(CONTINENTS)
        if singular(wanted) in (fold(name), fold(name).split()[-1])
    ]
    if named:
        return np.isin(catalogue.continent_at, named)
    own = catalogue.region.map(lambda region: fold(region) == wanted, bool)
    if own.any():
        return own
    if wanted in ("australia", "australasia", "pacific"):
        return np.isin(catalogue.continent_at, CONTINENTS.index(continent_of(wanted)))
    if whole := continent_of(wanted):
        raise UsageError(
            f"The catalogue has no region '{typed}'. Give --continent \"{whole}\", or name the "
            "countries with --country."
        )
    raise unknown_choice("continent", typed, [name.lower() for name in CONTINENTS])


def _in_country(catalogue: Catalogue, typed: str) -> NDArray:
    """The table's own word wins where it is narrower: Scotland is not all of the UK."""
    wanted = fold(typed)
    written = catalogue.country.map(lambda name: fold(name) == wanted, bool)
    states = catalogue.state.map(lambda name: fold(name) == wanted, bool)
    own: NDArray = written | states
    if wanted in PARTS_OF_COUNTRIES or (own.any() and find_country(typed) < 0):
        return own
    passes: NDArray = catalogue.lies_in(resolve_country(typed))
    return passes


def _speaks(catalogue: Catalogue, typed: str) -> NDArray:
    passes = catalogue.language.map(lambda cell: f" {fold(typed)} " in f" {fold(cell)} ", bool)
    if not passes.any():
        spoken = sorted({word for cell in catalogue.language.values for word in fold(cell).split()})
        if close := Names(spoken, range(len(spoken))).candidates(typed):
            raise UsageError(f"No place speaks '{typed}'. Did you mean {spoken[close[0]].title()}?")
    return passes


def _visa_kind(typed: str) -> Visa:
    kind = parse_visa(typed)
    if kind == Visa.UNKNOWN and fold(typed) != kind.text:
        raise unknown_choice(
            "kind of visa", typed, (v.text.lower().replace(" ", "-") for v in Visa)
        )
    return kind
