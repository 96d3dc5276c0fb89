"""From an extract to a two-day plan, against pyrosm and osmnx reading it and measuring walks.

    python benchmarks/routes_osm.py porto.osm.pbf [--peers PYTHON]

Whole processes, in turns. The peers only find the sights and the matrix of walks between them:
pyrosm through the igraph graph that it offers, and both with their edges handed to SciPy. osmnx
reads no PBF, so it gets the file as XML, with the conversion left out of its time. --peers is a
Python that has pyrosm, igraph and osmnx.
"""

import argparse
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import osmium
from timing import RECS, Timing, first_run, in_turns, process, ratios, show

START = """
import sys, warnings
import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra
from scipy.spatial import KDTree
warnings.simplefilter("ignore")
TAGS = {"tourism": ["museum", "attraction", "viewpoint", "gallery"], "historic": True,
        "amenity": ["place_of_worship", "theatre"], "leisure": ["park"]}
"""
PYROSM = """
import pyrosm
osm = pyrosm.OSM(sys.argv[1])
nodes, edges = osm.get_network("walking", nodes=True)
nodes, sights = nodes.set_index("id"), osm.get_pois(TAGS)
"""
OSMNX = """
import osmnx
nodes, edges = osmnx.graph_to_gdfs(osmnx.graph_from_xml(sys.argv[1], bidirectional=True))
edges = edges[edges["highway"].notna()].reset_index()
sights = osmnx.features_from_xml(sys.argv[1], tags=TAGS)
"""
IGRAPH = """
graph = osm.to_graph(nodes.reset_index(), edges, graph_type="igraph")
at = sights[sights["name"].notna()].geometry.centroid
stops = KDTree(np.c_[graph.vs["lon"], graph.vs["lat"]]).query(np.c_[at.x, at.y])[1][:300]
print(np.shape(graph.distances(np.unique(stops), np.unique(stops), weights="length")))
"""
MATRIX = """
edges = edges.drop_duplicates(["u", "v"])
u, v = (nodes.index.get_indexer(edges[end]) for end in "uv")
graph = csr_array((edges["length"].to_numpy(), (u, v)), (len(nodes),) * 2)
at = sights[sights["name"].notna()].geometry.centroid
stops = KDTree(np.c_[nodes.geometry.x, nodes.geometry.y]).query(np.c_[at.x, at.y])[1][:300]
print(dijkstra(graph, directed=False, indices=stops)[:, stops].shape)
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("extract", type=Path)
    parser.add_argument("--peers", default=sys.executable)
    parser.add_argument("--repeats", type=int, default=7)
    parser.add_argument("--no-osmnx", action="store_true")
    options = parser.parse_args()
    plan = [RECS, "routes", "--days", 2, "--osm", options.extract, "--json"]

    def peer(code: str, file: Path) -> Callable[[], Timing]:
        return partial(process, [options.peers, "-c", START + code, file])

    with tempfile.TemporaryDirectory() as scratch:
        rivals: dict[str, Callable[[], Timing]] = {
            "recs, empty cache": partial(first_run, plan),
            "recs, repeated": partial(process, plan, RECS_CACHE_DIR=scratch),
            "pyrosm, igraph": peer(PYROSM + IGRAPH, options.extract),
            "pyrosm, SciPy": peer(PYROSM + MATRIX, options.extract),
        }
        if not options.no_osmnx:
            xml = Path(scratch, "city.osm")
            with osmium.SimpleWriter(xml) as writer:
                osmium.apply(options.extract, writer)
            rivals["osmnx, SciPy"] = peer(OSMNX + MATRIX, xml)
        rivals["recs, repeated"]()  # fills its cache
        show(options.extract.name, ratios(in_turns(rivals, options.repeats)))


if __name__ == "__main__":
    main()
