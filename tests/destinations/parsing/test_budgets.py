import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from recs_cli.destinations.parsing.budgets import LEVELS, decimal_mark, parse_budget


@pytest.mark.parametrize(
    ("text", "amount", "currency"),
    [
        ("52", 52, ""),
        ("$1,200", 1200, "USD"),
        ("1.2E+03", 1200, ""),
        ("1.200 €", 1200, "EUR"),
        ("1.200,50 EUR", 1200.5, "EUR"),
        ("12,50", 12.5, ""),
        ("₹1,20,000", 120_000, "INR"),
        ("Rs. 2500", 2500, "INR"),
        ("US$ 40/day", 40, "USD"),
        ("A$80", 80, "AUD"),
        ("$50-$100", 50, "USD"),
        ("50 to 100 dollars per night", 50, "USD"),
        ("100+", 100, ""),
        ("1-2k", 1000, ""),
        ("800-1.2k", 800, ""),
        ("$700 per week", 100, "USD"),
        ("Budget ($30)", 30, "USD"),
        ("0", 0, ""),
    ],
)
def test_amounts(text, amount, currency):
    assert parse_budget(text) == (amount, None, currency)


def test_words_keep_their_order():
    words = ["Free", "Very cheap", "Budget", "Low-medium", "Mid-range", "Medium-high", "Luxury"]
    levels = [parse_budget(word).level for word in [*words, "Extremely high"]]
    assert levels == sorted(set(levels))
    assert LEVELS[int(parse_budget("High budget").level)] == "high"
    assert [parse_budget(signs).level for signs in ("$", "€€", "$$$", "$$$$$")] == [2, 3, 4, 5]


@pytest.mark.parametrize(
    "text", ["", "Varies", "not cheap", "-5", "3 days", "10:30", "12%", "1,2,3", "inf", "9" * 400]
)
def test_what_is_no_budget(text):
    assert parse_budget(text) is None


def test_a_column_settles_three_digits_after_a_mark():
    assert parse_budget("52.125", decimal_mark(["52.125", "48.5"])).amount == 52.125
    assert parse_budget("1,200", decimal_mark(["1,200", "48.5"])).amount == 1200
    assert parse_budget("1,200", decimal_mark(["1,200", "48,5"])).amount == 1.2


styles = st.sampled_from([(",", "."), (".", ","), (" ", ","), ("'", "."), ("", "."), ("", ",")])
dressings = st.sampled_from(["{}", "${}", "{} USD", "€ {}", "~{}", "from £{} a day", "{}/day"])


def written(cents, style, whole):
    text = f"{cents // 100:,}" if whole else f"{cents / 100:,.2f}"
    return text.translate({ord(","): style[0], ord("."): style[1]})


@given(st.integers(0, 10**9), styles, st.booleans(), dressings)
def test_any_amount_in_any_style(cents, style, whole, dressing):
    found = parse_budget(dressing.format(written(cents, style, whole)))
    assert found.amount == (cents // 100 if whole else cents / 100)


@given(st.integers(0, 10**7), st.integers(1, 10**7), styles, st.sampled_from(["-", " – ", " to "]))
def test_a_range_gives_its_low_end(low, more, style, dash):
    text = f"${written(low, style, True)}{dash}${written(low + more, style, True)}"
    assert parse_budget(text).amount == low // 100


@given(st.text() | st.text("0123456789.,$-k '"))
def test_any_text_gives_an_amount_a_level_or_nothing(text):
    if found := parse_budget(text):
        (value,) = (each for each in found[:2] if each is not None)
        assert 0 <= value < math.inf
