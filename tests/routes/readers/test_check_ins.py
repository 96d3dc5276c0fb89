import numpy as np
import pytest

from recs_cli import routes
from recs_cli.core.errors import DataError
from recs_cli.core.geo.geography import distance_km, unit_vectors
from recs_cli.output.formats import write_csv
from recs_cli.routes import Settings
from recs_cli.routes.queries import visits as visit_rows
from recs_cli.routes.readers import check_ins
from recs_cli.routes.readers.check_ins import PlaceTree
from recs_cli.storage.tables import delimited

CHECK_INS = """user,longitude,latitude,time
ann,16.37,48.2001,2024-05-13 09:00:00
ann,16.37,48.2002,2024-05-13 09:20:00
ann,16.3726,48.205,2024-05-13 10:00:00
ann,16.3728,48.205,2024-05-13 10:30:00
ann,16.37,48.210,2024-05-13 18:00:01
ann,,,2024-05-13 11:00:00
ann,0,0,2024-05-13 11:00:00
ann,16.37,48.2,
,16.37,48.2,2024-05-13 11:00:00
"""


@pytest.mark.parametrize("centre", [(0, 0), (60, 10), (-45, 179.999), (89.9, 0)])
def test_nearest_place_equals_brute_force(centre, monkeypatch):
    monkeypatch.setattr(check_ins, "_QUERY_ROWS", 700)
    rng = np.random.default_rng(0)
    places, points = (centre + rng.normal(0, 0.01, (size, 2)) for size in (80, 3000))
    km = distance_km(points[:, :1], points[:, 1:], *places.T)
    expected = np.where(km.min(axis=1) <= 0.2, km.argmin(axis=1), -1)
    assert np.array_equal(PlaceTree(unit_vectors(*places.T)).nearest(*points.T, 0.2), expected)
    assert (expected >= 0).sum() > 100


def test_every_step_is_counted(town):
    # At this latitude 0.0026 degrees of longitude are 193 m, and 0.0028 are 208 m.
    report = routes.match(town(checkins=CHECK_INS))
    assert report.scores == {
        "check_ins": 9, "no_position": 2, "noise": 1, "incomplete": 2, "matched": 4, "merged": 1,
        "visits": 3, "trips": 2, "users": 1, "places": 3, "unvisited_places": 3,
    }  # fmt: skip
    assert [(r["trip"], r["id"], r["departure"], r["check_ins"]) for r in report.results] == [
        (1, "1", "2024-05-13 09:20:00", 2),
        (1, "2", "2024-05-13 10:00:00", 1),
        (2, "3", "2024-05-13 18:00:01", 1),
    ]


def test_no_match_is_an_empty_result_with_a_hint(town):
    report = routes.match(town(checkins="user,lat,lon,time\nann,16.37,48.2,1700000000"))
    assert list(report.results) == [] and "swapped" in report.notes[0]


@pytest.mark.parametrize("workers", [1, 3])
def test_small_blocks_give_the_result_of_one(monkeypatch, workers):
    whole = routes.match(Settings.load())
    monkeypatch.setattr(delimited, "BLOCK_BYTES", 9000)
    monkeypatch.setattr(check_ins, "MERGE_AFTER", 300)
    pieces = routes.match(Settings.load(workers=workers))
    assert list(pieces.results) == list(whole.results) and pieces.scores == whole.scores


def test_the_raw_toronto_photos(real_data):
    photos = real_data("toronto-raw") / "toronto_flickr_subset.csv"
    scores = routes.match(Settings.load(data=str(real_data("flickr")), checkins=str(photos))).scores
    assert (scores["matched"], scores["places"]) == (490, 28)


STATION = "id,name,lat,lon\n1,Kiosk,48.2,16.37\n2,Station,48.2,16.37\n3,Airport,48.11,16.57"


def at_station(town, header, *venues, overrides=None):
    rows = [f"u{n},2024-05-13 09:00,48.2,16.37,{venue}" for n, venue in enumerate(venues)]
    text = "\n".join([f"user,time,lat,lon,{header}", *rows])
    report = routes.match(town(overrides, pois=STATION, checkins=text))
    return [row["name"] for row in report.results], report


@pytest.mark.parametrize("header", ["venue_id", "loc_ID", "Venue", "venueName", "spotid"])
def test_the_venue_column_outweighs_the_position(town, header):
    found, report = at_station(town, header, "2", "Station", "1", "", "99")
    assert found == ["Station", "Station", "Kiosk", "Kiosk"]
    assert (report.scores["noise"], report.scores["matched"]) == (1, 4)


def test_venues_of_another_list_leave_it_to_the_position(town):
    found, report = at_station(town, "venue_id", "4b0a", "4b0b")
    assert found == ["Kiosk", "Kiosk"] and "positions were matched" in report.notes[-1]


def test_venues_that_contradict_the_positions_stop_the_run(town):
    with pytest.raises(DataError, match=r"columns\.place=none"):
        at_station(town, "venue_id", "3", "3", "2")
    found, _ = at_station(town, "venue_id", "3", "3", "2", overrides={"columns.place": "none"})
    assert found == ["Kiosk"] * 3


@pytest.mark.parametrize("header", ["shop_id", "device_id"])
def test_ids_of_an_unknown_kind_only_choose_among_near_places(town, header):
    assert at_station(town, header, "2", "3", "99")[0] == ["Station", "Kiosk", "Kiosk"]


def test_visits_as_csv_are_their_rows_written_one_by_one(town, monkeypatch):
    monkeypatch.setattr(visit_rows, "_BLOCK_ROWS", 2)
    pois = town.places.replace("Gate", '"=Tür, ""alt"""')
    rows = [f"-u{n % 3},16.37,48.2{n % 2}0,2024-05-{n + 10} 09:00,{n - 3}" for n in range(7)]
    settings = town(pois=pois, checkins="\n".join(["user,lon,lat,time,utc_offset", *rows]))
    by_arrow, by_row = [], []
    write_csv(routes.match(settings), by_arrow.append)
    (report := routes.match(settings)).collect()
    write_csv(report, by_row.append)
    assert b"".join(by_arrow) == b"".join(by_row)
    assert b"".join(by_arrow).count(b"\n") == 8
