"""The dotted keys that name parameters, such as `plan.hours`."""

from collections.abc import Mapping
from typing import Any


def normalised_key(key: object) -> str:
    """A key as the settings spell it: `Max-Budget` is `max_budget`."""
    return str(key).strip().lower().replace("-", "_")


def by_dotted_key(tree: Mapping[str, Any], prefix: str = "") -> dict[str, Any]:
    """The values of nested dicts in one flat dict: `{"a": {"b": 1}}` gives `{"a.b": 1}`."""
    flat: dict[str, Any] = {}
    for name, value in tree.items():
        if isinstance(value, dict):
            flat |= by_dotted_key(value, f"{prefix}{name}.")
        else:
            flat[prefix + name] = value
    return flat
