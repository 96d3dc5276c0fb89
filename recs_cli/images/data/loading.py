"""Which folders a run uses: those named by options, then the parts of the data set."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from recs_cli.core.errors import DataError
from recs_cli.core.paths import bundled
from recs_cli.core.report import Row
from recs_cli.core.text import printable
from recs_cli.images.data.folders import Folder, Groups, PhotoFile, find_photos
from recs_cli.images.settings import Settings
from recs_cli.storage.datasets.registry import locate

MOST_EXAMPLES = 10_000  # the SVM holds a kernel value for every pair of them

Role = Literal["gallery", "albums", "labelled", "test"]
# The names that each part may have in a data set, and what its subfolders stand for.
_PARTS: dict[Role, tuple[tuple[str, ...], str]] = {
    "gallery": (("gallery", "train"), "style"),
    "albums": (("albums", "users", "travellers"), "traveller"),
    "labelled": (("labelled", "labeled"), "style"),
    "test": (("test",), "class"),
}


@dataclass
class Sources:
    name: str
    gallery: Groups | None
    albums: Groups | None
    labelled: Groups | None
    test: Groups | None

    @property
    def drawn(self) -> bool:
        """Whether the gallery is the sample's."""
        return bool(self.gallery and _in_sample(next(iter(self.gallery.of))))

    def data(self, photos: list[PhotoFile]) -> Row:
        """The report's `data`, for a run on these photos."""
        return {"name": printable(self.name), "simulated": self.drawn or _in_sample(photos[0])}


def open_sources(
    settings: Settings, own: str | None, plain: Role, test: str | None = None
) -> Sources:
    """`own` names the user's photos, if the run is about some: the sample never judges those.

    A data set that has none of the usual parts is taken as the part `plain`.
    """
    typed: dict[Role, str | None] = {
        "gallery": settings.gallery,
        "albums": settings.peers,
        "labelled": settings.labelled,
        "test": test,
    }
    data = locate(settings.data, settings.system)
    folders: dict[Role, Folder] = {}
    if not (data.sample and own):
        whole = find_photos(data.path, data.name)
        folders = _parts(whole) or {plain: whole}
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
    return Sources(own if own and data.sample else data.name, *map(groups.get, _PARTS))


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
