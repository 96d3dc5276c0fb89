"""Reading one photo, upright, in RGB and no larger than the job needs."""

import hashlib
import io
import math
import struct
import warnings
import zipfile
import zlib
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import IO, Any

import numpy as np
import pi_heif
from PIL import ExifTags, Image, ImageOps, UnidentifiedImageError

from recs_cli.core.errors import DataError
from recs_cli.images.data.folders import PhotoFile

pi_heif.register_heif_opener(thumbnails=False, depth_images=False, aux_images=False)
# `read_photo` has a limit of its own. Pillow's would refuse a phone's 200-megapixel JPEG.
Image.MAX_IMAGE_PIXELS = None
# It warns of odd EXIF in photos that it reads well.
warnings.filterwarnings("ignore", category=UserWarning, module=r"PIL\.")

# Named, so that a file called .jpg can't reach a decoder that runs another program (EPS).
_FORMATS = ("JPEG", "PNG", "WEBP", "HEIF", "AVIF", "TIFF", "BMP", "GIF")
_THUMBNAIL = 192
_DAMAGE = (
    OSError,
    ValueError,
    SyntaxError,
    EOFError,
    RuntimeError,
    struct.error,
    zipfile.BadZipFile,
    zlib.error,
)


class UnusablePhotoError(DataError):
    """Why one photo can't be used. The run names it and goes on."""


class UnreachablePhotoError(UnusablePhotoError):
    """The fault is the disk's or the network's, not the photo's: it may be gone next time."""


@dataclass(frozen=True)
class Photo:
    image: Image.Image
    position: tuple[float, float] | None
    digest: str  # of the file's bytes, the same for every copy


def read_photo(photo: PhotoFile, side: int, max_megapixels: float) -> Photo:
    """Decode a photo at a reduced size, whose shorter side is still at least `side` pixels."""
    try:
        with _open(photo) as file:
            image = Image.open(file, formats=_FORMATS)
            _check_size(image, max_megapixels)
            image.draft("RGB", (side, side))  # a JPEG then decodes at down to 1/8 of its size
            image.load()
            position, turn = _metadata(image)
            small = _reduced_rgb(image, max(1, min(image.size) // side // 2))
            file.seek(0)
            digest = hashlib.file_digest(file, "sha256").hexdigest()[:32]  # type: ignore[call-overload]
    except UnidentifiedImageError:
        raise UnusablePhotoError("empty, damaged or not a photo") from None
    except _DAMAGE as error:
        if cause := getattr(error, "strerror", None):
            raise UnreachablePhotoError(cause.lower()) from error
        raise UnusablePhotoError("truncated or damaged") from error
    # Turned once it is small, and with no metadata left but the turn itself.
    upright = Image.fromarray(np.asarray(small))
    upright.getexif()[ExifTags.Base.Orientation] = turn
    return Photo(ImageOps.exif_transpose(upright), position, digest)


def square(image: Image.Image, side: int) -> Image.Image:
    """The middle of the photo, `side` pixels each way."""
    return ImageOps.fit(image, (side, side), Image.Resampling.BICUBIC)


def thumbnail(photo: PhotoFile, max_megapixels: float) -> bytes:
    """A small JPEG of the pixels alone: no EXIF, position, comment or colour profile."""
    small = square(read_photo(photo, _THUMBNAIL, max_megapixels).image, _THUMBNAIL)
    buffer = io.BytesIO()
    small.save(buffer, "JPEG", quality=75)
    return buffer.getvalue()


def _open(photo: PhotoFile) -> IO[bytes]:
    if photo.member:
        return _archive(photo.file, photo.stamp.removesuffix(photo.member)).open(photo.member)
    return Path(photo.file).open("rb")


@lru_cache(maxsize=4)
def _archive(file: str, _version: str) -> zipfile.ZipFile:
    return zipfile.ZipFile(file)


def _check_size(image: Image.Image, max_megapixels: float) -> None:
    # A JPEG is never held at its full size, so it may be twice as large.
    limit = max_megapixels * (2 if image.format in ("JPEG", "MPO") else 1)
    megapixels = image.width * image.height / 1e6
    if megapixels > limit:
        raise UnusablePhotoError(
            f"refused: {megapixels:,.0f} megapixels is past the limit of {limit:g} (max_megapixels)"
        )


def _reduced_rgb(image: Image.Image, factor: int) -> Image.Image:
    if image.mode.startswith(("I", "F")):  # Pillow would clip deep grey to white, not scale it
        deep = np.nan_to_num(np.asarray(image, np.float32))
        white = 65535 if image.mode.startswith("I;16") else max(float(deep.max()), 1e-6)
        image = Image.fromarray((deep * (255 / white)).round().clip(0, 255).astype(np.uint8))
    mode = "RGBA" if image.has_transparency_data else "RGB"
    small = (image if image.mode == mode else image.convert(mode)).reduce(factor)
    if mode == "RGB":
        return small
    return Image.alpha_composite(Image.new(mode, small.size, "white"), small).convert("RGB")


def _metadata(image: Image.Image) -> tuple[tuple[float, float] | None, int]:
    """The photo's position and its EXIF orientation. Broken EXIF gives neither."""
    try:
        exif = image.getexif()
        turn = exif.get(ExifTags.Base.Orientation, 1)
        return _position(exif.get_ifd(ExifTags.IFD.GPSInfo)), turn if turn in range(1, 9) else 1
    except _DAMAGE:
        return None, 1


def _position(gps: dict[int, Any]) -> tuple[float, float] | None:
    tag = ExifTags.GPS
    try:
        latitude = _degrees(gps[tag.GPSLatitude], gps[tag.GPSLatitudeRef])
        longitude = _degrees(gps[tag.GPSLongitude], gps[tag.GPSLongitudeRef])
    except (KeyError, TypeError, ValueError, ZeroDivisionError):
        return None
    # Cameras without a fix write zeros, or 0/0, which reads as NaN.
    on_earth = abs(latitude) <= 90 and abs(longitude) <= 180
    return (latitude, longitude) if on_earth and (latitude or longitude) else None


def _degrees(parts: tuple[float, ...], hemisphere: str) -> float:
    value = sum(float(part) / 60**i for i, part in enumerate(parts))
    return math.copysign(value, -1 if hemisphere[:1] in ("S", "W") else 1)
