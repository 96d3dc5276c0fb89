"""What photo libraries and file servers keep beside photos: sidecars, edits, bins, thumbnails."""

import re
import unicodedata
from collections.abc import Iterable, Mapping

# Names are compared in lower case. Those of the system's own files start with one of these.
_HIDDEN = (".", "__macosx", "@eadir", "@__thumb", "synophoto_", "synofile_")
_BIN_OR_THUMBNAILS = re.compile(
    r"[#@$_]?(recycled?r?|recycle[. ]bin|trash(box)?|(network )?trash folder|bin|papierkorb"
    r"|corbeille|papelera|recently deleted|thumbs|thumbnails?|previews)"
    r"|[#@](recently-)?snapshots?|@tmp|@transcode|system volume information|.*\.lrdata"
)
# How Google Photos ends the name of an edit, in each language, as do Lightroom and others.
_EDIT = re.compile(
    r"[-_ ](edit(ed|ado|ada|at)?|effects|bearbeitet|bewerkt|modifié|modificato|ha editado"
    r"|edytowane|redigerad|redigeret|redigert|muokattu|upraveno|編集済み)(-\d)?(?=(\(\d+\))?$)"
    r"|(?<=^img_)e(?=\d{4})"  # an iPhone's IMG_E0042
)
_NUMBERED = re.compile(r"(.*?)(\(\d+\))?")
_TAKEOUT_LENGTH = 46  # Google Takeout cuts a sidecar's name here, before its number and ending


def is_hidden(name: str) -> bool:
    """Whether a file or folder is one that the system keeps out of sight."""
    return name.lower().startswith(_HIDDEN)


def is_bin_or_thumbnails(folder: str) -> bool:
    """Whether a folder's name is that of a bin, a snapshot or a store of thumbnails."""
    return bool(_BIN_OR_THUMBNAILS.fullmatch(folder.lower()))


def by_plain_name(names: Iterable[str]) -> dict[str, str]:
    """The names of one folder's files, as `sidecar_of` looks them up."""
    return {_plain(name): name for name in sorted(names)}


def sidecar_of(photo: str, beside: Mapping[str, str]) -> str:
    """The name of the Takeout JSON or XMP file that describes a photo, or else an empty one."""
    stem, _, ending = _plain(photo).rpartition(".")
    names = []
    for each in (stem, _EDIT.sub("", stem)):  # an edit shares its original's
        numbered = _NUMBERED.fullmatch(each.replace("\n", " "))
        assert numbered
        for base, number in ((each, ""), numbered.groups("")):
            starts = (f"{base}.{ending}.supplemental-metadata", f"{base}.{ending}", base)
            names += [f"{start}{number}.json" for start in starts]
            names += [f"{start[:_TAKEOUT_LENGTH]}{number}.json" for start in starts]
        names += [f"{each}.{ending}.xmp", f"{each}.xmp"]
    return next((beside[name] for name in names if name in beside), "")


def edits_among(paths: Iterable[str]) -> set[str]:
    """The paths that name an edit of another one in the same folder, of whatever format."""
    stems = {path: _folder_and_stem(path) for path in paths}
    present = set(stems.values())
    return {
        path
        for path, (folder, stem) in stems.items()
        if (original := _EDIT.sub("", stem)) != stem and (folder, original) in present
    }


def _folder_and_stem(path: str) -> tuple[str, str]:
    folder, _, name = path.replace("\\", "/").rpartition("/")
    return folder, _plain(name).rpartition(".")[0]


def _plain(name: str) -> str:
    return unicodedata.normalize("NFC", name).lower()  # macOS stores accents apart
