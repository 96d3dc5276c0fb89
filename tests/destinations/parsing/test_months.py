import calendar
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from recs_cli.destinations.data.months import ALL_YEAR, format_months
from recs_cli.destinations.parsing.months import parse_months

months = st.integers(1, 12)


def bits(numbers):
    return sum(1 << (number - 1) for number in set(numbers))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Apr, May, Jun", "Apr-Jun"),
        ("3, 4 10, 11", "Mar-Apr, Oct-Nov"),
        ("11-3", "Nov-Mar"),
        ("Oct..Mar", "Oct-Mar"),
        ("Late Sep – mid-Nov", "Sep-Nov"),
        ("6.0", "Jun"),
        ("Nov.-Feb.", "Nov-Feb"),
        ("October to March", "Oct-Mar"),
        ("mid-May until the end of September", "May-Sep"),
        ("May 15 – Sep 30", "May-Sep"),
        ("Dec 1, 2026 - Feb 28, 2027", "Dec-Feb"),
        ("between May and July", "May-Jul"),
        ("Jan-Feb-Nov-Dec", "Nov-Feb"),
        ("['Jan', 'Mar']", "Jan, Mar"),
        ("April bis Juni", "Apr-Jun"),
        ("Spring (April-May) or Fall (Sept-Oct)", "Apr-May, Sep-Oct"),
        ("Spring and autumn (Apr-May, Sep-Oct)", "Apr-May, Sep-Oct"),
        ("Spring (April-May) or Fall", "Apr-May, Sep-Nov"),
        ("Dec, Jan, Feb, Mar (Summer/Early Autumn)", "Dec-Mar"),
        ("Jun, Jul, (Dec, Jan for skiing)", "Jun-Jul, Dec-Jan"),
        ("late spring to early autumn", "May-Sep"),
        ("June (may be wet)", "Jun"),
        ("Throughout the year", "Year-round"),
        ("All", "Year-round"),
        ("Year-round except Jul-Aug", "Sep-Jun"),
        ("Avoid June to September", "Oct-May"),
        ("Oct-Apr, avoid January", "Feb-Apr, Oct-Dec"),
        ("Dec-Mar (typhoons Jul-Oct)", "Dec-Mar"),
        ("Oct-Apr; too hot May-Sep", "Oct-Apr"),
        ("Jan-Apr, wet May-Nov", "Jan-Apr"),
        ("Jan-Apr, May-Nov is rainy", "Jan-Apr"),
        ("Best: Nov-Feb. Avoid: Jul, Aug", "Nov-Feb"),
        ("Dry season (Dec-Apr), rainy season (May-Nov)", "Dec-Apr"),
        ("Oct-Mar but hot and humid in summer", "Oct-Mar"),
        ("Jun-Sep; closed Oct-May", "Jun-Sep"),
        ("Nov-Apr; Jul-Aug not recommended", "Nov-Apr"),
        ("Nov-Apr; Jul-Aug best avoided", "Nov-Apr"),
        ("Avoid Jul-Aug due to heavy rain", "Sep-Jun"),
        ("Any time except August", "Sep-Jul"),
        ("all year apart from the monsoon (Jun-Sep)", "Oct-May"),
        ("Apr-May, Sep-Oct (fewer crowds)", "Apr-May, Sep-Oct"),
        ("Apr-May to avoid the crowds", "Apr-May"),
        ("from May to July", "May-Jul"),
        ("The best time to visit is May", "May"),
        ("Winter (Dec-Mar) for Northern Lights, Summer (Jun-Aug) for hiking", "Jun-Aug, Dec-Mar"),
        ("Mai bis September, Regenzeit November bis März", "May-Sep"),
    ],
)
def test_spellings(text, expected):
    assert format_months(parse_months(text)) == expected


@pytest.mark.parametrize(
    "text", ["", "Evening", "9 AM - 5 PM", "10:00", "3 days", "13", "0", "2024-03-05", "Marina"]
)
def test_what_names_no_month(text):
    assert parse_months(text) is None


@pytest.mark.parametrize(
    "text",
    [
        "monsoon Jun-Sep", "Jun-Sep (rainy)", "Jul, Aug too hot", "Nov-Feb, ghastly Jun-Sep",
        "Year-round except the monsoon", "Year-round (avoid the monsoon)", "until June",
        "from May", "after March", "Nov-Feb monsoon Jun-Sep", "Jan-Mar except Feb, Oct-Dec",
        "Mar-Oct but July", "Nov-Feb ❌ Jun-Sep", "Jun-Aug (no skiing)", "closed all year",
        "avoid Jul, Aug is best", "Nov; summer monsoon (Jun-Sep)", "not too hot Nov-Feb",
        "!Jul", "-Jul",
    ],
)  # fmt: skip
def test_what_is_unclear_is_unread(text):
    assert parse_months(text) is None


GOOD = ["{}", "best {}", "Best: {}", "{} (dry season)", "dry season ({})", "{} is ideal",
        "{} for hiking", "{} (fewer crowds)", "not too hot {}", "splendid {}"]  # fmt: skip
BAD = ["avoid {}", "{} avoid", "monsoon {}", "{} monsoon", "{} (monsoon)", "rainy season ({})",
       "too hot {}", "{} is too hot", "not {}", "never in {}", "{} not recommended", "closed {}",
       "{}: closed", "{} - wet", "except {}", "worst: {}", "hurricanes {}", "{} can be wet",
       "avoid the monsoon ({})", "{} (hot, humid)", "dreadful {}", "don't go in {}",
       "no good {}", "{} best avoided", "Regenzeit {}", "éviter {}", "{} ✗"]  # fmt: skip


def test_no_generated_cell_is_read_as_the_opposite_of_what_it_says():
    draw, read = random.Random(0), 0

    def written(numbers):
        names = [draw.choice([calendar.month_abbr, calendar.month_name])[n] for n in numbers]
        if draw.random() < 0.7 and len(names) > 1:
            return names[0] + draw.choice(["-", " – ", " to "]) + names[-1]
        return draw.choice([", ", " and ", "/"]).join(names)

    for _ in range(5000):
        start = draw.randrange(12)
        year = [(start + step) % 12 + 1 for step in range(12)]
        good, bad = year[: draw.randint(1, 5)], year[6 : draw.randint(7, 11)]
        parts = [draw.choice(GOOD).format(written(good)), draw.choice(BAD).format(written(bad))]
        if draw.random() < 0.3 and not parts[0][0].isupper():
            parts.reverse()  # only where a word marks the good months, or a reader couldn't tell
        form = draw.choice(["{}; {}", "{}, {}", "{} ({})", "{}. {}", "{} but {}", "{}\n{}"])
        cell = draw.choice([str, str.lower, str.upper])(form.format(*parts))
        months = parse_months(cell)
        assert months in (None, bits(good)), cell
        read += months is not None
    assert read > 2000


def test_seasons_follow_the_hemisphere_but_named_months_do_not():
    assert format_months(parse_months("Summer")) == "Jun-Aug"
    assert format_months(parse_months("Summer", southern=True)) == "Dec-Feb"
    assert format_months(parse_months("Summer (Dec-Feb)")) == "Dec-Feb"


def test_every_set_of_months_survives_formatting():
    assert all(parse_months(format_months(each)) == each for each in range(1, ALL_YEAR + 1))


spellings = st.sampled_from(
    [str, "{:02}".format, calendar.month_name.__getitem__, calendar.month_abbr.__getitem__]
)
cases = st.sampled_from([str.lower, str.upper, str.title])


@given(
    st.lists(months, min_size=1),
    spellings,
    st.sampled_from([", ", ";", " / ", " ", " and "]),
    cases,
)
def test_any_list(numbers, spell, separator, case):
    assert parse_months(case(separator.join(map(spell, numbers)))) == bits(numbers)


@given(
    months, st.integers(0, 11), spellings, st.sampled_from(["-", " – ", " to ", " through "]), cases
)
def test_any_range_also_over_the_new_year(first, length, spell, dash, case):
    numbers = [(first - 1 + step) % 12 + 1 for step in range(length + 1)]
    assert parse_months(case(spell(first) + dash + spell(numbers[-1]))) == bits(numbers)


@given(st.text() | st.lists(st.sampled_from([*"(),-19 ", "may", "to", "fall", "not"])).map("".join))
def test_any_text_gives_months_or_nothing(text):
    assert parse_months(text) in (None, *range(1, ALL_YEAR + 1))


@pytest.mark.parametrize("piece", ["1", "1 ", "1-", "(", "-", ".", "between ", "may "])
def test_a_long_cell_is_not_a_trap_for_the_patterns(piece):
    assert parse_months(piece * (490 // len(piece)) + "x") in (None, bits([5]))
