"""The runtime leaves no trace in the user's home, and a busy hub is asked again."""

import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

RUN_A_GRAPH = """
import numpy, onnx.parser
from recs_cli.networks.runtime import Session
text = '<ir_version: 8, opset_import: ["": 17]> g (float[1] x) => (float[1] y) { y = Neg(x) }'
session = Session(onnx.parser.parse_model(text).SerializeToString(), "g")
print(session.run({"x": numpy.ones(1, "f")})[0])
"""


def python(code, **environment):
    # A bare environment: no variable of the test run may turn telemetry off for us.
    kept = {key: os.environ[key] for key in ("PATH", "PYTHONPATH") if key in os.environ}
    command = [sys.executable, "-c", code]
    return subprocess.check_output(command, env=kept | environment, text=True).strip()


def test_running_a_network_writes_nothing_in_an_empty_home(tmp_path):
    assert python(RUN_A_GRAPH, HOME=str(tmp_path)) == "[-1.]"
    assert list(tmp_path.iterdir()) == []


class BusyHub(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.server.asked += 1
        self.send_response(429 if self.server.asked == 1 else 200)
        headers = {"Retry-After": 0, "Content-Length": 2, "ETag": '"e"', "X-Repo-Commit": "a" * 40}
        for name, value in headers.items():
            self.send_header(name, str(value))
        self.end_headers()

    def do_GET(self):
        self.do_HEAD()
        self.wfile.write(b"ok")

    def log_message(self, *_):
        pass


def test_one_429_from_the_hub_is_not_fatal(tmp_path):
    code = "from recs_cli.networks.hub import download; print(download('a/b', 'f', 'main', ''))"
    with HTTPServer(("127.0.0.1", 0), BusyHub) as server:
        server.asked = 0
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        path = python(
            code, HOME=str(tmp_path), HF_ENDPOINT=f"http://127.0.0.1:{server.server_port}"
        )
        server.shutdown()
    assert Path(path).read_text() == "ok"
