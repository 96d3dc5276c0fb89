"""The one cache in memory, so that the runs of a sweep share data, splits and counts."""

import sys
from collections.abc import Callable, Hashable
from functools import wraps
from threading import Lock
from typing import Any, ParamSpec, TypeVar

import numpy as np
from msgspec import Struct
from msgspec.structs import asdict

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

BUDGET_BYTES = 400 << 20

_kept: dict[Any, tuple[Any, int]] = {}  # oldest first
_latest: dict[str, tuple[Hashable, Any]] = {}
_lock = Lock()  # a cluster's worker runs several jobs at once


def latest(kind: str, key: Hashable, build: Callable[[], Result]) -> Result:
    """What `build` returns, unless the last call for this kind had the same key.

    For something large of which one is in use at a time, such as a data set.
    """
    entry = _latest.get(kind)
    if entry is None or entry[0] != key:
        entry = None  # the old one is freed before the new one is built
        _latest.pop(kind, None)
        entry = _latest[kind] = key, build()
    result: Result = entry[1]
    return result


def memoised(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Like `functools.lru_cache`, but bounded in bytes, since results differ so much in size."""

    @wraps(function)
    def remembering(*arguments: Arguments.args, **named: Arguments.kwargs) -> Result:
        key = function, arguments, tuple(named.items())
        entry = _kept.get(key)
        if entry is None:
            result = function(*arguments, **named)
            entry = result, _bytes(result)
        with _lock:
            _kept.pop(key, None)
            _kept[key] = entry
            while len(_kept) > 1 and sum(size for _, size in _kept.values()) > BUDGET_BYTES:
                del _kept[next(iter(_kept))]
        return entry[0]

    return remembering


def _bytes(value: Any) -> int:
    if isinstance(value, np.ndarray):
        return value.nbytes
    if isinstance(value, Struct):  # its cached properties, if any, are in __dict__
        return _bytes(asdict(value) | getattr(value, "__dict__", {}))
    if isinstance(value, dict | list | tuple):
        return sum(map(_bytes, value.values() if isinstance(value, dict) else value))
    return sys.getsizeof(value)
