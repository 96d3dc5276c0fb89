"""Tags, people and descriptions, in the layouts that users have."""

import csv
import io
import json
import shutil

import pytest

from recs_cli.core.errors import DataError
from recs_cli.movies.data.loading import load
from recs_cli.movies.readers.cells import split_labels

RATINGS = "userId,movieId,rating\n1,1,5\n1,2,4\n2,1,4\n2,3,5\n"
MOVIES = "movieId,title,genres\n1,Dunes (1990),Drama\n2,Tides (1991),Drama\n3,Embers (1992),War\n"
LINKS = "movieId,imdbId,tmdbId\n1,0000011,7\n2,0000022,\n3,12345678,9\n"


def table(*rows):
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue()


@pytest.fixture
def read(settings, write):
    def content(files, **changes):
        for name, text in ({"ratings.csv": RATINGS, "movies.csv": MOVIES} | files).items():
            path = write(name, text)
        return load(settings.change({"data": str(path.parent), **changes}))

    return content


def labels(kind):
    return [kind.of_film(film) for film in range(3)]


def test_tags_add_up_whatever_their_case_and_the_genome_adds_the_relevant_ones(read):
    data = read(
        {
            "tags.csv": "userId,movieId,tag,timestamp\n1,1,sand,5\n2,1,Sand,6\n3,1,sand,6\n"
            '1,1,"hot, dry",5\n1,99,lost,5\n',
            "genome-tags.csv": "tagId,tag\n1,sea\n2,war\n",
            "genome-scores.csv": "movieId,tagId,relevance\n2,1,0.9\n2,2,0.1\n3,1,0.6\n3,2,0.99\n",
        }
    )
    assert labels(data.content.tags) == [["sand", "hot, dry"], ["sea"], ["war", "sea"]]


def test_new_tags_are_seen_and_a_zip_is_read_like_its_folder(read, settings, tmp_path_factory):
    assert labels(read({}).content.tags) == [[], [], []]
    data = read({"tags.csv": "userId,movieId,tag\n1,2,sea\n", "links.csv": LINKS})
    assert labels(data.content.tags) == [[], ["sea"], []]
    folder = tmp_path_factory.mktemp("zip")
    for name, text in (("ratings", RATINGS), ("movies", MOVIES), ("tags", "movieId,tag\n2,sea\n")):
        (folder / f"{name}.csv").write_text(text)
    archive = shutil.make_archive(str(folder), "zip", folder.parent, folder.name)
    assert labels(load(settings.change({"data": archive})).content.tags) == [[], ["sea"], []]


def test_links_give_imdb_ids_and_so_imdbs_people(read):
    data = read(
        {
            "links.csv": LINKS,
            "title.crew.tsv": "tconst\tdirectors\twriters\ntt0000011\tnm1,nm2\t\\N\n"
            "tt0000022\t\\N\tnm1\ntt0000099\tnm1\t\\N\n",
            "title.principals.tsv": "tconst\tordering\tnconst\tcategory\n"
            "tt12345678\t1\tnm2\tactress\ntt12345678\t2\tnm1\tcomposer\n",
            "name.basics.tsv": "nconst\tprimaryName\nnm1\tAda Ames\nnm2\tBo Berg\n",
        }
    )
    assert data.catalogue.imdb_ids.tolist() == [11, 22, 12345678]
    assert labels(data.content.director) == [["Ada Ames", "Bo Berg"], [], []]
    assert labels(data.content.cast) == [[], [], ["Bo Berg"]]


@pytest.mark.parametrize("notation", [json.dumps, repr])
def test_tmdbs_layout(read, notation):
    crew = [{"job": "Editor", "name": "Ed"}, {"job": "Director", "name": "Zoë O'Neil"}]
    cast = [{"character": "x", "name": f"Actor {number}"} for number in range(9)]
    content = read(
        {
            "movies.csv": table(
                ["id", "title", "overview", "original_language", "belongs_to_collection"],
                [1, "Dunes", "Sand,\nand more sand.", "fr", notation({"name": "Dunes Collection"})],
                [2, "Tides", "", "en", ""],
                [3, "Embers", "No overview found.", "en", ""],
            ),
            "credits.csv": table(["cast", "crew", "id"], [notation(cast), notation(crew), 1]),
            "keywords.csv": table(["id", "keywords"], [2, notation([{"id": 5, "name": "sea"}])]),
        }
    ).content
    assert list(content.descriptions) == ["Sand, and more sand.", "", ""]
    assert labels(content.director) == [["Zoë O'Neil"], [], []]
    assert content.cast.of_film(0) == [f"Actor {number}" for number in range(5)]
    assert labels(content.language) == [["fr"], ["en"], ["en"]]
    assert labels(content.franchise) == [["Dunes Collection"], [], []]
    assert labels(content.tags) == [[], ["sea"], []]


def test_any_table_by_its_own_headers(read, tmp_path_factory):
    path = tmp_path_factory.mktemp("elsewhere") / "regie.csv"
    path.write_text("Film ID;Regie;Star1;Country\n3;Ada Ames;Bo Berg;India\n")
    content = read({}, **{"content": [str(path)], "columns.director": "Regie"}).content
    assert labels(content.director) == [[], [], ["Ada Ames"]]
    assert (content.cast.of_film(2), content.country.of_film(2)) == (["Bo Berg"], ["India"])


@pytest.mark.parametrize("cell", ["Al Roy, Jr.|Bo", "Al Roy, Jr., Bo", "['Al Roy, Jr.', 'Bo']"])
def test_lists_in_one_cell(cell):
    assert split_labels(cell, "cast") == ("Al Roy, Jr.", "Bo")


@pytest.mark.parametrize("text", ["userId,movieId,tag\n", "movieId,tag\n99,x\n", "id,x\n1,2\n"])
def test_a_useless_file_is_noted_if_it_lies_beside_and_refused_if_named(read, write, text):
    assert "tags.csv" in read({"tags.csv": text}).content.notes[0]
    with pytest.raises(DataError, match=r"tags\.csv"):
        assert read({}, content=[str(write("tags.csv", text))]).content


def test_a_file_without_ids_goes_by_titles(read, write):
    own = write(
        "own.txt", "Title,Year,Director\ntides,1991,Ann\nEmbers (1992),,Bo\nDunes,2021,Cy\n"
    )
    content = read({}, content=[str(own)]).content
    assert labels(content.director) == [[], ["Ann"], ["Bo"]]
    assert "1 film not found: Dunes (2021)" in content.notes[0]
    nameless = write("nameless.txt", "director,country\nAnn,Peru\n")
    with pytest.raises(DataError, match="no column of ids or titles"):
        _ = read({}, content=[str(nameless)]).content


@pytest.mark.parametrize("notation", [repr, json.dumps])
def test_braces_and_quotes_in_a_record_are_text(notation):
    cast = [{"character": 'Bob {voice}, "B"', "name": "Pat O'Neil"}, {"name": "Al"}]
    assert split_labels(notation(cast), "cast") == ("Pat O'Neil", "Al")
