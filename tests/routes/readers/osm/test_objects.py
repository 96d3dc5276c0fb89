from itertools import groupby

import osmium
import pytest

from recs_cli.core.errors import DataError
from recs_cli.routes.readers.osm.objects import Objects, member_ways, position_in, tags_in
from recs_cli.routes.readers.osm.scan import scan


def from_pyosmium(path):
    """Each object's tags, and its position, lines or member ways."""
    found = {}
    for each in osmium.FileProcessor(path).with_locations():
        if each.is_node() and "name" in each.tags:
            shape = each.lat, each.lon
        elif each.is_way():
            runs = groupby(each.nodes, lambda node: node.location.valid())
            pieces = ([[node.lat, node.lon] for node in run] for known, run in runs if known)
            shape = [[point for point, _ in groupby(piece)] for piece in pieces]
            shape = [piece for piece in shape if len(piece) > 1]
        elif each.is_relation():
            shape = list(dict.fromkeys(f"w{m.ref}" for m in each.members if m.type == "w"))
        else:
            continue
        found[f"{each.type_str()}{each.id}"] = dict(each.tags), shape
    return found


def from_text(path, scratch):
    objects = Objects(path, ["name"], scratch)
    ways = {name: nodes for name, _, nodes in objects if name[0] == "w"}
    lines = dict(zip(ways, objects.lines(list(ways.values())), strict=True))

    def shape(name, rest):
        if name in lines:
            return [line.tolist() for line in lines[name]]
        return position_in(rest) if name[0] == "n" else member_ways(rest)

    return {name: (tags_in(tags), shape(name, rest)) for name, tags, rest in objects}


def test_a_real_extract_reads_as_pyosmium_reads_it(real_data, tmp_path):
    path = real_data("osm") / "helsinki.osm.pbf"
    assert from_text(path, tmp_path) == from_pyosmium(path)


@pytest.mark.parametrize("name", ["a,20%=b @c", "%20%", "浅草寺 🏯", "two\nlines\r\u2028", ""])
def test_any_text_survives(blank, tmp_path, name):
    town = blank()
    town.node(0, 0, name=name)
    town.way((0, 0), (0, 1), **{name: name, "last": ""})
    assert from_text(town.write(), tmp_path) == from_pyosmium(town.write())


def test_nodes_may_be_missing_repeated_unplaced_or_after_their_way(tmp_path):
    refs = "".join(f'<nd ref="{n}"/>' for n in (1, 2, 2, 9, 3, 8, 4, 5))
    nodes = "".join(f'<node id="{n}" lat="{n}" lon="-{n}"/>' for n in (5, 4, 3, 2, 1))
    path = tmp_path / "odd.osm"
    path.write_text(
        f'<osm version="0.6"><way id="1">{refs}</way><way id="2"/>{nodes}'
        '<node id="8"><tag k="name" v="Nowhere"/></node></osm>'
    )
    assert from_text(path, tmp_path) == {
        "w1": ({}, [[[1, -1], [2, -2]], [[4, -4], [5, -5]]]),
        "w2": ({}, []),
        "n8": ({"name": "Nowhere"}, None),
    }


@pytest.mark.parametrize(
    "body",
    [
        '<node id="1" lat="1" lon="2"/><node id="-2" lat="3" lon="4"/>'
        '<way id="1"><nd ref="1"/><nd ref="-2"/></way>',
        '<way id="1"><nd ref="1" lat="1" lon="2"/><nd ref="2" lat="3" lon="4"/></way>',
    ],
    ids=["drawn in an editor", "positions in the way"],
)
def test_a_way_keeps_nodes_that_the_index_lacks(tmp_path, body):
    path = tmp_path / "odd.osm"
    path.write_text(f'<osm version="0.6">{body}</osm>')
    assert from_text(path, tmp_path) == {"w1": ({}, [[[1, 2], [3, 4]]])}


@pytest.mark.parametrize("folder", ["Doe, Jane", "é 東"])
def test_the_scratch_folder_may_have_any_name(riverside, tmp_path, folder):
    path, scratch = riverside.write(), tmp_path / folder
    scratch.mkdir()
    assert from_text(path, scratch) == from_pyosmium(path)


@pytest.mark.parametrize("name", ["interpreter", "TOWN.OSM.PBF"])
def test_a_name_without_a_format_says_how_to_rename_it(riverside, tmp_path, name):
    with pytest.raises(DataError, match=r"Rename it to end in \.osm\.pbf"):
        scan(riverside.write("any.osm.pbf").rename(tmp_path / name))
