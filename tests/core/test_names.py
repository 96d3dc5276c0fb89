import pytest
from hypothesis import given
from hypothesis import strategies as st

from recs_cli.core.errors import UsageError
from recs_cli.core.names import Names
from recs_cli.core.text import fold, natural_key, natural_sorted, printable

LABELS = ["Amélie", "Granada", "Granada", "Toy Story", "Toy Story 2", "Tromsø", "Schindler's List"]
NAMES = Names([fold(label) for label in LABELS], range(len(LABELS)))


def resolve(typed):
    return NAMES.resolve(typed, "thing", LABELS.__getitem__)


@pytest.mark.parametrize(
    ("typed", "position"),
    [
        ("AMELIE", 0),
        ("ameile", 0),
        ("toy story", 3),
        ("story 2", 4),
        ("tromso", 5),
        ("schindlers", 6),
    ],
)
def test_names_forgive_case_accents_and_typos(typed, position):
    assert resolve(typed) == position


@pytest.mark.parametrize(
    ("typed", "message"),
    [("granada", "more than one"), ("Toy Story 3", "Closest: Toy Story"), ("?", "No thing")],
)
def test_an_unclear_name_is_never_guessed(typed, message):
    with pytest.raises(UsageError, match=message):
        resolve(typed)


@given(st.lists(st.integers(0, 10**30)), st.sampled_from(["", "u", "é-"]))
def test_natural_order_is_numeric_order(numbers, prefix):
    ids = [f"{prefix}{number}" for number in numbers]
    assert natural_sorted(ids) == sorted(ids, key=natural_key)
    assert natural_sorted(ids) == [f"{prefix}{number}" for number in sorted(numbers)]


@given(st.text(st.characters()))
def test_any_text_can_be_ordered_and_printed(text):
    assert len(sorted([text, "a1", "1a"], key=natural_key)) == 3
    assert not {"\x1b", "\n", "\r", "\x9b"} & set(printable(text).encode().decode())


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("tenet", "teeth"),
        ("parma", "palma"),
        ("salerno", "salento"),
        ("iceland", "ireland"),
        ("columbia", "colombia"),
        ("predators", "predator"),
        ("last light", "last night"),
        ("the godfather part iii", "the godfather part ii"),
        ("apollo 131313", "apollo 113313"),
    ],
)
def test_another_real_name_is_not_taken_for_a_typo(typed, name):
    with pytest.raises(UsageError, match=f"No thing is called .* Closest: {name}"):
        Names([name], [0]).resolve(typed, "thing", lambda _: name)


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("maldivs", "maldives"),
        ("barcalona", "barcelona"),
        ("kyotoo", "kyoto"),
        ("the godfahter", "the godfather"),
        ("newyork", "new york"),
    ],
)
def test_a_slip_of_the_fingers_is_forgiven(typed, name):
    assert Names([name, "other"], [0, 1]).candidates(typed) == [0]
