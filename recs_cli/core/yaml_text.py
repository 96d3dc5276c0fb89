"""Reads YAML with every scalar as text. PyYAML is slow to import, so import this where needed."""

from contextlib import suppress
from pathlib import Path
from typing import Any, ClassVar

import msgspec
import yaml
from yaml import YAMLError

from recs_cli.core.errors import DataError, UsageError
from recs_cli.core.text import guess_encoding

_LARGEST_FILE = 1 << 20


class _TextLoader(getattr(yaml, "CSafeLoader", yaml.SafeLoader)):  # type: ignore[misc]
    """Leaves scalars as text, so that a parameter's type decides what `NO`, `007` or `1e-3` is."""

    yaml_implicit_resolvers: ClassVar[dict[str, Any]] = {}

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> Any:
        # YAML would keep the last of two blocks with one name, and drop the first in silence.
        keys = [str(key.value) for key, _ in node.value]
        if len(set(keys)) < len(keys):
            raise UsageError(f"'{max(keys, key=keys.count)}' is set twice. Keep one.")
        return super().construct_mapping(node, deep)


def parse(text: str | bytes) -> Any:
    """Nested dicts and lists of strings. Raises YAMLError."""
    return yaml.load(text, _TextLoader)


def read_config(path: Path) -> Any:
    """The content of a user's config file, in YAML or JSON."""
    try:
        with path.open("rb") as file:
            data = file.read(_LARGEST_FILE + 1)
    except OSError as error:
        raise DataError(f"Cannot read the config file {path}: {error.strerror}.") from None
    if len(data) > _LARGEST_FILE:
        raise DataError(f"{path} is over 1 MB, the limit for a config file.")
    try:
        text = data.decode(guess_encoding(data))
        with suppress(msgspec.DecodeError):  # saved `params`: YAML 1.1 can't read all of JSON
            return msgspec.json.decode(text)
        return parse(text.replace("\xa0", " ")) or {}
    except (YAMLError, UnicodeError) as error:
        mark = getattr(error, "problem_mark", None)
        place = f", line {mark.line + 1}, column {mark.column + 1}" if mark else ""
        raise DataError(
            f"{path}{place} is not valid YAML: {getattr(error, 'problem', None) or error}. "
            "Write 'key: value' lines, indented with spaces, not tabs."
        ) from None
