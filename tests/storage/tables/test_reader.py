import csv
import datetime
import gzip
import io
import zipfile

import numpy as np
import openpyxl
import pyarrow as pa
import pyarrow.parquet
import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from recs_cli.core.errors import DataError, UsageError
from recs_cli.storage.sources import files_in
from recs_cli.storage.tables import delimited
from recs_cli.storage.tables.reader import Schema, read_blocks, read_table

ROLES = {
    "user": ["user", "user id"],
    "item": ["item", "film"],
    "rating": ["rating"],
    "time": ["time"],
}
RATINGS = Schema("ratings", ROLES, required=("user", "item"), positional=tuple(ROLES))
CLEAN = 'user,item,rating\n007,"Léon, le film",3.5\nNA,Schönbrunn für Anfänger,4\n'
EXPECTED = [("007", "Léon, le film", 3.5), ("NA", "Schönbrunn für Anfänger", 4.0)]
SEMICOLONS = "user;item;rating\n007;Léon, le film;3,5\nNA;Schönbrunn für Anfänger;4\n"


@pytest.fixture
def read(tmp_path, common):
    def run(content, schema=RATINGS, name="r.csv", **options):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_table(path, schema, common(**options))

    return run


def rows(table):
    return list(zip(table.text("user"), table.text("item"), table.numbers("rating"), strict=True))


FORMS = {
    "clean": CLEAN,
    "bom": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.encode("utf-16"),
    "windows": CLEAN.replace("\n", "\r\n").encode("cp1252"),
    "old mac": CLEAN.replace("\n", "\r"),
    "no final newline": CLEAN.rstrip(),
    "decimal commas": SEMICOLONS,
    "tabs": SEMICOLONS.replace(";", "\t"),
    "double colons": SEMICOLONS.replace(";", "::"),
    "excel hint": "sep=;\n" + SEMICOLONS,
    "title": "My ratings\n\n" + CLEAN,
    "padded title": "Film,,\n,,\n" + CLEAN,
    "export details": "Exported by,Someone\nUser,someone@example.org\n\n" + CLEAN,
    "header case": CLEAN.replace("user,item,rating", " User ID ,FILM,Rating "),
    "recbole": CLEAN.replace("user,item,rating", "user_id:token,item:token,rating:float"),
    "blank rows": CLEAN.replace("\n", "\n\n,,\n   \n"),
    "stray spaces": CLEAN.replace(',"', ' , "').replace('",', '" , ').replace(" für", "\xa0für"),
    "empty last column": CLEAN.replace("\n", ",\n"),
    "rows with a last separator": CLEAN.replace("5\n", "5,\n").replace("4\n", "4,\n"),
    "decomposed accents": CLEAN.replace("é", "e\u0301"),
    "code fence": f"```csv\n{CLEAN}```\n",
    "no header": CLEAN.split("\n", 1)[1],
    "title and no header": "My ratings\n" + CLEAN.split("\n", 1)[1],
    "two files joined": CLEAN.replace("NA", "user,item,rating\nNA"),
}


@pytest.mark.parametrize("form", FORMS)
def test_a_file_as_people_save_it_reads_like_a_clean_one(read, form):
    assert rows(read(FORMS[form])) == EXPECTED


def test_a_workbook_is_read_from_the_sheet_that_fits(read):
    book = openpyxl.Workbook()
    book.active.append(["About this file"])
    sheet = book.create_sheet("Data")
    for row in (["Ratings"], [], ["User", "Item", "Rating", "Time"]):
        sheet.append(row)
    sheet.append([12, "Heat", 3.5, datetime.datetime(2024, 2, 1, 10, 30)])
    sheet.append(["007", 1984, "x", datetime.date(2024, 2, 2)])
    book.save(content := io.BytesIO())
    table = read(content.getvalue(), name="r.xlsx")
    assert (table.text("user"), table.text("item")) == (["12", "007"], ["Heat", "1984"])
    assert table.times("time").tolist() == [1706783400, 1706832000]
    with pytest.raises(DataError, match="line 5, column 'Rating'"):
        table.numbers("rating")


def test_parquet_keeps_its_types(read):
    times = pa.array([1706783400_000, None], pa.timestamp("ms", "Europe/Vienna"))
    columns = {"item": pa.array(["a", None]).dictionary_encode(), "user": [10, 2], "time": times}
    pyarrow.parquet.write_table(pa.table(columns | {"rating": [None, 2.5]}), out := io.BytesIO())
    table = read(out.getvalue(), name="r.parquet")
    assert table.codes("user")[0] == ["2", "10"]
    assert table.codes("item")[1].tolist() == [0, -1]
    np.testing.assert_array_equal(table.numbers("rating"), [np.nan, 2.5])
    np.testing.assert_array_equal(table.times("time"), [1706783400, np.nan])


def test_packed_files_are_read_in_place(read, tmp_path, common):
    assert rows(read(gzip.compress(CLEAN.encode()), name="r.csv.gz")) == EXPECTED
    with zipfile.ZipFile(tmp_path / "all.zip", "w") as archive:
        archive.writestr("__MACOSX/data/._r.csv", "junk")
        archive.writestr("data/r.csv", CLEAN)
    (source,) = files_in(tmp_path / "all.zip")
    assert rows(read_table(source, RATINGS, common())) == EXPECTED


def test_a_zip_bomb_is_refused(tmp_path):
    with zipfile.ZipFile(tmp_path / "bomb.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("r.csv", bytes(70 << 20))
    with pytest.raises(DataError, match="unpacks to 70 MB"):
        files_in(tmp_path / "bomb.zip")


def test_spaces_part_columns_when_nothing_else_does(read):
    assert rows(read("1 10 3\n2  20 4 \n")) == [("1", "10", 3), ("2", "20", 4)]


def test_words_in_a_header_do_not_pass_for_columns(read):
    schema = Schema("places", {"name": ["city"], "lon": ["long"]})
    assert read(",City,About the city (long text)\n0,Rome,Old\n", schema).text("name") == ["Rome"]
    assert read("City\nNew York\nCape Town\n", schema).text("name") == ["New York", "Cape Town"]


def test_a_title_may_begin_with_a_quotation_mark(read):
    table = read('user\titem\n1\t"Weird Al" Live\n2\t"Unclosed\n3\tHeat\n')
    assert table.text("item") == ['"Weird Al" Live', '"Unclosed', "Heat"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("\n \n", "is empty"),
        ("user,item\n", "no rows"),
        ("who,what,stars\n1,2,3\n", "no user column.*\n.*columns.user=HEADER"),
        ("user,product\nann,pen\n", "no item column"),
        ("user,item\n1,2\n\n1,Good, Bad\n", "line 4: 3 fields"),
        ('user,item\n1,"a, b"\n1,"Heat\n2,Up\n', "line 3: a quotation mark"),
        (b"PAR1 and no more", "not a whole Parquet"),
        (b"PK\x03\x04 and no more", "damaged"),
        (bytes(range(256)) * 4, "r.csv"),
    ],
)
def test_a_bad_file_gets_its_cause(read, content, message):
    with pytest.raises(DataError, match=message):
        read(content)


def test_the_user_can_name_columns_and_a_typo_is_not_ignored(read):
    table = read("who,what,user\n1,2,3\n", columns={"user": "WHAT", "item": "who"})
    assert (table.text("user"), table.text("item")) == (["2"], ["1"])
    assert read("1,2\n", columns={"user": "2", "item": "1"}).text("user") == ["2"]
    with pytest.raises(UsageError, match="no column 'stars'"):
        read(CLEAN, columns={"rating": "stars"})


def test_a_guessed_encoding_is_named_and_can_be_set(read):
    assert "was read as" in read(CLEAN.encode("cp1252")).notes[0]
    table = read("user,item\n1,Я\n".encode("koi8-r"), encoding="koi8-r")
    assert (table.text("item"), table.notes) == (["Я"], [])
    with pytest.raises(UsageError, match="Unknown encoding"):
        read(CLEAN, encoding="zlib")


def test_a_first_accent_may_come_late(read, monkeypatch):
    monkeypatch.setattr(delimited, "BLOCK_BYTES", 1000)
    titles = ["Up"] * 500 + ["Léon et la fée", "Schönbrunn für Anfänger", "El niño"] * 30
    table = read(
        "".join(f"1,{title}\n" for title in ["item", *titles])
        .replace("1,item", "user,item")
        .encode("cp1252")
    )
    assert table.text("item") == titles and "was read as" in table.notes[0]


@pytest.mark.parametrize("block", [64, 1 << 20])
@pytest.mark.parametrize("good", [1, 40])
def test_one_bad_row_in_utf8_is_named(read, monkeypatch, block, good):
    monkeypatch.setattr(delimited, "BLOCK_BYTES", block)
    content = ("user,item\n" + "1,Léon\n" * good).encode() + "2,Café crème\n".encode("cp1252")
    with pytest.raises(DataError, match=f"r.csv, line {good + 2}, is not utf-8"):
        read(content)


@pytest.mark.parametrize(
    ("content", "kind"),
    [
        ('[\n  {"user": 1, "item": 2}\n]', "JSON"),
        ('{"user": 1, "item": 2}\n' * 3, "JSON"),
        ('{"user": [1]}'.encode("utf-16"), "JSON"),
        ("[[1, 2], [3, 4]]", "JSON"),
        ('<?xml version="1.0"?><ratings/>', "XML"),
        ("<!DOCTYPE html><p>Sign in", "a web page"),
        (b"SQLite format 3\0\x10", "an SQLite database"),
        (b"%PDF-1.7\n", "a PDF"),
        (b"\x80\x05\x95", "a Python pickle"),
        (gzip.compress(CLEAN.encode(), mtime=0), "gzipped"),
    ],
)
def test_a_file_that_is_no_table_is_called_what_it_is(read, content, kind):
    with pytest.raises(DataError, match=f"r.csv is {kind}"):
        read(content)


def test_brackets_in_a_header_are_not_json(read):
    assert read("[user],[item]\n1,2\n").text("item") == ["2"]


def test_too_many_rows_are_refused(read):
    with pytest.raises(DataError, match="over 1 rows"):
        read(CLEAN, replace(RATINGS, limit=1))


def test_ids_keep_their_spelling_and_sort_naturally(read):
    labels, codes = read("user,item\n10,a\n007,a\n2,a\n,a\nu10,a\nu9,a\n2 ,a\n").codes("user")
    assert (labels, codes.tolist()) == (["2", "007", "10", "u9", "u10"], [2, 1, 0, -1, 4, 3, 0])
    assert read("user,item\n12.0,1.0\n12,1.1\n").codes("user")[0] == ["12"]
    assert read("user,item\n12.0,1.0\n12,1.1\n").codes("item")[0] == ["1.0", "1.1"]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["1,234.5", "2"], [1234.5, 2]),
        (["1.234,5", "2"], [1234.5, 2]),
        (["1\xa0234,5", "−2"], [1234.5, -2]),
        (["43,123", "43,1234"], [43.123, 43.1234]),
        (["1,234,567", "1,000"], [1234567, 1000]),
        (["(8.65)", "8.65-"], [-8.65, -8.65]),
        (["3.5E+00", "４"], [3.5, 4]),
        (["", "n/a", "NaN", "#DIV/0!", "1"], [np.nan] * 4 + [1]),
    ],
)
def test_numbers_as_people_write_them(read, cells, expected):
    table = read("user;item;rating\n" + "".join(f"u;i;{cell}\n" for cell in cells))
    np.testing.assert_array_equal(table.numbers("rating"), expected)


@pytest.mark.parametrize("cell", ["1,234", "inf", "about 4", "1e999"])
def test_an_unclear_number_names_its_place(read, cell):
    table = read(f'user,item,rating\nu,"two\nlines",2\nu,i,"{cell}"\n')
    with pytest.raises(DataError, match=f"r.csv, line 4, column 'rating': '{cell}'"):
        table.numbers("rating")


def test_the_decimal_mark_can_be_set(read):
    content = "user;item;rating\nu;i;1,234\n"
    assert read(content, decimal=",").numbers("rating")[0] == 1.234
    assert read(content, decimal=".").numbers("rating")[0] == 1234


def times(read, *cells, **options):
    content = "user;item;time\n" + "".join(f"u;i;{cell}\n" for cell in cells)
    return read(content, **options).times("time").tolist()


@pytest.mark.parametrize(
    "cell",
    [
        "1706711400",
        "1706711400000",
        "1.7067114E+09",
        "2024-01-31 14:30",
        "2024-01-31T14:30:00Z",
        "2024-01-31T15:30:00+01:00",
        "2024/01/31 14:30:00",
        "2024:01:31 14:30:00",
        "31/01/2024 14:30",
        "1/31/2024 2:30 PM",
        "31.01.2024 14:30",
        "31.1.24 14:30",
        "31 Jan 2024 14:30",
        "31-Jan-24 14:30",
        "January 31, 2024 2:30 pm",
        "Wed Jan 31 14:30:00 +0000 2024",
        "45322.6041666667",
        "45322,6041666667",
        "20240131143000",
    ],
)
def test_times_as_people_write_them(read, cell):
    assert times(read, cell) == [1706711400]
    assert times(read, "", cell)[1] == 1706711400


def test_day_and_month_are_never_guessed(read):
    with pytest.raises(DataError, match=r"line 3.*can't be told apart"):
        times(read, "01/01/2024", "01/02/2024")
    with pytest.raises(DataError, match="both orders"):
        times(read, "13/01/2024", "01/13/2024")
    assert times(read, "01/02/2024", date_order="dmy") == times(read, "2024-02-01")
    assert times(read, "01/02/2024", "01/13/2024")[0] == times(read, "20240102")[0]


@pytest.mark.parametrize("cell", ["10:30", "May 5", "yesterday", "2024-02-31"])
def test_what_is_no_full_date_is_refused(read, cell):
    with pytest.raises(DataError, match="is not a date"):
        times(read, "2024-01-01", cell)


CELL = st.text("ab ,;\"'\né1", max_size=6).map(lambda text: f"x{text}x")


@given(st.lists(st.tuples(CELL, CELL), min_size=1, max_size=30), st.sampled_from(",;\t"))
def test_what_the_csv_module_writes_is_read_back(tmp_path, common, monkeypatch, table, separator):
    """In blocks far smaller than the file, and through the fast parser."""
    monkeypatch.setattr(delimited, "BLOCK_BYTES", 64)
    monkeypatch.setattr(delimited, "_STRICT_BYTES", 0)
    with (tmp_path / "r.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file, delimiter=separator).writerows([("user", "item"), *table])
    blocks = list(read_blocks(tmp_path / "r.csv", RATINGS, common(encoding="utf-8")))
    assert [row for b in blocks for row in zip(b.text(0), b.text(1), strict=True)] == table
    heights = [1 + "".join(row).count("\n") for row in table]
    assert (
        np.concatenate([b.lines for b in blocks]).tolist() == np.cumsum([2, *heights[:-1]]).tolist()
    )


def test_long_fields_are_read_without_changing_the_hosts_csv_limit(tmp_path, common):
    (path := tmp_path / "long.csv").write_text(f'name,text\na,"{"x" * 200_000}"\nb\n')
    table = read_table(path, Schema("texts", {"text": ["text"]}), common())
    assert list(map(len, table.text("text"))) == [200_000, 0]
    assert csv.field_size_limit() == 131_072
