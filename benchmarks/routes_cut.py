"""Cutting a city out of a large extract, against one pass of pyosmium that does nothing.

    python benchmarks/routes_cut.py malta.osm.pbf [--copies 96] [--folder DIR]

The large extract is copies of the small one, a degree apart. As in real data, a
copy's ids are spread over the whole range, to 13 billion, so no part of the file can be skipped.
"""

import argparse
import re
import sys
import tempfile
from functools import partial
from pathlib import Path

import osmium
from timing import in_turns, process, ratios, show

BARE = "import osmium, sys; osmium.apply(osmium.io.Reader(sys.argv[1]))"
CUT = """
import sys, tempfile
from pathlib import Path
from recs_cli.core.progress import silent
from recs_cli.routes.data.streets import box_around
from recs_cli.routes.readers.osm.cutting import cut, merge

box = box_around(float(sys.argv[2]), float(sys.argv[3]), 10)
with tempfile.TemporaryDirectory() as folder:
    merge(cut(Path(sys.argv[1]), box, Path(folder), "", silent), Path(folder, "city.osm.pbf"), box)
"""
RUNS = {"n": 32, "w": 13, "r": 1}  # of ids; a block of the file holds about one run
SPACING = {"n": 40, "w": 10, "r": 1}  # in ten millions, from one run to the next


def templates(source: Path, scratch: Path) -> list[tuple[str, str]]:
    """Runs of objects as OPL text, in which `\\0` stands for a copy's number."""
    text = scratch / "source.opl"
    with osmium.SimpleWriter(
        osmium.io.File(text, "opl,add_metadata=version+timestamp"), overwrite=True
    ) as out:
        osmium.apply(source, out)
    lines, ids, runs = text.read_text(encoding="utf-8").splitlines(), {}, []
    for kind in "nwr":
        own = [line for line in lines if line[0] == kind]
        length = -(-len(own) // RUNS[kind])
        for at, line in enumerate(own):
            ids[line.split()[0]] = f"{kind}{(at // length + 1) * SPACING[kind]}\0{at % length:04}"
        runs += [(kind, own[first : first + length]) for first in range(0, len(own), length)]

    def renumbered(line: str) -> str:
        own, *middle, last = line.split(" ")
        links = re.sub(r"(?<=[NM,])[nwr]\d+", lambda id_: ids.get(id_[0], "n1"), last)
        return f"{ids[own]} {' '.join(middle)} {links}\n"

    return [(kind, "".join(map(renumbered, run))) for kind, run in runs]


def tile(runs: list[tuple[str, str]], copies: int, target: Path) -> None:
    """Write so many copies. The first lies where the original does."""
    degrees = sorted({each for _, run in runs for each in re.findall(r" ([xy])(\d+)\.", run)})
    form = osmium.io.File(target, "pbf,add_metadata=version+timestamp")
    with osmium.SimpleWriter(form, overwrite=True) as writer:
        for _, run in runs:
            texts = []
            for copy in range(copies):
                text = run.replace("\0", f"{copy:03}")
                shift = {"x": copy % 100, "y": copy // 100}
                for axis, whole in reversed(degrees):
                    text = text.replace(f" {axis}{whole}.", f" {axis}{int(whole) + shift[axis]}.")
                texts.append(text)
            content = "".join(texts).encode()
            osmium.apply(osmium.io.FileBuffer(content, "opl"), writer)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("extract", type=Path, help="a small one, north-east of 0, 0")
    parser.add_argument("--centre", nargs=2, default=["35.899", "14.514"], metavar=("LAT", "LON"))
    parser.add_argument("--copies", type=int, default=96, help="of Malta, these make 250 MB")
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--folder", type=Path, help="keep the large extract here")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        large = (options.folder or Path(scratch)) / f"tiled-{options.copies}.osm.pbf"
        if not large.exists():
            tile(templates(options.extract, Path(scratch)), options.copies, large)
        python = [sys.executable, "-c"]
        rivals = {
            "pyosmium, reading alone": partial(process, [*python, BARE, large]),
            "recs, cutting 20 km by 20": partial(process, [*python, CUT, large, *options.centre]),
        }
        show(f"{large.stat().st_size / 1e6:.0f} MB", ratios(in_turns(rivals, options.repeats)))


if __name__ == "__main__":
    main()
