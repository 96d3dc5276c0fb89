"""Fixtures for all tests: private folders, the command line, and real data where it is present."""

import io
import json
import os
import subprocess
import sys
from dataclasses import dataclass

import pytest
from hypothesis import HealthCheck, settings
from requests.adapters import HTTPAdapter

from recs_cli.cli.main import execute
from recs_cli.core.paths import user_folder
from recs_cli.core.settings import Settings

REAL_DATA = user_folder("data")  # read before the fixtures below point the product elsewhere

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=100,
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.function_scoped_fixture],
)
settings.load_profile("seeded")


@dataclass
class Result:
    status: int
    out: str
    err: str

    @property
    def json(self):
        def refuse(constant):
            raise ValueError(f"{constant} is not strict JSON")

        assert self.out, self.err
        return json.loads(self.out, parse_constant=refuse)

    @property
    def rows(self):
        return self.json["results"]


@pytest.fixture(scope="session", autouse=True)
def private_folders(tmp_path_factory):
    """One cache for the whole run, and none of the user's own data, cache or config."""
    with pytest.MonkeyPatch.context() as patch:
        for kind in ("DATA", "CACHE", "CONFIG"):
            patch.setenv(f"RECS_{kind}_DIR", str(tmp_path_factory.mktemp(kind.lower())))
        for name in ("COLUMNS", "RECS_DEBUG", "FORCE_COLOR", "NO_COLOR"):
            patch.delenv(name, raising=False)
        yield


@pytest.fixture(scope="session", autouse=True)
def no_map_publishers():
    """Fails a test that would ask the real publishers of maps for anything."""
    send = HTTPAdapter.send

    def guarded(self, request, *arguments, **named):
        if any(host in request.url for host in ("bbbike.org", "geofabrik.de")):
            pytest.fail(f"A test asked for {request.url}")
        return send(self, request, *arguments, **named)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(HTTPAdapter, "send", guarded)
        yield


@pytest.fixture
def recs(capsys, monkeypatch):
    """Run a command line in this process: `recs("movies", "--id", 50, "--json").rows`."""

    def run(*arguments, stdin=""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin.encode())))
        capsys.readouterr()
        status = execute([str(argument) for argument in arguments])
        result = Result(status, *capsys.readouterr())
        assert "a fault in recs" not in result.err, result.err
        return result

    return run


@pytest.fixture(scope="session")
def recs_process():
    """Run a command line as a process of its own. Keywords are environment variables."""

    def run(*arguments, **environment):
        done = subprocess.run(
            [sys.executable, "-m", "recs_cli", *map(str, arguments)],
            env=os.environ | environment,
            capture_output=True,
            encoding="utf-8",
            check=False,
        )
        return Result(done.returncode, done.stdout, done.stderr)

    return run


@pytest.fixture(scope="session")
def real_data():
    """The folder of a real data set. Without it a test skips, or fails where CI installed it."""

    def find(name):
        if (REAL_DATA / name).exists():
            return REAL_DATA / name
        stop = (
            pytest.fail if name in os.environ.get("RECS_REQUIRE_DATA", "").split() else pytest.skip
        )
        return stop(f"{name} is not in the data folder (see docs/architecture.md)")

    return find


@pytest.fixture
def common():
    """Make the settings that all systems share, with some of them changed."""

    def make(**changes):
        blank = dict.fromkeys(Settings.__struct_fields__)
        return Settings(**blank | {"data": "sample", "seed": 0, "columns": {}} | changes)

    return make
