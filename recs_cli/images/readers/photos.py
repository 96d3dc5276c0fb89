"""Reading one photo, upright, in RGB and no larger than the job needs."""

import hashlib
import io
import math
import re
import struct
import zipfile
import zlib
from contextlib import suppress
from pathlib import Path
from typing import IO, Any

import numpy as np
import pillow_heif
from msgspec import Struct
from PIL import (
    AvifImagePlugin,
    BmpImagePlugin,
    ExifTags,
    GifImagePlugin,
    Image,
    ImageOps,
    JpegImagePlugin,
    PngImagePlugin,
    TiffImagePlugin,
    WebPImagePlugin,
)
from pillow_heif import HeifImageFile

from recs_cli.core.errors import DataError
from recs_cli.images.data.folders import PhotoFile
from recs_cli.storage.memo import latest

# Listed, so that a file called .jpg can't reach a decoder that runs another program (EPS).
_PLUGINS = (
    JpegImagePlugin.JpegImageFile,
    PngImagePlugin.PngImageFile,
    WebPImagePlugin.WebPImageFile,
    HeifImageFile,
    AvifImagePlugin.AvifImageFile,
    TiffImagePlugin.TiffImageFile,
    BmpImagePlugin.BmpImageFile,
    GifImagePlugin.GifImageFile,
)
_THUMBNAIL = 192
_EXIF_TIME = re.compile(r"([12]\d{3}):(\d\d):(\d\d) (\d\d:\d\d:\d\d)")
_DAMAGE = (
    OSError,
    ValueError,
    SyntaxError,
    EOFError,
    RuntimeError,
    struct.error,
    zipfile.BadZipFile,
    zlib.error,
    UserWarning,  # Pillow's word on damage, in a program that turns warnings into errors
)


class UnusablePhotoError(DataError):
    """Why one photo can't be used. The run names it and goes on."""


class TemporaryPhotoError(UnusablePhotoError):
    """The cause lies outside the photo, as with a failing disk, so it is not cached."""


UNREADABLE = (UnusablePhotoError, Image.DecompressionBombError, *_DAMAGE)


class Photo(Struct, frozen=True):
    """A decoded photo."""

    image: Image.Image
    position: tuple[float, float] | None  # latitude and longitude, from its EXIF
    digest: str  # of the file's bytes, the same for every copy


def read_photo(photo: PhotoFile, side: int, max_megapixels: float) -> Photo:
    """Decode a photo at a reduced size, whose shorter side is still at least `side` pixels."""
    try:
        with open_file(photo) as file:
            image = _open_image(file, max_megapixels)
            image.draft("RGB", (side, side))  # a JPEG then decodes at down to 1/8 of its size
            image.load()
            position, orientation = _metadata(image)
            small = _reduced_rgb(image, max(1, min(image.size) // side // 2))
            file.seek(0)
            digest = hashlib.file_digest(file, "sha256").hexdigest()[:32]  # type: ignore[call-overload]
    except (Image.DecompressionBombError, Image.DecompressionBombWarning):
        # The WebP and GIF plugins ask Pillow's guard themselves, and the host may move it.
        raise TemporaryPhotoError("refused: past Pillow's limit on pixels") from None
    except _DAMAGE as error:
        if cause := getattr(error, "strerror", None):
            raise TemporaryPhotoError(cause.lower()) from error
        raise UnusablePhotoError("truncated or damaged") from error
    # Rotating the small copy is quicker, and the copy carries none of the photo's metadata.
    upright = Image.fromarray(np.asarray(small))
    upright.getexif()[ExifTags.Base.Orientation] = orientation
    return Photo(ImageOps.exif_transpose(upright), position, digest)


def read_header(photo: PhotoFile) -> tuple[tuple[float, float] | None, str]:
    """A photo's position and the time that it was taken, where its EXIF has them. It is quick."""
    with suppress(*UNREADABLE), open_file(photo) as file:
        # A PNG's own method would decode the pixels, to look for EXIF behind them.
        exif = Image.Image.getexif(_identify(file))
        taken = exif.get_ifd(ExifTags.IFD.Exif).get(ExifTags.Base.DateTimeOriginal)
        time = _EXIF_TIME.match(str(taken or exif.get(ExifTags.Base.DateTime)))
        position = _position(exif.get_ifd(ExifTags.IFD.GPSInfo))
        return position, time.expand(r"\1-\2-\3T\4") if time else ""
    return None, ""


def squeezed(image: Image.Image, side: int) -> Image.Image:
    """The whole photo, `side` pixels each way."""
    return image.resize((side, side), Image.Resampling.BICUBIC)


def square(image: Image.Image, side: int) -> Image.Image:
    """The middle of the photo, `side` pixels each way."""
    return ImageOps.fit(image, (side, side), Image.Resampling.BICUBIC)


def thumbnail(photo: PhotoFile, max_megapixels: float) -> bytes:
    """A small JPEG of the pixels alone: no EXIF, position, comment or colour profile."""
    small = square(read_photo(photo, _THUMBNAIL, max_megapixels).image, _THUMBNAIL)
    buffer = io.BytesIO()
    small.save(buffer, "JPEG", quality=75)
    return buffer.getvalue()


def open_file(photo: PhotoFile, beside: str = "") -> IO[bytes]:
    """The photo's file, or the one called `beside` in the same folder, on disk or in a zip."""
    if not photo.member:
        return Path(photo.file).with_name(beside or Path(photo.file).name).open("rb")
    member = photo.member[: photo.member.rfind("/") + 1] + beside if beside else photo.member
    version = photo.file, photo.stamp.removesuffix(photo.member)
    return latest("images/zip", version, lambda: zipfile.ZipFile(photo.file)).open(member)


def _open_image(file: IO[bytes], max_megapixels: float) -> Image.Image:
    """Read a photo's header, and check its size against our limit in place of Pillow's.

    `Image.open` refuses a phone's 200-megapixel JPEG unless its guard is lifted for the whole
    process, and reads HEIC only after a plugin is registered likewise. So we call the plugins.
    """
    image = _identify(file)
    _check_size(image, max_megapixels)
    if isinstance(image, TiffImagePlugin.TiffImageFile):
        # This plugin asks the guard again when it allocates, so it is handed its memory.
        tags = image.tag_v2
        stored_size = tags[TiffImagePlugin.IMAGEWIDTH], tags[TiffImagePlugin.IMAGELENGTH]
        image.im = Image.new(image.mode, stored_size).im
    return image


def _identify(file: IO[bytes]) -> Image.Image:
    prefix = file.read(16)
    for plugin in _PLUGINS:
        if plugin is HeifImageFile:
            accepted = pillow_heif.get_file_mimetype(prefix).startswith("image/hei")
        else:
            accept = Image.OPEN[str(plugin.format)][1]
            accepted = not accept or accept(prefix) is True
        if accepted:
            file.seek(0)
            # These are the errors by which a plugin says that the format is not its own.
            with suppress(SyntaxError, IndexError, TypeError, struct.error):
                return plugin(file)
    raise UnusablePhotoError("empty, damaged or not a photo")


def _check_size(image: Image.Image, max_megapixels: float) -> None:
    # A JPEG is never held at its full size, so it may be twice as large.
    limit = max_megapixels * (2 if image.format == "JPEG" else 1)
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
        orientation = exif.get(ExifTags.Base.Orientation, 1)
        position = _position(exif.get_ifd(ExifTags.IFD.GPSInfo))
        return position, orientation if orientation in range(1, 9) else 1
    except _DAMAGE:
        return None, 1


def _position(gps: dict[int, Any]) -> tuple[float, float] | None:
    tag = ExifTags.GPS
    try:
        latitude = degrees(gps[tag.GPSLatitude], gps[tag.GPSLatitudeRef])
        longitude = degrees(gps[tag.GPSLongitude], gps[tag.GPSLongitudeRef])
    except (KeyError, TypeError, ValueError, ZeroDivisionError):
        return None
    return real_position(latitude, longitude)


def real_position(latitude: float, longitude: float) -> tuple[float, float] | None:
    """The position, unless it is what a camera without a fix writes: zeros, or 0/0 (NaN)."""
    on_earth = abs(latitude) <= 90 and abs(longitude) <= 180
    return (latitude, longitude) if on_earth and (latitude or longitude) else None


def degrees(parts: tuple[float, ...], hemisphere: str) -> float:
    value = sum(float(part) / 60**i for i, part in enumerate(parts))
    return math.copysign(value, -1 if hemisphere[:1] in ("S", "W") else 1)
