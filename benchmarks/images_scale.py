"""A large album: cores kept busy, peak memory, a repeated run and one more photo.

    python benchmarks/images_scale.py [--photos 5000] [--features siglip] [--all-photos]

The photos are 800 by 600 pixels. Features other than siglip use the sample's gallery.
With siglip the sample is held at its largest, so the time is that of a list that never settles.
"""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

from images_data import SAMPLE, write_album
from timing import RECS, process, show

from recs_cli.images import Settings


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--photos", type=int, default=5000)
    parser.add_argument("--features", default="siglip")
    parser.add_argument("--all-photos", action="store_true")
    arguments = parser.parse_args()
    options = ["--features", arguments.features, "--json"]
    if arguments.features == "siglip":
        options += ["--set", f"sampling.first={Settings.load().sampling.most}"]
    else:
        options += ["--gallery", SAMPLE / "gallery"]
    options += ["--all-photos"] if arguments.all_photos else []
    rows = []
    with TemporaryDirectory() as scratch:
        cache = {"RECS_CACHE_DIR": f"{scratch}/cache"}
        for count in (1, arguments.photos // 10, arguments.photos):
            album = Path(scratch, str(count))
            write_album(album, count, (800, 600))
            command = [RECS, "images", "--album", album, *options]
            first = process(command, **cache)
            repeated = process(command, 3, **cache)
            (album / "new.jpg").write_bytes((SAMPLE / "test/beach/01.jpg").read_bytes())
            rows.append(
                {
                    "photos": count,
                    "first s": first.seconds,
                    "cores busy": first.cpu_seconds / first.seconds,
                    "MB": round(first.megabytes),
                    "repeated s": repeated.seconds,
                    "ratio": first.seconds / repeated.seconds,
                    "one more s": process(command, **cache).seconds,
                }
            )
    show(f"recs images --album, {arguments.features}", rows[1:])  # the first run built the network


if __name__ == "__main__":
    main()
