"""Logs as services have them: events, amounts, repeats, daily files and data frames."""

import random
import uuid
from collections import Counter

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet
import pytest

from recs_cli import movies
from recs_cli.core.errors import DataError
from recs_cli.movies.data.loading import load


def values_of(data):
    rows = data.by_user
    cells = zip(rows.entry_rows(), rows.columns, rows.values, strict=True)
    return {(data.user_ids[user], data.catalogue.ids[film]): value for user, film, value in cells}


@pytest.mark.parametrize(
    ("header", "columns"),
    [
        ("watch_seconds", {}),
        ("msPlayed", {}),
        ("Qty", {}),
        ("watch_time", {}),
        ("watch_seconds", {"rating": "watch_seconds"}),
        ("dauer", {"rating": "dauer"}),
        ("dauer", {"amount": "dauer"}),
    ],
)
def test_amounts_add_up(read, header, columns):
    rows = "a,x,2024-01-01,6000\na,x,2024-01-02,15\na,y,2024-01-03,20\nb,x,2024-01-01,5000\n"
    data = read(f"user,item,order_date,{header}\n{rows}", columns=columns)
    assert values_of(data) == {("a", "x"): 6015, ("a", "y"): 20, ("b", "x"): 5000}
    assert data.likes.tolist() == [2, 0] and data.times[0] == 1704153600
    weak, strong = data.scale.strength(np.array([20, 5000], np.float32))
    assert 0 < weak < 0.1 and strong > 0.9


def test_a_point_that_may_part_thousands_is_not_guessed(read):
    log = "user;item;plays\na;x;2.932\na;y;15\n"
    with pytest.raises(DataError, match=r"line 2.*could be 2932"):
        read(log)
    assert values_of(read(log, decimal=","))["a", "x"] == 2932


@pytest.mark.parametrize(
    ("header", "cells", "expected"),
    [
        ("liked", "1 0", [1, 0]),
        ("clicked", "True False", [1, 0]),
        ("progress", "90 10", [90, 10]),
        ("verdict", "4/5 1/5", [4, 1]),
        ("rating", "★★★★½ 2", [4.5, 2]),
    ],
)
def test_a_column_that_says_what_was_liked_is_used(read, header, cells, expected):
    first, second = cells.split()
    data = read(f"user,item,{header}\na,x,{first}\na,y,{second}\n")
    assert data.by_user.values.tolist() == expected and data.likes.tolist() == [1, 0]


def test_the_long_tail_of_counts_is_kept(read):
    counts = np.random.default_rng(0).zipf(2, 2000)
    data = read("user,item,score\n" + "".join(f"a,{n},{c}\n" for n, c in enumerate(counts)))
    assert data.by_user.values.tolist() == counts.tolist()


def test_durations_are_seconds(read):
    data = read("user,title,Duration\na,x,01:00:00\na,x,00:00:09\n")
    assert values_of(data) == {("a", "x"): 3609}


def test_a_films_running_time_is_no_amount(read):
    rows = "".join(f"{user},{film},{90 + film}\n" for user in "ab" for film in range(3))
    assert not read("user,item,duration\n" + rows).graded


def test_each_type_of_event_has_its_weight(read):
    log = "visitorid,event,itemid\na,View,x\na,addToCart,x\na,impression,y\nb,dislike,x\nb,buy,z\n"
    assert values_of(read(log)) == {("a", "x"): 4, ("b", "x"): -5, ("b", "z"): 5}
    assert values_of(read(log, events={"view": 0.5}))["a", "x"] == 3.5
    assert len(values_of(read(log, columns={"event": "none"}))) == 4
    worded = log.replace("View", "Product Viewed").replace("addToCart", "added_to_cart")
    assert values_of(read(worded)) == values_of(read(log))
    with pytest.raises(DataError, match=r"no weight: complaint.*\n.*events\.complaint"):
        read(log + "b,complaint,y\n")


def test_an_event_without_an_amount_counts_as_the_usual_one(read):
    data = read("user,item,type,seconds\na,x,play,600\na,y,purchase,\n")
    assert values_of(data) == {("a", "x"): 600, ("a", "y"): 3000}


def test_ratings_in_some_rows_of_a_log_need_a_choice(read):
    log = "user,item,event,rating\na,x,view,\na,y,view,4\n"
    with pytest.raises(DataError, match=r"columns\.rating=none"):
        read(log)
    assert values_of(read(log, columns={"event": "none"})) == {("a", "y"): 4}
    assert len(values_of(read(log, columns={"rating": "none"}))) == 2


def test_a_log_with_no_header_is_read_by_its_values(read):
    data = read("151603712,Doom II,purchase,1.0,0\n151603712,Doom II,play,27.0,0\n")
    assert values_of(data) == {("151603712", "Doom II"): 32} and data.times is None
    data = read("u1,2024-01-02T10:00:00Z,Doom\nu2,2024-01-03T10:00:00Z,Myst\n")
    assert set(values_of(data)) == {("u1", "Doom"), ("u2", "Myst")} and data.times is not None


@pytest.mark.parametrize("header", ["quantity", "rating"])
def test_repeats_are_merged_after_a_cut(read, header):
    chance = random.Random(0)
    log = [(*chance.choices("abcdef", k=2), chance.randint(1, 5), 10**9 + t) for t in range(200)]
    lines = [",".join(map(str, row)) for row in chance.sample(log, len(log))]
    data = read("\n".join([f"user,item,{header},time", *lines]))
    expected = Counter()
    for user, film, value, _ in log[:120]:
        expected[user, film] = value + expected[user, film] * (header == "quantity")
    assert values_of(data.only_events(data.events.times < 10**9 + 120)) == expected
    half = data.only(np.arange(len(data.by_user.values)) % 2 == 0)
    assert list(values_of(half).items()) == list(values_of(data).items())[::2]


def test_a_log_without_repeats_is_held_once(sample):
    assert sample.unmerged is None and sample.events.rows is sample.by_user


@pytest.mark.parametrize("name", ["events-{}.csv", "{}.csv", "dt={}/ratings.csv", "watch_{}.txt"])
@pytest.mark.parametrize("pattern", ["", "**/*"])
def test_daily_files_are_one_log(write, settings, tmp_path, name, pattern):
    (tmp_path / "logs").mkdir()
    days = {"2024-01-01": "", "2024-01-02": "a,1,2\n", "2024-01-03": "a,1,3\nb,2,1\n"}
    for day, rows in days.items():
        write("logs/" + name.format(day), "user,item,plays\n" + rows)
    write("logs/movies.csv", "id,title\n1,Heat\n2,Up\n")
    logs = settings.change({"data": str(tmp_path / "logs" / pattern)})
    data = load(logs)
    assert values_of(data) == {("a", "1"): 5, ("b", "2"): 1}
    assert list(data.catalogue.titles) == ["Heat", "Up"]
    assert data.events.times.tolist() == [1704153600, 1704240000, 1704240000]
    write("logs/" + name.format("2024-01-04"), "user,item,plays\nc,2,1\n")
    assert len(values_of(load(logs))) == 3


def test_files_that_are_not_one_log_are_refused(write, settings, tmp_path):
    write("logs/ratings_v1.csv", "user,item,rating\na,x,1\n")
    write("logs/ratings_v2.csv", "user,item\na,y\n")
    for data, message in (("", "several files"), ("*.csv", "one log"), ("*.tsv", "No file")):
        with pytest.raises(DataError, match=message):
            load(settings.change({"data": str(tmp_path / "logs" / data)}))


def test_a_data_frame_is_read_as_it_was_given():
    frame = pd.DataFrame(
        {
            "user": [7, "a7", 7],
            "item": pd.Categorical(["007", "x", "x"]),
            "rating": [4.5, 2, None],
            "when": pd.to_datetime(["2024-01-02"] * 3, utc=True),
        }
    ).set_index("user")
    settings = movies.Settings.load(data=frame)
    frame["rating"] = 1
    data = load(settings)
    assert values_of(data) == {("7", "007"): 4.5, ("a7", "x"): 2}
    assert data.times.tolist() == [1704153600] * 2 and data.name == "DataFrame"
    assert set(values_of(load(settings.change({"data": frame}))).values()) == {1}


@pytest.mark.parametrize("kind", [pa.uuid(), pa.binary(16), pa.binary()])
def test_binary_ids_in_parquet_are_spelled_as_uuids(settings, tmp_path, kind):
    user = uuid.UUID(int=0xF39C << 100)
    table = pa.table({"user": pa.array([user.bytes], kind), "item": [b"x"]})
    pyarrow.parquet.write_table(table, path := tmp_path / "r.parquet")
    assert values_of(load(settings.change({"data": str(path)}))) == {(str(user), "x"): 1}


@pytest.mark.parametrize(
    "header",
    [
        "user_id,book_id,rating",
        "User-ID,ISBN,Book-Rating",
        "visitorId,wineId,myScore",
        "id_customer,id_beer,Stars (1-5)",
        "reviewerID,asin,overall",
        "transaction_number,items,verdict",
        "userid,wineid,rating",
        "hacker_id,product_code,rating",
    ],
)
@pytest.mark.parametrize("numbered", [False, True])
def test_columns_are_found_by_their_words_and_values(read, header, numbered):
    lines = [header, "7,41,5", "7,30,2", "9,41,4"]
    if numbered:
        lines = [f"{number or 'id'},{line}" for number, line in enumerate(lines)]
    assert values_of(read("\n".join(lines))) == {("7", "41"): 5, ("7", "30"): 2, ("9", "41"): 4}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id,user,rating\n1,a,5\n2,a,4\n3,b,1\n", "no item column"),
        ("user,wine_id,winery_id\na,5,7\n", "several columns that may be the item"),
        ("user,item,plot score,cast score\na,x,5,1\n", "may be the rating: plot score, cast"),
    ],
)
def test_an_unclear_column_stops_the_run(read, text, message):
    with pytest.raises(DataError, match=message):
        read(text)


@pytest.mark.parametrize(
    "text",
    [
        "green tea,milk,jam\nmilk\njam,green tea\n",
        "green tea;milk;jam\nmilk;;\njam;green tea;\n",
        "Shop report\n\ngreen tea,milk,jam\nmilk\njam,green tea\n",
        "T1,green tea,milk,jam\nT2,milk\nT3,jam,green tea\n",
        "Item(s),Item 1,Item 2,Item 3\n3,green tea,milk,jam\n1,milk,,\n2,jam,green tea,\n",
        '"green tea,milk,jam"\nmilk\n"jam,green tea"\n',
        'order,Items\n1,"green tea, milk, jam"\n2,milk\n3,"jam, green tea"\n',
        "Item 1,Item 2,Item 3\ngreen tea,milk,jam\nmilk,,\njam,green tea,\n",
    ],
)
def test_a_basket_a_line(read, text):
    data = read(text)
    baskets = [{data.catalogue.ids[film] for film in data.by_user.row(b)[0]} for b in range(3)]
    assert baskets == [{"green tea", "milk", "jam"}, {"milk"}, {"jam", "green tea"}]


@pytest.mark.parametrize(
    "extra", ["Total,40,120", "Grand Total,1,3", "1,Average,3.2", "1,99,55", "1,99,6", "1,99,-4"]
)
def test_a_row_of_totals_or_a_mistyped_rating_is_dropped(read, extra):
    clean = "user,item,rating\n" + "".join(f"{n % 7},{n},{n % 5 + 1}\n" for n in range(40))
    data = read(clean + extra)
    assert values_of(data) == values_of(read(clean))
    assert data.liked_from == 4 and "dropped 1 r" in data.notes[0]


def test_a_film_may_be_called_total(read):
    assert len(values_of(read("user,title,rating\nann,Total,3\nsum,Heat,4\nbo,Heat,4\n"))) == 3


def test_a_catalogue_with_other_ids_is_joined_through_links_or_refused(write, settings, tmp_path):
    write("set/ratings.csv", "userId,movieId\n1,1\n1,2\n1,3\n1,4\n")
    write("set/movies.csv", "id,title\n2,Ariel\n862,Heat\n863,Up\n864,Jaws\n")
    folder = settings.change({"data": str(tmp_path / "set")})
    with pytest.raises(DataError, match="number films differently"):
        load(folder)
    write("set/links.csv", "movieId,imdbId,tmdbId\n1,011,862\n2,012,863\n3,013,864\n4,014,\n")
    assert list(load(folder).catalogue.titles) == ["Heat", "Up", "Jaws", "4"]


@pytest.mark.parametrize(
    ("item", "header"),
    [("book_id", "book_id,title,year"), ("ISBN", "ISBN,Book-Title,Year-Of-Publication")],
)
def test_a_catalogue_is_joined_by_the_ratings_own_header(write, read, item, header):
    books = write("books.csv", f"{header}\n7,Emma,1815\n")
    films = read(f"user,{item}\na,7\n", catalogue=str(books)).catalogue
    assert films.full_title(0) == "Emma (1815)"


def test_a_time_of_day_gives_way_to_the_date_beside_it(read):
    data = read("Date,Time,Transaction,Item\n2024-01-02,09:58:11,1,Bread\n")
    assert data.times.tolist() == [1704153600]
