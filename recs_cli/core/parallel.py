"""One way to run many jobs: in this process, on local cores, or on a Dask cluster."""

import os
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

from recs_cli.core.errors import DataError, missing_extra
from recs_cli.core.paths import started_in
from recs_cli.core.settings import Settings

Job = TypeVar("Job")
Result = TypeVar("Result")
_Pool = Iterator[tuple[Callable[..., Any], int]]  # how to submit a job, and how many run at once

_CONNECT_SECONDS = 10


def cores() -> int:
    """The number of cores that this process may use."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def run_jobs(
    work: Callable[[Job], Result], jobs: Iterable[Job], settings: Settings, threads: bool = False
) -> Generator[Result, None, None]:
    """Yield `work(job)` for each job, in order, with only a few jobs held at a time.

    With `threads`, for work that releases the GIL, local workers are threads and use every core
    unless `workers` says otherwise. Else they are processes, started only when asked for. `work`
    and the jobs must pickle.
    """
    workers = settings.workers or (cores() if threads else 1)
    if settings.cluster:
        pool = _cluster(settings.cluster)
    elif workers > 1:
        pool = _threads(workers) if threads else _processes(workers)
    else:
        yield from map(work, jobs)
        return
    with pool as (submit, width):
        running: deque[Any] = deque()
        for job in jobs:
            running.append(submit(work, job))
            if len(running) > 2 * width:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()


@contextmanager
def _threads(workers: int) -> _Pool:
    from concurrent.futures import ThreadPoolExecutor

    pool = ThreadPoolExecutor(workers)
    try:
        yield pool.submit, workers
    finally:
        pool.shutdown(cancel_futures=True)


@contextmanager
def _processes(workers: int) -> _Pool:
    from concurrent.futures import BrokenExecutor

    # Unlike the standard library's pool, loky's works from a notebook or an unguarded script.
    from joblib.externals.loky import ProcessPoolExecutor

    share = str(max(1, cores() // workers))
    limits = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), share)
    pool = ProcessPoolExecutor(workers, env=limits, initializer=_keep_worker)
    try:
        yield pool.submit, workers
    except BrokenExecutor:
        raise DataError("A worker died, most likely out of memory. Use fewer --workers.") from None
    finally:
        pool.shutdown(kill_workers=True)


def _keep_worker() -> None:
    """loky takes a worker that grows by 300 MB for a leak, and replaces it with a warning."""
    from joblib.externals.loky import process_executor

    process_executor._MAX_MEMORY_LEAK_SIZE = float("inf")  # the memo has a budget of its own


def _from_folder(folder: Path, work: Callable[[Job], Result], job: Job) -> Result:
    started_in.set(folder)
    return work(job)


@contextmanager
def _cluster(address: str) -> _Pool:
    import warnings

    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise missing_extra("--cluster", "cluster") from None
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise DataError(f"No Dask scheduler answers at {address}: {error}") from None

    # Jobs travel inside their tasks, so the scheduler can run them again when a worker dies.
    def submit(work: Callable[[Job], Result], job: Job) -> Any:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            return client.submit(_from_folder, Path.cwd(), work, job, pure=False)

    with client:
        try:
            client.wait_for_workers(1, timeout=_CONNECT_SECONDS)
        except TimeoutError:
            raise DataError(f"{address} has no workers. Start one: dask worker {address}") from None
        try:
            yield submit, sum(client.nthreads().values())
        except KilledWorker:
            raise DataError("One job killed several workers. Give them more memory.") from None
