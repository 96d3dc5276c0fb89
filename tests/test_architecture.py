"""The rules of docs/architecture.md: which way imports point, and what start-up may load."""

import ast
import re
import sys
import tomllib
from graphlib import TopologicalSorter
from importlib.metadata import packages_distributions

import pytest

from recs_cli.core.paths import PACKAGE
from recs_cli.storage.gazetteer import DATA_FILES

SYSTEMS = {"movies", "routes", "destinations", "images"}
MAY_IMPORT = {
    "cli": {*SYSTEMS, "output", "storage", "core"},
    **{system: {"networks", "storage", "core"} for system in SYSTEMS},
    "networks": {"storage", "core"},
    "output": {"storage", "core"},
    "storage": {"core"},
    "core": set(),
}
ASK_DESTINATIONS = {("images", "destinations"), ("routes", "destinations")}
# The parts of a system, from the top down. Not every system has all of them.
PARTS = ["__init__", "api", "evaluation", "queries", "planning", "models", "features", "readers"]
PARTS += ["parsing", "data", "settings", "clock"]
HEAVY = {"pandas", "scipy", "sklearn", "pyarrow", "cv2", "onnxruntime"}


def imports(path, types=True):
    """Every module that a file imports, anywhere in it; with `types`, also for annotations."""
    tree = ast.parse(path.read_text(encoding="utf-8"))
    if not types:
        tree.body = [node for node in tree.body if "TYPE_CHECKING:" not in ast.unparse(node)]
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module == "recs_cli":
            yield from (f"recs_cli.{a.name}" for a in node.names if a.name != "__version__")
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{path} has a relative import"
            yield node.module


@pytest.mark.parametrize("layer", sorted(MAY_IMPORT))
def test_imports_point_down(layer):
    for path in (PACKAGE / layer).rglob("*.py"):
        for module in imports(path):
            top, _, inner = module.partition(".")
            if top == "recs_cli" and (layer, inner) not in ASK_DESTINATIONS:
                assert inner.split(".")[0] in {layer, *MAY_IMPORT[layer]}, f"{path}: {module}"
            assert top != "typer" or layer == "cli", f"{path}: {module}"
            assert top != "rich" or layer == "output", f"{path}: {module}"


@pytest.mark.parametrize("system", sorted(SYSTEMS))
def test_imports_point_down_inside_a_system(system):
    for path in (PACKAGE / system).rglob("*.py"):
        place = path.relative_to(PACKAGE / system).with_suffix("").parts
        allowed = PARTS[PARTS.index(place[0]) :]
        if place == ("data", "loading"):  # it calls the readers when the cache has nothing
            allowed += ["readers"]
        for module in imports(path):
            top, *inner = module.split(".")
            if top == "recs_cli" and inner[0] == system:
                assert inner[1:] and inner[1] in allowed, f"{path}: {module}"
        if place[0] == "data":
            assert not {name.split(".")[0] for name in imports(path, types=False)} & HEAVY, path


def test_no_shared_modules_import_each_other_in_a_circle():
    graph = {
        ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts): set(imports(path))
        for layer in ("core", "storage", "networks", "output")
        for path in (PACKAGE / layer).rglob("*.py")
    }
    assert len(list(TopologicalSorter(graph).static_order())) > len(graph)


def test_a_sub_package_runs_nothing_when_it_is_imported():
    for path in PACKAGE.glob("*/**/__init__.py"):
        if path.parent.name not in SYSTEMS or path.parent.parent != PACKAGE:
            module = ast.parse(path.read_text(encoding="utf-8"))
            assert ast.get_docstring(module) and len(module.body) == 1, path


def test_only_the_output_layer_prints():
    for layer in MAY_IMPORT.keys() - {"output", "cli"}:
        for path in (PACKAGE / layer).rglob("*.py"):
            nodes = ast.walk(ast.parse(path.read_text(encoding="utf-8")))
            used = {getattr(node, "id", None) or getattr(node, "attr", None) for node in nodes}
            assert not used & {"print", "stdout", "stderr"}, path


def test_dependencies_are_exactly_what_the_source_imports():
    project = tomllib.loads((PACKAGE.parent / "pyproject.toml").read_text())["project"]
    extras = project["optional-dependencies"]
    listed = project["dependencies"] + extras["plot"] + extras["cluster"]
    modules = {name.split(".")[0] for path in PACKAGE.rglob("*.py") for name in imports(path)}
    modules |= {*DATA_FILES, "countryinfo", "tzdata"}  # packages whose data is read in place
    modules -= {"recs_cli", *sys.stdlib_module_names}
    providers = packages_distributions()
    used = {re.sub("[_.]", "-", min(providers[module], key=len).lower()) for module in modules}
    assert used == {re.match(r"([\w-]+)>=", requirement)[1] for requirement in listed}


def loaded(recs_process, *arguments, **environment):
    result = recs_process(*arguments, PYTHONPROFILEIMPORTTIME="1", **environment)
    assert result.status == 0, result.err[-500:]
    return result, set(re.findall(r"\| +([\w.]+)$", result.err, re.MULTILINE))


@pytest.mark.parametrize("words", ["", "movies", "routes match", "destinations", "images evaluate"])
def test_help_loads_no_numpy(recs_process, words):
    assert not loaded(recs_process, *words.split(), "--help")[1] & {"numpy", *HEAVY}


@pytest.mark.parametrize(
    ("typed", "offered"), [("recs mov", "movies"), ("recs movies --method pap", "paper")]
)
def test_completion_works_and_loads_no_numpy(recs_process, typed, offered):
    shell = {"COMP_WORDS": typed, "COMP_CWORD": str(typed.count(" "))}
    result, modules = loaded(recs_process, _RECS_COMPLETE="complete_bash", **shell)
    assert result.out.split() == [offered]
    assert not modules & {"numpy", *HEAVY}


@pytest.mark.parametrize(
    "query",
    [
        "movies --id 50",
        "movies --user 1",
        "routes --hours 3",
        "destinations --name Maldives",
        "images --user ana",
    ],
)
def test_a_repeated_query_loads_no_heavy_library(recs, recs_process, query):
    recs(*query.split())
    assert not loaded(recs_process, *query.split())[1] & HEAVY


def test_a_first_film_query_loads_no_more_than_it_needs(recs_process, tmp_path):
    modules = loaded(recs_process, "movies", "--id", "50", RECS_CACHE_DIR=str(tmp_path))[1]
    assert "pyarrow" in modules
    assert not modules & {"pandas", "scipy", "pyarrow.compute"}
