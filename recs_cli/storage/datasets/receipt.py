"""The record of what an install wrote, so that nothing else is ever deleted or replaced."""

import hashlib
from contextlib import suppress
from pathlib import Path

RECEIPT = ".recs-receipt"  # a line for each file: the start of its SHA-256
_DIGITS = 10
# Release 0.1.0 wrote no receipts. These are the digests of the files that it installed for
# ml-100k, ml-latest-small, four cities of flickr, and passport-index.
_PUBLISHED = """
    4883b8cf34 06416e597f 9757e0d3e6 553841ebc7 ce253ec86c 18c6014a4b 6c06f0b5df 4de658d1e0
    afdc155c29 0f548b51c7 219f0f4d40 7c02ad0a1e a9574e59ce 351cc52e0d
    63d22ac138 028a4a1d17 5a5f32dd9b aa289ca831
    e75869c90c a1e710846c aa865cc704 4ad6357a90 f5c550dc32 23af83c4a2 70a9a6756d ecd27ee869
    d985f861c1
"""


def write_receipt(staged: Path, folder: Path) -> None:
    """Add a receipt to the staged files, for them and for what earlier installs put in `folder`."""
    digests = {*map(_digest, staged.iterdir()), *_listed(folder)}
    (staged / RECEIPT).write_text("".join(f"{each}\n" for each in sorted(digests)), "ascii")


def is_installed_file(file: Path) -> bool:
    """Whether an install wrote this file, and nobody has changed it since."""
    return file.is_file() and _digest(file) in {*_listed(file.parent), *_PUBLISHED.split()}


def _listed(folder: Path) -> list[str]:
    with suppress(OSError, UnicodeError):
        return (folder / RECEIPT).read_text("ascii").split()
    return []


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:_DIGITS]
