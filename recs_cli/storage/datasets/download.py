"""Installs a named data set from its publisher, another address, an archive or a folder."""

import shutil
import tempfile
from fnmatch import fnmatchcase
from pathlib import Path

from recs_cli.core.errors import DataError
from recs_cli.core.progress import Progress
from recs_cli.storage.datasets.registry import DataSet
from recs_cli.storage.sources import Source, existing, files_in, reading

_TIMEOUT_SECONDS = 30
_LARGEST_DOWNLOAD = 1 << 30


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
            _move_in(staged, data.folder)
    except OSError as error:
        raise DataError(
            f"Cannot install {data.name} in {root}: {error.strerror or error}. "
            "Set RECS_DATA_DIR to another folder."
        ) from None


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
            f"{origin} is not the publisher's copy of {data.name}: its checksum differs. "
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
    import pooch

    algorithm, _, expected = checksum.partition(":")
    return bool(pooch.file_hash(str(path), algorithm) == expected)


def _download(data: DataSet, urls: list[str], path: Path, progress: Progress) -> None:
    import pooch

    for url in urls:
        bar = _Bar(f"Downloading {data.name}", progress)
        try:
            pooch.HTTPDownloader(bar, 1 << 16, timeout=_TIMEOUT_SECONDS)(url, str(path), None)
        except (OSError, ValueError) as error:
            answer = getattr(error, "response", None)
            cause = f"HTTP {answer.status_code}" if answer is not None else "the transfer failed"
            cause = getattr(error, "strerror", None) or cause
            continue
        if _matches(path, data.checksum):
            return
        cause = "its checksum is wrong"
    raise DataError(
        f"Could not download {data.name} from {urls[0]}: {cause}.\n"
        f"With a copy of your own, run: recs data fetch {data.name} --from PATH"
    )


class _Bar:
    """The progress bar that pooch drives, passed on to our callback."""

    def __init__(self, label: str, progress: Progress) -> None:
        self.label, self.progress, self.total, self.done = label, progress, 0, 0
        progress(label, 0, None)

    def update(self, size: int) -> None:
        self.done += size
        if self.done > _LARGEST_DOWNLOAD:
            raise OSError(0, "it is larger than any of the data sets")
        self.progress(self.label, self.done, self.total or None)

    def reset(self) -> None:
        self.done = 0

    def close(self) -> None:
        self.progress(self.label, self.done, self.done)
