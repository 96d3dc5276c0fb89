"""One run of a command: its settings from what was typed, and its report on the way out."""

import os
import warnings
from collections import deque
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, TypeVar

from recs_cli.cli.flags import Flag
from recs_cli.core.errors import DataError, UsageError
from recs_cli.core.keys import normalised_key
from recs_cli.core.progress import Progress
from recs_cli.core.report import Report
from recs_cli.core.settings import Settings, assignment
from recs_cli.core.upgrade import ConfigWarning
from recs_cli.output.terminal import Terminal, format_for, print_message
from recs_cli.storage.atomic import saving
from recs_cli.storage.guard import note_input, note_output

S = TypeVar("S", bound=Settings)

SCORE_TOO_LOW = 3
_OUTPUTS = ("--output", "--map", "--plot", "--save-best", "--export", "--report", "--save")


class Run:
    def __init__(self, flags: dict[Flag, Any], arguments: dict[str, Any]) -> None:
        self._flags = {flag: value for flag, value in flags.items() if _given(value)}
        self._arguments = arguments
        self._notes: dict[str, None] = {}  # about the config files
        self._files: list[tuple[Path, Callable[[Report], str | bytes]]] = []
        self.terminal = Terminal(quiet=bool(self.typed("--quiet")))
        self.progress: Progress = self.terminal.progress
        self.shortfalls: list[str] = []  # scores that missed --fail-under
        if self.typed("--json") and self.typed("--format") not in (None, "json"):
            raise UsageError(f"--json and --format {self.typed('--format')} disagree. Give one.")
        asked: Any = "json" if self.typed("--json") else self.typed("--format")
        self._format = format_for(self.typed("--output"), asked)
        if self.typed("--tiles") or self.typed("--tiles-credit"):
            from recs_cli.output.maps import check_tiles

            if not self.typed("--map"):
                raise UsageError("--tiles is the background of a map. Give --map FILE.html too.")
            check_tiles(self.typed("--tiles") or "")

    def typed(self, option: str) -> Any:
        """The value given for one of the command's flags, or None."""
        return next((value for flag, value in self._flags.items() if flag.option == option), None)

    def assignments(self, option: str) -> dict[str, str]:
        """The KEY=VALUE pairs typed for a repeatable option. A key may have only one value."""
        pairs: dict[str, str] = {}
        spellings: dict[str, str] = {}
        for text in self.typed(option) or ():
            key, value = assignment(text, option)
            key = spellings.setdefault(normalised_key(key), key)
            if pairs.setdefault(key, value) != value:
                raise UsageError(f"{option} gives {key} twice: {pairs[key]} and {value}. Keep one.")
        return pairs

    def settings(self, kind: type[S], overrides: dict[str, Any] | None = None) -> S:
        """The layered settings: files, then --set, then flags, then the command's `overrides`."""
        layered = self.assignments("--set")
        for flag, value in self._flags.items():
            if flag.key:
                layered.pop(flag.key, None)
                layered[flag.key] = value
        with warnings.catch_warnings(record=True, action="always", category=ConfigWarning) as seen:
            settings = kind.load(layered | (overrides or {}), config=self.typed("--config"))
        self._notes |= dict.fromkeys(str(warning.message) for warning in seen)
        self._check_outputs(settings)
        return settings

    def also_write(self, path: Path | None, render: Callable[[Report], str | bytes]) -> None:
        """Have the finished report written to `path` too, if there is one."""
        if path:
            self._files.append((path, render))

    def finish(self, report: Report) -> int:
        """Write the report and its files, and return the exit status."""
        report.notes += self._notes
        if page := self.typed("--map"):
            from recs_cli.output.maps import map_page

            tiles, credit = (self.typed(option) or "" for option in ("--tiles", "--tiles-credit"))
            self.also_write(page, lambda report: map_page(report, tiles, credit))
        if self._files and not report.live:
            report.collect()
        try:
            self.terminal.emit(report, self._format, self.typed("--output"))
        except BrokenPipeError:  # the reader, such as `head`, has all that it wants
            if report.live and (self._files or self.typed("--fail-under")):
                deque(report.results, 0)  # but files and thresholds need the rest of a sweep
        self._write_files(report)
        self.terminal.failures(report)
        for problem in self.shortfalls:
            print_message(f"Failed: {problem}.")
        return SCORE_TOO_LOW if self.shortfalls else 1 if report.failures else 0

    def _write_files(self, report: Report) -> None:
        for path, render in self._files:
            content = render(report)
            with saving(path) as file:
                file.write(content.encode() if isinstance(content, str) else content)
            self.terminal.note(f"Wrote {path}.")

    def _check_outputs(self, settings: Settings) -> None:
        """Refuse, before any long work, a file that can't be written or that the run names."""
        given = {flag.option: value for flag, value in self._flags.items()}
        given |= {f"--{name.replace('_', '-')}": value for name, value in self._arguments.items()}
        outputs = {option: given.pop(option) for option in _OUTPUTS if given.get(option)}
        for path in outputs.values():
            if path.is_dir() or not path.resolve().parent.is_dir():
                cause = "it is a folder" if path.is_dir() else "its folder does not exist"
                raise DataError(f"Cannot write {path}: {cause}.")
            note_output(path)
        if len({path.resolve() for path in outputs.values()}) < len(outputs):
            raise UsageError(f"Give {' and '.join(outputs)} a file each.")
        if not outputs and "--export-splits" not in given:
            return
        # --save-best may update a config in place. What workers read is known here only by name.
        configs = settings.files(given.pop("--config", None))
        best = outputs.get("--save-best")
        kept = [path for path in configs if not (best and best.exists() and path.samefile(best))]
        for text in _texts([given, settings.params(), kept]):
            note_input(os.path.expanduser(text))  # noqa: PTH111 (most texts are no path at all)


def _given(value: Any) -> bool:
    return value is not None and value is not False and value != []


def _texts(value: Any) -> Iterator[str]:
    """Every string or path inside nested lists and dicts."""
    if isinstance(value, dict | list | tuple):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from _texts(inner)
    elif isinstance(value, str | Path):
        yield str(value)
