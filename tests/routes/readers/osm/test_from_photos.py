"""The `recs routes` command that `recs images` prints plans a day, on a map from loopback."""

import shlex

import pytest

from recs_cli.destinations import CATEGORIES


@pytest.mark.parametrize("category", CATEGORIES)
def test_the_printed_command_runs(recs, publishers, blank, category):
    found = recs("images", "--user", "ana", "--set", f"categories.beach={category}", "--json")
    first, (step,) = found.rows[0], found.json["details"]["next"]
    middle = first["latitude"], first["longitude"]
    town = blank(origin=middle)
    town.way((0, 0), (0, 0.5), (0, 1), highway="residential")
    town.node(0.01, 0, historic="castle", name="Old Fort")
    town.node(0.01, 0.5, tourism="museum", name="Town Museum")
    town.node(0.01, 1, tourism="viewpoint", name="High View")
    publishers.region("Here", 3, town.write().read_bytes(), middle)
    program, *words = shlex.split(step["command"])
    assert (program, words[-1].split(",")[0]) == ("recs", category.replace("city", "food"))
    day = recs(*words, "--json")
    assert day.status == 0, day.err
    assert "Old Fort" in [row["name"] for row in day.rows]
