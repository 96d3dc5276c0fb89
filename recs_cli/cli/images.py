"""`recs images`: options in, one call to the images system, the report out."""

import warnings
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from recs_cli.cli.commands import NoQuery, group, query, subcommand
from recs_cli.cli.destinations import FILTERS, STEERING
from recs_cli.cli.flags import EXPERIMENT, MAP, PARALLEL, Flag, K, method_flag, methods_flag

if TYPE_CHECKING:
    from recs_cli.cli.run import Run
    from recs_cli.core.report import Report
    from recs_cli.images import PhotoReport, Settings

app = group("images")

_FEATURES = ("sift", "conv", "embedding", "siglip")
_ADAPT = ("auto", "none", "mmd", "cdsvm", "mmd+cdsvm")
_FEATURES_HELP = "With a gallery: sift, conv, embedding (the default) or siglip."
_ADAPT_HELP = f"Domain adaptation: {', '.join(_ADAPT)}."
_PLACES_ONLY = "No effect here: it chooses places."
# The options of `evaluate` that only one task reads.
_TASKS = {"classify": ("--test", "--folds"), "recommend": ("--k", "--peers", "--neighbours")}
_FOLDERS = (
    Flag("--gallery", "gallery", "Your own styles: a folder of photos for each.", str, "DIR"),
    Flag("--labelled", "labelled", "A few of your photos, a folder for each style.", str, "DIR"),
    Flag("--peers", "peers", "Other travellers: a folder of photos for each.", str, "DIR"),
)
_STYLES = (
    *_FOLDERS,
    method_flag("styles", "paper"),
    Flag("--features", "features", _FEATURES_HELP, str, "KIND", _FEATURES),
    Flag("--adapt", "adapt", _ADAPT_HELP, str, "HOW", _ADAPT),
    Flag("--report", "", "Also write a page of the photos by style.", Path, "FILE.html"),
    *PARALLEL,
)
_PLACES = (
    K,
    *(
        flag._replace(key=f"places.{flag.key.removeprefix('filters.')}")
        for flag in (*FILTERS, *STEERING)
        if flag.option != "--category"  # the photos choose those
    ),
    Flag("--places", "places.data", "Recommend from your own table of places.", str, "FILE"),
    Flag("--all-photos", "sampling.all_photos", "Read all of a large album, not a sample.", bool),
)
User = Annotated[
    str | None,
    typer.Option("--user", metavar="NAME", help="A traveller of the data set or --peers."),
]


@query(
    app,
    *_STYLES,
    *_PLACES,
    MAP,
    examples=[
        "recs images --user ana",
        "recs images --user hiro --month jul --max-budget 80 --report hiro.html",
        "recs images --user chloe --method paper --json",
        "recs images --album ~/Pictures/trip",
        "recs images --album ~/Pictures/trip --gallery styles/ --peers friends/",
    ],
)
def images(
    run: "Run",
    album: Annotated[
        str | None, typer.Option("--album", metavar="DIR", help="Your photos: a folder or a zip.")
    ] = None,
    user: User = None,
) -> "Report":
    """Recommend places that look like your photos, which never leave this machine."""
    if not album and not user:
        raise NoQuery("Name a folder of photos with --album DIR, or a traveller with --user.")
    from recs_cli import images

    _hide_pillow_warnings()
    settings = run.settings(images.Settings)
    return _with_contact_sheet(run, settings, images.recommend(settings, album, user, run.progress))


@subcommand(
    app,
    *_STYLES,
    *(flag._replace(help=_PLACES_ONLY) for flag in _PLACES),
    examples=[
        "recs images classify --user ana",
        "recs images classify --user ben --adapt none --format csv",
        "recs images classify ~/Pictures/trip IMG_0042.HEIC --report styles.html",
    ],
)
def classify(
    run: "Run",
    paths: Annotated[
        list[str] | None, typer.Argument(metavar="PATH...", help="Photos, folders or zips.")
    ] = None,
    album: Annotated[
        str | None, typer.Option("--album", metavar="DIR", help="The same as a PATH.")
    ] = None,
    user: User = None,
) -> "Report":
    """Give the style of each photo."""
    paths = [*(paths or ()), *filter(None, [album])]
    if not paths and not user:
        raise NoQuery("Name some photos or folders, or a traveller with --user.")
    from recs_cli import images

    _hide_pillow_warnings()
    settings = run.settings(images.Settings)
    report = images.classify(settings, paths, user, run.progress)
    _note_unused_options(
        run, report, (flag.option for flag in _PLACES), "classify chooses no places"
    )
    return _with_contact_sheet(run, settings, report)


@subcommand(
    app,
    Flag("--task", "evaluate.task", "classify (default) or recommend.", str, "TASK", (*_TASKS,)),
    K._replace(help="For --task recommend: how many hidden styles to foretell."),
    *_FOLDERS,
    Flag("--test", "evaluate.test", "Test photos, a folder for each class.", str, "DIR"),
    Flag("--folds", "evaluate.folds", "Cross-validate the gallery in N folds.", int, "N"),
    methods_flag("styles", "paper", "chance", "cf", "popularity"),
    Flag(
        "--features",
        "evaluate.features",
        f"Repeatable. {_FEATURES_HELP}",
        list[str],
        "KIND",
        _FEATURES,
    ),
    Flag("--adapt", "evaluate.adapt", f"Repeatable. {_ADAPT_HELP}", list[str], "HOW", _ADAPT),
    Flag(
        "--neighbours", "evaluate.neighbours", "For --task recommend. Repeatable.", list[int], "N"
    ),
    *EXPERIMENT,
    examples=[
        "recs images evaluate --adapt none --adapt mmd --adapt mmd+cdsvm",
        "recs images evaluate --task recommend",
        "recs images evaluate --gallery train/ --test test/ --plot confusion.png",
        "recs images evaluate --gallery styles/ --folds 5 --sweep svm.c=1,3,10",
    ],
)
def evaluate(run: "Run") -> "Report":
    """Measure how well photos are classified, or interests foretold."""
    from functools import partial

    from recs_cli.cli.evaluation import evaluation
    from recs_cli.images import Settings
    from recs_cli.images.evaluation.plan import plan

    _hide_pillow_warnings()
    report = evaluation(run, Settings, partial(plan, progress=run.progress))
    for task, options in _TASKS.items():
        if task != report.query["task"]:
            _note_unused_options(run, report, options, f"that is for --task {task}")
    return report


def _hide_pillow_warnings() -> None:
    """Pillow warns of odd EXIF in photos that it reads well. Only a command owns its process."""
    warnings.filterwarnings("ignore", category=UserWarning, module=r"PIL\.")


def _note_unused_options(run: "Run", report: "Report", options: Iterable[str], why: str) -> None:
    if typed := [option for option in options if run.typed(option) is not None]:
        report.notes.append(f"No effect from {', '.join(typed)}: {why}.")


def _with_contact_sheet(run: "Run", settings: "Settings", report: "PhotoReport") -> "Report":
    if path := run.typed("--report"):
        from recs_cli.output.contact_sheet import contact_sheet

        def page(_: "Report") -> str:
            counts = {style: len(photos) for style, photos in report.photos.items()}
            by_style, by_place = report.thumbnails(settings), report.place_thumbnails(settings)
            return contact_sheet(report.for_sharing(), counts, by_style, by_place)

        run.also_write(path, page)
    return report
