"""Fast solvers for tile racks, ciphers and rotating blocks.

The names in `__all__` are the public API. They load on first use, so that the command line starts
without NumPy.
"""

import typing as _typing

from fastpuzzle.errors import InputError, NoSolutionError, PuzzleError, PuzzleWarning, SearchTimeout

if _typing.TYPE_CHECKING:
    from fastpuzzle.blocks.puzzle import BlockPuzzle, BlockSolution
    from fastpuzzle.cipher.codeword.contest import parse_contest
    from fastpuzzle.cipher.codeword.explanation import Explanation, Step
    from fastpuzzle.cipher.codeword.puzzle import Codeword
    from fastpuzzle.cipher.codeword.solution import CodewordSolution
    from fastpuzzle.cipher.codeword.solver import CodewordSolver
    from fastpuzzle.cipher.cryptogram.decryption import Decryption
    from fastpuzzle.cipher.cryptogram.setting import encipher
    from fastpuzzle.cipher.cryptogram.solver import CryptogramSolver
    from fastpuzzle.racks.census import Census
    from fastpuzzle.racks.index import RackIndex
    from fastpuzzle.racks.results import BestPlays, Matches, Play
    from fastpuzzle.racks.tiles import TileSet
    from fastpuzzle.words.lexicon import Lexicon

__version__ = "1.1.0"

__all__ = [
    "BestPlays",
    "BlockPuzzle",
    "BlockSolution",
    "Census",
    "Codeword",
    "CodewordSolution",
    "CodewordSolver",
    "CryptogramSolver",
    "Decryption",
    "Explanation",
    "InputError",
    "Lexicon",
    "Matches",
    "NoSolutionError",
    "Play",
    "PuzzleError",
    "PuzzleWarning",
    "RackIndex",
    "SearchTimeout",
    "Step",
    "TileSet",
    "encipher",
    "parse_contest",
]

_HOMES = {
    "BlockPuzzle": "blocks.puzzle",
    "BlockSolution": "blocks.puzzle",
    "Codeword": "cipher.codeword.puzzle",
    "CodewordSolution": "cipher.codeword.solution",
    "CodewordSolver": "cipher.codeword.solver",
    "CryptogramSolver": "cipher.cryptogram.solver",
    "Decryption": "cipher.cryptogram.decryption",
    "encipher": "cipher.cryptogram.setting",
    "parse_contest": "cipher.codeword.contest",
    "Explanation": "cipher.codeword.explanation",
    "Step": "cipher.codeword.explanation",
    "Lexicon": "words.lexicon",
    "BestPlays": "racks.results",
    "Census": "racks.census",
    "Play": "racks.results",
    "TileSet": "racks.tiles",
    "Matches": "racks.results",
    "RackIndex": "racks.index",
}

# Hidden from type checkers, which would otherwise accept any misspelt name.
if not _typing.TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'fastpuzzle' has no attribute {name!r}")
        from importlib import import_module, util

        if util.find_spec("fastpuzzle._core") is None:
            raise ImportError(
                f"The kernels in {__path__[0]} are not compiled. Run `pip install -e .` in the "
                "project's folder, or leave that folder to use an installed copy."
            )
        globals()[name] = getattr(import_module(f"fastpuzzle.{_HOMES[name]}"), name)
        return globals()[name]

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
