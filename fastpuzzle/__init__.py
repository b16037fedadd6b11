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

from importlib.util import find_spec

import lazy_loader

__version__ = "2.0.0"

if find_spec("fastpuzzle._core") is None:
    raise ImportError(
        f"The kernels in {__path__[0]} are not compiled. Run `pip install -e .` in the "
        "project's folder, or leave that folder to use an installed copy."
    )

# __init__.pyi lists the public names. They load on first use, so the command starts without NumPy.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
