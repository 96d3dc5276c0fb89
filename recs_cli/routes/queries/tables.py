"""How routes appear in a table: durations, distances and days as people say them."""

from datetime import date
from functools import partial

from recs_cli.core.report import Column, Row
from recs_cli.core.text import duration


def distance(km: float) -> str:
    """`1.2 km`, or `40 m` for less than a tenth of one."""
    return f"{km:.1f} km" if km >= 0.095 else f"{max(round(1000 * km, -1), 10):.0f} m"


def stop_columns(rows: list[Row], routes: int, days: int) -> list[Column]:
    """The columns of a timetable, without those that would say the same in every row."""
    shown = [
        (routes > 1, Column("route")),
        (days > 1, Column("day", spell=_day)),
        (True, Column("arrival", "arrive")),
        (True, Column("name")),
        (True, _minutes("stay_min")),
        (True, Column("leg_km", "leg", spell=_leg)),
        (any(row["leg_by"] != "walk" for row in rows), Column("leg_by", "by", spell=_mode)),
        (True, Column("why", below=True)),
    ]
    return [column for wanted, column in shown if wanted]


def total_columns(totals: Row) -> list[Column]:
    """The columns that compare routes by their totals."""
    km = Column("distance_km", "distance", "{:.1f} km")
    return [
        _minutes(key) if key.endswith("_min") else km if key == km.key else Column(key)
        for key in totals
    ]


def _minutes(key: str) -> Column:
    header = key.removesuffix("_min").replace("_", " ")
    return Column(key, header, spell=partial(_duration, key))  # a lambda would not pickle


def _duration(key: str, row: Row) -> str:
    return duration(row[key]) if row[key] else ""


def _day(row: Row) -> str:
    day = row["date"] and date.fromisoformat(row["date"])
    return f"{day:%a} {day.day}" if day else str(row["day"])


def _leg(row: Row) -> str:
    return (
        f"{'~' if row['leg_estimated'] else ''}{distance(row['leg_km'])}" if row["leg_km"] else ""
    )


def _mode(row: Row) -> str:
    return str(row["leg_by"]) if row["leg_km"] else ""
