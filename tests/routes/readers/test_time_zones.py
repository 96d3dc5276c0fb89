from datetime import UTC, datetime

import pyarrow as pa
import pytest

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
