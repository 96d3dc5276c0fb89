"""Fetching one part of a model's weights, from a hub of our own on loopback."""

import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import huggingface_hub
import numpy as np
import pytest
from safetensors.numpy import save

from recs_cli.core.errors import DataError
from recs_cli.networks import weights

TENSORS = {
    name: np.random.default_rng(size).normal(size=size).astype(np.float32)
    for name, size in (("text.a", 9000), ("vision.a", 700), ("vision.b", 300))
}
FILE = save(TENSORS)


@pytest.fixture
def hub(monkeypatch, tmp_path):
    state = SimpleNamespace(sent=0, statuses=[])

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            first, last = map(int, self.headers["Range"].removeprefix("bytes=").split("-"))
            self.send_response(state.statuses.pop(0) if state.statuses else 206)
            self.send_header("Retry-After", "0")
            self.end_headers()
            state.sent += last + 1 - first
            self.wfile.write(FILE[first : last + 1])

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/file"
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        monkeypatch.setattr(huggingface_hub, "hf_hub_url", lambda *_, **__: url)
        monkeypatch.setattr(huggingface_hub, "cached_assets_path", lambda *_: tmp_path)
        monkeypatch.setattr(weights, "_PIECE", 1500)
        yield state
        server.shutdown()


def fetch(steps=None):
    told = [] if steps is None else steps
    return weights.download_part("o/m", "v1", "vision.", "Advice.", lambda *s: told.append(s))


def test_only_the_part_is_fetched_once_and_its_size_is_told_first(hub):
    hub.statuses, steps = [206, 206, 429], []
    found = weights.read_weights(fetch(steps), "vision.")
    assert found.keys() == {"a", "b"}
    assert all(np.array_equal(found[name], TENSORS[f"vision.{name}"]) for name in found)
    assert steps[0] == ("Downloading o/m (1 MB, once)", 0, 4000)
    sent = hub.sent
    fetch()
    assert hub.sent == sent < len(FILE) / 4


def test_a_failure_or_a_wrong_checksum_keeps_nothing(hub, monkeypatch, tmp_path):
    hub.statuses = [206, 206, 206, 404]
    with pytest.raises(DataError, match=r"\(HTTP 404.*Advice"):
        fetch()
    monkeypatch.setitem(weights._CHECKSUMS, ("v1", "vision."), "another")
    with pytest.raises(DataError, match="wrong checksum"):
        fetch()
    assert not list(tmp_path.iterdir())


def test_a_server_without_ranges_sends_the_whole_file(hub, monkeypatch):
    hub.statuses = [200]
    monkeypatch.setattr(weights, "download", lambda *_: "whole")
    assert fetch() == "whole"
