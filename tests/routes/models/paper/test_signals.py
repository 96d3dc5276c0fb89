import pytest

from recs_cli import routes

SIGNALS = ["fuzzy", "demographic", "content", "geography", "factorisation"]


def only(signal):
    return {f"paper.weights.{name}": float(name == signal) for name in SIGNALS}


@pytest.mark.parametrize(("signal", "first"), [("content", "Clock Museum"), ("geography", "Gate")])
def test_the_paper_s_content_and_geography(town, signal, first):
    settings = town(only(signal), visits=town.visits + "eve,2,2024-08-01 10:00,\n", method="paper")
    assert routes.places(settings, "eve").results[0]["name"] == first


def test_the_paper_s_demographics_serve_a_user_without_visits(town):
    users = "user,party\nann,solo\nbob,solo\n007,family\nnew,Family"
    settings = town(only("demographic"), visits=True, users=users, method="paper")
    assert {row["id"] for row in routes.places(settings, "new").results[:2]} == {"2", "10"}
