import json
import random

import pytest

from recs_cli.routes.parsing.opening_hours import is_unread, read_hours
from recs_cli.routes.planning.calendar import Calendar

PORTO = (41.15, -8.61)
TEN_TO_SIX, NINE_TO_FIVE, ALL_DAY = [(600, 1080)], [(540, 1020)], [(0, 1440)]


def week(text, monday="2027-05-10"):
    """Each day's windows, cut at midnight."""
    assert not is_unread(text)
    days = (Calendar(monday, *PORTO).windows(text, day) for day in range(7))
    return [[(a, min(b, 1440)) for a, b in windows if a < 1440] for windows in days]


@pytest.mark.parametrize(
    "text",
    ["09:00-17:00", "9-17", "9-5", "9:00 - 5:00", "9am–5pm", "9 a.m. to 5 p.m.", "9.00-17.00",
     "9h-17h", "0900-1700", "Daily 9:00 AM - 5:00 PM", "Mo-Su 09:00-17:00; PH off",
     "open every day 9-17", "09:00:00-17:00:00", "9\u202fAM\u2009–\u20095\u202fPM", "Mo-So 9-17",
     "täglich 9-17 Uhr", "M-Su 9AM-5PM", "Open daily. 9-5", "Apr-Oct 9-17, Nov-Mar 10-16",
     "9-5 daily", "1 April to 31 October: 9am-5pm", "9-17, closed 24, 25 & 31 December"],
)  # fmt: skip
def test_spellings_of_nine_to_five(text):
    assert week(text) == week(text, "monday") == [NINE_TO_FIVE] * 7


@pytest.mark.parametrize(
    "text",
    ["Tu-Su 10:00-18:00", "Tue–Sun: 10am-6pm", "10:00-18:00; Mo off", "10-18, closed Mondays",
     "10-18 (closed on Monday)", "Mon closed, Tues-Sun 10-6", "10:00-18:00 Tuesday to Sunday",
     "Tu-Fr 10-18, weekends 10-18", "Tu,We,Th,Fr,Sa,Su 10:00-18:00", "closed Mondays; 10-18",
     "closed Mon, Tue-Sun 10-18", "Closed on Mondays. Open daily 10am-6pm", "Di-So 10-18",
     "Mo off; 10:00-18:00", "Mo closed, 10:00-18:00", "daily except Monday 10-18",
     "10-18 daily except Mondays", "Tu, We, Th-Su 10:00-18:00", "Tu-Su 10:00-18:00; Dec 25 off",
     "Tu-Su 10:00-18:00; PH Mo 10:00-18:00", "Open Tue-Sun, 10-6", "10-18, not on Mondays",
     'Mo "by appointment"; Tu-Su 10:00-18:00', 'Tu-Su 10:00-18:00 || "ring the bell"',
     "Monday: Closed\nTuesday - Sunday: 10:00 AM – 6:00 PM", "Tue.-Sun. 10-18",
     "10-18, closed Mondays and Christmas Day"],
)  # fmt: skip
def test_spellings_of_closed_on_mondays(text):
    assert week(text) == week(text, "monday") == [[], *[TEN_TO_SIX] * 6]


@pytest.mark.parametrize(
    ("text", "wednesday"),
    [
        ("", ALL_DAY),
        ("24/7", ALL_DAY),
        ("Open 24 hours", ALL_DAY),
        ("closed Mondays", ALL_DAY),
        ("Mo off", ALL_DAY),
        ("closed", []),
        ("weekends only", []),
        ("MWF 9-5", NINE_TO_FIVE),
        ("Lun-Ven 9h-17h", NINE_TO_FIVE),
        ("Fermé le mercredi", []),
        ("Tue - Closed, Wed - 10-18", TEN_TO_SIX),
        ("Wed - Closed, Thu - 10-18", []),
        ("Closed Tue & Wed, otherwise 10-17", []),
        ("Closed for renovation", []),
        ("10-18, closed May 11-13", []),
        ("10-18, closed 1-15 May", []),
        ("10am-6pm (last entry 5pm)", TEN_TO_SIX),
        ("Tue-Sun 10-17, Wed until 8pm", [(600, 1200)]),
        ("9-17, closed 12:00-13:00 for lunch", [(540, 720), (780, 1020)]),
        ("9-12, 2-5", [(540, 720), (840, 1020)]),
        ("18:00-02:00", [(0, 120), (1080, 1440)]),
        ("1-5pm", [(780, 1020)]),
        ("noon-midnight", [(720, 1440)]),
        ("M-F 10AM-5PM", [(600, 1020)]),
        ("W–M 10:00–22:00, Tu 10:00–17:00", [(600, 1320)]),
        ("closed 12:00-13:00", [(0, 720), (780, 1440)]),
        ("10:00-18:00, closed 12:00-13:00", [(600, 720), (780, 1080)]),
        ("10:00-18:00, 12:00-13:00 closed", [(600, 720), (780, 1080)]),
        ("Mo-Fr 08:00-18:00; We 12:00-14:00 off", [(480, 720), (840, 1080)]),
        ("Mo-Fr 09:00-12:00, Mo-Fr 14:00-18:00", [(540, 720), (840, 1080)]),
        ("Mo-Fr 09:00-12:00; Mo-Fr 14:00-18:00", [(540, 720), (840, 1080)]),
        ("Mon-Fri 9am-12pm; Mon-Fri 2pm-6pm", [(540, 720), (840, 1080)]),
        ("10:00-18:00, We 18:00-21:00", [(600, 1260)]),
        ("10am-6pm, Wed 6pm-9pm", [(600, 1260)]),
        ("Wed 10-14, daily 10-18", [(600, 840)]),
        ("We, Fr 10:00-18:00", TEN_TO_SIX),
    ],
)
def test_a_wednesday(text, wednesday):
    assert week(text)[2] == wednesday


@pytest.mark.parametrize(
    "text",
    ["by appointment", "25:00-26:00", "9", "T-S 10-18", "summer 9-17", '"ask at the bar"',
     "10-18, closed Mondays except holidays", "closed except Sundays", "never on Sunday",
     "Mon-Fri 9-17 except Wed 9-12", "first Sunday 10-12", "10-18, closed Mon until 12",
     "10-18 Mon, Tue closed"],
)  # fmt: skip
def test_what_is_not_wholly_understood_is_unread(text):
    assert is_unread(text)


def test_dates_have_seasons_holidays_and_a_sunset():
    def on(day, text):
        return list(Calendar(day, *PORTO).windows(text, 0))

    seasons = "Apr-Oct 09:00-17:00; Nov-Mar 10:00-18:00; Dec 25 off"
    assert [on(day, seasons) for day in ("2027-07-01", "2027-12-24", "2027-12-25")] == [
        NINE_TO_FIVE,
        TEN_TO_SIX,
        [],
    ]
    assert (
        on("2027-06-10", "10:00-18:00; PH off") == on("2027-06-10", "10-6, closed holidays") == []
    )
    holiday_mondays = "Tu-Su 09:00-17:00; PH Mo 10:00-18:00"
    assert on("2027-11-01", holiday_mondays) == TEN_TO_SIX and not on("2027-11-08", holiday_mondays)
    assert on("2027-06-10", holiday_mondays) == NINE_TO_FIVE
    assert not on("2027-03-26", "9-5, closed Good Friday")
    (winter,), (summer,) = on("2027-12-21", "Sunrise to sunset"), on("2027-06-21", "sunrise-sunset")
    assert 17 * 60 < winter[1] < 17.5 * 60 and 21 * 60 < summer[1] < 21.5 * 60


def test_a_country_whose_holidays_are_unknown_still_has_hours():
    calendar = Calendar("2027-05-10", 13.75, 100.5)
    assert list(calendar.windows("10:00-18:00; PH off", 0)) == TEN_TO_SIX
    assert not calendar.knows_holidays and Calendar("2027-05-10", *PORTO).knows_holidays


NAMES = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"]


def written(rng):
    """A cell in a random style, and for each day the hours in which it says that it is open."""
    letters, first, count = rng.choice([2, 3, 9]), rng.randrange(7), rng.randint(1, 5)
    days = [(first + step) % 7 for step in range(7)]
    shut, opened = days[:count], days[count:]
    opens, closes = rng.randint(7, 11), rng.randint(15, 18)
    style = rng.choice(["{:02d}:00-{:02d}:00", "{}-{}", "{0}am to {2}pm", "{0}:00-{2}:00"])
    hours = style.format(opens, closes, closes - 12)

    def named(some):
        words = [NAMES[day][:letters] for day in some]
        if len(words) > 1 and rng.random() < 0.5:
            return words[0] + rng.choice(["-", " – ", " to "]) + words[-1]
        return rng.choice([", ", ",", " & ", " and ", "/"]).join(words)

    closed = rng.choice(["closed {}", "{} closed", "{} off", "Closed on {}", "{}: closed"])
    opening = rng.choice(["{1}", "daily {1}", "open {1}", "{0} {1}", "{1} {0}", "Open {0}: {1}"])
    parts = [opening.format(named(opened), hours), closed.format(named(shut))]
    rng.shuffle(parts)
    open_hours = set(range(opens, closes))
    if rng.random() < 0.3:
        parts.append(rng.choice(["closed 12:00-13:00", "12:00-13:00 off", "closed 12pm-1pm"]))
        open_hours.remove(12)
    return rng.choice(["; ", ", ", ". ", "\n", " "]).join(parts), opened, open_hours


def test_no_generated_cell_is_read_as_the_opposite_of_what_it_says():
    rng, read = random.Random(0), 0
    for _ in range(1500):
        text, opened, hours = written(rng)
        if is_unread(text):
            continue
        read += 1
        for day, windows in enumerate(week(text)):
            found = {hour for a, b in windows for hour in range(a // 60, b // 60)}
            assert found == (hours if day in opened else set()), text
    assert read > 1200


def test_any_text_is_read_or_unread():
    rng = random.Random(0)
    parts = ["Mo", "su", "-", "9", "17:30", ";", ",", " ", " ", "off", "pm", "24/7", "to", '"']
    parts += ["Dec", "except", "open", "PH", "dusk", "||", "daily", "&"]
    for _ in range(3000):
        text = "".join(rng.choices(parts, k=rng.randint(1, 7)))
        if read_hours(text):
            assert all(a < b for windows in week(text) for a, b in windows), text


def test_real_values_are_read_and_none_opens_all_day_unless_it_says_so(real_data):
    values = json.loads((real_data("osm") / "opening_hours_206.json").read_text(encoding="utf-8"))
    read = [text for text in values if not is_unread(text)]
    assert len(read) == 203
    assert {text for text in read if ALL_DAY in week(text)} == {"24/7"}


@pytest.mark.parametrize("text", ["mar-dom 10:00-18:00", "Mar-Dim 10h-18h"])
def test_mar_before_a_weekday_is_tuesday(text):
    assert week(text) == [[], *[TEN_TO_SIX] * 6]
