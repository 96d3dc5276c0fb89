"""Places as the rows, columns and map layers of a report."""

import math
from collections.abc import Sequence

from recs_cli.core.geo.countries import CONTINENTS, countries
from recs_cli.core.method import method_named
from recs_cli.core.report import Column, Layer, Marker, Row
from recs_cli.destinations.data.catalogue import Catalogue
from recs_cli.destinations.data.months import format_months
from recs_cli.destinations.data.visas import Visa, Visas
from recs_cli.destinations.models.methods import METHODS
from recs_cli.destinations.settings import Settings
from recs_cli.storage.datasets.locate import SAMPLE

_SIGNS = {"USD": "$", "EUR": "€", "GBP": "£", "INR": "₹", "JPY": "¥", "": ""}
_LINE, _POPUP = 130, 500  # characters of a description in a table, and on a map


def place_row(catalogue: Catalogue, visas: Visas, place: int) -> Row:
    """Everything that the catalogue holds on a place, with None for what is unknown."""
    country, continent = catalogue.country_at[place], catalogue.continent_at[place]
    budget = rounded(catalogue.budget[place], 2)
    sign = _SIGNS.get(catalogue.currency, f"{catalogue.currency} ")
    amount = None if budget is None else f"{sign}{budget:,.0f}"
    description = catalogue.descriptions[place]
    return {
        "id": catalogue.ids[place],
        "name": catalogue.names[place],
        "city": catalogue.city[place] or None,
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
        "latitude": rounded(catalogue.latitude[place], 6),
        "longitude": rounded(catalogue.longitude[place], 6),
        "description": description or None,
        "summary": _shortened(description, _LINE) or None,
        "seasons": _seasons(catalogue, place) or None,
        "renown": rounded(catalogue.renown[place], 2),
        "crowds": rounded(catalogue.crowds[place], 2),
        "advisory": catalogue.advisory[place] or None,
    }


def shows_visas(catalogue: Catalogue, settings: Settings) -> bool:
    """Whether visas were asked about, or are a column of the user's own table."""
    asked = settings.passport or settings.filters.visa or settings.filters.visa_free
    own = "visa" in catalogue.columns and catalogue.data["name"] != SAMPLE
    return bool(asked or own or method_named(settings.method, METHODS).shows_visas)


def table_columns(
    catalogue: Catalogue, visas: Visas, settings: Settings, ranked: bool, *extra: Column
) -> list[Column]:
    """The columns of a table of places, without those that the catalogue can't fill."""
    has = catalogue.columns.keys()
    shown = [
        (ranked, Column("rank", "#")),
        (True, Column("name")),
        ("city" in has, Column("city")),
        (has & {"country", "country_code"}, Column("country")),
        (ranked, Column("similarity", "sim.", "{:.2f}")),
        ("budget" in has, Column("budget_text", "a day")),
        (has & {"months", "temperatures"}, Column("best_months", "best months")),
        (
            visas.rules.any() and shows_visas(catalogue, settings),
            Column("visa", f"visa ({visas.passport})" if visas.passport else ""),
        ),
    ]
    language = [Column("language", below=True)] if "language" in has else []
    return [*(column for wanted, column in shown if wanted), *extra, *language]


def map_layer(name: str, rows: Sequence[Row]) -> Layer:
    """The rows that have coordinates, as markers that carry their ranks."""
    details = ("advisory", "country", "budget_text", "best_months", "description")
    return Layer(
        name,
        [
            Marker(
                row["latitude"],
                row["longitude"],
                row["name"],
                str(row.get("rank", "")),
                " · ".join(_shortened(row[key], _POPUP) for key in details if row[key]),
            )
            for row in rows
            if row["latitude"] is not None
        ],
    )


def advisory_column(rows: Sequence[Row]) -> list[Column]:
    """The column that flags advisories, if any of these places has one. It is never moved aside."""
    return [Column("advisory")] if any(row["advisory"] for row in rows) else []


def _seasons(catalogue: Catalogue, place: int) -> str:
    activities, months = (each.tolist() for each in catalogue.seasons.by_place.row(place))
    seasons = zip(activities, months, strict=True)
    return "; ".join(
        f"{catalogue.activities[at]} ({format_months(int(bits))})" for at, bits in seasons
    )


def _shortened(text: str, most: int) -> str:
    """The whole sentences that fit in so many characters or, if none does, the words."""
    if len(text) <= most:
        return text
    start = text[: most + 1].replace("\n", " ")
    whole, stop, _ = start.rpartition(". ")
    if stop and len(whole) > most / 3:
        return f"{whole}."
    return f"{start[:-1].rsplit(' ', 1)[0].rstrip(',;:')}…"


def rounded(value: float, digits: int) -> float | None:
    """None for NaN."""
    return None if math.isnan(value) else round(float(value), digits)
