from datetime import datetime

from recs_cli.core.report import Layer, Marker, Report
from recs_cli.output.calendars import icalendar


def stay(name, day):
    period = datetime(2027, 3, day, 9), datetime(2027, 3, day, 10, 30)
    return Marker(48.2, 16.37, name, text="Museum\nÖl; auf Leinwand " * 9, period=period)


def test_events_are_in_the_city_s_zone_also_across_a_change_of_the_clocks():
    layers = [Layer("", [stay("A, B\r\nEND:VEVENT", 27), stay("C", 28)])]
    layers.append(Layer("", [stay("Other route", 27)], hidden=True))
    text = icalendar(Report("routes", {}, {}, layers=layers, time_zone=lambda: "Europe/Vienna"))
    assert max(len(line.encode()) for line in text.split("\r\n")) <= 75
    lines = text.replace("\r\n ", "").split("\r\n")
    assert lines.count("END:VEVENT") == 2 and "SUMMARY:A\\, B\\nEND:VEVENT" in lines
    assert "DTSTART;TZID=Europe/Vienna:20270328T090000" in lines
    change = lines.index("BEGIN:DAYLIGHT")
    assert lines[change + 1 : change + 4] == [
        "DTSTART:20270328T020000",
        "TZOFFSETFROM:+0100",
        "TZOFFSETTO:+0200",
    ]


def test_the_command_needs_a_date_and_finds_the_zone(recs, tmp_path):
    command = ("routes", "--city", "toronto", "--hours", 3, "--export", tmp_path / "day.ics")
    assert "--day 2027" in recs(*command).err
    rows = recs(*command, "--day", "2027-05-14", "--json").rows
    text = (tmp_path / "day.ics").read_text(encoding="utf-8")
    assert text.count("DTSTART;TZID=America/Toronto:20270514T") == len(rows) > 0
