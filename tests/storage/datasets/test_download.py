import hashlib
import io
import json
import shutil
import ssl
import subprocess
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from msgspec.structs import replace

from recs_cli.core.errors import DataError
from recs_cli.storage import downloads
from recs_cli.storage.datasets.locate import locate
from recs_cli.storage.datasets.receipt import RECEIPT
from recs_cli.storage.datasets.registry import DATA_SETS


def zipped(**files):
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return content.getvalue()


ARCHIVE = zipped(**{"ml-100k/u.data": "1\t1\t5\t0\n", "ml-100k/u.item": "1|A|", "../../README": ""})


class Publisher(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        if self.path.startswith("/busy") and len(self.server.asked) < 3:
            _, _, status, pause = self.path.removesuffix(".zip").split("/")
            self.send_response(int(status))
            self.send_header("Retry-After", pause)
            return self.end_headers()
        body = ARCHIVE + b"!" * (self.path == "/altered.zip")
        self.send_response(404 if self.path == "/gone.zip" else 200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body[:50] if self.path == "/cut.zip" else body)
        return None

    def log_message(self, *_):
        pass


@pytest.fixture
def publisher(tmp_path, monkeypatch):
    """A loopback server that stands in for the publisher of ml-100k."""
    server = HTTPServer(("127.0.0.1", 0), Publisher)
    server.asked, server.url = [], f"http://127.0.0.1:{server.server_port}"
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()

    def serve(*paths):
        urls = tuple(server.url + path for path in paths)
        checksum = f"sha256:{hashlib.sha256(ARCHIVE).hexdigest()}"
        monkeypatch.setitem(
            DATA_SETS, "ml-100k", replace(DATA_SETS["ml-100k"], urls=urls, checksum=checksum)
        )
        return server

    monkeypatch.setenv("RECS_DATA_DIR", str(tmp_path / "data"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    yield serve
    server.shutdown()
    server.server_close()


def files(folder):
    found = (path for path in folder.rglob("*") if path.is_file() and path.name != RECEIPT)
    return sorted(str(path.relative_to(folder)) for path in found)


def test_a_set_downloads_once_shows_its_terms_and_stays_in_its_folder(publisher, tmp_path):
    server = publisher("/good.zip")
    first, second = locate("ml-100k", "movies"), locate("ML-100K", "movies")
    assert server.asked == ["/good.zip"]
    assert "Harper" in " ".join(first.notes) and first.path == second.path
    assert files(tmp_path) == ["data/ml-100k/u.data", "data/ml-100k/u.item"]


@pytest.mark.parametrize(
    ("path", "cause"),
    [("/cut.zip", "transfer failed"), ("/altered.zip", "checksum"), ("/gone.zip", "HTTP 404")],
)
def test_a_failed_download_installs_nothing_and_names_the_way_on(publisher, tmp_path, path, cause):
    publisher(path)
    with pytest.raises(DataError, match=f"{cause}.*\n.*recs data fetch ml-100k --from"):
        locate("ml-100k", "movies")
    assert files(tmp_path) == []


def test_a_mirror_follows_a_failure(publisher):
    server = publisher("/gone.zip", "/good.zip")
    assert (locate("ml-100k", "movies").path / "u.data").is_file()
    assert server.asked == ["/gone.zip", "/good.zip"]


def test_fetch_takes_an_address_an_archive_or_a_folder(publisher, recs, tmp_path):
    server = publisher("/gone.zip")
    (tmp_path / "copy.zip").write_bytes(ARCHIVE)
    (folder := tmp_path / "unpacked").mkdir()
    for name in ("u.data", "u.item"):
        (folder / name).write_text("mine")
    for origin in (f"{server.url}/good.zip", tmp_path / "copy.zip", folder):
        result = recs("data", "fetch", "ml-100k", "--from", origin)
        assert result.status == 0 and "GroupLens" in result.out
    assert (tmp_path / "data/ml-100k/u.data").read_text() == "mine"
    listed = recs("data", "list", "--json").rows
    assert [row["name"] for row in listed if row["installed"]] == ["ml-100k"]


def test_a_bad_copy_is_refused_and_the_installed_one_kept(publisher, recs, tmp_path):
    publisher("/good.zip")
    recs("data", "fetch", "ml-100k")
    (tmp_path / "other.zip").write_bytes(zipped(**{"u.data": "", "u.item": ""}))
    (tmp_path / "half").mkdir()
    (tmp_path / "half/u.data").write_text("")
    for origin, cause in (("other.zip", "checksum"), ("half", "no u.item"), ("nil", "not exist")):
        result = recs("data", "fetch", "ml-100k", "--from", tmp_path / origin)
        assert result.status == 1 and cause in result.err
    assert (tmp_path / "data/ml-100k/u.item").read_text() == "1|A|"


def test_clear_deletes_only_what_is_ours_and_asked_for(publisher, recs, tmp_path, monkeypatch):
    publisher("/good.zip")
    monkeypatch.setenv("RECS_CACHE_DIR", str(tmp_path / "home"))
    recs("movies", "--id", 50)
    (tmp_path / "home/movies").mkdir(parents=True, exist_ok=True)
    (tmp_path / "home/movies/holiday.mp4").write_text("not ours")
    recs("data", "fetch", "ml-100k")
    assert recs("data", "clear").status == 0
    assert files(tmp_path) == [
        "data/ml-100k/u.data",
        "data/ml-100k/u.item",
        "home/movies/holiday.mp4",
    ]
    recs("data", "clear", "ml-100k")
    assert files(tmp_path) == ["home/movies/holiday.mp4"]
    assert recs("data", "clear", "..").status == 2


@pytest.mark.parametrize(
    ("answer", "pauses"), [("429/7", [7, 7]), ("503/soon", [1, 2]), ("500/0", [0, 0])]
)
def test_a_busy_server_is_asked_again_when_it_says(publisher, monkeypatch, answer, pauses):
    monkeypatch.setattr(downloads.time, "sleep", (slept := []).append)
    publisher(f"/busy/{answer}.zip")
    assert (locate("ml-100k", "movies").path / "u.data").is_file()
    assert slept == pauses


def test_a_long_wait_is_not_sat_out_and_each_address_gets_its_cause(publisher):
    publisher("/busy/429/3600.zip", "/gone.zip")
    with pytest.raises(DataError, match=r"HTTP 429, Retry-After: 3600; nor .*gone.zip: HTTP 404"):
        locate("ml-100k", "movies")


def test_a_set_that_its_publisher_updates_says_so_on_a_mismatch(publisher, monkeypatch):
    urls = (publisher().url + "/good.zip",)
    name = "ml-latest-small"
    monkeypatch.setitem(DATA_SETS, name, replace(DATA_SETS[name], urls=urls))
    with pytest.raises(DataError, match="publisher has most likely updated"):
        locate(name, "movies")


@pytest.mark.skipif(not shutil.which("openssl"), reason="needs openssl")
def test_a_bad_certificate_is_named(tmp_path, monkeypatch):
    pem = tmp_path / "server.pem"
    command = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost"
    subprocess.run([*command.split(), "-keyout", pem, "-out", pem], check=True, capture_output=True)
    (context := ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)).load_cert_chain(pem)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Publisher) as server:
        server.socket = context.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.handle_request, daemon=True).start()
        with pytest.raises(DataError, match=r"certificate is not trusted: self.signed"):
            downloads.remote_size(f"https://127.0.0.1:{server.server_port}/a.zip")


def test_files_that_no_install_wrote_are_never_deleted_or_replaced(publisher, recs, tmp_path):
    publisher("/good.zip")
    (folder := tmp_path / "data/ml-100k").mkdir(parents=True)
    (folder / "u.data").write_text("mine")
    assert "would replace" in recs("data", "fetch", "ml-100k").err
    (folder / "u.item").write_text("mine too")
    assert "no record" in recs("data", "clear", "ml-100k").err
    assert files(folder) == ["u.data", "u.item"]

    shutil.rmtree(folder)
    recs("data", "fetch", "ml-100k")
    (folder / "README-mine.txt").write_text("notes")
    (folder / "u.item").write_text("edited")
    recs("data", "clear", "ml-100k")
    assert sorted(path.name for path in folder.iterdir()) == ["README-mine.txt", "u.item"]


def test_a_set_of_format_version_1_is_cleared(real_data, recs, tmp_path, monkeypatch):
    shutil.copytree(real_data("ml-100k"), tmp_path / "ml-100k", ignore=shutil.ignore_patterns(".*"))
    monkeypatch.setenv("RECS_DATA_DIR", str(tmp_path))
    assert recs("data", "clear", "ml-100k").status == 0
    assert list(tmp_path.iterdir()) == []


def test_clear_lists_a_set_only_if_it_deleted_some_of_it(publisher, recs, tmp_path):
    def cleared():
        report = json.loads(recs("data", "clear", "ml-100k", "ML-100K", "--json").out)
        return [row["name"] for row in report["results"]], " ".join(report["notes"])

    publisher("/good.zip")
    assert "Unknown data set or kept city 'porto'" in recs("data", "clear", "porto").err
    assert cleared() == ([], "ml-100k is not installed.")
    recs("data", "fetch", "ml-100k")
    (tmp_path / "data/ml-100k/u.item").write_text("edited")
    for expected in (["ml-100k"], []):
        deleted, notes = cleared()
        assert deleted == expected
        assert "Kept the files" in notes
