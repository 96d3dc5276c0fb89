"""Photos as cameras and editors save them."""

import io
import struct
import subprocess
import sys
import zlib
from pathlib import Path

import numpy as np
import pytest
from PIL import ExifTags, Image

from recs_cli.images.data.folders import find_photos
from recs_cli.images.readers.photos import UnusablePhotoError, read_photo, square, thumbnail


def read(path, side=64):
    return read_photo(find_photos(path).photos[0], side, 120)


def difference(a, b):
    return np.abs(np.asarray(square(a, 48), float) - np.asarray(square(b, 48), float)).mean()


def with_gps(*values):
    exif = Image.Exif()
    exif.get_ifd(ExifTags.IFD.GPSInfo).update(dict(enumerate(values, 1)))
    return exif


@pytest.fixture
def beach(sample):
    with Image.open(sample / "gallery" / "beach" / "01.jpg") as image:
        return image.resize((96, 64))


@pytest.mark.parametrize(
    ("name", "mode"),
    [
        *[("a.png", "RGB"), ("a.webp", "RGB"), ("a.tiff", "RGB"), ("a.bmp", "RGB")],
        *[("a.jpg", "CMYK"), ("a.png", "RGBA"), ("a.gif", "P"), ("a.avif", "RGB")],
    ],
)
def test_formats_and_modes_give_the_same_picture(beach, tmp_path, name, mode):
    (beach.quantize() if mode == "P" else beach.convert(mode)).save(tmp_path / name, quality=95)
    assert difference(read(tmp_path / name).image, beach) < 4


def test_the_content_decides_the_format_not_the_name(beach, tmp_path):
    beach.save(tmp_path / "really_png.jpg", "PNG")
    assert difference(read(tmp_path / "really_png.jpg").image, beach) == 0


@pytest.mark.parametrize("name", ["deep.png", "deep.tiff"])
def test_sixteen_bit_grey_is_scaled_not_clipped(beach, tmp_path, name):
    grey = beach.convert("L")
    Image.fromarray(np.asarray(grey).astype(np.uint16) * 257).save(tmp_path / name)
    assert difference(read(tmp_path / name).image, grey.convert("RGB")) == 0


def test_what_is_transparent_turns_white(tmp_path):
    Image.new("RGBA", (8, 8), (255, 0, 0, 0)).save(tmp_path / "clear.png")
    assert read(tmp_path / "clear.png").image.getpixel((0, 0)) == (255, 255, 255)


@pytest.mark.parametrize("ending", ["jpg", "png", "webp", "tiff"])
@pytest.mark.parametrize(
    ("orientation", "stored"),
    [(3, "ROTATE_180"), (6, "ROTATE_90"), (8, "ROTATE_270"), (2, "FLIP_LEFT_RIGHT")],
)
def test_exif_orientation_is_applied_once(beach, tmp_path, ending, orientation, stored):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = orientation
    beach.transpose(Image.Transpose[stored]).save(tmp_path / f"a.{ending}", exif=exif, quality=95)
    assert difference(read(tmp_path / f"a.{ending}").image, beach) < 4


def test_heic_is_upright_and_has_its_position(beach):
    photo = read(Path(__file__).with_name("beach_turned.heic"))
    assert difference(photo.image, beach) < 6
    assert photo.position == (-8.5, 115.25)


@pytest.mark.parametrize(
    ("gps", "position"),
    [
        (("N", (38.0, 42.0, 36.0), "W", (9.0, 9.0, 0.0)), (38.71, -9.15)),
        (("N", (0.0, 0.0, 0.0), "E", (0.0, 0.0, 0.0)), None),
        (("N", (99.0, 0.0, 0.0), "E", (1.0, 0.0, 0.0)), None),
        (("N", (38.0, 42.0, 36.0)), None),
    ],
)
def test_positions(beach, tmp_path, gps, position):
    beach.save(tmp_path / "a.jpg", exif=with_gps(*gps))
    assert read(tmp_path / "a.jpg").position == pytest.approx(position)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("ending", ["jpg", "png", "webp"])
@pytest.mark.parametrize("exif", [b"Exif\0\0nonsense", b"Exif\0\0II*\0\x08\0\0\0\x09\0\x12\x01"])
def test_broken_exif_does_not_cost_the_photo(beach, tmp_path, ending, exif):
    beach.save(tmp_path / f"a.{ending}", exif=exif, quality=95)
    assert difference(read(tmp_path / f"a.{ending}").image, beach) < 4


def test_fifty_megapixels_are_never_held_whole(beach, tmp_path):
    beach.resize((8688, 5792), Image.Resampling.NEAREST).save(tmp_path / "big.jpg")
    image = read(tmp_path / "big.jpg", 224).image
    assert 224 <= min(image.size) <= 724
    assert difference(image, beach) < 4


@pytest.mark.parametrize("ending", ["jpg", "png", "webp", "heic"])
@pytest.mark.parametrize("kept", [0, 0.7])
def test_a_truncated_file_is_refused(beach, tmp_path, ending, kept):
    path = tmp_path / f"cut.{ending}"
    if ending == "heic":
        path.write_bytes(Path(__file__).with_name("beach_turned.heic").read_bytes())
    else:
        beach.save(path)
    path.write_bytes(path.read_bytes()[: int(path.stat().st_size * kept)])
    with pytest.raises(UnusablePhotoError, match="damaged"):
        read(path)


def test_a_pixel_bomb_is_refused_by_its_header(tmp_path):
    def chunk(body):
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    header = chunk(b"IHDR" + struct.pack(">IIBBBBB", 60_000, 60_000, 8, 2, 0, 0, 0))
    (tmp_path / "bomb.png").write_bytes(b"\x89PNG\r\n\x1a\n" + header + chunk(b"IDAT"))
    with pytest.raises(UnusablePhotoError, match="3,600 megapixels"):
        read(tmp_path / "bomb.png")


def test_a_thumbnail_carries_no_metadata(beach, tmp_path):
    gps = with_gps("N", (38.0, 42.0, 36.0), "W", (9.0, 9.0, 0.0))
    beach.save(
        tmp_path / "a.jpg", exif=gps, comment="secret", xmp=b"<secret/>", icc_profile=b"secret"
    )
    small = thumbnail(find_photos(tmp_path).photos[0], 120)
    assert b"secret" not in small
    assert b"Exif" not in small
    assert difference(Image.open(io.BytesIO(small)), beach) < 6


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("ending", ["jpg", "png", "tiff", "bmp", "avif"])
def test_our_limit_decides_while_pillows_guard_stays_on(beach, tmp_path, monkeypatch, ending):
    path = tmp_path / f"a.{ending}"
    beach.save(path, quality=95)
    monkeypatch.setattr(Image, "MAX_IMAGE_PIXELS", 100)
    photo = read(path)
    with pytest.raises(UnusablePhotoError, match="max_megapixels"):
        read_photo(find_photos(path).photos[0], 64, 0.001)
    with pytest.raises(Image.DecompressionBombError):
        Image.open(path)
    assert difference(photo.image, beach) < 4


def test_a_gif_past_pillows_guard_is_refused_by_name(tmp_path, monkeypatch):
    frames = [Image.new("RGB", (96, 64), colour) for colour in ("red", "blue")]
    frames[0].save(tmp_path / "a.gif", append_images=frames[1:], disposal=2)
    monkeypatch.setattr(Image, "MAX_IMAGE_PIXELS", 100)
    with pytest.raises(UnusablePhotoError, match="Pillow's limit"):
        read(tmp_path / "a.gif")


HOST = """
import sys, warnings
import numpy, pillow_heif
from PIL import Image

def state():
    about_pillow = [each for each in warnings.filters if "PIL" in str(each)]
    thumbnails = pillow_heif.options.THUMBNAILS
    return Image.MAX_IMAGE_PIXELS, "HEIF" in Image.OPEN, thumbnails, about_pillow

before = state()
from recs_cli import images
settings = images.Settings.load(gallery=sys.argv[1], features="sift")
report = images.classify(settings, [sys.argv[2]])
assert len(report.thumbnails(settings)) == 1
assert state() == before, state()
"""


def test_a_program_that_uses_images_keeps_its_own_pillow_settings(sample):
    heic = Path(__file__).with_name("beach_turned.heic")
    subprocess.run([sys.executable, "-c", HOST, sample / "gallery", heic], check=True)
