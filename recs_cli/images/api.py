"""The public functions of the images system, one for each command."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from recs_cli.core.evaluation.experiment import run_experiment
from recs_cli.core.progress import Progress, silent
from recs_cli.core.report import Report
from recs_cli.images.evaluation.plan import plan
from recs_cli.images.queries.album import classify_album, find_album
from recs_cli.images.queries.classification import styles_report
from recs_cli.images.queries.photo_report import PhotoReport
from recs_cli.images.queries.places import place_settings
from recs_cli.images.queries.recommendation import places_report
from recs_cli.images.settings import Settings


def recommend(
    settings: Settings,
    album: str | Path | None = None,
    user: str | None = None,
    progress: Progress = silent,
) -> PhotoReport:
    """Recommend places that look like someone's photos or, with a gallery, that suit their styles.

    Args:
        settings: The method, the gallery, the peers and the filters on places.
        album: A folder or zip of photos. Give this or `user`.
        user: The name of a traveller in the data set or in `settings.peers`.
        progress: Told how far downloads and the reading of photos are.

    Returns:
        A row for each place, best first. `details` holds the style profile, the similar
        travellers, the places that the photos were taken in and the `recs routes` command for
        the first place. `notes` names the photos that were skipped.

    Raises:
        UsageError: If both or neither of `album` and `user` are given, the traveller is unknown,
            or the settings need a folder that is not given.
        DataError: If a folder is missing or has no usable photo, or a network can't be loaded.
    """
    settings = settings.change({"k": settings.k or settings.default_k})
    places = place_settings(settings)  # checked before the long work
    files = find_album(settings, [album] if album else [], user, "albums")
    return places_report(files, places, progress)


def classify(
    settings: Settings,
    paths: Sequence[str | Path] = (),
    user: str | None = None,
    progress: Progress = silent,
) -> PhotoReport:
    """Give each photo a style.

    Args:
        settings: The method, and the gallery if the styles are not the built-in ones.
        paths: Photos, folders or zips. Give these or `user`.
        user: The name of a traveller in the data set or in `settings.peers`.
        progress: Told how far downloads and the reading of photos are.

    Returns:
        A row for each usable photo, with `path`, `style` and `confidence`, and without a gallery
        the finer `theme`. `failures` names the photos and paths that could not be read.

    Raises:
        UsageError: If both or neither of `paths` and `user` are given, the traveller is unknown,
            or the settings need a folder that is not given.
        DataError: If no photo is usable, a gallery is missing, or a network can't be loaded.
    """
    files = find_album(settings, paths, user, "gallery")
    return styles_report(classify_album(files, files.photos, progress))


def evaluate(settings: Settings, progress: Progress = silent) -> Report:
    """Measure how well photos are classified, or how well interests are predicted.

    Args:
        settings: Its `evaluate` block names the task, the methods and the test photos.
        progress: Told how far the reading of photos and the scoring are.

    Returns:
        A row of metrics for each method. For a sweep, the work is done as the rows are read.

    Raises:
        UsageError: If a method is unknown, or the task needs a folder that is not given.
        DataError: If the photos are too few to split, or no test folder is named like a style.
    """
    return run_experiment(settings, partial(plan, progress=progress), progress)
