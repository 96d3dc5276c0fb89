"""Brings the content of a stored config file up to date with the table in `retired`."""

from collections.abc import Iterator, Mapping
from typing import Any

from recs_cli.core.errors import UsageError
from recs_cli.core.keys import normalised_key
from recs_cli.core.retired import CHANGES, Change, Renamed, RenamedValues, Retired

_TRUTH = {"yes": "true", "on": "true", "no": "false", "off": "false"}
_EMPTY = ("", "~", "null", "none", "[]")


class ConfigWarning(UserWarning):
    """A config file names a parameter that was renamed or retired."""


def upgraded(content: Any, system: str) -> tuple[Any, list[str]]:
    """A config file's content with today's keys, and a note for each change that users must see."""
    changes = CHANGES.get(system, {})
    if not isinstance(content, Mapping):
        return content, []
    current: dict[str, Any] = {}
    renamed: dict[str, Any] = {}
    notes = []
    for key, value in _entries(content, changes):
        match changes.get(key):
            case Renamed(new_key):
                renamed[new_key] = value
                notes.append(f"{key} is now called {new_key}.")
            case Retired(default, reason):
                if _comparable(value) != _comparable(default):
                    notes.append(f"{key} is retired, and its value is not used. {reason}")
            case RenamedValues(values):
                current[key] = _with_renamed_values(value, values)
                if current[key] != value:
                    notes.append(f"{key}: {value} is now called {current[key]}.")
            case None:
                current[key] = value
    return renamed | current, notes


def refuse_retired(key: str, system: str) -> None:
    """Raise UsageError for a typed key that is gone, saying what took its place."""
    match CHANGES.get(system, {}).get(key):
        case Renamed(new_key):
            raise UsageError(f"{key} is now called {new_key}.")
        case Retired(_, reason):
            raise UsageError(f"{key} is retired. {reason}")


def _entries(
    tree: Mapping[Any, Any], changes: Mapping[str, Change], prefix: str = ""
) -> Iterator[tuple[str, Any]]:
    """Dotted keys and their values. Only the blocks that hold a changed key are opened."""
    for name, value in tree.items():
        key = prefix + normalised_key(name)
        affected = any(changed.startswith(f"{key}.") for changed in changes)
        if affected and isinstance(value, Mapping):
            yield from _entries(value, changes, f"{key}.")
        elif not (affected and _comparable(value) is None):
            yield key, value


def _with_renamed_values(value: Any, values: Mapping[str, Any]) -> Any:
    if isinstance(value, list):
        return [_with_renamed_values(each, values) for each in value]
    return values.get(str(value).strip().lower(), value)


def _comparable(value: Any) -> Any:
    """A value as it is compared, since YAML gives `0.50` or `yes` as text."""
    if isinstance(value, list | tuple) and value:
        return [_comparable(each) for each in value]
    word = str(value).strip().lower()
    try:
        return float(word)
    except ValueError:
        return None if word in _EMPTY else _TRUTH.get(word, word)
