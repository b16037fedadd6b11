"""The package's modules import each other in one direction only."""

import graphlib
import itertools
import re
from collections import Counter, defaultdict
from pathlib import Path

import pytest

PACKAGE = Path(__file__).parent.parent / "fastpuzzle"
PUZZLES = "racks", "boards", "cipher", "blocks"
# Python and Cython alike, at any depth: "from a.b import c, d" or "import a.b"
IMPORT = re.compile(r"(?m)^ *(?:from (\S+) c?import (\([^)]*\)|.*)|c?import (\S+))")


def read_imports(package):
    """The modules of the package that each of its modules imports."""
    texts = defaultdict(str)
    for path in package.rglob("*"):
        if path.suffix in (".py", ".pyx", ".pxd"):
            name = ".".join(path.relative_to(package.parent).with_suffix("").parts)
            texts[name.removesuffix(".__init__")] += path.read_text("utf-8")
    imports = {name: set() for name in texts}
    for name, text in texts.items():
        for parent, members, whole in IMPORT.findall(text):
            assert not parent.startswith("."), f"{name} has a relative import"
            inner = [f"{parent}.{member}" for member in re.findall(r"\w+", members)]
            found = {module if module in texts else parent for module in inner} | {whole}
            imports[name] |= found & texts.keys() - {name}
    return imports


def folder_of(module):
    return module.partition(".")[2].partition(".")[0]


def test_no_modules_import_each_other_in_a_circle():
    graphlib.TopologicalSorter(read_imports(PACKAGE)).prepare()


def test_a_late_import_counts_towards_a_circle(tmp_path):
    (tmp_path / "a.py").write_text(f"def f():\n    from {tmp_path.name} import b\n")
    (tmp_path / "b.pyx").write_text(f"from {tmp_path.name}.a cimport (\n    f,\n)\n")
    with pytest.raises(graphlib.CycleError):
        graphlib.TopologicalSorter(read_imports(tmp_path)).prepare()


def folder_imports(package):
    """The other folders that each folder imports. A subfolder is a folder of its own."""

    def folder(module):
        is_folder = package.parent.joinpath(*module.split(".")).is_dir()
        return module if is_folder else module.rpartition(".")[0]

    imports = defaultdict(set)
    for module, imported in read_imports(package).items():
        imports[folder(module)] |= {folder(other) for other in imported} - {folder(module)}
    # The top folder has both the lowest modules, such as errors, and the highest, such as dask.
    return {name: others - {package.name} for name, others in imports.items()}


def test_no_folders_import_each_other_in_a_circle():
    graphlib.TopologicalSorter(folder_imports(PACKAGE)).prepare()


def test_a_folder_and_its_subfolder_can_make_a_circle(tmp_path):
    (tmp_path / "a/b").mkdir(parents=True)
    (tmp_path / "a/low.py").write_text("")
    (tmp_path / "a/b/middle.py").write_text(f"import {tmp_path.name}.a.low\n")
    (tmp_path / "a/high.py").write_text(f"import {tmp_path.name}.a.b.middle\n")
    with pytest.raises(graphlib.CycleError):
        graphlib.TopologicalSorter(folder_imports(tmp_path)).prepare()


def test_only_books_the_command_and_dask_import_a_puzzle_from_outside():
    crossings = [
        (module, imported)
        for module, imports in read_imports(PACKAGE).items()
        for imported in imports
        if folder_of(imported) in PUZZLES
        and folder_of(module) not in (folder_of(imported), "books", "cli", "dask")
    ]
    assert not crossings


def test_no_folder_has_more_than_20_modules():
    files = itertools.chain(*map(PACKAGE.rglob, ["*.py", "*.pyx", "*.pxd"]))
    modules = {path.with_suffix("") for path in files}
    assert max(Counter(module.parent for module in modules).values()) <= 20


def test_no_test_module_imports_another():
    for path in Path(__file__).parent.rglob("*.py"):
        assert not re.search(r"(?m)^(from|import) (test_|conftest)", path.read_text("utf-8")), path
