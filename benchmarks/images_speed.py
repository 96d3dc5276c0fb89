"""From 12-megapixel JPEGs on disk to styles: recs against a plain Pillow and transformers script.

    python benchmarks/images_speed.py [--photos 100] [--features siglip] [--peer-python PYTHON]

PYTHON is an interpreter with torch, transformers, pillow and scikit-learn. Whole processes are
timed, with the weights downloaded and no photo seen before.
"""

import argparse
import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from images_data import SAMPLE, cpu_seconds, write_album
from timing import RECS, process, show


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--photos", type=int, default=100)
    parser.add_argument("--peer-python", default=sys.executable)
    parser.add_argument("--features", choices=("siglip", "embedding"), action="append")
    arguments = parser.parse_args()
    peer = [arguments.peer_python, Path(__file__).with_name("images_peer.py")]
    rows = []
    with TemporaryDirectory() as scratch:
        album, first, gallery = (Path(scratch, name) for name in ("album", "first", "gallery"))
        write_album(album, arguments.photos, (4000, 3000))
        write_album(first, 1, (400, 300))
        cache = {"RECS_CACHE_DIR": f"{scratch}/cache"}
        for job, ours, theirs in (
            ("siglip", [], [SAMPLE / "text_vectors.npz"]),
            ("embedding", ["--gallery", gallery, "--features", "embedding"], [gallery]),
        ):
            if arguments.features and job not in arguments.features:
                continue
            # Both download their weights now. The gallery is then replaced, so both read it.
            for photos in (first, album):
                shutil.rmtree(gallery, ignore_errors=True)
                shutil.copytree(SAMPLE / "gallery", gallery)
                if photos == first:
                    shutil.rmtree(gallery / "food")
                command = [RECS, "images", "classify", photos, *ours, "--format", "csv"]
                start = cpu_seconds()
                recs, between = process(command, **cache), cpu_seconds()
                plain = process([*peer, job, photos, *theirs])
            rows.append(
                {
                    "features": job,
                    "transformers s": plain.seconds,
                    "recs s": recs.seconds,
                    "ratio": plain.seconds / recs.seconds,
                    "CPU ratio": (cpu_seconds() - between) / (between - start),
                    "recs CPU s": between - start,
                    "repeated s": process(command, 3, **cache).seconds,
                    "transformers MB": round(plain.megabytes),
                    "recs MB": round(recs.megabytes),
                }
            )
    show(f"{arguments.photos} photos of 12 megapixels", rows)


if __name__ == "__main__":
    main()
