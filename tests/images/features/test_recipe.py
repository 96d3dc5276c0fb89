"""The photo cache's stamp covers the code that its records depend on, and no other."""

import re

from recs_cli.core.paths import PACKAGE
from recs_cli.images.features.recipe import EXTRACTION_CODE, HISTOGRAM_CODE

# Imported by the stamped modules, but unable to change a number in a record.
PLUMBING = {
    *("core/errors", "core/paths", "core/progress", "core/text"),
    *("storage/cache", "storage/memo", "storage/sources", "storage/atomic", "storage/downloads"),
    *("networks/hub", "images/settings", "images/data/folders"),
}


def reached_from(module):
    """The module and all of ours that it imports, directly or not, short of the plumbing."""
    found, waiting = set(), [module]
    while waiting:
        name = waiting.pop()
        if name in found or name in PLUMBING:
            continue
        found.add(name)
        source = (PACKAGE / f"{name}.py").read_text(encoding="utf-8")
        for dotted, names in re.findall(r"from recs_cli\.([\w.]+) import (.+)", source):
            path = dotted.replace(".", "/")
            is_package = (PACKAGE / path).is_dir()
            waiting += [f"{path}/{each}" for each in names.split(", ")] if is_package else [path]
    return found


def test_the_stamps_follow_the_imports():
    assert reached_from("images/features/extractors") == set(EXTRACTION_CODE)
    assert reached_from("images/features/visual_words") - set(EXTRACTION_CODE) == set(
        HISTOGRAM_CODE
    )
