import pytest
from hypothesis import given
from hypothesis import strategies as st

from recs_cli.core.errors import UsageError
from recs_cli.movies.data import lookup, titles
from recs_cli.movies.data.loading import load
from recs_cli.movies.readers.catalogue import split_genres

CATALOGUE = """movieId,title
1,"Empire Strikes Back, The (1980)"
2,"Amelie (Fabuleux destin d'Amélie Poulain, Le) (2001)"
3,Dune (1984)
4,Dune (2021)
5,Blade Runner 2049 (2017)
6,Blade Runner (1982)
7,"Godfather: Part II, The (1974)"
8,Seven (a.k.a. Se7en) (1995)
9,1917 (2019)
10,Chasing Amy (1997)
11,Chasing Amy (1997)
12,(500) Days of Summer (2009)
13,"Avventura, L' (Adventure, The) (1960)"
1917,Armageddon (1998)
"""
words = st.lists(st.text("abcdefghéü", min_size=2, max_size=6), min_size=1, max_size=4).map(
    " ".join
)


@pytest.fixture
def data(write, settings):
    write("movies.csv", CATALOGUE)
    return load(settings.change({"data": str(write("ratings.csv", "user,item\na,1\na,11\n"))}))


@pytest.mark.parametrize(
    ("typed", "film"),
    [
        ("empire strikes back", "1"),
        ("The Empire Strikes Back", "1"),
        ("empire strikes bak", "1"),
        ("AMÉLIE", "2"),
        ("le fabuleux destin d'amelie poulain", "2"),
        ("dune 2021", "4"),
        ("Dune (1984)", "3"),
        ("blade runner", "6"),
        ("blade runner 2049", "5"),
        ("the godfather part 2", "7"),
        ("se7en", "8"),
        ("1917", "9"),
        ("chasing amy", "11"),
        ("500 days of summer", "12"),
        ("L'Avventura", "13"),
    ],
)
def test_titles_are_forgiving(data, typed, film):
    assert data.catalogue.ids[lookup.film_by_title(data, typed, [])] == film


@pytest.mark.parametrize(
    ("typed", "message"),
    [("dune", r"more than one.*1984.*2021"), ("Dune (1950)", "Closest: Dune"), ("", "No film")],
)
def test_an_unclear_title_is_never_guessed(data, typed, message):
    with pytest.raises(UsageError, match=message):
        lookup.film_by_title(data, typed, [])


def test_an_id_that_is_also_a_title_is_pointed_out(data):
    notes = []
    assert (
        data.catalogue.titles[lookup.film_by_id_or_title(data, "1917", notes)]
        == "Armageddon (1998)"
    )
    assert "1917 (2019)" in notes[0]


def test_a_title_that_the_sample_lacks_points_to_real_data(sample):
    with pytest.raises(UsageError, match="--data ml-latest-small"):
        lookup.film_by_title(sample, "Jeanne Dielman", [])


def test_every_sample_film_is_found_by_its_title(sample):
    for film, title in enumerate(sample.catalogue.titles):
        assert lookup.film_by_title(sample, title, []) == film


@given(words, st.integers(1880, 2030), st.sampled_from(["The", "A", "Les"]))
def test_spellings_of_one_title_share_a_key(name, year, article):
    listed = f"{name}, {article} ({year}) "
    assert titles.split_year(listed) == (f"{name}, {article}", year)
    assert titles.spoken(listed) == f"{article} {name}"
    assert titles.keys(listed) == [titles.key(f" {article.upper()}  {name.upper()}!")]


@given(st.text())
def test_any_text_is_a_title(text):
    name, year = titles.split_year(text)
    assert name in text
    assert year == 0 or str(year)[:1] in "12"
    assert all(key == " ".join(key.split()) for key in titles.keys(text) + titles.part_keys(text))


@given(st.lists(words, max_size=4), st.sampled_from(["|", ", ", ";", " / "]))
def test_genre_lists_in_any_notation(genres, separator):
    for cell in (
        separator.join(genres),
        repr(genres),
        repr([{"id": 1, "name": g} for g in genres]),
    ):
        assert split_genres(cell) == tuple(genres)
