from recs_cli.routes.clock import parse_time, parse_weekday


def test_times_and_days():
    assert [parse_time(text) for text in ("9", "09:30", "12am", "5.15 PM")] == [540, 570, 0, 1035]
    assert [parse_weekday(text) for text in ("Mon", "sunday", "2027-05-14")] == [0, 6, 4]
