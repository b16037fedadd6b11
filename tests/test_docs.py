"""Runs the manual's examples: Python as doctests, and `console` blocks as commands."""

import doctest
import re
import shlex
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


@pytest.mark.parametrize(
    "page", [p for p in PAGES if ">>>" in p.read_text("utf-8")], ids=lambda p: p.name
)
def test_python_examples(page, tmp_path, monkeypatch, request):
    monkeypatch.chdir(tmp_path)
    names = {}
    if page.name == "recipes.md":
        pytest.importorskip("polars")
        names["scheduler_address"] = request.getfixturevalue("cluster").scheduler_address
    flags = doctest.NORMALIZE_WHITESPACE
    result = doctest.testfile(str(page), False, globs=names, optionflags=flags, encoding="utf-8")
    assert result.attempted and not result.failed


@pytest.mark.parametrize(
    "line, output",
    [
        pytest.param(*example, id=example[0])
        for page in PAGES
        for example in re.findall(
            r"(?s)```console\n\$ fastpuzzle ([^\n]*)\n(.*?)```", page.read_text("utf-8")
        )
    ],
)
def test_command_examples(command, monkeypatch, line, output):
    monkeypatch.setenv("COLUMNS", "80")
    assert command(*shlex.split(line)) == (0, output, "")
