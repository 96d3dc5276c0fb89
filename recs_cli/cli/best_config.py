"""`--save-best`: the winning parameters as a config file, without losing what it already holds."""

import io
import warnings
from collections.abc import MutableMapping
from pathlib import Path
from typing import Any

import yaml

from recs_cli.core.errors import UsageError
from recs_cli.core.evaluation.experiment import TEST_KEYS, Choice
from recs_cli.core.keys import by_dotted_key, normalised_key
from recs_cli.core.settings import Settings
from recs_cli.core.text import guess_encoding
from recs_cli.core.upgrade import ConfigWarning

_HEADING = "# Best on validation data:"


def check_target(path: Path, config_files: list[Path]) -> None:
    """Refuse to replace a file, unless it is an earlier winner or a config that will be updated."""
    if path.is_file() and not is_among(path, config_files):
        with path.open("rb") as file:
            start = file.read(len(_HEADING))
        if start.strip() and start != _HEADING.encode():
            raise UsageError(
                f"--save-best would erase what {path} holds. To update it in place, add "
                f"--config {path}; or name another file."
            )


def is_among(path: Path, files: list[Path]) -> bool:
    return path.is_file() and any(path.samefile(file) for file in files)


def config_text(settings: Settings, best: Choice, path: Path, config: Path | None) -> str:
    """What to write to `path`: the winners, and whatever else this run changed.

    If the run read `path` as a config, its other settings and its comments stay.
    """
    kind = type(settings)
    in_place = is_among(path, kind.files(config))
    with warnings.catch_warnings(action="ignore", category=ConfigWarning):  # already noted
        base = kind.load(config=path if in_place else None)
    chosen = settings.change(best.overrides)
    not_saved: tuple[str, ...] = ("workers", "cluster", "evaluate.sweep", "evaluate.methods")
    if is_among(path, kind.files()):  # every run reads this one, so the test must not stay in it
        not_saved += TEST_KEYS
    before = by_dotted_key(base.params())
    changes = {
        key: value
        for key, value in by_dotted_key(chosen.params()).items()
        if value != before.get(key)
        and not any(f"{key}.".startswith(f"{prefix}.") for prefix in not_saved)
    }
    changes |= {key: chosen.value(key) for key in best.overrides}
    if in_place:
        return _updated(path, changes)
    tree: dict[str, Any] = {}
    for key, value in changes.items():
        _assign(tree, key, value)
    heading = f"{_HEADING} {best.metric} {best.value:.4f}\n"
    return heading + yaml.safe_dump(tree, sort_keys=False, allow_unicode=True)


def _updated(path: Path, changes: dict[str, Any]) -> str:
    from ruamel.yaml import YAML  # unlike PyYAML, it keeps comments and layout

    editor, data = YAML(), path.read_bytes()
    editor.preserve_quotes = True
    text = data.decode(guess_encoding(data)).replace("\xa0", " ")
    if text.startswith(_HEADING):  # that score is no longer this file's
        text = text.partition("\n")[2]
    tree = editor.load(text)
    edited = io.StringIO()
    if not tree:  # only comments, which the editor would drop
        tree = {}
        edited.write(f"{text}\n")
    for key, value in changes.items():
        _assign(tree, key, value)
    editor.dump(tree, edited)
    return edited.getvalue()


def _assign(tree: MutableMapping[Any, Any], key: str, value: Any) -> None:
    """Set a dotted key, under the spelling that the file already has for it."""
    names = {normalised_key(name): name for name in tree}
    block, dot, rest = key.partition(".")
    if key in names or not dot:
        tree[names.get(key, key)] = value
        return
    name = names.get(block, block)
    if not isinstance(tree.get(name), MutableMapping):
        tree[name] = {}
    _assign(tree[name], rest, value)
