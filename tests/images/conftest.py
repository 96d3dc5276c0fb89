"""Photos for the tests of the images system, taken from the drawn sample."""

import shutil

import pytest

from recs_cli.core.paths import bundled


@pytest.fixture(scope="session")
def sample():
    return bundled("sample_data", "images")


@pytest.fixture
def album(sample, tmp_path):
    """A folder of four beaches and two cities that look like the sample's gallery."""
    folder = tmp_path / "trip"
    folder.mkdir()
    for style, count in (("beach", 4), ("city", 2)):
        for number in range(1, count + 1):
            shutil.copy(
                sample / "gallery" / style / f"0{number}.jpg", folder / f"{style}{number}.jpg"
            )
    return folder


@pytest.fixture
def reads(monkeypatch):
    """The paths of the photos that are decoded from now on."""
    from recs_cli.images.features import extractors

    paths, read_photo = [], extractors.read_photo

    def counting(photo, *rest):
        paths.append(photo.path)
        return read_photo(photo, *rest)

    monkeypatch.setattr(extractors, "read_photo", counting)
    return paths
