"""Places as the rows, columns, reasons and map layers of a report."""

import math
from collections.abc import Sequence

import numpy as np

from recs_cli.core.report import Column, Layer, Marker, Row
from recs_cli.destinations.data.catalogue import Catalogue
from recs_cli.destinations.data.countries import CONTINENTS, countries
from recs_cli.destinations.data.visas import Visa, Visas
from recs_cli.destinations.models.cosine import degrees_apart
from recs_cli.destinations.parsing.months import format_months

_SIGNS = {"USD": "$", "EUR": "€", "GBP": "£", "INR": "₹", "JPY": "¥", "": ""}
_SAME_BUDGET = math.log(1.3)
_SAME_CLIMATE = 3  # degrees Celsius
_MOST_SHARED = 4


def place_row(catalogue: Catalogue, visas: Visas, place: int) -> Row:
    """All that the catalogue says of a place. What it does not say is None."""
    country, continent = catalogue.country_at[place], catalogue.continent_at[place]
    budget = _number(catalogue.budget[place], 2)
    sign = _SIGNS.get(catalogue.currency, f"{catalogue.currency} ")
    amount = None if budget is None else f"{sign}{budget:,.0f}"
    return {
        "id": catalogue.ids[place],
        "name": catalogue.names[place],
        "state": catalogue.state[place] or None,
        "country": catalogue.country[place] or None,
        "country_code": countries()[country].code if country >= 0 else None,
        "continent": CONTINENTS[continent] if continent >= 0 else None,
        "categories": ", ".join(catalogue.categories(place)) or None,
        "budget": budget,
        "budget_text": catalogue.budget_word[place] or amount,
        "best_months": format_months(int(catalogue.months[place])) or None,
        "language": catalogue.language[place] or None,
        "visa": Visa(visas.rules[place]).text,
        "passport": visas.passport,
        "latitude": _number(catalogue.latitude[place], 6),
        "longitude": _number(catalogue.longitude[place], 6),
        "description": catalogue.descriptions[place] or None,
    }


def columns(catalogue: Catalogue, visas: Visas, ranked: bool, *extra: Column) -> list[Column]:
    """The columns of a table of places, without those that the catalogue can't fill."""
    has = catalogue.columns.keys()
    shown = [
        (ranked, Column("rank", "#")),
        (True, Column("name")),
        (has & {"country", "country_code"}, Column("country")),
        (ranked, Column("similarity", "sim.", "{:.2f}")),
        ("budget" in has, Column("budget_text", "a day")),
        (has & {"months", "temperatures"}, Column("best_months", "best months")),
        (visas.rules.any(), Column("visa", f"visa ({visas.passport})" if visas.passport else "")),
        ("language" in has, Column("language", below=True)),
    ]
    return [*(column for wanted, column in shown if wanted), *extra]


def why(catalogue: Catalogue, place: int, liked: Sequence[int]) -> str:
    """What a place shares with the liked ones, or with none, what it is known for."""
    own = catalogue.categories(place)
    if not liked:
        return ", ".join(own[:_MOST_SHARED])
    theirs = {label for other in liked for label in catalogue.categories(other)}
    shared = [label for label in own if label in theirs][:_MOST_SHARED]
    others = list(liked)
    budgets = np.abs(catalogue.log_budget[others] - catalogue.log_budget[place])
    climates = degrees_apart(catalogue.celsius[:, others], catalogue.celsius[:, place])
    common = np.bitwise_count(catalogue.months[others] & catalogue.months[place])
    either = np.bitwise_count(catalogue.months[others] | catalogue.months[place])
    alike = {
        "budget": (budgets <= _SAME_BUDGET).any(),
        "climate": len(catalogue.celsius) and (climates <= _SAME_CLIMATE).any(),
        "season": (2 * common > either).any(),
    }
    traits = ", ".join(trait for trait, holds in alike.items() if holds)
    reasons = filter(None, (", ".join(shared), traits and f"similar {traits}"))
    return "; ".join(reasons) or "the closest left, with little in common"


def layer(name: str, rows: Sequence[Row]) -> Layer:
    """The rows that have coordinates, as markers that carry their ranks."""
    told = ("country", "budget_text", "best_months", "description")
    return Layer(
        name,
        [
            Marker(
                row["latitude"],
                row["longitude"],
                row["name"],
                str(row.get("rank", "")),
                " · ".join(row[key] for key in told if row[key]),
            )
            for row in rows
            if row["latitude"] is not None
        ],
    )


def _number(value: float, digits: int) -> float | None:
    return None if math.isnan(value) else round(float(value), digits)
