import pytest

from recs_cli import movies
from recs_cli.core.errors import UsageError
from recs_cli.movies.data import lookup, original_titles, title_index, titles
from recs_cli.movies.data.loading import load
from recs_cli.movies.data.matching import TitleMatcher

KNOWN = """Star Wars: Episode V - The Empire Strikes Back (1980)
Star Wars: Episode VII - The Force Awakens (2015)
Avengers: Infinity War - Part I (2018)
Shawshank Redemption, The (1994)
Batman (1989)
Contact (1997)
Gladiator (2000)
Toy Story 2 (1999)
Kill Bill: Vol. 1 (2003)
Kill Bill: Vol. 2 (2004)
Monty Python's Life of Brian (1979)
Borat: Cultural Learnings of America (2006)"""
OBSCURE = """Batman Beyond: Return of the Joker (2000)
Teeth (2007)
Raid: Redemption, The (2011)
The Circle (2016)
Spiral (2007)
Spiral (2018)
Predators (2010)
Double, The (2011)
Nine (2009)
John Wick: Chapter Two (2017)
Gone in 60 Seconds (2000)
Ice Age 2: The Meltdown (2006)
Friday the 13th Part IV: The Final Chapter (1984)
Andrei Rublev (Andrey Rublyov) (1969)
Death at a Funeral (2010)
Terminator 2 (1991)
Blade Runner (1982)
Spider-Man (2002)
Twenty One Grams (2003)"""


@pytest.fixture
def real(write, settings):
    every = [*KNOWN.splitlines(), *OBSCURE.splitlines()]
    write("movies.csv", "movieId,title\n" + "".join(f'{i},"{t}"\n' for i, t in enumerate(every)))
    rows = (f"u{u},{film},{3 + u % 3}\n" for u in range(6) for film in range(KNOWN.count("\n") + 1))
    path = write("ratings.csv", "user,item,rating\n" + "".join(rows))
    return settings.change({"data": str(path)})


def matched(data, title):
    match = TitleMatcher(data).match(*titles.split_year(title))
    return [data.catalogue.titles[film] for film in match.films], match.exact


@pytest.mark.parametrize(
    ("written", "start"),
    [
        ("Star Wars: The Force Awakens (2015)", "Star Wars: Episode VII"),
        ("Star Wars: The Force Awakens", "Star Wars: Episode VII"),
        ("Avengers: Infinity War (2018)", "Avengers"),
        ("Avengers: Infinity War", "Avengers"),
        ("John Wick: Chapter 2 (2017)", "John Wick"),
        ("John Wick II (2017)", "John Wick"),
        ("Gone in Sixty Seconds (2000)", "Gone"),
        ("Life of Brian (1979)", "Monty"),
        ("Ice Age: The Meltdown (2006)", "Ice Age"),
        ("Friday the 13th: The Final Chapter (1984)", "Friday"),
        ("Andrei Rublev (1966)", "Andrei"),
        ("Terminator 2: Judgment Day (1991)", "Terminator"),
        ("Blade Runner: The Final Cut", "Blade"),
        ("Spiderman", "Spider"),
        ("21 Grams (2003)", "Twenty"),
        ("Kill Bill Volume II (2004)", "Kill Bill: Vol. 2"),
    ],
)
def test_another_spelling_is_a_loose_match(real, written, start):
    found, exact = matched(load(real), written)
    assert [title[: len(start)] for title in found] == [start]
    assert not exact


@pytest.mark.parametrize(
    "written",
    [
        *("Circle (2015)", "Spiral (2019)", "Spiral", "Predators: Crucified (2010)", "9 (2009)"),
        *("The Devil's Double (2011)", "Death at a Funeral (2007)", "The Batman", "Toy Story"),
        *("John Wick: Chapter 3 (2017)", "Ice Age 3: The Meltdown (2006)", "Joker (2000)"),
    ],
)
def test_a_film_that_is_absent_matches_no_other(real, written):
    assert matched(load(real), written)[0] == []


@pytest.mark.parametrize(
    ("typed", "start"),
    [
        ("empire strikes back", "Star Wars: Episode V "),
        ("empire strikes bak", "Star Wars: Episode V "),
        ("shawshank", "Shawshank"),
        ("borat", "Borat"),
        ("gladiater", "Gladiator"),
        ("batman 1990", "Batman (1989)"),
    ],
)
def test_a_typed_title_that_is_not_exact_is_said(real, typed, start):
    report = movies.recommend(real, title=typed)
    assert report.query["title"].startswith(start)
    assert f"Took '{typed}' to mean {report.query['title']}." in report.notes


@pytest.mark.parametrize(
    "typed", ["tenet", "joker", "the batman", "contract", "toy story", "redemption", "runner"]
)
def test_a_typed_title_that_is_absent_is_not_found_by_any_option(real, typed):
    for ask in (
        lambda: movies.recommend(real, title=typed),
        lambda: movies.recommend(real, likes=[typed]),
        lambda: movies.recommend(real.change({"filters.exclude": [typed]}), id="0"),
        lambda: movies.recommend(real.change({"steering.unlike": [typed]}), id="0"),
        lambda: movies.predict(real, "u0", title=typed),
        lambda: movies.rules(real, titles=[typed]),
    ):
        with pytest.raises(UsageError, match=f"No film .* is called '{typed}'"):
            ask()


def test_every_option_says_what_it_took(real):
    for report in (
        movies.recommend(real, likes=["borat"]),
        movies.recommend(real.change({"filters.exclude": ["borat"]}), id="0"),
        movies.recommend(real.change({"filters.exclude": ["borat"]}), user="u0"),
        movies.recommend(real.change({"steering.unlike": ["borat"]}), id="0"),
        movies.predict(real, "u0", title="borat"),
        movies.rules(real, titles=["borat"]),
    ):
        assert any(note.startswith("Took 'borat' to mean") for note in report.notes)


def test_an_exact_title_needs_no_note_and_a_series_is_no_one_film(real):
    data, notes = load(real), []
    lookup.film_by_title(data, "THE SHAWSHANK REDEMPTION", notes)
    assert notes == []
    for typed in ("kill bill", "star wars"):
        with pytest.raises(UsageError, match="more than one"):
            lookup.film_by_title(data, typed, notes)


def test_a_miss_is_compared_with_few_titles(write, settings, monkeypatch):
    rows = "".join(f"{i},Tale{i} of Town{i} ({1950 + i % 70})\n" for i in range(3000))
    write("movies.csv", f"movieId,title\n{rows}")
    data = load(settings.change({"data": str(write("ratings.csv", "user,item\na,1\n"))}))
    matcher, calls, plain = TitleMatcher(data), [], titles.plain
    monkeypatch.setattr(titles, "plain", lambda name: calls.append(name) or plain(name))
    monkeypatch.setattr(title_index, "is_misspelling", lambda *pair: calls.append(pair))
    assert not matcher.match("Story of Nowhere", 1990).films
    assert len(calls) < 30


@pytest.mark.parametrize("run", [" ", ", ", "(", "\t"])
@pytest.mark.parametrize("start", ["a", "a (1999", "a (1999-", "a (1999)"])
def test_a_long_run_of_one_character_is_read_in_one_pass(start, run):
    """A pattern that is quadratic in the run would keep this test from ending."""
    title = f"{start}{run * 200_000}b"
    assert titles.split_year(title) == (title, 0)
    assert titles.spoken(title).endswith("b")
    assert titles.keys(title)[0].endswith("b")
    assert not lookup._BARE_YEAR.fullmatch(title)
    assert not original_titles.origins(title)
    assert original_titles.origins(f"a ({'na' * 100}x)") == ["foreign"]


def test_a_little_known_film_is_found_without_its_subtitle(write, settings):
    write(
        "movies.csv", "movieId,title\n1,Lagaan: Once Upon a Time in India (2001)\n2,Heat (1995)\n"
    )
    data = load(settings.change({"data": str(write("ratings.csv", "user,item\na,1\na,2\n"))}))
    assert lookup.film_by_title(data, "lagaan", notes := []) == 0 and notes
