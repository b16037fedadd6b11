# The public names. __init__.py reads these imports, so keep each on one line.
from fastpuzzle.blocks.puzzle import BlockPuzzle as BlockPuzzle
from fastpuzzle.blocks.puzzle import BlockSolution as BlockSolution
from fastpuzzle.boards.analysis.review import Verdict as Verdict
from fastpuzzle.boards.games.game import Game as Game
from fastpuzzle.boards.games.leaves import Leaves as Leaves
from fastpuzzle.boards.games.many_games import Games as Games
from fastpuzzle.boards.games.turn import Turn as Turn
from fastpuzzle.boards.model.board import Board as Board
from fastpuzzle.boards.model.move import Move as Move
from fastpuzzle.boards.model.rules import Rules as Rules
from fastpuzzle.boards.moves.replies import Replies as Replies
from fastpuzzle.boards.moves.tables import BestMoves as BestMoves
from fastpuzzle.boards.moves.tables import MoveLists as MoveLists
from fastpuzzle.boards.solver import BoardSolver as BoardSolver
from fastpuzzle.cipher.codeword.contest import parse_contest as parse_contest
from fastpuzzle.cipher.codeword.puzzle import Codeword as Codeword
from fastpuzzle.cipher.codeword.solution import CodewordSolution as CodewordSolution
from fastpuzzle.cipher.codeword.solver import CodewordSolver as CodewordSolver
from fastpuzzle.cipher.codeword.solving.explanation import Explanation as Explanation
from fastpuzzle.cipher.codeword.solving.explanation import Step as Step
from fastpuzzle.cipher.cryptogram.decryption import Decryption as Decryption
from fastpuzzle.cipher.cryptogram.setting import encipher as encipher
from fastpuzzle.cipher.cryptogram.solver import CryptogramSolver as CryptogramSolver
from fastpuzzle.errors import InputError as InputError
from fastpuzzle.errors import NoSolutionError as NoSolutionError
from fastpuzzle.errors import PuzzleError as PuzzleError
from fastpuzzle.errors import PuzzleWarning as PuzzleWarning
from fastpuzzle.errors import SearchTimeout as SearchTimeout
from fastpuzzle.racks.census import Census as Census
from fastpuzzle.racks.index import RackIndex as RackIndex
from fastpuzzle.racks.results import BestPlays as BestPlays
from fastpuzzle.racks.results import Matches as Matches
from fastpuzzle.racks.results import Play as Play
from fastpuzzle.tiles.tile_set import TileSet as TileSet
from fastpuzzle.words.lexicon import Lexicon as Lexicon

__version__: str
