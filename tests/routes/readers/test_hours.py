from datetime import time, timedelta

import openpyxl
import pytest

from recs_cli import routes


def test_a_spreadsheet_s_24_00_is_midnight(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["name", "lat", "lon", "opens", "closes"])
    book.active.append(["Bar", 48.2, 16.37, time(18), timedelta(days=1)])
    book.save(tmp_path / "bars.xlsx")
    settings = routes.Settings.load({"plan.start_time": "17:00"}, pois=str(tmp_path / "bars.xlsx"))
    row = routes.recommend(settings).results[0]
    assert (row["arrival"], row["closes"]) == ("18:00", "00:00")


@pytest.mark.parametrize(
    ("headers", "shut_on_monday", "always"),
    [
        ("hours,Closed on", "10-18,Monday", "10-18,"),
        ("hours,Weekly Off", '10am-6pm,"Mondays, 25 Dec"', "10-18,None"),
        ("Ruhetag", "Montag", "-"),
        ("opens,closes,days", "10:00,18:00,Tue-Sun", "10:00,18:00,daily"),
        ("Mon,Tue,Wed,Thu,Fri,Sat,Sun", "closed" + ",10-18" * 6, "10-18" + ",10-18" * 6),
        ("monday_hours,tuesday_hours,wed,thu,fri", ',"9-12, 14-18",9-5,9-5,9-5', ",,,,"),
    ],
)
def test_days_in_columns_of_their_own(tmp_path, headers, shut_on_monday, always):
    path = tmp_path / "places.csv"
    path.write_text(
        f"name,lat,lon,{headers}\nA,48.2,16.37,{shut_on_monday}\nB,48.2,16.38,{always}\n"
    )

    def visited(day):
        rows = routes.recommend(routes.Settings.load({"plan.day": day}, pois=str(path))).results
        assert not any(row["hours_unread"] for row in rows)
        return {row["name"] for row in rows if row["kind"] == "visit"}

    assert (visited("monday"), visited("tuesday")) == ({"B"}, {"A", "B"})


def test_a_count_of_days_is_no_rule_of_opening(tmp_path):
    (path := tmp_path / "places.csv").write_text("name,lat,lon,days,sun\nA,48.2,16.37,2,full\n")
    row = routes.recommend(routes.Settings.load(pois=str(path))).results[0]
    assert not row["hours_unread"]
