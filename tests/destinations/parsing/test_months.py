import calendar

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
    ],
)
def test_spellings(text, expected):
    assert format_months(parse_months(text)) == expected


@pytest.mark.parametrize(
    "text", ["", "Evening", "9 AM - 5 PM", "10:00", "3 days", "13", "0", "2024-03-05", "Marina"]
)
def test_what_names_no_month(text):
    assert parse_months(text) is None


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
