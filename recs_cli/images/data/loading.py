"""Which folders a run uses: those named by options, then the parts of the data set."""

from pathlib import Path
from typing import Literal

from msgspec import Struct

from recs_cli.core.errors import DataError
from recs_cli.core.paths import bundled
from recs_cli.core.report import Row
from recs_cli.core.text import printable
from recs_cli.images.data.folders import Folder, Groups, PhotoFile, find_photos
from recs_cli.images.settings import Settings
from recs_cli.storage.datasets.locate import locate

MOST_EXAMPLES = 10_000  # the SVM holds a kernel value for every pair of them

Role = Literal["gallery", "albums", "labelled", "test"]
# The names that each part may have in a data set, and what its subfolders stand for.
_PARTS: dict[Role, tuple[tuple[str, ...], str]] = {
    "gallery": (("gallery", "train"), "style"),
    "albums": (("albums", "users", "travellers"), "traveller"),
    "labelled": (("labelled", "labeled"), "style"),
    "test": (("test",), "class"),
}


class Sources(Struct):
    """The folders of one run. Any of them may be missing."""

    name: str
    gallery: Groups | None  # example photos, by style
    albums: Groups | None  # photos by traveller
    labelled: Groups | None  # a few of the user's own photos, by style
    test: Groups | None  # photos by their true class

    @property
    def sample_gallery(self) -> bool:
        """Whether the gallery is the bundled one, whose pictures are simulated."""
        return bool(self.gallery and _in_sample(next(iter(self.gallery.of))))

    def data(self, photos: list[PhotoFile]) -> Row:
        """The report's `data`, for a run on these photos."""
        return {
            "name": printable(self.name),
            "simulated": self.sample_gallery or _in_sample(photos[0]),
        }


def open_sources(
    settings: Settings, own_photos: str | None, default_role: Role, test: str | None = None
) -> Sources:
    """Find the folders that the settings name.

    Args:
        settings: Its `gallery`, `peers` and `labelled` replace those parts of its `data`.
        own_photos: A name for the user's photos, if the run is about them. The sample is then
            left out, because its simulated pictures can't classify real ones.
        default_role: The part that a data set is taken for if it has none of the usual ones.
        test: A folder that replaces the data set's test photos.
    """
    typed: dict[Role, str | None] = {
        "gallery": settings.gallery,
        "albums": settings.peers,
        "labelled": settings.labelled,
        "test": test,
    }
    data = locate(settings.data, settings.system)
    folders: dict[Role, Folder] = {}
    if not (data.sample and own_photos):
        whole = find_photos(data.path, data.name)
        folders = _parts(whole) or {default_role: whole}
    if settings.gallery and data.sample:
        folders.pop("labelled", None)  # its styles are those of the sample's gallery
    folders |= {role: _named(path, role) for role, path in typed.items() if path}
    groups = {role: folder.grouped(_PARTS[role][1]) for role, folder in folders.items()}
    for examples in filter(None, (groups.get("gallery"), groups.get("labelled"))):
        if len(examples.of) > MOST_EXAMPLES:
            raise DataError(
                f"{examples.name} holds {len(examples.of):,} photos, and the limit for examples "
                f"is {MOST_EXAMPLES:,}. A few hundred of each style are plenty."
            )
    return Sources(
        own_photos if own_photos and data.sample else data.name, *map(groups.get, _PARTS)
    )


def _named(path: str, role: Role) -> Folder:
    """The folder that an option names or, if that is a whole data set, its part for this role."""
    whole = find_photos(path)
    parts = _parts(whole)
    return parts.get(role, whole) if len(parts) > 1 else whole


def _parts(whole: Folder) -> dict[Role, Folder]:
    """A data set's parts. A `train` or `gallery` that holds only photos is a style like others."""
    parts = {role: part for role, (names, _) in _PARTS.items() if (part := whole.part(*names))}
    return parts if any(part.subfolders() for part in parts.values()) else {}


def _in_sample(photo: PhotoFile) -> bool:
    return Path(photo.file).is_relative_to(bundled("sample_data").resolve())
