from datetime import UTC, datetime

import pyarrow as pa
import pyarrow.parquet
import pytest

from recs_cli import routes
from recs_cli.core.errors import DataError
from recs_cli.storage.tables.cells import CellError
from recs_cli.storage.tables.dates import seconds

MOMENT = datetime(2024, 7, 26, 9, 0, tzinfo=UTC).timestamp()


@pytest.mark.parametrize(
    "text",
    [
        "2024-07-26 11:00 GMT+2",
        "2024-07-26 11:00:00 UTC+02:00",
        "2024-07-26 11:00 UTC +2",
        "2024-07-26 11:00 (UTC+2)",
        "2024-07-26 11 AM GMT+2",
        "26/07/2024 4:00 AM GMT-5",
        "2024-07-26 14:30 GMT+5:30",
        "2024-07-26 14:30 GMT+530",
        "2024-07-26 14:30 UTC+5.5",
        "2024-07-26 11:00 CEST",
        "2024-07-26 11:00 CEST (UTC+2)",
        "2024-07-26 11:00:00 +0200 CEST",
        "26.07.2024 11:00 MESZ",
        "July 26, 2024 at 5:00 AM EDT",
        "Fri Jul 26 11:00:00 CEST 2024",
        "Fri Jul 26 11:00:00 +0200 2024",
        "Fri, 26 Jul 2024 11:00:00 +0200",
        "Fri Jul 26 2024 11:00:00 GMT+0200 (Central European Summer Time)",
        "26/07/2024 11:00 Europe/Vienna",
        "2024-07-26T11:00:00+02:00[Europe/Vienna]",
        "2024:07:26 11:00:00+02:00",
        "2024-07-26T09:00:00.000Z",
        "July 26, 2024 9:00 am",
        "26/07/2024 9:00 a.m.",
        "26.07.2024 09:00 Uhr",
        "9:00 26-Jul-2024",
        "09:00 Jul 26 2024",
    ],
)
def test_a_zone_is_read_as_people_mean_it(text):
    times, _ = seconds(pa.chunked_array([[text, "2024-07-26 09:00 GMT"]]), None)
    assert times.tolist() == [MOMENT, MOMENT]


@pytest.mark.parametrize("zone", ["IST", "CST", "XYZ", "Mars/Olympus"])
def test_a_zone_that_may_be_several_is_refused(zone):
    with pytest.raises(CellError, match="time zone"):
        seconds(pa.chunked_array([[f"2024-07-26 11:00 {zone}"]]), None)


def matched(town, header, *rows, **overrides):
    lines = [f"user,lat,lon,{header}", *(f"ann,48.2,16.37,{row}" for row in rows)]
    return routes.match(town(overrides, checkins="\n".join(lines)))


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("timezoneOffset,utcTimestamp", "120,Fri Jul 26 22:30:00 +0000 2024"),
        ("utc_time,timezone", "2024-07-26 22:30,Europe/Vienna"),
        ("Time (UTC),tz", "2024-07-26 22:30,CEST"),
        ("time,utc_offset", "2024-07-26T22:30:00Z,+02:00"),
        ("time,utc_offset", "2024-07-26 18:30 EDT,+0200"),
        ("timestamp,gmt_offset", "1722033000,7200"),
        ("timestamp,offset", "1722033000000,2"),
        ("time,timezone", "2024-07-27 00:30,Europe/Vienna"),
        ("time,Time Zone", "27.07.2024 00:30 Uhr,GMT+2"),
        ("time,venue_time_zone", "20240727003000,Europe/Vienna"),
        ("date,time,zone", "2024-07-27,00:30,Europe/Vienna"),
        ("local_time,timezone", "2024-07-27 00:30,"),
        ("time,timezone", "2024-07-26T22:30:00Z,W. Europe Standard Time"),
    ],
)
def test_a_column_of_zones_gives_the_local_day_and_hour(town, header, row):
    (visit,) = matched(town, header, row).results
    assert visit["arrival"] == visit["departure"] == "2024-07-27 00:30:00+02:00"


@pytest.mark.parametrize(
    ("zone", "offset"),
    [
        ("-240", "-04:00"),
        ("-0300", "-03:00"),
        ("+1000", "+10:00"),
        ("5.75", "+05:45"),
        ("5:30", "+05:30"),
        ("-9000", "-02:30"),
        ("UTC-3", "-03:00"),
        ("America/New_York", "-04:00"),
    ],
)
def test_offsets_are_read_in_any_unit(town, zone, offset):
    (visit,) = matched(town, "time,timezone", f"2024-07-26 12:00,{zone}").results
    assert visit["arrival"] == f"2024-07-26 12:00:00{offset}"


def test_a_gap_is_the_time_that_passed_when_the_clocks_change(town):
    spring = "2024-03-31 00:30,Europe/Vienna", "2024-03-31 09:00,Europe/Vienna"  # 7.5 hours
    autumn = "2024-10-27 01:30,Europe/Vienna", "2024-10-27 09:00,Europe/Vienna"  # 8.5 hours
    report = matched(town, "time,timezone", *spring, *autumn)
    assert [visit["arrival"] for visit in report.results] == [
        "2024-03-31 00:30:00+01:00",
        "2024-10-27 01:30:00+02:00",
        "2024-10-27 09:00:00+01:00",
    ]
    assert sum("times are local to 'timezone'" in note for note in report.notes) == 1


def test_visits_in_two_zones_are_put_in_their_true_order(town, city_of):
    apart = "user,place,arrival,departure,tz\n"
    apart += "ann,1,2024-07-26 09:30,2024-07-26 10:00,UTC\n"
    apart += "ann,2,2024-07-26 10:00,2024-07-26 11:00,Europe/Vienna\n"
    visits = city_of(town(visits=apart)).visits
    assert visits.place.tolist() == [1, 0]
    assert (visits.arrival - MOMENT).tolist() == [-3600, 1800]
    assert (visits.departure - MOMENT).tolist() == [0, 3600]


@pytest.mark.parametrize(("zone", "hour"), [(None, "09"), ("UTC", "11")])
def test_parquet_says_itself_whether_its_times_are_utc(town, tmp_path, zone, hour):
    time = pa.array([int(MOMENT)], pa.timestamp("s", zone))
    row = {"user": ["ann"], "lat": [48.2], "lon": [16.37], "time": time, "tz_offset": [120]}
    pyarrow.parquet.write_table(pa.table(row), path := tmp_path / "photos.parquet")
    (visit,) = routes.match(town().change({"checkins": str(path)})).results
    assert visit["arrival"] == f"2024-07-26 {hour}:00:00+02:00"


@pytest.mark.parametrize("zone", ["CST", "Mars/Olympus", "-400", "../etc"])
def test_a_local_time_in_an_unknown_zone_is_refused(town, zone):
    with pytest.raises(DataError, match=r"line 2, column 'timezone'.*not one time zone"):
        matched(town, "time,timezone", f"2024-07-26 12:00,{zone}")
    ignored = {"columns.time_zone": "none"}
    (visit,) = matched(town, "time,timezone", f"2024-07-26 12:00,{zone}", **ignored).results
    assert visit["arrival"] == "2024-07-26 12:00:00"


@pytest.mark.parametrize(("header", "cell"), [("zone", "2"), ("user_timezone", "Asia/Tokyo")])
def test_other_zones_are_not_those_of_the_times(town, header, cell):
    (visit,) = matched(town, f"time,{header}", f"2024-07-26 12:00,{cell}").results
    assert visit["arrival"] == "2024-07-26 12:00:00"
