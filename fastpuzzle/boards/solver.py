"""BoardSolver: the moves that a word list allows on a board."""

from collections.abc import Iterable, Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from fastpuzzle.boards.analysis import analyst
from fastpuzzle.boards.analysis.analysis import Analysis
from fastpuzzle.boards.analysis.endgame import Endgame
from fastpuzzle.boards.analysis.outlook import Outlook
from fastpuzzle.boards.analysis.review import review
from fastpuzzle.boards.analysis.tools import Asked, Tools, checked_effort
from fastpuzzle.boards.analysis.verdict import Verdict
from fastpuzzle.boards.engine import routes
from fastpuzzle.boards.engine.checking import checked_move
from fastpuzzle.boards.engine.finder import MoveFinder
from fastpuzzle.boards.engine.listing import list_all, no_moves
from fastpuzzle.boards.engine.results import BestMoves, MoveLists
from fastpuzzle.boards.engine.tiled_words import TiledWords
from fastpuzzle.boards.games.board import Board
from fastpuzzle.boards.games.game import Game
from fastpuzzle.boards.games.leaves import Leaves
from fastpuzzle.boards.games.many_games import Games
from fastpuzzle.boards.games.match import game_numbers, play_many
from fastpuzzle.boards.games.position import MAX_SCORE, Position
from fastpuzzle.boards.games.replies import Replies, count_replies
from fastpuzzle.boards.model.move import Move
from fastpuzzle.boards.model.rules import Rules, as_rules, read_square
from fastpuzzle.errors import InputError, counted, placed, quoted
from fastpuzzle.runtime import options, threads
from fastpuzzle.runtime.caching import RecentCache
from fastpuzzle.runtime.progress import Meter, Progress
from fastpuzzle.stored import Stored
from fastpuzzle.tiles.batch import BadRacks, RackSource, as_batch
from fastpuzzle.words.lexicon import Lexicon, lexicon_or_english

_CACHED_RULES = 2
_NO_LIMIT = 2**60
_unpickled: "RecentCache[Any]" = RecentCache()


class BoardSolver(Stored):
    """Finds the moves of racks on boards. It builds its tables on first use.

    Args:
        lexicon: The words; by default the bundled English list. A solver that is given none refuses
            a game or a position that names its own.
        leaves: The values that equity uses; by default the bundled ones, for English tiles.

    >>> BoardSolver(Lexicon(["windy", "yes"])).moves(Board().after("8D WINDY"), "es")
    [<Move H8 (Y)ES, 6>]
    """

    __slots__ = ("__weakref__", "_given", "_latest", "_leaves", "_lexicon", "_tool_cache", "_words")
    _stored_as = "BoardSolver", 2

    def __init__(self, lexicon: Lexicon | None = None, *, leaves: Leaves | None = None) -> None:
        self._given = lexicon
        self._lexicon = lexicon_or_english(lexicon)
        self._leaves = None if leaves is None else options.instance("leaves", leaves, Leaves)
        self._words: RecentCache[TiledWords] = RecentCache(_CACHED_RULES)
        self._tool_cache: RecentCache[Tools] = RecentCache(_CACHED_RULES)
        self._latest: tuple[Rules, Tools] | None = None

    def _inputs(self) -> tuple[Any, ...]:
        return self._given, self._leaves

    @classmethod
    def _from_inputs(cls, *inputs: Any) -> Self:
        lexicon, leaves = inputs
        key = None if lexicon is None else lexicon._inputs(), leaves
        solver: Self = _unpickled.get(key, lambda: cls(lexicon, leaves=leaves))
        return solver

    def _finder(self, rules: Rules) -> MoveFinder:
        return self._tools(rules).finder

    def _tools(self, rules: Rules) -> Tools:
        # Comparing two Rules takes as long as finding a move.
        latest = self._latest
        if latest is None or latest[0] is not rules:
            tile_set = rules.tile_set
            words = self._words.get(tile_set, lambda: TiledWords(self._lexicon, tile_set))
            leaves = self._leaves
            latest = (
                rules,
                self._tool_cache.get(rules, lambda: Tools(MoveFinder(words, rules, leaves))),
            )
            self._latest = latest
        return latest[1]

    def moves(
        self,
        board: Board,
        rack: str,
        *,
        top: int | None = None,
        by: str = "score",
        through: str | None = None,
        exchanges: bool = False,
    ) -> list[Move]:
        """List a rack's legal moves. Each place and letter of a blank is a move of its own.

        Args:
            board: The position.
            rack: Its tiles, with ? for a blank.
            top: The most moves to give. A few are much quicker than all.
            by: "score", or "equity", which adds the value of the tiles that are kept.
            through: A square that the main word must cover, such as "H8".
            exchanges: Whether to add each exchange, if the bag has enough tiles.

        Returns:
            A list of Moves, the best first. Ties go across before down, then by row and column.

        Raises:
            InputError: The rack is malformed or too long, or there are no leaves for equity.
        """
        rules = options.instance("board", board, Board).rules
        finder = self._finder(rules)
        tiles = finder.read_rack(rack)
        leaves = finder.ranking("by", by)
        most = 0 if top is None else _capped("top", top)
        square = None
        if through is not None:
            with placed("through (--through)"):
                square = read_square(through, rules._coded.height, rules._coded.width)
        exchanges = options.flag("exchanges", exchanges)
        if top == 0:
            return []
        return finder.moves(board._cells, tiles, leaves, most, square, exchanges)

    def check(self, board: Board, move: Move | str, *, rack: str | None = None) -> Move:
        """Score a move, or say why it is illegal.

        Args:
            board: The position before it.
            move: A Move, or text such as "8D WINDY" (across), "D8 WINDY" (down) or "-QV". Small
                letters among capitals are blanks. Tiles that are on the board may be typed
                plainly, as dots or in parentheses.
            rack: The tiles that it must come from. A word in small letters gets the blanks that
                this needs.

        Returns:
            The Move.

        Raises:
            IllegalMove: It is off the board, not joined, clashes with a tile, needs tiles that the
                rack lacks, or makes words that the list lacks.
            InputError: The rack is malformed or too long.
        """
        finder = self._finder(options.instance("board", board, Board).rules)
        tiles = None if rack is None else finder.read_rack(rack)
        return checked_move(finder, board._cells, move, tiles)

    def best(
        self,
        board: Board | Iterable[Board],
        racks: RackSource,
        *,
        by: str = "score",
        exchanges: bool = False,
        workers: int = 1,
        errors: str = "raise",
    ) -> BestMoves:
        """Find the first of `moves` for each of many racks.

        Args:
            board: One position for all the racks, or one for each, with the same rules.
            racks: Any iterable of str, or a NumPy, Arrow, polars or pandas column.
            by: "score" or "equity".
            exchanges: Whether an exchange may be the best, if the bag has enough tiles.
            workers: How many threads to use; -1 means all cores.
            errors: "ignore" gives a bad rack no move, with one warning for them all.

        Returns:
            BestMoves.

        Raises:
            InputError: A rack is malformed or too long, the boards do not match the racks, or
                there are no leaves for equity.
        """
        count = threads.thread_count(workers)
        finder, cells, tiles = self._read_positions(board, racks, count, errors)
        goal = routes.Goal(finder.ranking("by", by), options.flag("exchanges", exchanges))
        found = routes.first_moves(finder.pool, cells, tiles, goal, count)
        return BestMoves(finder, cells, tiles, found["score"], found["key"])

    def search(
        self,
        board: Board | Iterable[Board],
        racks: RackSource,
        *,
        top: int | None = None,
        by: str = "score",
        exchanges: bool = False,
        max_moves: int = 100_000_000,
        workers: int = 1,
        errors: str = "raise",
    ) -> MoveLists:
        """List the `moves` of each of many racks, as flat arrays.

        Args:
            board: One position for all the racks, or one for each, with the same rules.
            racks: Any iterable of str, or a NumPy, Arrow, polars or pandas column.
            top: The most moves to give for a rack.
            by: "score" or "equity".
            exchanges: Whether to add each exchange, if the bag has enough tiles.
            max_moves: The most moves in all. Each takes 16 bytes.
            workers: How many threads to use; -1 means all cores.
            errors: "ignore" gives a bad rack no moves, with one warning for them all.

        Returns:
            MoveLists.

        Raises:
            InputError: A rack is malformed or too long, the boards do not match the racks, there
                are no leaves for equity, or there are more than `max_moves` moves.
        """
        count = threads.thread_count(workers)
        most = 0 if top is None else _capped("top", top)
        limit = _capped("max_moves", max_moves)
        finder, cells, tiles = self._read_positions(board, racks, count, errors)
        goal = routes.Goal(finder.ranking("by", by), options.flag("exchanges", exchanges))
        if top == 0:
            return MoveLists(finder, cells, tiles, *no_moves(len(tiles)))
        listed = list_all(finder.pool, cells, tiles, goal, most, limit, count)
        return MoveLists(finder, cells, tiles, *listed)

    def _read_positions(
        self, board: Board | Iterable[Board], racks: RackSource, workers: int, errors: str
    ) -> tuple[MoveFinder, bytes, NDArray[np.uint8]]:
        batch = as_batch(racks)
        rules, cells = _rules_and_cells(board, batch.size)
        finder = self._finder(rules)
        with BadRacks(errors) as bad:
            tiles = finder.read_racks(batch, workers, bad)
        return finder, cells, tiles

    def replies(self, board: Board, *, seen: str = "", keep: str = "", workers: int = 1) -> Replies:
        """Work out the odds of the next player's top score, over every rack that they may hold.

        Args:
            board: The position that they face.
            seen: Tiles off the board that they cannot have, such as your own.
            keep: Tiles that they are known to have.
            workers: How many threads to use; -1 means all cores.

        Returns:
            Replies.

        Raises:
            InputError: The set has fewer of a tile than are named, or there are too many racks.
        """
        finder = self._finder(options.instance("board", board, Board).rules)
        return count_replies(finder.pool, board, seen, keep, threads.thread_count(workers))

    def self_play(
        self,
        games: int,
        *,
        first: int = 0,
        rules: Rules | str = "standard",
        players: Sequence[Leaves | str] = ("equity", "equity"),
        seed: int | None = None,
        workers: int = 1,
        progress: Progress = None,
    ) -> Games:
        """Let two players play whole games, in which each takes the first of their moves.

        Args:
            games: How many.
            first: The number of the first game, so that a long run can be played in parts.
            rules: Rules, or the name of bundled ones.
            players: Each of the two is "score", "equity" or the Leaves to play by. The first
                starts the even games, from 0.
            seed: A game depends only on this and on its number.
            workers: How many threads to use; -1 means all cores.
            progress: True shows a bar. A callable gets `(done, total)`, in games.

        Returns:
            Games.

        Raises:
            InputError: A player has no leaves that suit the rules, or `games` is past the limit.
        """
        finder = self._finder(as_rules(rules))
        numbers = game_numbers(games, first)
        played = play_many(finder, numbers, players, seed, workers, progress)
        return Games(finder, *played, numbers.start)

    def analyze(
        self,
        position: Position,
        *,
        top: int = 10,
        include: Iterable[Move | str | None] = (),
        iterations: int = 1000,
        plies: int = 2,
        timeout: float | None = 10,
        seed: int | None = None,
        workers: int = 1,
        progress: Progress = None,
    ) -> Analysis:
        """Find the moves that win most: by simulation or, with two tiles or fewer, by proof.

        Args:
            position: A Position.
            top: How many of the best moves to report.
            include: Moves or texts to report as well. "-" or None is a pass.
            iterations: The most deals to simulate.
            plies: The turns to simulate after each move.
            timeout: The most seconds to take, or None. There is always a legal move.
            seed: Without a timeout, the same seed gives the same result, whatever the workers.
            workers: How many threads to use; -1 means all cores.
            progress: True shows a bar. A callable gets `(done, total)`, in deals or positions.

        Returns:
            An Analysis.

        Raises:
            IllegalMove: A move to include cannot be made.
            InputError: The rack is empty, or the position names a word list and the solver was
                given none.
        """
        effort = checked_effort(plies, iterations, seed, workers, timeout, progress)
        tools = self._tools(options.instance("position", position, Position).board.rules)
        check_list_is_given(position.word_list, self._given)
        asked = Asked(
            options.whole_number("top", top, 1, analyst.MAX_CANDIDATES),
            analyst.checked_moves(tools, position, "include", include, 0),
        )
        return analyst.analyze(tools, position, asked, effort)

    def endgame(
        self,
        board: Board,
        rack: str,
        *,
        other: str | None = None,
        timeout: float | None = None,
        progress: Progress = None,
    ) -> Endgame:
        """Solve a game whose bag is empty. Going out ends it, and so do two passes in a row.

        Args:
            board: The position.
            rack: The tiles of the player to move.
            other: The other player's; by default `board.unseen(rack)`.
            timeout: The most seconds to take. After them, the result is the best so far.
            progress: True shows a bar. A callable gets `(done, None)`, in positions.

        Returns:
            The Endgame.

        Raises:
            InputError: A rack is malformed or empty, or the bag still has tiles.
        """
        watch = options.watch_for(timeout)
        tools = self._tools(options.instance("board", board, Board).rules)
        with Meter(progress, "positions") as meter:
            return analyst.endgame(tools, board, rack, other, watch, meter)

    def win_chance(self, board: Board, lead: int) -> float:
        """Estimate the chance that the player to move wins, whatever the racks.

        Args:
            board: The position, of which only the number of tiles counts.
            lead: That player's score less the other's.

        Returns:
            A number from 0 to 1. A draw counts a half.
        """
        tools = self._tools(options.instance("board", board, Board).rules)
        return analyst.win_chance(tools, board, lead)

    def simulate(
        self,
        board: Board,
        rack: str,
        *,
        moves: int | Iterable[Move | str] = 10,
        lead: int = 0,
        plies: int = 2,
        iterations: int = 1000,
        keep: str = "",
        seed: int | None = None,
        workers: int = 1,
        timeout: float | None = None,
        progress: Progress = None,
    ) -> list[Outlook]:
        """Compare some moves by playing on from each, with many random deals of the unseen tiles.

        Args:
            board: The position.
            rack: The tiles of the player to move.
            moves: How many of the best by equity to try, or a list of Moves and texts.
            lead: That player's score less the other's.
            plies: The turns to play after each move. Near the end, they go on until the bag is
                empty.
            iterations: How many deals.
            keep: Tiles that the other player is known to have.
            seed: The same seed gives a move the same figures, whatever the workers or the moves.
            workers: How many threads to use; -1 means all cores.
            timeout: The most seconds to take. The result has the deals that are complete by then,
                and at least one.
            progress: True shows a bar. A callable gets `(done, total)`, in deals.

        Returns:
            An Outlook for each move, best first by `win_chance + 0.0005 * equity`.

        Raises:
            IllegalMove: One of `moves` cannot be made.
            InputError: The set lacks tiles of the rack or of `keep`, or the bag is empty.
        """
        effort = checked_effort(plies, iterations, seed, workers, timeout, progress)
        tools = self._tools(options.instance("board", board, Board).rules)
        lead = options.whole_number("lead", lead, -MAX_SCORE, MAX_SCORE)
        position = Position(board, rack, scores=(lead, 0), keep=keep)
        return analyst.simulated(tools, position, moves, effort)

    def review(
        self,
        game: Game,
        *,
        simulate: bool = False,
        iterations: int = 1000,
        seed: int | None = None,
        workers: int = 1,
        progress: Progress = None,
    ) -> list[Verdict]:
        """Compare each turn of a game with the best move, by equity or, without leaves, by score.

        Args:
            game: A Game.
            simulate: Whether to `analyze` each turn, which is far slower.
            iterations: The most deals to simulate for a turn.
            seed: The same seed gives the same simulations.
            workers: How many threads to analyse on; -1 means all cores.
            progress: True shows a bar. A callable gets `(done, total)`, in turns.

        Returns:
            A Verdict for each move, exchange and pass whose whole rack is recorded.

        Raises:
            InputError: The game names a word list, and the solver was given none; over a third of
                its moves do not score as recorded; or it has too many players to simulate.
        """
        effort = checked_effort(iterations=iterations, seed=seed, workers=workers)
        tools = self._tools(options.instance("game", game, Game).board.rules)
        check_list_is_given(game._record.word_list(), self._given)
        return review(tools, game, effort if options.flag("simulate", simulate) else None, progress)

    def __repr__(self) -> str:
        return f"<BoardSolver of {counted(len(self._lexicon), 'word')}>"


def check_list_is_given(name: str | None, given: Lexicon | None) -> None:
    """The bundled list must not stand in unasked for one that a file names."""
    if name is not None and given is None:
        raise InputError(
            f"This is played with the word list {quoted(name)}, which is not bundled. Give the "
            "solver that list (-d FILE), or Lexicon.english() (--vocabulary full) in its place."
        )


def has_leaves(solver: BoardSolver, rules: Rules) -> bool:
    return solver._finder(rules).has_leaves


def _capped(name: str, limit: int) -> int:
    """A limit as the kernels can hold it."""
    return min(options.whole_number(name, limit), _NO_LIMIT)


def _rules_and_cells(board: Board | Iterable[Board], racks: int) -> tuple[Rules, bytes]:
    """The rules and the cells of one board, or of one for each rack."""
    if isinstance(board, Board):
        return board.rules, board._cells
    if isinstance(board, str) or not isinstance(board, Iterable):
        raise TypeError(f"board must be a Board or many, not {type(board).__name__}")
    boards = [options.instance("each board", one, Board) for one in board]
    if len(boards) != racks:
        raise InputError(
            f"Each rack needs a board, but there are {counted(len(boards), 'board')} for "
            f"{counted(racks, 'rack')}. For one position, pass it alone."
        )
    if not boards:
        return as_rules("standard"), b""
    # Comparing Rules is slow, and most boards share one object.
    rules, *others = {id(one.rules): one.rules for one in boards}.values()
    if any(other != rules for other in others):
        raise InputError("The boards of one call must have the same rules.")
    return rules, b"".join(one._cells for one in boards)
