import numpy as np
import osmium
import pytest

from recs_cli.core.progress import silent
from recs_cli.routes.data import files
from recs_cli.routes.data.streets import box_around, inside
from recs_cli.routes.readers.osm import cutting, pieces


def ids(path):
    return [(entity.type_str(), entity.id) for entity in osmium.FileProcessor(path)]


@pytest.mark.parametrize("name", ["big.osm.pbf", "big.osm"])
def test_a_cut_in_pieces_equals_a_plain_one(blank, tmp_path, monkeypatch, name):
    monkeypatch.setattr(pieces, "PIECE_BYTES", 1)
    monkeypatch.setattr(cutting, "IDS_AT_ONCE", 20_000)
    town, rng = blank(id_step=3), np.random.default_rng(0)
    for north, east in rng.uniform(-20, 20, (9000, 2)).tolist():  # a block holds 8,000
        way = town.way((north, east), (north + 1, east), highway="path")
        if way % 10 == 0:
            town.relation(way, way - 1, type="multipolygon")
    source, box, steps = town.write(name), box_around(*town.origin, 5), []
    parts = cutting.cut(
        source, box, tmp_path, "", lambda _, done, total: steps.append(done / total)
    )
    cutting.merge(parts, tmp_path / "city.osm.pbf", box)

    nodes = {n for point, (n, _) in town.nodes.items() if inside(box, *town.at(*point))}
    ways = {way.id for way in town.ways if nodes.intersection(way.nodes)}
    relations = {r.id for r in town.relations if any(member[1] in ways for member in r.members)}
    kinds = zip("nwr", (nodes, ways, relations), strict=True)
    assert ids(tmp_path / "city.osm.pbf") == [(k, n) for k, own in kinds for n in sorted(own)]
    assert len(relations) > 20 and steps[-1] == 1 and max(steps[:-1]) < 1


def test_a_cut_in_a_folder_with_a_comma_is_the_same(riverside, tmp_path):
    source, box, found = riverside.write(), box_around(*riverside.origin, 2), []
    for folder in (tmp_path / "plain", tmp_path / "Doe, Jane"):
        folder.mkdir()
        found.append(list(map(ids, cutting.cut(source, box, folder, "", silent))))
    assert found[0] == found[1] and all(found[0][:2])


def test_a_box_with_nothing_in_it_is_an_empty_cut(riverside, tmp_path):
    parts = cutting.cut(riverside.write(), (0, 0, 1, 1), tmp_path, "", silent)
    assert not any(map(ids, parts))


def test_a_city_or_the_start_chooses_the_part_of_a_countrys_file(recs, riverside, monkeypatch):
    riverside.way((30, 30), (30, 31), highway="path")
    riverside.node(30, 30.5, tourism="museum", name="Far Museum")
    riverside.node(30, 30.4, place="village", name="Aldeia Inventada")
    path = riverside.write("somewhere-latest.osm.pbf")

    def found(*words):
        result = recs("routes", *words, "--osm", path, "--json")
        return {row["name"] for row in result.rows} & {"Far Museum", "Sea Museum"}

    assert found("places") == {"Far Museum", "Sea Museum"}
    assert found("places", "--city", "lisbon") == {"Sea Museum"}
    assert found("places", "--city", "aldeia inventada") == {"Far Museum"}
    assert "'oslo' was not found" in recs("routes", "--osm", path, "--city", "oslo").err
    monkeypatch.setattr(files, "LARGEST_WHOLE_BYTES", 100)
    path = riverside.write("larger.osm.pbf")
    assert "too large" in recs("routes", "--osm", path).err
    assert found("--start", "Far Museum") == {"Far Museum"}
    assert found("--start", "{},{}".format(*riverside.at(0, 0))) == {"Sea Museum"}


@pytest.mark.parametrize("city", [(), ("--city", "lisbon")])
@pytest.mark.parametrize("damage", [lambda b: b[:-40], lambda b: b"<html>" * 9, lambda b: b""])
def test_a_damaged_file_is_named(recs, riverside, city, damage):
    path = riverside.write()
    path.write_bytes(damage(path.read_bytes()))
    result = recs("routes", "--osm", path, *city)
    assert result.status == 1 and "not a whole OpenStreetMap extract" in result.err
