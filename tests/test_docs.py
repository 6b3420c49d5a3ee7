"""The manual's commands and snippets run as written.

A page runs from top to bottom in one folder. A block that opens with the comment `NAME.EXT` is
saved as that file, and any other `python` block is run. In a `console` block each `$ command` is
run; it must exit with 0, or with N if it ends in `# exit N`, and must print the lines shown
beneath it, where `…` stands for anything. `sh` blocks are for work too long to run here.
"""

import os
import re
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(\w+)\n(.*?)^```", re.MULTILINE | re.DOTALL)
RUNNABLE = [p for p in PAGES if {"console", "python"} & dict(BLOCK.findall(p.read_text())).keys()]


def run_console(block):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    for step in re.split(r"^\$ ", block.replace("\\\n", ""), flags=re.MULTILINE)[1:]:
        command, *shown = step.rstrip("\n").split("\n")
        done = subprocess.run(
            command,
            shell=True,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            env=os.environ | {"PATH": path},
            timeout=600,
        )
        code = re.search(r"# exit (\d+)$", command)
        assert done.returncode == (int(code[1]) if code else 0), f"{command}\n{done.stdout}"
        for line in shown:
            pattern = ".*".join(map(re.escape, line.strip().split("…")))
            assert re.search(rf"^\s*{pattern}\s*$", done.stdout, re.MULTILINE), (
                f"{command} did not print {line!r}:\n{done.stdout}"
            )


@pytest.mark.parametrize("page", RUNNABLE, ids=lambda page: page.name)
def test_a_page_runs_as_written(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    for language, block in BLOCK.findall(page.read_text()):
        if file := re.match(r"(?:#|<!--) ([\w-]+\.\w+)(?: -->)?\n", block):
            Path(file[1]).write_text(block[file.end() :])
        elif language == "python":
            exec(compile(block, page.name, "exec"), names)
        elif language == "console":
            run_console(block)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_to_a_file_and_a_heading(page):
    for target in re.findall(r'(?:\]\(|src=")([^)"\s]+)', BLOCK.sub("", page.read_text())):
        name, _, anchor = target.partition("#")
        if "://" in name:
            continue
        linked = page.parent / name if name else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text()
    assert [page.name for page in PAGES[1:] if f"docs/{page.name}" not in readme] == []


@pytest.mark.skipif(not find_spec("mypy"), reason="mypy comes with the extra lint")
def test_the_manuals_python_passes_a_type_checker(tmp_path):
    """A page's blocks make one program, and a block that is a file makes one of its own."""
    for page in PAGES:
        program = tmp_path / f"{page.stem.replace('-', '_')}.py"
        for language, block in BLOCK.findall(page.read_text()):
            if language != "python":
                continue
            named = re.match(r"# ([\w-]+)\.py\n", block)
            path = program.with_stem(f"{program.stem}_{named[1]}") if named else program
            with path.open("a") as file:
                file.write(block)
    command = [sys.executable, "-m", "mypy", "--follow-imports=silent", *tmp_path.glob("*.py")]
    environment = os.environ | {"MYPYPATH": str(ROOT / "src")}
    checked = subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, text=True)
    assert checked.returncode == 0, checked.stdout
