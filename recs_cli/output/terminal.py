"""Sends a report to stdout or a file, and notes, errors and progress to stderr."""

import errno
import os
import shutil
import sys
import textwrap
from pathlib import Path
from typing import IO, Any, Literal

from recs_cli.core.errors import UsageError
from recs_cli.core.report import Report
from recs_cli.core.text import printable
from recs_cli.output import formats
from recs_cli.storage.atomic import saving

Format = Literal["table", "json", "jsonl", "csv", "parquet", "excel"]

_BY_ENDING: dict[str, Format] = {
    ".json": "json",
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".csv": "csv",
    ".parquet": "parquet",
    ".pq": "parquet",
    ".xlsx": "excel",
}
# Endings that promise a format which --output does not write.
_BINARY_ENDINGS = """.xls .xlsm .xlsb .ods .feather .arrow .orc .avro .db .sqlite .pkl .npy .npz
    .gz .zip .bz2 .xz .zst .pdf .png .jpg .docx"""
_TEXT_ENDINGS = ".tsv .html .htm .xml .yaml .yml .svg .geojson .gpx .kml .ics"
_MOST_FAILURES = 20


def format_for(path: Path | None, asked: Format | None) -> Format:
    """The format that was asked for, or else the one that the file's ending names."""
    ending = path.suffix.lower() if path else ""
    named = _BY_ENDING.get(ending)
    if asked and named in ("parquet", "excel"):
        raise UsageError(f"--output {path} and --format {asked} disagree. Give one.")
    if ending in _BINARY_ENDINGS.split() or (ending in _TEXT_ENDINGS.split() and not asked):
        raise UsageError(
            f"--output does not write {ending} files. Use .csv, .json, .jsonl, .parquet, .xlsx, "
            "or .txt for the table."
        )
    return asked or named or "table"


class Terminal:
    """The streams of one command. Use it as a context, so that a progress bar is always cleared."""

    def __init__(self, quiet: bool) -> None:
        self.quiet = quiet
        self._bar: Any = None
        self._label = ""

    def __enter__(self) -> "Terminal":
        return self

    def __exit__(self, *_: object) -> None:
        self._clear()

    def progress(self, label: str, done: int, total: int | None) -> None:
        if self.quiet:
            return
        if not sys.stderr.isatty():
            # A log gets no bars, but does say when the network is used.
            if label != self._label and label.startswith("Downloading"):
                print_message(f"{label}...")
        elif done == total:
            self._clear()
        else:
            self._bar = self._bar or _started_bar(printable(label))
            self._bar.tasks[0].total = total
            self._bar.update(0, description=printable(label), completed=done)
        self._label = label

    def emit(self, report: Report, form: Format, output: Path | None) -> None:
        if output:
            with saving(output) as file:
                self._write(report, form, file, None, terminal=False)
        else:
            terminal = sys.stdout.isatty()
            sized = terminal or os.environ.get("COLUMNS", "").isdigit()
            width = max(20, shutil.get_terminal_size().columns) if sized else None
            self._write(report, form, sys.stdout.buffer, width, terminal)
        self._clear()
        if form != "json":
            if form != "table" and report.data["simulated"]:
                self.note("These results come from simulated data.")
            for note in report.notes:
                self.note(note)

    def failures(self, report: Report) -> None:
        self._clear()
        for failure in report.failures[:_MOST_FAILURES]:
            print_message(f"Error: {failure}")
        if rest := report.failures[_MOST_FAILURES:]:
            print_message(f"Error: and {len(rest):,} more. With --json, `notes` names them all.")

    def note(self, text: str) -> None:
        if not self.quiet:
            self._clear()
            print_message(f"Note: {text}")

    def _write(
        self, report: Report, form: Format, file: IO[bytes], width: int | None, terminal: bool
    ) -> None:
        def write(data: bytes) -> None:
            if terminal:
                self._clear()
            _write_all(file, data)

        if form == "table":
            from recs_cli.output.table import TableWriter

            TableWriter(write, width, terminal and not os.environ.get("NO_COLOR")).report(report)
        elif form in ("parquet", "excel"):
            from recs_cli.output import data_files

            getattr(data_files, f"write_{form}")(report, write)
        else:
            getattr(formats, f"write_{form}")(report, write)

    def _clear(self) -> None:
        if self._bar:
            self._bar.stop()
            self._bar = None


def _write_all(file: IO[bytes], data: bytes) -> None:
    try:
        while data:  # under PYTHONUNBUFFERED, a write may stop short in silence
            data = data[file.write(data) :]
        file.flush()
    except OSError as error:
        if sys.platform == "win32" and error.errno == errno.EINVAL:  # its word for a closed pipe
            raise BrokenPipeError from None
        raise


def print_message(message: str) -> None:
    """A message on stderr, wrapped at words for a terminal and whole for a log."""
    lines = [printable(line) for line in message.split("\n")]
    if sys.stderr.isatty():
        wrapper = textwrap.TextWrapper(
            shutil.get_terminal_size().columns,
            subsequent_indent="  ",
            break_long_words=False,
            break_on_hyphens=False,
        )
        lines = [wrapper.fill(line) for line in lines]
    print("\n".join(lines), file=sys.stderr)


def _started_bar(label: str) -> Any:
    from rich import progress
    from rich.console import Console

    bar = progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TimeElapsedColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
        redirect_stderr=False,
    )
    bar.add_task(label)
    bar.start()
    return bar
