import csv
import io
import json

import numpy as np
import pytest
from rich.cells import cell_len

from recs_cli.core.errors import DataError
from recs_cli.core.report import Column, Report, Section
from recs_cli.output import formats
from recs_cli.output.table import TableWriter
from recs_cli.storage.tables.reader import Schema, read_table

AWKWARD = ["[REC]", "a [/b]", ":smile:", "=1+1", "-5", "@x", "+1", "'=kept", "'Tis", '東京, "é"']


def report(rows, **fields):
    return Report("toy", {"name": "sample", "simulated": True}, {}, results=rows, **fields)


def written(writer, *arguments):
    pieces = []
    writer(*arguments, pieces.append)
    return b"".join(pieces).decode()


def table(subject, width):
    return written(lambda write: TableWriter(write, width, terminal=False).report(subject))


@pytest.mark.parametrize("count", [0, 1, 4001])
def test_json_is_one_strict_line_however_many_rows_stream(count):
    rows = ({"n": np.int64(n), "x": np.float32("nan")} for n in range(count))
    text = written(formats.write_json, report(rows, failures=["one miss"]))
    document = json.loads(text)
    assert document["results"] == [{"n": n, "x": None} for n in range(count)]
    assert document["notes"] == ["one miss"] and text.count("\n") == 1


def test_an_error_before_the_first_row_leaves_no_half_document():
    def rows():
        raise DataError("bad")
        yield

    pieces = []
    with pytest.raises(DataError):
        formats.write_json(report(rows()), pieces.append)
    assert pieces == []


def test_csv_guards_formulas_and_our_reader_undoes_it(tmp_path, common):
    rows = [{"title": title, "score": -1.5, "seen": False, "gap": np.nan} for title in AWKWARD]
    text = written(formats.write_csv, report(rows))
    _, *cells = csv.reader(io.StringIO(text))
    assert not any(title[0] in "=+-@" for title, *_ in cells)
    assert cells[0][1:] == ["-1.5", "false", ""]
    (tmp_path / "out.csv").write_text(text, encoding="utf-8")
    schema = Schema("films", {"title": ["title"]})
    assert read_table(tmp_path / "out.csv", schema, common()).text("title") == AWKWARD


@pytest.mark.parametrize("width", [None, 20, 80])
def test_users_text_stays_text_in_a_table(width):
    rows = [{"title": title} for title in [*AWKWARD, "bell\x07\x1b[31mred\x1b]0;x"]]
    text = table(report(rows, title="[bold]", scores={"[i]": "[/i]"}), width)
    assert all(title in text for title in [*AWKWARD, "[bold]", "[i] [/i]", "simulated"])
    assert "\x1b" not in text and "\x07" not in text


@pytest.mark.parametrize("width", [30, 50, 80])
def test_a_narrow_table_wraps_and_loses_nothing(width):
    title, why = "Dr Strangelove or How I Learned to Stop Worrying 東京 " * 2, "because " * 12
    row = {"rank": 1, "title": title.strip(), "why": why.strip()} | dict.fromkeys("abcdef", 0.125)
    columns = [Column(key, below=key == "why") for key in row]
    text = table(report([row], columns=columns), width)
    assert max(map(cell_len, text.splitlines())) <= width
    assert (text.count("because"), text.count("Worrying"), text.count("0.125")) == (12, 2, 6)
    assert row["title"] in table(report([row], columns=columns), None)


def test_a_section_of_one_column_is_whole_lines_under_its_title():
    command = "recs routes --city ait-benhaddou-morocco --interest historic,nature"
    step = Section("next", "A day there", [{"id": "1", "command": command}], [Column("command")])
    assert table(report([], details=[step]), 40).splitlines()[-2:] == ["A day there", command]


def test_scores_are_shown_in_their_units():
    scores = {"total_min": 955.0, "distance_km": 6.04, "cache_mb": 2235.7}
    footer = table(report([], scores=scores), 80).splitlines()[-1]
    assert footer == "total 15 h 55 min · distance 6.0 km · cache 2,235.7 MB"
