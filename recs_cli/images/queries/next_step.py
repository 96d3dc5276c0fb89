"""The `recs routes` command that plans a day in the first place, for the album's interests."""

import shlex

from recs_cli import destinations
from recs_cli.core.report import Column, Section
from recs_cli.images.queries.photo_report import PhotoReport

_INTERESTS = 3  # at most, and each with this share of the album or more:
_LEAST_SHARE = 0.1


def add_next_step(report: PhotoReport, places: destinations.Settings) -> None:
    """Add the command to the report's details, if it lists a place."""
    if not (rows := report.collect()):
        return
    first, shares = rows[0], report.query["categories"]
    # `routes` knows the bundled places by their ids, and finds any other by name.
    named = ", ".join(filter(None, (first["name"], first["country"])))
    words = ["recs", "routes", "--city", first["id"] if places.data == "sample" else named]
    # Every walk in a town suits `city`.
    liked = [c for c in destinations.CATEGORIES if c != "city" and shares.get(c, 0) >= _LEAST_SHARE]
    if interests := sorted(liked, key=lambda category: -shares[category])[:_INTERESTS]:
        words += ["--interest", ",".join(interests)]
    step = {"id": first["id"], "command": shlex.join(words)}
    report.details.append(Section("next", f"A day in {first['name']}", [step], [Column("command")]))
