"""Fast solvers for tile racks and boards, ciphers and rotating blocks.

    RackIndex          the words that racks of tiles make, and their scores
    BoardSolver        moves on a board, self-play and analysis
    CodewordSolver     puzzles in which numbers stand for letters
    CryptogramSolver   texts in a substitution cipher
    BlockPuzzle        grids whose blocks turn
    Lexicon            a word list, for any of those that take words

>>> import fastpuzzle
>>> fastpuzzle.RackIndex().words("zoo")
['oo', 'zo', 'zoo']
"""

__version__ = "1.3.0"


def _read_stub() -> dict[str, str]:
    """The module of each public name, from the lines "from module import Name as Name"."""
    modules = {}
    with open(f"{__path__[0]}/__init__.pyi") as stub:
        for line in stub:
            if line.startswith("from "):
                _, module, *_, name = line.split()
                modules[name] = module
    return modules


# __init__.pyi lists the public names. They load on first use, so the command starts without NumPy.
_MODULES = _read_stub()
__all__ = sorted(_MODULES)


def __getattr__(name: str) -> object:
    if name not in _MODULES:
        raise AttributeError(f"module 'fastpuzzle' has no attribute {name!r}")
    from importlib import import_module, util

    if util.find_spec("fastpuzzle._core") is None:
        raise ImportError(
            f"The kernels in {__path__[0]} are not compiled. Run `pip install -e .` in the "
            "project's folder, or leave that folder to use an installed copy."
        )
    value = getattr(import_module(_MODULES[name]), name)
    globals()[name] = value  # so that the next use does not come here
    return value


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
