"""Timing and reporting for the benchmark scripts.

Rivals get the same number of runs, in turns, so that a busy spell slows all of them. A figure is
the median of its runs.
"""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from rich.console import Console
from rich.table import Table

RECS = str(Path(sys.executable).with_name("recs"))
# A child's peak memory starts from its parent's, so a small process starts and times the command.
_LAUNCHER = """
import os, sys, time
began = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawnp(sys.argv[1], sys.argv[1:], os.environ), 0)
print("", time.perf_counter() - began, usage.ru_maxrss,
      usage.ru_utime + usage.ru_stime, usage.ru_minflt, file=sys.stderr)
sys.exit(status != 0)
"""


class Timing(NamedTuple):
    seconds: float
    megabytes: float  # peak resident memory
    stdout: str
    cpu_seconds: float
    page_faults: int


def process(command: Sequence[Any], repeats: int = 1, **environment: str) -> Timing:
    """The median of some runs of a whole process. Keywords are environment variables."""
    return _median([_once(list(map(str, command)), environment) for _ in range(repeats)])


def first_run(command: Sequence[Any]) -> Timing:
    """One run of `recs` with an empty cache."""
    with tempfile.TemporaryDirectory() as cache:
        return process(command, RECS_CACHE_DIR=cache)


def in_turns(rivals: Mapping[str, Callable[[], Timing]], rounds: int) -> dict[str, Timing]:
    """Each rival's median run, of `rounds` in which every one of them runs once."""
    runs = [{name: run() for name, run in rivals.items()} for _ in range(rounds)]
    return {name: _median([each[name] for each in runs]) for name in rivals}


def ratios(timings: Mapping[str, Timing]) -> list[dict[str, Any]]:
    """Rows for `show`, with each time as a multiple of the first."""
    ours = next(iter(timings.values())).seconds
    return [
        {
            "": name,
            "seconds": run.seconds,
            "ratio": run.seconds / ours,
            "CPU seconds": run.cpu_seconds,
            "MB": round(run.megabytes),
            "page faults": run.page_faults,
        }
        for name, run in timings.items()
    ]


def _median(runs: list[Timing]) -> Timing:
    return sorted(runs)[len(runs) // 2]


def _once(command: list[str], environment: dict[str, str]) -> Timing:
    with tempfile.TemporaryFile() as out:
        launched = [sys.executable, "-S", "-c", _LAUNCHER, *command]
        done = subprocess.run(
            launched, stdout=out, stderr=subprocess.PIPE, env=os.environ | environment, check=False
        )
        if done.returncode:
            raise SystemExit(f"{' '.join(command)} failed:\n{done.stderr.decode()}")
        seconds, peak, cpu, faults = map(float, done.stderr.split()[-4:])
        out.seek(0)
        unit = 1 if sys.platform == "darwin" else 1024
        return Timing(seconds, peak * unit / 2**20, out.read().decode(), cpu, int(faults))


def call_seconds(function: Callable[[], Any], repeats: int = 3) -> float:
    """The seconds that the median of some calls takes."""
    times = []
    for _ in range(repeats):
        began = time.perf_counter()
        function()
        times.append(time.perf_counter() - began)
    return sorted(times)[len(times) // 2]


def show(title: str, rows: Sequence[Mapping[str, Any]]) -> None:
    keys = list(dict.fromkeys(key for row in rows for key in row))
    table = Table(*keys, title=title, title_justify="left", box=None)
    for row in rows:
        values = (row.get(key, "") for key in keys)
        table.add_row(*(f"{v:.3f}" if isinstance(v, float) else str(v) for v in values))
    Console(markup=False, width=160).print(table, "")
