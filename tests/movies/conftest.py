import numpy as np
import pytest

from recs_cli.movies import Settings
from recs_cli.movies.data.loading import load


@pytest.fixture(scope="session")
def settings(private_folders):
    return Settings.load()


@pytest.fixture(scope="session")
def sample(settings):
    return load(settings)


@pytest.fixture(scope="session")
def stars(sample):
    """The sample as a dense users-by-films matrix, 0 where there is no rating."""
    return sample.by_user.dense().astype(np.float64)


@pytest.fixture(scope="session")
def ml100k(real_data, private_folders):
    return Settings.load(data=str(real_data("ml-100k")))


@pytest.fixture
def write(tmp_path):
    """Write files into one folder, and return the last one's path."""

    def save(name, text, encoding="utf-8"):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(text.encode(encoding))
        return path

    return save


@pytest.fixture
def read(write, settings):
    """Load a text as the file of ratings."""
    return lambda text, **changes: load(
        settings.change({"data": str(write("r.csv", text)), **changes})
    )
