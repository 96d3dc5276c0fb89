import pytest
from hypothesis import given
from hypothesis import strategies as st

from recs_cli.movies import Settings
from recs_cli.movies.data.loading import load
from recs_cli.storage.tables import delimited, whole_numbers

ODD = ["007", "00", "-0", "-5", "+5", " 5", "5 ", "", "1.0", "1e3", "0x1F", "0xFFFFFFFFFFFF", "٣"]
CELL = st.integers(0, 10**19).map(str) | st.integers(0, 99).map(str) | st.sampled_from(ODD)


@given(st.lists(st.tuples(CELL, CELL, CELL), min_size=1, max_size=3), st.sampled_from(["", "\n"]))
def test_integers_are_taken_just_where_they_keep_their_spelling(rows, end):
    piece = ("\n".join(map(",".join, rows)) + end).encode()
    block = whole_numbers.parse(piece, ",", 3, 1, [0, 2])
    typed = [cell for row in rows for cell in row[::2]]
    plain = all(cell not in ODD and int(cell) < 2**63 for cell in typed)
    assert (block is not None) == (plain and b"x" not in piece)
    if block:
        columns = (map(str, column.to_pylist()) for column in block.columns)
        assert list(zip(*columns, strict=True)) == rows


@pytest.mark.parametrize("late", ["007", "NA", "12345678901234567890"])
def test_an_id_of_another_kind_may_come_late_in_a_log(tmp_path, monkeypatch, late):
    monkeypatch.setattr(delimited, "BLOCK_BYTES", 1000)
    users = [*map(str, range(300)), late, *map(str, range(300, 600))]
    path = tmp_path / "log.csv"
    path.write_text("user,item,rating\n" + "".join(f"{user},7,4\n" for user in users))
    assert sorted(load(Settings.load(data=str(path))).user_ids) == sorted(users)
