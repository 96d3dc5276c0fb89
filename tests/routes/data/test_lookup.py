import pytest

from recs_cli import routes
from recs_cli.core.errors import UsageError


def loose(report):
    return [note for note in report.notes if note.startswith("Took")]


def test_each_loose_match_is_said_once(town):
    report = routes.recommend(town(), start="Rose", end="Rose", must=["Clock Musuem", "art museum"])
    assert loose(report) == [
        "Took 'Rose' to mean Rose Garden.",
        "Took 'Clock Musuem' to mean Clock Museum.",
    ]
    assert loose(routes.recommend(town(), start="1", avoid=["HILL PARK"])) == []


@pytest.mark.parametrize("typed", ["Mill Park", "Rock Museum", "Gale"])
def test_an_absent_name_is_not_found(town, typed):
    with pytest.raises(UsageError, match=f"called '{typed}'. Closest: "):
        routes.recommend(town(), must=[typed])
