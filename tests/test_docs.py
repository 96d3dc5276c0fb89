"""The manual's examples run, and it leaves no command, option or parameter out."""

import importlib
import inspect
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import typer

from recs_cli.cli.main import GROUPS, app
from recs_cli.core.paths import PACKAGE, bundled

ROOT = PACKAGE.parent
PAGES = {path.name: path for path in sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])}
TEXT = {name: path.read_text(encoding="utf-8") for name, path in PAGES.items()}


def blocks(language):
    return [
        pytest.param(code, id=f"{name}-{number}")
        for name, text in TEXT.items()
        for number, code in enumerate(re.findall(rf"(?ms)^```{language}\n(.*?)^```", text))
    ]


def run(command, folder):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    done = subprocess.run(
        command, cwd=folder, env=os.environ | {"PATH": path}, capture_output=True, check=False
    )
    assert done.returncode == 0, done.stderr.decode()


@pytest.mark.parametrize("code", blocks("sh"))
def test_shell_examples_run(code, tmp_path):
    for program in ("bash", "jq"):
        if not shutil.which(program) and program in f"bash {code}":
            pytest.skip(f"{program} is not installed")
    run(["bash", "-e", "-o", "pipefail", "-c", code], tmp_path)


@pytest.mark.parametrize("code", blocks("python"))
def test_python_examples_run(code, tmp_path):
    run([sys.executable, "-c", code], tmp_path)


@pytest.mark.parametrize(
    ("command", "shown"),
    re.findall(r"(?s)```text\n\$ recs (.*?)\n(.*?)```", TEXT["README.md"]),
    ids=lambda text: text[:20],
)
def test_the_readme_shows_real_output(recs, real_data, monkeypatch, command, shown):
    monkeypatch.setenv("COLUMNS", "80")
    if named := re.search(r"--data (\S+)", command):
        monkeypatch.setenv("RECS_DATA_DIR", str(real_data(named[1]).parent))
    assert recs(*shlex.split(command)).out == shown


def pages_of(system):
    """The system's page, those that it links to or that are named after it, and the shared ones."""
    linked = set(re.findall(r"\]\(([\w-]+\.md)", TEXT.get(f"{system}.md", "")))
    names = (linked - {f"{group}.md" for group in GROUPS}) | {"configuration.md", "scripting.md"}
    # `images` takes the filters of `destinations`.
    prefixes = (system, "destinations") if system == "images" else system
    return "".join(
        text for name, text in TEXT.items() if name in names or name.startswith(prefixes)
    )


def commands():
    root = typer.main.get_command(app)
    for name in GROUPS:
        group = root.get_command(None, name)
        yield name, group
        yield from ((f"{name} {sub}", command) for sub, command in group.commands.items())


@pytest.mark.parametrize(
    ("name", "command"), list(commands()), ids=[name for name, _ in commands()]
)
def test_every_command_and_option_is_documented(name, command):
    pages = pages_of(name.split()[0])
    assert f"recs {name}" in pages
    assert "Examples:" in command.epilog
    for parameter in command.params:
        assert parameter.help, parameter.opts
        for option in (option for option in parameter.opts if option.startswith("--")):
            assert re.search(rf"{option}(?![\w-])", pages), option


@pytest.mark.parametrize("system", ["movies", "routes", "destinations", "images"])
def test_every_public_name_and_argument_is_documented(system):
    package = importlib.import_module(f"recs_cli.{system}")
    table = re.search(rf"(?s)\| `{system}\.` .*?\n\n", TEXT["python.md"])[0].replace(" *,", "")
    for name in set(package.__all__) - {"Settings"}:
        member = getattr(package, name)
        if inspect.isfunction(member):
            arguments = [key for key in inspect.signature(member).parameters if key != "progress"]
            name += f"({', '.join(arguments)})"
        assert f"`{name}`" in table


@pytest.mark.parametrize("path", sorted(bundled("configs").glob("*.yaml")), ids=lambda p: p.name)
def test_every_parameter_has_a_comment(path):
    """On its own line, or on the block or paragraph that it belongs to."""
    for paragraph in path.read_text(encoding="utf-8").split("\n\n"):
        covering = []  # the indents at which a comment covers what follows
        for line in paragraph.splitlines():
            indent = len(line) - len(line.lstrip())
            covering = [depth for depth in covering if depth <= indent]
            code, _, comment = line.strip().partition("# ")
            assert covering or comment or code.endswith(":"), line
            if comment and (not code or code.strip().endswith(":")):
                covering.append(indent + bool(code))


def anchors(text):
    """The names that GitHub gives to a page's headings."""
    prose = re.sub(r"(?ms)^```.*?^```", "", text)
    return {
        re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-")
        for heading in re.findall(r"(?m)^#+ (.*)", prose)
    }


@pytest.mark.parametrize("name", PAGES)
def test_links_lead_somewhere(name):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", TEXT[name]):
        path = PAGES[name].parent / (target or name)
        assert path.exists(), target
        assert not anchor or anchor in anchors(TEXT[path.name]), f"{target}#{anchor}"
