"""Runs the manual's examples: Python as doctests, and `console` blocks as commands."""

import doctest
import inspect
import re
import shlex
from pathlib import Path

import pytest
from public_names import public_callables

import fastpuzzle as fp

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


@pytest.mark.parametrize(
    "page", [p for p in PAGES if ">>>" in p.read_text("utf-8")], ids=lambda p: p.name
)
def test_python_examples(page, tmp_path, monkeypatch, request):
    monkeypatch.chdir(tmp_path)
    names = {}
    Path("dictionary.txt").write_text("\n".join(fp.Lexicon.english("common")))
    if "import polars" in page.read_text("utf-8"):
        pytest.importorskip("polars"), pytest.importorskip("pyarrow")
    if page.name == "recipes.md":
        pytest.importorskip("duckdb")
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
    monkeypatch.chdir(ROOT)
    monkeypatch.setenv("COLUMNS", "80")
    assert command(*shlex.split(line)) == (0, output, "")


@pytest.mark.parametrize("name", fp.__all__)
def test_examples_in_help(name):
    names = {name: getattr(fp, name) for name in fp.__all__}
    runner = doctest.DocTestRunner()
    for example in doctest.DocTestFinder().find(names[name], globs=names):
        assert not runner.run(example).failed


@pytest.mark.parametrize("name", public_callables())
def test_help_explains_each_argument_and_the_result(name):
    function = public_callables()[name]
    text = inspect.getdoc(function)
    explained = re.findall(r"\w+", " ".join(re.findall(r"(?m)^    ([\w, ]+):", text)))
    assert set(inspect.signature(function).parameters) - {"self"} <= set(explained)
    assert inspect.isclass(function) or "Returns:" in text
