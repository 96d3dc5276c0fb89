"""Array work in threads, while the calling thread goes on with Python.

Threads do best when BLAS starts none of its own and the GIL changes hands often. Both are settings
of the whole process, so they hold only while a caller waits for a result, and never across a
`yield`: a half-read batch leaves the host program as it was.
"""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import ContextDecorator, ExitStack, closing, contextmanager
from functools import lru_cache
from threading import Lock
from typing import Any

from msgspec.structs import replace

from recs_cli.core.parallel import Job, Result, run_jobs
from recs_cli.core.settings import Settings

# A thread needs the GIL between any two array calls, and by default waits 5 ms for it.
_SWITCH_SECONDS = 0.0002
_END: Any = object()


class ProcessSetting(ContextDecorator):
    """A change to the process that lasts while any thread is inside a `with` block of it."""

    def __init__(self, change: Callable[[], Any]) -> None:
        self._change, self._undo, self._users, self._lock = change, ExitStack(), 0, Lock()

    def __enter__(self) -> None:
        with self._lock:
            if not self._users:
                self._undo.enter_context(self._change())
            self._users += 1

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._users -= 1
            if not self._users:
                self._undo.close()


def _limit_blas() -> Any:
    return _thread_pools(len(sys.modules)).limit(limits=1, user_api="blas")


@lru_cache(1)
def _thread_pools(_module_count: int) -> Any:
    """Finding them takes milliseconds, so it is done again only after an import."""
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()


@contextmanager
def _switch_often() -> Iterator[None]:
    usual = sys.getswitchinterval()
    sys.setswitchinterval(_SWITCH_SECONDS)
    try:
        yield
    finally:
        sys.setswitchinterval(usual)


# For small products, or one on every core: there BLAS's own threads would only spin.
serial_blas = ProcessSetting(_limit_blas)
_frequent_switches = ProcessSetting(_switch_often)


def in_threads(
    work: Callable[[Job], Result], jobs: Iterable[Job], settings: Settings
) -> Iterator[Result]:
    """Yield `work(job)` for each job, in order.

    Never on a cluster: these jobs share matrices that cost more to send than to multiply.
    """
    listed = list(jobs)
    if len(listed) < 2:
        yield from map(work, listed)
        return
    with closing(run_jobs(work, listed, replace(settings, cluster=None), threads=True)) as results:
        while True:
            with _frequent_switches, serial_blas:
                result = next(results, _END)
            if result is _END:
                return
            yield result


def one_ahead(items: Iterator[Result]) -> Iterator[Result]:
    """The same items, each made in a thread while the one before it is in use."""
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(1) as pool:
        coming = pool.submit(next, items, _END)
        while (item := coming.result()) is not _END:
            coming = pool.submit(next, items, _END)
            yield item
