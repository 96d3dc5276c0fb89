"""A made-up town as an OpenStreetMap extract, and publishers on loopback."""

import hashlib
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from math import cos, radians

import osmium
import pytest
from osmium.osm.mutable import Node, Relation, Way

from recs_cli.routes import Settings
from recs_cli.routes.data.files import Extract
from recs_cli.routes.data.loading import load_map

LISBON = (38.725, -9.15)


class Town:
    """Objects at (north, east) in km from an origin."""

    def __init__(self, folder, origin=LISBON, id_step=1):
        self.folder, self.origin, self.id_step = folder, origin, id_step
        self.nodes, self.ways, self.relations = {}, [], []

    def at(self, north, east):
        lat, lon = self.origin
        return round(lat + north / 111.195, 7), round(lon + east / 111.195 / cos(radians(lat)), 7)

    def node(self, north, east, **tags):
        number, own = self.nodes.setdefault((north, east), (len(self.nodes) * self.id_step + 1, {}))
        own |= {key.replace("__", ":"): value for key, value in tags.items()}
        return number

    def way(self, *points, **tags):
        nodes = [self.node(*point) for point in points]
        self.ways.append(Way(id=len(self.ways) + 1, nodes=nodes, tags=tags))
        return len(self.ways)

    def square(self, north, east, side, **tags):
        corners = [(0, 0), (0, side), (side, side), (side, 0), (0, 0)]
        return self.way(*((north + up, east + right) for up, right in corners), **tags)

    def relation(self, *ways, **tags):
        members = [("w", way, "outer") for way in ways]
        self.relations.append(Relation(id=len(self.relations) + 1, members=members, tags=tags))

    def write(self, name="town.osm.pbf"):
        with osmium.SimpleWriter(self.folder / name, overwrite=True) as writer:
            for point, (number, tags) in self.nodes.items():
                writer.add_node(Node(id=number, location=self.at(*point)[::-1], tags=tags))
            for entity in (*self.ways, *self.relations):
                writer.add(entity)
        return self.folder / name

    def read(self):
        return load_map(Extract(self.write()), Settings.load())


@pytest.fixture
def blank(tmp_path):
    return lambda **options: Town(tmp_path, **options)


@pytest.fixture
def riverside(blank):
    """Two banks 200 m apart with a bridge at km 1, and an island's street far to the south."""
    town = blank()
    for north in (0, 0.2):
        town.way(*((north, east) for east in (0, 0.5, 1, 3, 6)), highway="residential", name="Quay")
    town.way((0, 1), (0.2, 1), highway="footway", bridge="yes")
    town.way((0, 0), (0.2, 0), highway="motorway")
    town.way((0, 0.5), (0.2, 0.5), highway="service", access="private")
    town.way((-3, 0), (-3, 6), highway="track")
    town.node(-0.01, 0, tourism="museum", name="Museu do Mar", name__en="Sea Museum", wikidata="Q1")
    town.node(0.21, 0, tourism="viewpoint", name="North View")
    town.node(0.21, 0.5, amenity="place_of_worship", religion="muslim", name="Blue Mosque")
    town.node(-3.01, 1, historic="castle", name="Island Fort")
    town.node(-0.01, 0.4, tourism="hotel", name="Hotel Sol")
    town.node(-0.01, 0.6, addr__street="Quay", addr__housenumber="12")
    town.node(-0.01, 0.7, amenity="cafe", name="Bica", cuisine="coffee_shop", opening_hours="24/7")
    return town


@pytest.fixture
def publishers(tmp_path, monkeypatch):
    """Serves `files` by path, and makes itself the only publisher of a fresh user."""
    files, asked = {}, []

    class Handler(BaseHTTPRequestHandler):
        def do_HEAD(self):
            self.send_response(200 if self.path in files else 404)
            self.send_header("Content-Length", str(len(files.get(self.path, b""))))
            self.end_headers()

        def do_GET(self):
            asked.append(self.path)
            self.do_HEAD()
            self.wfile.write(files.get(self.path, b""))

        def log_message(self, *_):
            pass

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    base, regions = f"http://127.0.0.1:{server.server_port}", []

    def region(name, degrees, content, middle=LISBON, **properties):
        (lat, lon), path = middle, f"/europe/{name.lower()}-latest.osm.pbf"
        corners = [(-1, -1), (1, -1), (1, 1), (-1, 1), (-1, -1)]
        ring = [[lon + degrees * x, lat + degrees * y] for x, y in corners]
        about = {"id": name.lower(), "name": name, "urls": {"pbf": base + path}, **properties}
        shape = {"type": "MultiPolygon", "coordinates": [[ring]]}
        regions.append({"type": "Feature", "properties": about, "geometry": shape})
        files["/index-v1.json"] = json.dumps({"features": regions}).encode()
        files[path] = content
        files[f"{path}.md5"] = f"{hashlib.md5(content).hexdigest()}  {name}".encode()

    def city(name, content, middle=LISBON):
        corners = [(-0.2, -0.2), (0.2, -0.2), (0.2, 0.2), (-0.2, 0.2)]
        ring = "".join(f"   {middle[1] + x:E}  {middle[0] + y:E}\n" for x, y in corners)
        files[f"/bbbike/{name}/{name}.poly"] = f"{name}\n1\n{ring}END\nEND\n".encode()
        files[f"/bbbike/{name}/{name}.osm.pbf"] = content

    for kind in ("DATA", "CONFIG"):
        (tmp_path / kind).mkdir()
        monkeypatch.setenv(f"RECS_{kind}_DIR", str(tmp_path / kind))
    addresses = {"bbbike": f"{base}/bbbike", "geofabrik": base}
    (tmp_path / "CONFIG/routes.yaml").write_text(json.dumps({"extracts": addresses}))
    server.files, server.asked, server.region, server.city = files, asked, region, city
    server.kept = lambda: sorted((tmp_path / "DATA/cities").glob("*"))
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    yield server
    server.shutdown()
    server.server_close()
