import os
import zipfile
from math import nan
from pathlib import Path

import numpy as np
import pytest

from recs_cli import movies
from recs_cli.core.errors import DataError, UsageError
from recs_cli.movies.data.loading import load
from recs_cli.movies.models.blend.model import Blend
from recs_cli.movies.readers.headerless import read_headerless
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


def test_times_reach_the_model(real, write, monkeypatch):
    scored, score, data = [], Blend.score, load(real)
    monkeypatch.setattr(Blend, "score", lambda *given: scored.append(given[1]) or score(*given))
    first, second = (data.catalogue.full_title(film) for film in (0, 1))
    path = write("diary.csv", f'Date,Name\n1970-01-03,"{first}"\n1970-01-02,"{second}"\n')
    movies.recommend(real, history=path, likes=["8", "4"])
    events = scored[0].events(0)
    assert [data.catalogue.ids[event.film] for event in events] == ["1", "2", "4", "8"]
    np.testing.assert_array_equal([e.time for e in events], [2 * 86_400, 86_400, np.nan, np.nan])


def read(settings, path):
    return read_history(load(settings), settings, path)


def test_unreadable_dates_are_named_and_cost_neither_the_ratings_nor_other_dates(real, write):
    found = read(real, write("h.csv", "Date,Name,Rating\nlong ago,Heat,5\n1970-01-02,Dune,2\n"))
    assert [event.rating for event in found.events] == [2, 5]
    assert [event.time for event in found.events] == pytest.approx([86_400, nan], nan_ok=True)
    assert "1 date could not be read, such as 'long ago' on line 2" in found.notes[0]


def test_dates_that_read_both_ways_stop_the_run(real, write):
    path = write("h.csv", "Title,Date\nHeat,1/2/70\n")
    with pytest.raises(DataError, match="date_order"):
        read(real, path)
    assert read(real.change({"date_order": "mdy"}), path).events[0].time == 86_400


@pytest.mark.parametrize(
    ("header", "low", "high"),
    [
        ("My Score", "1", "5"),
        ("Bewertung", "1", "5"),
        ("Mine", "1", "5"),
        ("Your Rating", "1", "5"),
        ("Points", "2", "10"),
        ("Score (1-20)", "4", "20"),
        ("Rating", "1/5", "10/10"),
        ("Rating", "20%", "100%"),
        ("Verdict", "1 star", "5 stars"),
        ("How good", "★", "★★★★★"),
        ("Rating,IMDb Rating", "1,8.3", "5,6.3"),
        ("Rating,My Score", "8.3,1", "6.3,5"),
        ("Rating,Mark", "R,1", "PG-13,5"),
    ],
)
def test_ratings_under_any_header_and_in_any_spelling(real, write, header, low, high):
    path = write("h.csv", f"Title,{header}\nHeat,{low}\nDune,{high}\n")
    assert by_id(real, path) == {"8": 1, "4": 5}


def test_opinions_in_words_are_ratings(real, write):
    assert by_id(real, write("h.csv", "Film,Liked?\nHeat,no\nDune,Yes\n")) == {"8": 1.5, "4": 4.5}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Title,Grade\nHeat,B+\nDune,D\n", "columns.rating=none"),
        ("Title,Ann,Bob\nHeat,1,5\nDune,4,2\n", "several columns that may be the rating"),
        ("Title,Title Type\nHeat,ドラマ\n", "columns.kind=none"),
        ("What,When\nHeat,2020-01-01\n", "columns.title=HEADER"),
    ],
)
def test_a_deciding_column_that_cannot_be_used_stops_the_run(real, write, text, message):
    with pytest.raises(DataError, match=message):
        read(real, write("h.csv", text))


@pytest.mark.parametrize(
    ("film", "other"),
    [
        *(("Film", "Serie TV"), ("Fernsehfilm", "Videospiel"), ("Película", "Miniserie de TV")),
        *(("Téléfilm", "Jeu vidéo"), ("tvMovie", "tvEpisode"), ("movie", "tv"), ("Filme", "Série")),
    ],
)
@pytest.mark.parametrize("header", ["Title Type", "Type", "What"])
def test_series_and_games_in_any_language_are_left_out(real, write, header, film, other):
    path = write("h.csv", f"Title,{header}\nHeat,{film}\nDune,{other}\n")
    assert by_id(real, path).keys() == {"8"}


def test_ids_come_before_titles(real, write):
    write("set/links.csv", "movieId,imdbId,tmdbId\n8,0113277,949\n4,0087182,841\n5,0133093,603\n")
    imdb = "Const,Title,Year\ntt0113277,Fuego contra fuego,1995\ntt0000009,Dune,1985\n"
    assert by_id(real, write("imdb.csv", imdb)).keys() == {"8"}
    tmdb = "TMDb ID,Type,Name,Rating,Your Rating\n841,movie,Wüste,6.2,4\n603,tv,Other,8,9\n"
    assert by_id(real, write("tmdb.csv", tmdb)) == {"4": 2}
    assert by_id(real, write("u.csv", "Link,Stars\nimdb.com/title/tt0133093/,3\n")) == {"5": 3}


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("1a2b.csv", "Position,Const,Created,Title,Your Rating\n1,tt1,,Dune,\n2,tt2,,Heat,7\n"),
        ("My Watchlist.csv", "Name,Rating\nDune,\nHeat,3.5\n"),
        ("films.csv", "Title,Status\nDune,Plan to watch\nHeat,Completed\n"),
        ("films.csv", "Title,Seen\nDune,\nHeat,x\n"),
    ],
)
def test_films_still_to_see_are_no_history(real, write, name, text):
    path = write(name, text)
    assert by_id(real, path).keys() == {"8"}
    assert any("--only" in note for note in read(real, path).notes)


def test_a_watchlist_alone_is_refused_and_serves_for_only(real, write):
    path = write("watchlist.csv", "Name,Year,Type\nStar Wars,1977,Film\nDune,1984,Series\n")
    with pytest.raises(DataError, match="--only"):
        read(real, path)
    report = movies.recommend(real.change({"filters.only": str(path)}), likes=["8"])
    assert [row["id"] for row in report.results] == ["1"]
    assert any(note.startswith("Took 'Star Wars (1977)'") for note in report.notes)


NETFLIX = """Profile Name,Start Time,Duration,Title,Supplemental Video Type
Ann,2024-01-01 20:00:00,00:15:00,Heat,
Ann,2024-01-02 20:00:00,00:15:00,Heat,
Ann,2024-01-03 20:00:00,00:30:00,Dune,TRAILER
Ann,2024-01-03 21:00:00,00:00:09,The Matrix,
Ann,2024-01-04 20:00:00,00:45:00,Das Boot: Season 1: New Paths,
Kids,2024-01-05 10:00:00,01:20:00,Amélie,
"""


def test_netflix_gives_the_real_viewings_of_one_profile(real, write):
    path = write("ViewingActivity.csv", NETFLIX)
    for unclear in (real, real.change({"profile": "Bob"})):
        with pytest.raises(UsageError, match="--profile NAME: Ann, Kids"):
            read(unclear, path)
    assert by_id(real.change({"profile": "ann"}), path) == {"8": 4}
    assert by_id(real.change({"profile": "Kids"}), path) == {"3": 4}


def test_netflixs_whole_export_adds_the_thumbs(real, tmp_path):
    thumbs = "Profile Name,Title Name,Star Value,Thumbs Value\nAnn,Heat,,1\nAnn,Dune,0,3\n"
    with zipfile.ZipFile(tmp_path / "netflix.zip", "w") as archive:
        archive.writestr("CONTENT_INTERACTION/ViewingActivity.csv", NETFLIX)
        archive.writestr("CONTENT_INTERACTION/Ratings.csv", thumbs)
    assert by_id(real.change({"profile": "Ann"}), tmp_path / "netflix.zip") == {"8": 1.5, "4": 5}


def test_an_export_without_ratings_has_likes_and_the_diarys_dates(real, tmp_path):
    with zipfile.ZipFile(tmp_path / "l.zip", "w") as archive:
        archive.writestr("ratings.csv", "Date,Name,Year,Rating\n")
        archive.writestr("watched.csv", "Date,Name,Year\n2024-01-01,Heat,1995\n,Dune,1984\n")
        archive.writestr("diary.csv", "Date,Name,Year,Watched Date\n,Heat,1995,1970-01-02\n")
        archive.writestr("deleted/likes/films.csv", "Name,Year\nThe Matrix,1999\n")
        archive.writestr("likes/films.csv", "Name,Year\nDune,1984\n")
    assert by_id(real, tmp_path / "l.zip") == {"4": 5, "8": 4}
    assert read(real, tmp_path / "l.zip").events[1].time == 86_400


def test_misses_are_counted_and_each_loose_match_is_listed(real, write):
    others = "".join(f"Other {number},2020\n" for number in range(300))
    report = movies.recommend(real, history=write("h.csv", f"Name,Year\nStar Wars,1977\n{others}"))
    missed, loose = report.details
    assert (len(missed.rows), missed.shown, loose.rows[0]["id"]) == (300, False, "1")
    said = " ".join(report.notes)
    assert "300 films of h.csv not found" in said
    assert said.count("Other") == 5
    assert "Took 'Star Wars (1977)' to mean Star Wars: Episode IV" in said


def test_dates_under_any_header_are_read_or_named(real, write):
    serial = read(real, write("h.csv", "Film,Seen on\nHeat,25570\n"))
    assert serial.events[0].time == 86_400
    vague = read(real, write("h.csv", "Film,When\nHeat,last summer\n"))
    assert any("'last summer' on line 2" in note for note in vague.notes)


def test_a_profile_in_another_case_is_the_same_person(real, write):
    path = write("h.csv", "Profile,Title\nAnn,Heat\nANN,\x1b[1mDune\x1b[0m\n")
    assert by_id(real, path).keys() == {"8", "4"}


@pytest.mark.parametrize(("mark", "rating"), [("0", 0), ("1", 5)])
def test_likes_as_ones_and_zeros(real, write, mark, rating):
    path = write("h.csv", f"Title,Liked\nHeat,1\nDune,{mark}\n")
    assert by_id(real, path) == {"8": 5, "4": rating}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Heat,1\nDune,5\n", {"8": 1, "4": 5}),
        ("Heat,hated\nDune,loved\n", {"8": 0.5, "4": 5}),
        ("Heat;1995;1,5\nDune;1984;5\n", {"8": 1.5, "4": 5}),
        ('"Matrix, The",2/10\nDune,10/10\n', {"5": 1, "4": 5}),
        ("Heat\t2024-01-31\t1\nDune\t2024-02-01\t5\n", {"8": 1, "4": 5}),
    ],
)
def test_ratings_without_a_header(real, write, text, expected):
    assert by_id(real, write("mine.csv", text)) == expected


@pytest.mark.parametrize(
    ("text", "films"),
    [
        ("Heat\n", {"8"}),
        ("Scary Movie\nHeat\nDune\n", {"8", "4"}),
        ("300\nHeat\n2012\nDune\n", {"8", "4"}),
        ("Heat\nMatrix, The\nDas Boot\n", {"8", "5", "9"}),
        ("Das Boot\r\n\r\nHeat (1995)\r\nDune (2021)\r\nRocky 2\r\n", {"8", "9"}),
    ],
)
def test_a_title_on_each_line(real, write, text, films):
    assert set(by_id(real, write("seen.txt", text))) == films


def test_a_list_without_a_header_is_refused_if_a_column_is_left_over(real, write):
    with pytest.raises(DataError, match="Add a header row"):
        by_id(real, write("mine.csv", "Heat,8,1\nDune,6,5\n"))


def test_an_unusual_header_below_a_title_is_no_list_of_titles(real, write):
    text = "My list\nFilms seen;Score out of ten\nHeat;1\nDune;9\n"
    assert by_id(real, write("mine.csv", text)) == {"8": 0.5, "4": 4.5}


@pytest.mark.skipif(os.name == "nt", reason="needs /dev/fd")
def test_a_history_from_a_pipe(real):
    out, into = os.pipe()
    with os.fdopen(into, "w") as pipe:
        pipe.write("Title,Rating\nHeat,4\n")
    with os.fdopen(out):
        assert by_id(real, Path(f"/dev/fd/{out}")) == {"8": 4}


def test_a_plain_history_just_past_the_limit_is_refused_for_its_length(settings, write):
    path = write("seen.txt", "Heat\n" * 100_001)
    with pytest.raises(DataError, match="over 100,000 rows"):
        read_headerless(path, settings)
