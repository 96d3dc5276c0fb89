import contextlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from recs_cli.routes.clock import WEEKDAYS, clock
from recs_cli.routes.parsing.opening_hours import ALWAYS, parse_week, usual_windows

TEN_TO_SIX, NINE_TO_FIVE = ((600, 1080),), ((540, 1020),)
quick = settings(max_examples=200, derandomize=True, deadline=None)


@pytest.mark.parametrize(
    "text",
    ["09:00-17:00", "9-17", "9-5", "9:00 - 5:00", "9am–5pm", "9 a.m. to 5 p.m.", "9.00-17.00",
     "9h-17h", "0900-1700", "Daily 9:00 AM - 5:00 PM", "Mo-Su 09:00-17:00; PH off",
     "open every day 9-17", "09:00:00-17:00:00", "9\u202fAM\u2009–\u20095\u202fPM"],
)  # fmt: skip
def test_spellings_of_nine_to_five(text):
    assert parse_week(text) == (NINE_TO_FIVE,) * 7


@pytest.mark.parametrize(
    "text",
    ["Tu-Su 10:00-18:00", "Tue–Sun: 10am-6pm", "10:00-18:00; Mo off", "10-18, closed Mondays",
     "10-18 (closed on Monday)", "Mon closed, Tues-Sun 10-6", "10:00-18:00 Tuesday to Sunday",
     "Tu-Fr 10-18, weekends 10-18", "Tu,We,Th,Fr,Sa,Su 10:00-18:00", "closed Mondays; 10-18",
     "closed Mon, Tue-Sun 10-18"],
)  # fmt: skip
def test_spellings_of_closed_on_mondays(text):
    assert parse_week(text) == ((), *(TEN_TO_SIX,) * 6)


@pytest.mark.parametrize(
    ("text", "windows"),
    [
        ("", ALWAYS),
        ("24/7", ALWAYS),
        ("Open 24 hours", ALWAYS),
        ("00:00-24:00", ALWAYS),
        ("closed", ()),
        ("10:00-12:30, 14:00-18:00", ((600, 750), (840, 1080))),
        ("9-12, 2-5", ((540, 720), (840, 1020))),
        ("18:00-02:00", ((1080, 1560),)),
        ("10:00-01:00", ((600, 1500),)),
        ("1-5pm", ((780, 1020),)),
        ("noon-midnight", ((720, 1440),)),
        ("Tu-Su 10:00-18:00; Th 10:00-21:00", TEN_TO_SIX),
    ],
)
def test_usual_windows(text, windows):
    assert usual_windows(parse_week(text)) == windows


@pytest.mark.parametrize(
    "text", ["by appointment", "Apr-Oct 9-17", "25:00-26:00", "9", "March 9-17"]
)
def test_what_is_not_understood_is_refused(text):
    with pytest.raises(ValueError):
        parse_week(text)


@quick
@given(st.integers(0, 6), st.integers(0, 6), st.integers(0, 1300), st.integers(1, 139))
def test_a_written_rule_reads_back(first, more, opens, length):
    days = f"{WEEKDAYS[first][:2]}-{WEEKDAYS[(first + more) % 7][:3]}"
    week = parse_week(f"{days} {clock(opens)}-{clock(opens + length)}")
    for day in range(7):
        assert week[day] == (((opens, opens + length),) if (day - first) % 7 <= more else ())


@quick
@given(
    st.lists(
        st.sampled_from(["Mo", "su", "-", "9", "17:30", ";", ",", " ", "off", "pm", "24/7", "to"])
    )
)
def test_any_text_gives_a_week_or_a_value_error(parts):
    with contextlib.suppress(ValueError):
        week = parse_week("".join(parts))
        assert len(week) == 7 and all(a < b for windows in week for a, b in windows)
