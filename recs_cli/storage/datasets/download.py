"""Installs a named data set from its publisher, another address, an archive or a folder."""

import hashlib
import shutil
import tempfile
from filecmp import cmp
from fnmatch import fnmatchcase
from pathlib import Path

from recs_cli.core.errors import DataError
from recs_cli.core.progress import Progress
from recs_cli.storage.datasets.receipt import is_installed_file, write_receipt
from recs_cli.storage.datasets.registry import DataSet
from recs_cli.storage.downloads import DownloadError, download
from recs_cli.storage.sources import Source, existing, files_in, reading

_LARGEST_DOWNLOAD = 10**9  # bytes


def install(data: DataSet, origin: str | None, progress: Progress) -> None:
    """Put a checked copy in the data folder. A failure leaves an earlier copy as it was."""
    root = data.folder.parent
    try:
        root.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".fetch-", dir=root) as scratch:
            # Only the name of a member is used, so that none can land outside the folder.
            staged = Path(scratch, "new")
            staged.mkdir()
            for name, source in _files(data, origin, Path(scratch), progress).items():
                with reading(source) as content, (staged / name).open("wb") as copy:
                    shutil.copyfileobj(content, copy)
            _refuse_to_replace_own_files(staged, data)
            write_receipt(staged, data.folder)
            _move_in(staged, data.folder)
    except OSError as error:
        raise DataError(
            f"Cannot install {data.name} in {root}: {error.strerror or error}. "
            "Set RECS_DATA_DIR to another folder."
        ) from None


def _refuse_to_replace_own_files(staged: Path, data: DataSet) -> None:
    for file in staged.iterdir():
        there = data.folder / file.name
        if there.exists() and not (cmp(file, there, shallow=False) or is_installed_file(there)):
            raise DataError(
                f"Installing {data.name} would replace {there}, which recs has no record of "
                "writing. Move it away, or set RECS_DATA_DIR to another folder."
            )


def _move_in(staged: Path, folder: Path) -> None:
    """A new set appears all at once. Over an earlier copy, only its own files are replaced."""
    try:
        staged.rename(folder)
    except OSError:
        for file in staged.iterdir():
            file.replace(folder / file.name)


def _files(
    data: DataSet, origin: str | None, scratch: Path, progress: Progress
) -> dict[str, Source]:
    zipped = data.urls[-1].endswith(".zip")
    if origin is None or origin.startswith(("http://", "https://")):
        path = scratch / ("download.zip" if zipped else "download")
        _download(data, [origin] if origin else list(data.urls), path, progress)
    elif (path := existing(origin)).is_file() and not _matches(path, data.checksum):
        raise DataError(
            f"{origin} is not the publisher's copy of {data.name}: its checksum differs"
            f"{_changed_upstream(data)}. "
            "If you trust it, give --from the folder that holds its unpacked files."
        )
    if path.is_file() and not zipped:
        return {data.needs[0]: path}
    found: dict[str, Source] = {}
    for source in files_in(path):
        if data.keeps(source.name):
            found.setdefault(source.name, source)
    lacking = [need for need in data.needs if not any(fnmatchcase(name, need) for name in found)]
    if lacking:
        raise DataError(f"{origin or path} is not a copy of {data.name}: no {', '.join(lacking)}.")
    return found


def _matches(path: Path, checksum: str) -> bool:
    algorithm, _, expected = checksum.partition(":")
    with path.open("rb") as file:
        return hashlib.file_digest(file, algorithm).hexdigest() == expected


def _download(data: DataSet, urls: list[str], path: Path, progress: Progress) -> None:
    """Try each address in turn, until one gives the file with the right checksum."""
    failures = []
    for url in urls:
        try:
            download(url, path, f"Downloading {data.name}", progress, _LARGEST_DOWNLOAD)
        except DownloadError as error:
            failures.append(f"{url}: {error.cause}")
            continue
        if _matches(path, data.checksum):
            return
        failures.append(f"{url}: its checksum is wrong{_changed_upstream(data)}")
    raise DataError(
        f"Could not download {data.name} from {'; nor from '.join(failures)}.\n"
        f"With a copy of your own, run: recs data fetch {data.name} --from FOLDER"
    )


def _changed_upstream(data: DataSet) -> str:
    return ", so the publisher has most likely updated the set" if data.may_change else ""
