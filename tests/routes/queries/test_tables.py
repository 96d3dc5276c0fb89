import re

import pytest

from recs_cli.routes.queries.tables import distance


@pytest.mark.parametrize(
    ("km", "text"), [(0.002, "10 m"), (0.044, "40 m"), (0.096, "0.1 km"), (12.34, "12.3 km")]
)
def test_a_short_distance_is_in_metres(km, text):
    assert distance(km) == text


def test_a_timetable_reads_as_people_speak(recs, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    plan = "--days", 2, "--day", "2027-05-14", "--hours", 5, "--k", 2, "--must", "Schönbrunn Palace"
    table = recs("routes", "--city", "vienna", "--hotel", "48.2,16.36", *plan).out
    assert re.search(r"Fri 14 +\d\d:\d\d +48.2,16.36\n", table)
    assert re.search(r"Schönbrunn Palace +2 h 30 min +~\d\.\d km", table)
    assert re.search(r"route +stops +total +longest day +travel +distance +score\n", table)
    assert max(map(len, table.splitlines())) <= 80
