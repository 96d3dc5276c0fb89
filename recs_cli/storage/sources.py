"""Users' files wherever they lie: alone, in a folder or in a zip, which is read in place."""

import hashlib
import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, TYPE_CHECKING, TypeAlias

from recs_cli.core.errors import DataError
from recs_cli.core.paths import user_path
from recs_cli.storage.guard import note_input

if TYPE_CHECKING:
    import zipfile

Source: TypeAlias = "Path | zipfile.Path"

# Delimited text (with MovieLens's and RecBole's endings), workbooks and Parquet.
TABLE_SUFFIXES = (
    *(".csv", ".tsv", ".txt", ".dat", ".data", ".inter", ".item"),
    *(".xlsx", ".xls", ".ods", ".parquet"),
)
_LARGEST_GROWTH = 8 << 30  # bytes that a zip may gain when unpacked; its own size has no limit
_HASHED = 8 << 20  # up to this size a file is known by its content
_FOLDER_DEPTH = 2
_MOST_FILES = 10_000


def is_table(name: str) -> bool:
    """Whether a file's name ends as those of the tables that we read do, gzipped or not."""
    return name.lower().removesuffix(".gz").endswith(TABLE_SUFFIXES)


def existing(path: str | Path) -> Path:
    found = user_path(path)
    if not os.path.exists(found):  # noqa: PTH110 (Path.exists raises on a name that is too long)
        raise DataError(f"{path} does not exist.")
    return found


def files_in(path: Path) -> list[Source]:
    """The files of a zip, or of a folder and its near subfolders, shallowest first; or the file."""
    if path.is_dir():
        return list(_walk(path))
    if path.suffix.lower() != ".zip":
        return [path]
    import zipfile

    archive = open_archive(path)
    names = [name for name in archive.namelist() if not name.endswith("/")]
    visible = [name for name in names if not any(map(_hidden, name.split("/")))]
    return [
        zipfile.Path(archive, name) for name in sorted(visible, key=lambda n: (n.count("/"), n))
    ]


def open_archive(file: Path | IO[bytes], name: str = "") -> "zipfile.ZipFile":
    """A zip whose declared size is within the limit. Reading it can't exceed what it declares."""
    import zipfile

    try:
        archive = zipfile.ZipFile(file)
    except zipfile.BadZipFile:
        raise DataError(f"{name or file} is damaged: it is not a whole zip archive.") from None
    members = archive.infolist()
    size, packed = sum(m.file_size for m in members), sum(m.compress_size for m in members)
    # Tables shrink 5 to 20 times. A large file that shrank 200 times is filler.
    if size > min(packed + _LARGEST_GROWTH, max(200 * packed, 64 << 20)):
        raise DataError(
            f"{name or file} unpacks to {size / 2**20:,.0f} MB. The limit is "
            f"200 times its size, and {_LARGEST_GROWTH >> 30} GB more than it. Unpack it yourself."
        )
    if any(member.flag_bits & 1 for member in members):
        raise DataError(f"{name or file} has a password. Unpack it yourself.")
    return archive


def size_of(source: Source) -> int:
    if isinstance(source, Path):
        return source.stat().st_size
    return int(source.root.getinfo(source.at).file_size)


@contextmanager
def reading(source: Source) -> Iterator[IO[bytes]]:
    """The file's bytes, unpacked if it ends in .gz. Any failure to read becomes a DataError."""
    import gzip
    import zipfile
    import zlib

    note_input(source if isinstance(source, Path) else str(source.root.filename))
    try:
        with source.open("rb") as file:
            yield gzip.open(file) if source.name.lower().endswith(".gz") else file  # type: ignore[misc]  # noqa: SIM115
    except (OSError, EOFError, NotImplementedError, zlib.error, zipfile.BadZipFile) as error:
        cause = getattr(error, "strerror", None) or error
        raise DataError(f"Cannot read {source}: {cause}.") from None


def fingerprint(path: Path) -> str:
    """Changes whenever a file does, or any file of a folder, even within one clock tick.

    The file counts as an input of the run, though the cache may spare reading it.
    """
    if path.is_dir():
        return " ".join(map(fingerprint, _walk(path)))
    note_input(path)
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):  # a pipe can be read once, and is never the same
            return os.urandom(16).hex()
        with path.open("rb") as file:
            if status.st_size <= _HASHED:
                return f"{path}:{hashlib.sha256(file.read()).hexdigest()}"
    except OSError as error:
        raise DataError(f"Cannot read {path}: {error.strerror}.") from None
    return stamp(path)


def stamp(path: Path) -> str:
    """A fingerprint that does not open the file, for large files or very many."""
    note_input(path)
    status = path.stat()
    return f"{path}:{status.st_ino}:{status.st_size}:{status.st_mtime_ns}:{status.st_ctime_ns}"


def _walk(folder: Path) -> list[Path]:
    """The visible files of a folder and of its subfolders to `_FOLDER_DEPTH`, shallowest first."""
    files: list[Path] = []
    level = [folder]
    for _ in range(_FOLDER_DEPTH + 1):
        deeper: list[Path] = []
        for parent in level:
            for name in sorted(os.listdir(parent)):  # noqa: PTH208 (texts sort far sooner)
                if _hidden(name):
                    continue
                if (entry := parent / name).is_file():
                    files.append(entry)
                elif entry.is_dir():
                    deeper.append(entry)
                if len(files) + len(deeper) > _MOST_FILES:
                    raise DataError(
                        f"{folder} holds over {_MOST_FILES:,} files. Name the data's own folder."
                    )
        level = deeper
    return files


def _hidden(name: str) -> bool:
    """Files that macOS, editors and Excel leave beside the real ones."""
    return name.startswith((".", "~$", "__MACOSX"))
