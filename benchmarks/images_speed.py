"""From 12-megapixel JPEGs on disk to styles: recs against a plain Pillow and transformers script.

    python benchmarks/images_speed.py [--photos 60] [--rounds 3] [--features siglip]
                                      [--peer-python PYTHON]

PYTHON is an interpreter with torch, transformers, pillow and scikit-learn. Whole processes are
timed, with the weights downloaded and no photo seen before. Both rivals spend their first seconds
on loading, transformers more of them, so the ratio falls as the album grows.
"""

import argparse
import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from images_data import SAMPLE, write_album
from timing import RECS, Timing, in_turns, process, ratios, show


def compare(features: str, scratch: Path, peer_python: str, rounds: int) -> dict[str, Timing]:
    """Both rivals' times for the album in `scratch`."""
    gallery = scratch / "gallery"
    options = [] if features == "siglip" else ["--gallery", gallery, "--features", features]
    learned_from = SAMPLE / "text_vectors.npz" if features == "siglip" else gallery

    def ours(album: str) -> Timing:
        for photo in scratch.rglob("*.jpg"):
            photo.touch()  # the cache then takes it for a new one
        command = [RECS, "images", "classify", scratch / album, *options, "--format", "csv"]
        return process(command, RECS_CACHE_DIR=str(scratch / "cache"))

    def theirs(album: str) -> Timing:
        script = Path(__file__).with_name("images_peer.py")
        return process([peer_python, script, features, scratch / album, learned_from])

    for download_weights in (ours, theirs):
        download_weights("first")
    rivals = {"recs": lambda: ours("album"), "transformers": lambda: theirs("album")}
    return in_turns(rivals, rounds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--photos", type=int, default=60)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--peer-python", default=sys.executable)
    parser.add_argument("--features", choices=("siglip", "embedding"), default="siglip")
    arguments = parser.parse_args()
    with TemporaryDirectory() as folder:
        scratch = Path(folder)
        write_album(scratch / "album", arguments.photos, (4000, 3000))
        write_album(scratch / "first", 1, (400, 300))
        shutil.copytree(SAMPLE / "gallery", scratch / "gallery")
        timings = compare(arguments.features, scratch, arguments.peer_python, arguments.rounds)
    show(f"{arguments.photos} photos of 12 megapixels, {arguments.features}", ratios(timings))


if __name__ == "__main__":
    main()
