import pytest

from recs_cli import routes
from recs_cli.core.errors import DataError


def table(header, *cells):
    rows = (f"{'ABCDEFG'[n]};48.{n + 10};16.37;{cell}" for n, cell in enumerate(cells))
    return "\n".join([f"name;lat;lon;{header}", *rows])


def order(settings):
    return "".join(row["name"] for row in routes.places(settings).results)


@pytest.mark.parametrize(
    ("header", "cells"),
    [
        ("priority", ["1", "5", "3"]),
        ("My Priority", ["low", "Must see", "medium"]),
        ("Priority (1 = highest)", ["3", "1", "2"]),
        ("importance", ["P3", "P1", "P2"]),
        ("rank", ["3", "1", "2"]),
        ("prio", ["", "★★★", "★"]),
        ("rating", ["3,9", "4,8", "4,5"]),
        ("Google rating", ["3/5", "9/10", "4 stars"]),
        ("Rating", ["3.9 (12)", "4.8 (1,200)", "not rated"]),
        ("reviews", ["950", "1.2k", "(1,100)"]),
        ("Number of reviews", ["0", "1 200", "12"]),
        ("rating;user_ratings_total", ["5;3", "4.6;9000", "4.1;9000"]),
        ("priority;rating;reviews", ["1;5;90000", "2;4.5;10", "2;3;10"]),
    ],
)
def test_the_columns_rank_the_places(town, header, cells):
    assert order(town(pois=table(header, *cells))) == "BCA"


def test_priorities_that_count_the_places_start_from_the_first(town):
    assert order(town(pois=table("priority", *"214365"))) == "BADCFE"


def test_the_direction_of_a_priority_is_said_and_can_be_turned(town):
    pois = table("priority", *"132")
    assert "columns.rank='priority'" in " ".join(routes.places(town(pois=pois)).notes)
    assert order(town({"columns.rank": "priority"}, pois=pois)) == "ACB"


def test_reasons_say_what_the_file_says(town):
    pois = table("priority;rating;reviews", "5;4.6;58000", "1;;1", "1;4;")
    why = {row["name"]: row["why"] for row in routes.places(town(pois=pois)).results}
    assert why == {
        "A": "your priority 5, rated 4.6, 58,000 reviews",
        "B": "1 review",
        "C": "rated 4",
    }


def test_a_priority_counts_beside_visits(town):
    visits = "user,place\n" + "".join(f"u{n},{'ABB'[n % 3]}\n" for n in range(9))
    pois = table("priority", "high", "low")
    best = routes.places(town(pois=pois, visits=visits, method="popular")).results[0]
    assert (best["name"], best["why"]) == ("A", "visited by 33%; your priority high")


def test_an_unread_priority_stops_the_run_and_written_reviews_are_no_count(town):
    with pytest.raises(DataError, match="line 3, column 'priority'"):
        order(town(pois=table("priority", "1", "with Ann")))
    assert order(town(pois=table("reviews", "Lovely", "Too busy"))) == "AB"


def test_a_rating_of_something_else_does_not_rank(town):
    assert order(town(pois=table("price_rating", "1", "3"))) == "AB"
