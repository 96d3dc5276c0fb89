"""Finding photos: in folders and zips, and in the parts of a data set."""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from msgspec import Struct, field

from recs_cli.core.errors import DataError
from recs_cli.core.text import counted, first_few, fold, natural_key
from recs_cli.images.data.companions import (
    by_plain_name,
    is_bin_or_thumbnails,
    is_hidden,
    sidecar_of,
)
from recs_cli.storage.sources import existing, open_archive, stamp

MOST_FILES = 500_000
_SUFFIXES = (
    *(".jpg", ".jpeg", ".jpe", ".jfif", ".png", ".webp", ".heic", ".heif", ".hif", ".avif"),
    *(".tif", ".tiff", ".bmp", ".gif"),
)


class PhotoFile(NamedTuple):
    """Where one photo is."""

    file: str  # absolute: the photo, or the zip that holds it
    member: str  # its name in that zip
    path: str  # as the user would write it
    stamp: str  # changes whenever the file or its sidecar does
    sidecar: str = ""  # the name of a file beside it that says where and when it was taken


class Folder(Struct):
    """The photos under one folder, each with its path from there, in natural order."""

    name: str
    entries: list[tuple[list[str], PhotoFile]]
    notes: list[str] = field(default_factory=list)

    @property
    def photos(self) -> list[PhotoFile]:
        return [photo for _, photo in self.entries]

    def subfolders(self) -> dict[str, "Folder"]:
        """The folders directly inside this one that hold photos, by name."""
        found: dict[str, Folder] = {}
        for (first, *rest), photo in self.entries:
            if rest:
                if first not in found:
                    found[first] = Folder(f"{self.name}{os.sep}{first}", [])
                found[first].entries.append((rest, photo))
        return found

    def part(self, *names: str) -> "Folder | None":
        """The first subfolder with one of these names, in any letter case."""
        found = {name.lower(): folder for name, folder in self.subfolders().items()}
        return next((found[name] for name in names if name in found), None)

    def grouped(self, what: str) -> "Groups":
        """The photos by the subfolder that they lie in. `what` is what a subfolder stands for."""
        subfolders = self.subfolders()
        if not subfolders:
            raise DataError(
                f"{self.name} needs a folder for each {what}, such as "
                f"{self.name}{os.sep}NAME{os.sep}photo.jpg."
            )
        notes = list(self.notes)
        if loose := [parts[0] for parts, _ in self.entries if len(parts) == 1]:
            notes.append(f"Left out of {self.name}, as in no {what}'s folder: {first_few(loose)}.")
        pairs = [(photo, name) for name, folder in subfolders.items() for photo in folder.photos]
        return Groups(self.name, dict(pairs), notes)


class Groups(Struct):
    """Photos, each with the name of its folder: a style or a traveller."""

    name: str
    of: dict[PhotoFile, str]  # each photo's group
    notes: list[str] = field(default_factory=list)

    @property
    def names(self) -> list[str]:
        return list(dict.fromkeys(self.of.values()))

    def renamed(self, rename: Callable[[str], str | None]) -> "Groups":
        """The groups under new names. A group for which `rename` gives None is left out."""
        new = {name: rename(name) for name in self.names}
        of = {photo: name for photo, old in self.of.items() if (name := new[old])}
        return Groups(self.name, of, self.notes)

    def only(self, photos: Iterable[PhotoFile]) -> "Groups":
        """The groups, cut down to these photos."""
        return Groups(self.name, {photo: self.of[photo] for photo in photos}, self.notes)


def name_key(name: str) -> str:
    """What is compared when folder names are matched: `Open_Country` is `open country`."""
    return fold(name) or name


def find_photos(typed: str | Path, shown: str = "") -> Folder:
    """Every photo in a folder and its subfolders or in a zip, or the one photo named."""
    root = existing(typed)
    name = os.path.normpath(shown or root)
    locked: list[OSError] = []
    bins: set[str] = set()
    if root.is_dir():
        files = _on_disk(root.resolve(), name, locked.append, bins)
    elif root.suffix.lower() == ".zip":
        files = _in_zip(root.resolve(), name, bins)
    else:
        return Folder(name, [([root.name], _photo_file(root.resolve(), name, ""))])
    folder, skipped = Folder(name, []), Counter[str]()
    for parts, photo in files:
        if photo:
            folder.entries.append((parts, photo))
        else:
            skipped[Path(parts[-1]).suffix.lower() or "no extension"] += 1
    kinds = first_few([f"{count} {suffix}" for suffix, count in sorted(skipped.items())])
    if locked:
        named = first_few(sorted(f"{error.filename} ({error.strerror})" for error in locked))
        folder.notes.append(f"Cannot read the folder {named}.")
    if bins:
        named = first_few(sorted(bins))
        folder.notes.append(f"Passed over the bins and thumbnails in {name}: {named}.")
    if not folder.entries:
        if locked or bins:
            raise DataError(folder.notes[0] if locked else f"No photos. {folder.notes[0]}")
        found = f", only {kinds}" if skipped else ""
        raise DataError(f"{name} holds no photos (JPEG, PNG, WebP, HEIC, AVIF, TIFF){found}.")
    if skipped:
        folder.notes.append(
            f"Passed over {counted(skipped.total(), 'other file')} in {name}: {kinds}."
        )
    folder.entries.sort(key=lambda entry: [natural_key(part) for part in entry[0]])
    return folder


# Each file's path from the top folder, and its photo, or None for a file of another kind.
_Files = Iterator[tuple[list[str], PhotoFile | None]]


def _check_count(files: int, name: str) -> None:
    if files > MOST_FILES:
        raise DataError(f"{name} holds over {MOST_FILES:,} files. Name a folder inside it.")


def _on_disk(
    root: Path, name: str, unreadable: Callable[[OSError], None], bins: set[str]
) -> _Files:
    """The files under a folder. The names of bins and thumbnail folders are added to `bins`."""
    # Listing names is much quicker than looking at each file, so the limit is checked first.
    listing: dict[Path, list[str]] = {}
    count = 0
    for place, folders, files in os.walk(root, onerror=unreadable, followlinks=True):
        here = Path(place)
        bins.update(filter(is_bin_or_thumbnails, folders))
        folders[:] = [f for f in folders if not (is_hidden(f) or f in bins or _loops(here / f))]
        listing[here] = [file for file in files if not is_hidden(file)]
        count += len(listing[here])
        _check_count(count, name)
    for here, files in listing.items():
        inside = list(here.relative_to(root).parts)
        sidecars = _sidecars(files)
        for file in filter(is_photo, files):
            parts, path = [*inside, file], here / file
            shown = os.sep.join([name, *parts])  # noqa: PTH118 (Path would drop a leading ./)
            readable = path.is_file()  # not a dead link, nor a pipe
            yield parts, _photo_file(path, shown, sidecars.get(file, "")) if readable else None
        yield from (([*inside, file], None) for file in _others(files, sidecars))


def _photo_file(path: Path, shown: str, sidecar: str) -> PhotoFile:
    if sidecar and (beside := path.with_name(sidecar)).is_file():
        return PhotoFile(str(path), "", shown, stamp(path) + stamp(beside), sidecar)
    return PhotoFile(str(path), "", shown, stamp(path))


def _loops(folder: Path) -> bool:
    """Whether this is a link back to a folder that the walk came through."""
    if not folder.is_symlink():
        return False
    target = folder.resolve()
    return any(parent.resolve() == target for parent in folder.parents)


def _in_zip(archive: Path, name: str, bins: set[str]) -> _Files:
    """As `_on_disk`, for the members of a zip."""
    with open_archive(archive, name) as opened:
        members = [member for member in opened.namelist() if not member.endswith("/")]
    _check_count(len(members), name)
    paths = {member: list(PurePosixPath(member).parts) for member in members}
    paths = {
        member: parts for member, parts in paths.items() if parts and not any(map(is_hidden, parts))
    }
    bins.update(
        part for parts in paths.values() for part in parts[:-1] if is_bin_or_thumbnails(part)
    )
    paths = {member: parts for member, parts in paths.items() if bins.isdisjoint(parts[:-1])}
    # Zipping a folder puts that folder inside the zip. Without subfolders, it is itself a style.
    photos = [parts for member, parts in paths.items() if is_photo(member)]
    wrapped = len({parts[0] for parts in photos}) == 1 and max(map(len, photos)) > 2
    version = stamp(archive)
    by_folder: dict[str, dict[str, str]] = {}
    for member, parts in paths.items():
        by_folder.setdefault(member.rpartition("/")[0], {})[parts[-1]] = member
    for files in by_folder.values():
        sidecars = _sidecars(list(files))
        for file, member in files.items():
            if is_photo(file):
                names = (f"{name}/{member}", f"{version}:{member}", sidecars.get(file, ""))
                yield paths[member][wrapped:], PhotoFile(str(archive), member, *names)
        yield from ((paths[files[file]], None) for file in _others(files, sidecars))


def _sidecars(files: list[str]) -> dict[str, str]:
    """The sidecar of each photo among one folder's files."""
    beside = by_plain_name(file for file in files if not is_photo(file))
    return {file: sidecar_of(file, beside) for file in files if beside and is_photo(file)}


def _others(files: Iterable[str], sidecars: dict[str, str]) -> set[str]:
    return {file for file in files if not is_photo(file)} - set(sidecars.values())


def is_photo(name: str) -> bool:
    """Whether a file's name ends like a photo's."""
    return name.lower().endswith(_SUFFIXES)
