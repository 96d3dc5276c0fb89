import zipfile

import pytest

from recs_cli import movies
from recs_cli.core.errors import DataError, UsageError
from recs_cli.movies.data.loading import load
from recs_cli.movies.models.blend.model import Blend
from recs_cli.movies.readers.history import read_history

CATALOGUE = """movieId,title,genres
1,Star Wars: Episode IV - A New Hope (1977),Sci-Fi
2,Star Wars: Episode V - The Empire Strikes Back (1980),Sci-Fi
3,"Amelie (Fabuleux destin d'Amélie Poulain, Le) (2001)",Comedy
4,Dune (1984),Sci-Fi
5,"Matrix, The (1999)",Sci-Fi
6,Nymphomaniac: Volume 1 (2013),Drama
7,Birdman: Or (The Unexpected Virtue of Ignorance) (2014),Comedy
8,Heat (1995),Crime
9,Das Boot (1981),War
"""
LETTERBOXD = """Date,Name,Year,Letterboxd URI,Rating
2024-01-02,Star Wars,1977,https://boxd.it/a,5
2024-01-02,The Empire Strikes Back,1980,https://boxd.it/b,4.5
2024-01-03,Amélie,2001,https://boxd.it/c,2
2024-01-04,Dune,2021,https://boxd.it/d,4
2024-01-05,The Matrix,2000,https://boxd.it/e,3
2024-01-06,Nymphomaniac: Volume 2,2013,https://boxd.it/f,3
2024-01-07,Birdman or (The Unexpected Virtue of Ignorance),2014,https://boxd.it/g,0.5
"""
IMDB = """Const,Your Rating,Date Rated,Title,Original Title,Title Type,IMDb Rating,Year
tt1,4,2024-01-02,The Matrix,The Matrix,Movie,8.7,1999
tt2,5,2024-01-02,The Boat,Das Boot,Movie,8.4,1981
tt3,5,2024-01-02,Heat,Heat,TV Series,7.0,1995
"""


@pytest.fixture
def real(write, settings):
    write("set/movies.csv", CATALOGUE)
    ratings = "user,item,rating\na,1,5\na,2,5\na,8,4\nb,3,1\nb,4,5\nb,5,4\n"
    return settings.change({"data": str(write("set/ratings.csv", ratings))})


def by_id(settings, path):
    data = load(settings)
    found = read_history(data, settings, path)
    return {data.catalogue.ids[event.film]: event.rating for event in found.events}


def test_letterboxd_is_matched_by_title_and_year_and_the_misses_are_listed(real, write):
    path = write("export.csv", LETTERBOXD)
    assert by_id(real, path) == {"1": 5, "2": 4.5, "3": 2, "5": 3, "7": 0.5}
    report = movies.recommend(real, history=path)
    assert {row["id"] for row in report.results} == {"4", "6", "8", "9"}
    assert (report.scores["matched"], report.scores["missed"]) == (5, 2)
    assert report.details[0].rows[0] == {"title": "Dune", "year": 2021}


def test_imdb_is_out_of_ten_even_for_a_harsh_rater_and_series_are_left_out(real, write):
    assert by_id(real, write("imdb.csv", IMDB)) == {"5": 2, "9": 2.5}


def test_a_whole_export_counts_watched_films_as_seen(real, tmp_path):
    with zipfile.ZipFile(tmp_path / "letterboxd.zip", "w") as archive:
        archive.writestr("ratings.csv", "Name,Year,Rating\nHeat,1995,4\nDune,1984,2\n")
        archive.writestr("watched.csv", "Name,Year\nHeat,1995\nDas Boot,1981\n")
        archive.writestr("watchlist.csv", "Name,Year\nThe Matrix,1999\n")
    assert by_id(real, tmp_path / "letterboxd.zip") == pytest.approx({"8": 4, "4": 2, "9": 3})


@pytest.mark.parametrize(
    "text",
    [
        "Title;Year;Rating\nHeat;1995;4,5\n",
        "film,stars\nheat (1995),★★★★½\n",
        "Title,Score\nHeat,90\n",
        "Title,Rating\nHeat,4.5\nOther,4\nTotal,8.5\n,4.25\n",
        "Name,Year,Rating\nHeat,1995.0,4.5\nHeat,1995,3\n",
    ],
)
def test_histories_as_people_keep_them(real, write, text):
    assert by_id(real, write("mine.csv", text)) == {"8": 4.5}


def test_one_slip_does_not_change_the_scale(real, write):
    with pytest.raises(DataError, match=r"line 6.*45 does not fit"):
        by_id(real, write("mine.csv", "Title,Rating\nHeat,4\nA,3\nB,5\nC,2\nD,45\n"))


def test_a_history_gets_no_advice_from_the_sample(settings, write):
    with pytest.raises(UsageError, match=r"recs movies --history \S+ --data ml-latest-small"):
        movies.recommend(settings, history=write("export.csv", LETTERBOXD))


def test_a_history_with_no_known_film_is_an_error(real, write):
    with pytest.raises(DataError, match="None of the"):
        movies.recommend(real, history=write("mine.csv", "Title,Year\nOther,1950\n"))


def test_order_and_times_reach_the_model(real, write, monkeypatch):
    scored, score, data = [], Blend.score, load(real)
    monkeypatch.setattr(Blend, "score", lambda *given: scored.append(given[1]) or score(*given))
    first, second = (data.catalogue.full_title(film) for film in (0, 1))
    path = write("diary.csv", f'Date,Name\n1970-01-03,"{first}"\n1970-01-02,"{second}"\n')
    movies.recommend(real, history=path, likes=["8", "4"])
    events = scored[0].events(0)
    assert [data.catalogue.ids[event.film] for event in events] == ["2", "1", "8", "4"]
    assert [event.time for event in events[:2]] == [86_400, 2 * 86_400]


def test_unreadable_dates_do_not_cost_the_ratings(real, write):
    title = load(real).catalogue.full_title(0)
    assert by_id(real, write("h.csv", f'Date,Name,Rating\nlong ago,"{title}",5\n')) == {"1": 5}
