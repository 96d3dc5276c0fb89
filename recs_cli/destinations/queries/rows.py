"""Places as the rows, columns and map layers of a report."""

import math
from collections.abc import Sequence

from recs_cli.core.geo.countries import CONTINENTS, countries
from recs_cli.core.report import Column, Layer, Marker, Row
from recs_cli.destinations.data.catalogue import Catalogue
from recs_cli.destinations.data.months import format_months
from recs_cli.destinations.data.visas import Visa, Visas

_SIGNS = {"USD": "$", "EUR": "€", "GBP": "£", "INR": "₹", "JPY": "¥", "": ""}


def place_row(catalogue: Catalogue, visas: Visas, place: int) -> Row:
    """Everything that the catalogue holds on a place, with None for what is unknown."""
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


def table_columns(catalogue: Catalogue, visas: Visas, ranked: bool, *extra: Column) -> list[Column]:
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


def map_layer(name: str, rows: Sequence[Row]) -> Layer:
    """The rows that have coordinates, as markers that carry their ranks."""
    details = ("country", "budget_text", "best_months", "description")
    return Layer(
        name,
        [
            Marker(
                row["latitude"],
                row["longitude"],
                row["name"],
                str(row.get("rank", "")),
                " · ".join(row[key] for key in details if row[key]),
            )
            for row in rows
            if row["latitude"] is not None
        ],
    )


def _number(value: float, digits: int) -> float | None:
    return None if math.isnan(value) else round(float(value), digits)
