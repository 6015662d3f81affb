"""The manual's commands run, and its links lead somewhere."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from engine.cli import cli
from engine.files.opening import open_file
from engine.files.project import save_project

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def commands(page):
    blocks = re.findall(r"^```\w*\n(.*?)^```", page.read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE)
    return [line for block in blocks for line in block.splitlines() if line.startswith("slopewise ")]


@pytest.mark.parametrize("page", list(filter(commands, PAGES)), ids=lambda page: page.name)
def test_commands_run(page, tmp_path):
    rows = "".join(
        f"{'Oslo' if day % 3 else 'Rome'},{day * 7 % 31},{900 - day * 7 % 31 * 20 + day * 13 % 50}\n"
        for day in range(40)
    )
    (tmp_path / "sales.csv").write_text(f"town,temperature,sold\n{rows}")
    (tmp_path / "next-week.csv").write_text("town,temperature\nOslo,3\nRome,18\n")
    save_project(tmp_path / "work.slopewise", open_file(tmp_path / "sales.csv").document, {})
    for line in commands(page):
        arguments = shlex.split(line.partition(" > ")[0], comments=True)[1:]
        result = subprocess.run([sys.executable, ROOT / "main.py", *arguments], cwd=tmp_path, capture_output=True)
        assert result.returncode == 0, (line, result.stderr)
        assert result.stdout or (tmp_path / arguments[-1]).stat().st_size, line


@each_page
def test_links_and_scripts_exist(page):
    text = page.read_text(encoding="utf-8")
    for target, anchor in re.findall(r"\]\(([\w./-]+)(?:#([\w-]+))?\)", text):
        assert (page.parent / target).exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", (page.parent / target).read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [heading.lower().replace(" ", "-") for heading in headings]
    for script in re.findall(r"scripts/\w+", text):
        assert os.access(ROOT / script, os.R_OK), script


def test_every_option_is_documented():
    page = (ROOT / "docs" / "command-line.md").read_text(encoding="utf-8")
    options = {option for command in cli.commands.values() for each in command.params for option in each.opts}
    assert [option for option in options if option.startswith("--") and option not in page] == []
