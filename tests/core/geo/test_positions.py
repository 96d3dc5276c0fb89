import pytest

from recs_cli.core.geo.positions import parse_position


@pytest.mark.parametrize(
    "text",
    ["-33.9,18.5", "(−33.9; 18.5)", "33.9° S 18.5° E", "18°30'E, 33°54'S", "POINT (18.5 -33.9)"],
)
def test_a_position_as_people_write_it(text):
    assert parse_position(text) == pytest.approx((-33.9, 18.5))


@pytest.mark.parametrize("text", ["", "48.2", "12-3", "Pier 39", "1, 2, 3", "48,2 16,4"])
def test_other_text_is_no_position(text):
    assert parse_position(text) is None


def test_routes_reads_degrees_with_their_letters(recs, tmp_path):
    (path := tmp_path / "places.csv").write_text("name,lat,lon\nA,33.9° S,18°30'E\n", "utf-8")
    (row,) = recs("routes", "places", "--pois", path, "--json").rows
    assert (row["lat"], row["lon"]) == (-33.9, 18.5)
