from datetime import time, timedelta

import openpyxl

from recs_cli import routes


def test_a_spreadsheet_s_24_00_is_midnight(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["name", "lat", "lon", "opens", "closes"])
    book.active.append(["Bar", 48.2, 16.37, time(18), timedelta(days=1)])
    book.save(tmp_path / "bars.xlsx")
    settings = routes.Settings.load({"plan.start_time": "17:00"}, pois=str(tmp_path / "bars.xlsx"))
    row = routes.recommend(settings).results[0]
    assert (row["arrival"], row["closes"]) == ("18:00", "00:00")
