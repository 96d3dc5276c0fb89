import csv
import io
import random
import runpy
import zipfile

import pytest
from hypothesis import given
from hypothesis import settings as examples
from hypothesis import strategies as st

from recs_cli import movies
from recs_cli.core.errors import DataError
from recs_cli.core.paths import bundled
from recs_cli.core.text import natural_key
from recs_cli.movies.data.loading import load
from recs_cli.storage.tables import delimited

ROWS = [("1", "1", "4", "900000000"), ("1", "2", "3", "900000500"), ("2", "2", "5", "900000900")]
RATINGS = {("1", "1"): 4, ("1", "2"): 3, ("2", "2"): 5}
FILMS = [
    ("Toy Story (1995)", 1995, ["Animation", "Comedy"]),
    ("Léon: The Pro (1994)", 1994, ["Crime"]),
]
MOVIES = "movieId,title,genres\n1,Toy Story (1995),Animation|Comedy\n2,Léon: The Pro (1994),Crime\n"


def table(header, separator=",", rows=ROWS):
    return header + "".join(separator.join(row) + "\n" for row in rows)


def flags(*columns):
    return "|".join("1" if column in columns else "0" for column in range(19))


LAYOUTS = {
    "csv": {"ratings.csv": table("userId,movieId,rating,timestamp\n"), "movies.csv": MOVIES},
    "100k": {
        "u.data": table("", "\t"),
        "u.item": f"1|Toy Story (1995)|01-Jan-1995||http://a|{flags(3, 5)}\n"
        f"2|Léon: The Pro (1994)|01-Jan-1995||http://b|{flags(6)}\n",
    },
    "1m": {
        "ratings.dat": table("", "::"),
        "movies.dat": MOVIES.partition("\n")[2].replace(",", "::"),
    },
    "recbole": {
        "x.inter": table("user_id:token\titem_id:token\trating:float\ttimestamp:float\n", "\t"),
        "x.item": "item_id:token\tmovie_title:token_seq\trelease_year:token\tclass:token_seq\n"
        "1\tToy Story\t1995\tAnimation Comedy\n2\tLéon: The Pro\t1994\tCrime\n",
    },
    "spreadsheet": {
        "My Ratings.csv": "Club ratings;;\n\nStars;Film ID;Viewer\n"
        "4,0; 1 ;1\n3,0;2;1\n;;\n5,0;2;2\n",
        "films.csv": 'ID,Name,Release Date,Genre\n1,Toy Story,1995-11-22,"Animation, Comedy"\n'
        "2,Léon: The Pro,14/09/1994,Crime\n",
    },
    "flags": {
        "data.tsv": table("", "\t"),
        "items.csv": "id,title,Animation,Comedy,Crime\n1,Toy Story (1995),1,1,0\n"
        "2,Léon: The Pro (1994),0,0,1\n",
    },
    "merged": {
        "all.csv": "userId,movieId,rating,title,genres\n1,1,4,Toy Story (1995),Animation|Comedy\n"
        "1,2,3,Léon: The Pro (1994),Crime\n2,2,5,Léon: The Pro (1994),Crime\n"
    },
}


def ratings_of(data):
    rows = data.by_user
    cells = zip(rows.entry_rows(), rows.columns, rows.values, strict=True)
    return {(data.user_ids[user], data.catalogue.ids[film]): value for user, film, value in cells}


@pytest.mark.parametrize("packed", [False, True], ids=["folder", "zip"])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_gives_the_same_data(write, settings, tmp_path, layout, packed):
    with zipfile.ZipFile(tmp_path / "set.zip", "w") as archive:
        for name, text in {**LAYOUTS[layout], "README.txt": "About the data"}.items():
            path = write(f"set/{name}", text, "latin-1" if name == "u.item" else "utf-8")
            archive.write(path, f"inner/{name}")
    data = load(settings.change({"data": str(tmp_path / ("set.zip" if packed else "set"))}))
    films = data.catalogue
    assert ratings_of(data) == RATINGS
    assert [
        (films.full_title(f), films.years[f], films.named_genres(films.genres[f])) for f in (0, 1)
    ] == FILMS


def test_a_header_of_unknown_words_is_never_a_rating(read):
    text = table("wer,was,note,wann\n")
    with pytest.raises(DataError, match=r"columns\.user"):
        read(text)
    assert (
        ratings_of(read(text, columns={"user": "wer", "item": "was", "rating": "note"})) == RATINGS
    )


def test_ids_are_text_as_in_the_file(read):
    data = read('user,item,rating\n1,007,5\n"1",7,4\nNA,null,3\n')
    assert ratings_of(data) == {("1", "007"): 5, ("1", "7"): 4, ("NA", "null"): 3}


@examples(max_examples=30)
@given(
    st.lists(st.text('0123abXY-_é,"', min_size=1, max_size=5), min_size=1, max_size=8, unique=True)
)
def test_any_ids_survive_in_natural_order(read, ids):
    text = io.StringIO()
    csv.writer(text).writerows([("user", "item"), *((name, name) for name in ids)])
    data = read(text.getvalue(), encoding="utf-8")
    assert list(data.user_ids) == list(data.catalogue.ids) == sorted(ids, key=natural_key)
    assert set(ratings_of(data)) == {(name, name) for name in ids}


@pytest.mark.parametrize(
    ("text", "rating"),
    [
        ("user,item,rating,date\na,x,2,2021-01-01\na,x,5,2020-01-01\n", 2),
        ("user,item,rating\na,x,2\na,x,5\n", 3.5),
    ],
)
def test_repeats_are_merged_and_counted(read, text, rating):
    data = read(text)
    assert ratings_of(data) == {("a", "x"): rating}
    assert "Merged 1 repeated rating" in data.notes[0]


def test_blank_cells_are_dropped_and_counted(read):
    data = read("user,item,rating,time\na,x,4,\n,x,4,9\na,,4,9\na,y,NaN,9\nb,x,5,900000000\n")
    assert ratings_of(data) == {("a", "x"): 4, ("b", "x"): 5}
    assert "dropped 3 rows" in data.notes[0]


def test_a_total_row_adds_no_user_or_film(read):
    data = read("user,item,rating\na,x,4\nTotal,,4\n,Mean,4\n")
    assert (list(data.user_ids), list(data.catalogue.ids)) == (["a"], ["x"])


def test_times_in_the_third_column_are_not_ratings(read):
    data = read("1,1,900000000\n1,2,900000500\n")
    assert (data.graded, data.times.tolist()) == (False, [900000000, 900000500])


@pytest.mark.parametrize(
    ("ratings", "liked_from"),
    [
        ("1 3 5", 4),
        ("0.5 5", 4),
        ("1 10", 8),
        ("0 1", 0.8),
        ("-10 10", 6),
        ("3 4 4 5 " * 9 + "55", 4),
    ],
)
def test_a_like_follows_the_scale(read, ratings, liked_from):
    rows = [("a", str(film), rating) for film, rating in enumerate(ratings.split())]
    assert read(table("user,item,rating\n", rows=rows)).liked_from == liked_from


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        ("user,item,rating\n", "no rows"),
        ("user,item,rating\n,x,4\n", "no row with both"),
        ("user,item,rating\na,x,4\na,y,good\n", "line 3, column 'rating'"),
        ("user,item,rating\na,x,4\na,y,inf\n", "line 3, column 'rating'"),
        ("user,item,rating\na,x,4\na,y,1e30\n", "too large"),
    ],
)
def test_bad_files_name_the_fault(read, text, message):
    with pytest.raises(DataError, match=message):
        read(text)


def test_too_many_films_are_refused(read, monkeypatch):
    monkeypatch.setattr("recs_cli.movies.readers.log.MAX_FILMS", 1)
    with pytest.raises(DataError, match="over 1 films, the limit"):
        read("user,item\nlimit,x\nlimit,y\n")


def test_an_unclear_folder_or_a_foreign_catalogue_is_refused(write, read, settings, tmp_path):
    with pytest.raises(DataError, match="describes none"):
        read("user,item\na,x\n", catalogue=str(write("movies.csv", MOVIES)))
    write("other.csv", "user,item\na,x\n")
    with pytest.raises(DataError, match="several files"):
        load(settings.change({"data": str(tmp_path)}))


def test_row_order_and_block_size_change_nothing(write, settings, monkeypatch):
    monkeypatch.setattr(delimited, "BLOCK_BYTES", 50_000)
    for name in ("movies.csv", "ratings.csv"):
        header, *lines = bundled("sample_data", "movies", name).read_text("utf-8").splitlines()
        random.Random(0).shuffle(lines)
        path = write(name, "\n".join([header, *lines]))
    shuffled = settings.change({"data": str(path)})
    for query in ({"id": 50}, {"user": 7}):
        assert (
            movies.recommend(shuffled, **query).results
            == movies.recommend(settings, **query).results
        )


def test_a_file_changed_in_place_is_read_again(read):
    assert [read(f"user,item,rating\na,x,{stars}\n").means[0] for stars in (2, 3)] == [2, 3]


def test_the_bundled_ratings_are_what_their_script_makes(sample):
    script = runpy.run_path(str(bundled("sample_data", "movies", "simulate.py")))
    with bundled("sample_data", "movies", "movies.csv").open(encoding="utf-8") as file:
        rows = script["simulate"](list(csv.DictReader(file)))
    assert {(str(user), film): stars for user, film, stars, _ in rows} == ratings_of(sample)
    assert sample.film_count >= 300


def test_a_folder_of_several_data_sets_is_never_guessed(recs, tmp_path):
    for folder, name in (("old", "u.data"), ("new", "ratings.csv")):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / name).write_text("1\t1\t5\n1\t2\t5\n")
    result = recs("movies", "--data", tmp_path, "--id", 1)
    assert result.status == 1 and "several data sets (new, old)" in result.err
    (tmp_path / "ratings.csv").write_text("user,item\n1,1\n1,mine\n")
    assert recs("movies", "--data", tmp_path, "--id", 1, "--json").rows[0]["id"] == "mine"
