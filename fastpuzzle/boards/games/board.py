"""Board: the tiles that lie on the squares of some rules."""

from collections.abc import Iterable
from typing import Any, Self

from fastpuzzle.boards.formats import board_text
from fastpuzzle.boards.formats.cgp import Mover, as_cgp
from fastpuzzle.boards.formats.rule_names import given_rules, own_names
from fastpuzzle.boards.games.drawing import draw_board
from fastpuzzle.boards.model._move import PLACEMENT
from fastpuzzle.boards.model._rules import EMPTY
from fastpuzzle.boards.model.legality import check_blanks, check_place
from fastpuzzle.boards.model.move import Move
from fastpuzzle.boards.model.move_text import pack_move
from fastpuzzle.boards.model.rules import Rules, as_rules, names_of
from fastpuzzle.errors import counted
from fastpuzzle.runtime import options
from fastpuzzle.stored import Value
from fastpuzzle.text import decoding, svg


class Board(Value, svg.Drawn):
    """The tiles on the squares. Its words need not be listed or joined.

    Args:
        rows: A str for each row, or None for an empty board. A dot is an empty square, a capital a
            tile, and a small letter or ? before a letter a blank. Write several letters as [CH].
        rules: Rules, or the name of bundled ones.

    Raises:
        InputError: The rows do not fit the rules.

    >>> Board().after("8D WINDY").rows[7]
    '...WINDY.......'
    """

    __slots__ = ("_cells", "_rules")
    _stored_as = "Board", 1

    def __init__(
        self, rows: Iterable[str] | None = None, *, rules: Rules | str = "standard"
    ) -> None:
        if isinstance(rows, str):
            raise TypeError("rows must be many rows, not one str. For a text, use Board.parse")
        self._rules = as_rules(rules)
        self._cells = self._rules._coded.empty_board
        if rows is not None:
            self._cells = board_text.read_rows(rows, self._rules)

    @classmethod
    def parse(cls, text: str, *, rules: Rules | str | None = None) -> "Board":
        """Read a board.

        Args:
            text: A grid as people type or print it, a spreadsheet's CSV, JSON rows, or CGP. A typed
                grid without any capital has no blanks.
            rules: By default those that the text names, or else the standard ones; "super" for 21
                squares a side. A name, unlike Rules, keeps the language of the text's tiles.

        Returns:
            The Board.

        Raises:
            InputError: The text is no such board, or names rules that are not bundled.
        """
        text = decoding.clean(text, board_text.MAX_TEXT)
        parsed = board_text.read_board(text, "", given_rules(rules))
        return board_of(parsed.rules, parsed.cells)

    @classmethod
    def from_file(cls, path: decoding.FilePath, *, rules: Rules | str | None = None) -> "Board":
        """Read a board from a file, as `parse` does.

        Args:
            path: The file, or "-" for standard input.
            rules: By default those that the file names, or else the standard ones.

        Returns:
            The Board.

        Raises:
            InputError: The file is no such board, or names rules that are not bundled.
            OSError: It cannot be opened.
        """
        text = decoding.read_text(path, board_text.MAX_TEXT)
        parsed = board_text.read_board(text, decoding.name_of(path), given_rules(rules))
        return board_of(parsed.rules, parsed.cells)

    def _inputs(self) -> tuple[Any, ...]:
        return self.rows, self._rules

    @classmethod
    def _from_inputs(cls, *inputs: Any) -> Self:
        return cls(inputs[0], rules=inputs[1])

    def _identity(self) -> tuple[Any, ...]:
        return self._cells, self._rules

    @property
    def rows(self) -> tuple[str, ...]:
        """Each row's text, as the constructor takes it."""
        return tuple(map("".join, self._squares()))

    def _squares(self) -> list[list[str]]:
        return board_text.in_rows(self._rules._notation.written(self._cells), self._rules)

    @property
    def rules(self) -> Rules:
        """The premium squares, the tiles and the rest."""
        return self._rules

    @property
    def tiles(self) -> str:
        """The tiles on the board as rack text, with ? for each blank."""
        return self._rules._notation.rack_text(kinds_on(self))

    def unseen(self, rack: str = "") -> str:
        """The tiles that a player cannot see: those in the bag and on the other racks.

        Args:
            rack: The player's own tiles.

        Returns:
            The set's tiles as rack text, less those on the board and on the rack. A tile that
            those two have more often than the set is left out.

        Raises:
            InputError: The rack is malformed.

        >>> Board().after("8D WINDY").unseen("z?")[-8:]
        'uuvvwxy?'
        """
        notation = self._rules._notation
        held = notation.read_rack(options.instance("rack", rack, str))
        counts = self._rules._coded.unseen(self._cells, held)
        return "".join(notation.rack_text([kind]) * count for kind, count in enumerate(counts))

    def after(self, move: Move | str) -> "Board":
        """Lay a move, whatever its word.

        Args:
            move: A Move, or text such as "8D WINDY". An exchange lays nothing.

        Returns:
            A new Board.

        Raises:
            IllegalMove: It is not understood, runs off the board, clashes with a tile, is not
                joined, misses the start, or has more blanks than the set has left.
        """
        rules = self._rules
        packed = pack_move(move, rules, self._cells)
        if packed.kind == PLACEMENT:
            check_place(packed, move, rules, self._cells)
            check_blanks(packed, move, rules, self._cells)
        return board_of(rules, packed.laid_on(rules._coded, self._cells))

    def to_cgp(self) -> str:
        """Write the board as other programs exchange it.

        Returns:
            A line of CGP with empty racks, which names the rules and the tiles.
        """
        return as_cgp(self._squares(), Mover(), own_names(self._rules))

    def to_svg(self, *, title: str | None = None, move: Move | str | None = None) -> str:
        """Draw it, in colours that also print in grey.

        Args:
            title: A heading to put above it.
            move: A move to show on it, which is not yet laid.

        Returns:
            An SVG document.

        Raises:
            InputError: The move does not fit.
        """
        if title is not None:
            options.instance("title", title, str)
        new_tiles = {}
        if move is not None:
            packed = pack_move(move, self._rules, self._cells)
            if packed.kind == PLACEMENT:
                new_tiles = {(row, column): cell for row, column, cell in packed.laid()}
        return svg.document(draw_board(self._rules, self._cells, new_tiles), title)

    def _draw(self) -> svg.Picture:
        return draw_board(self._rules, self._cells, {})

    def __str__(self) -> str:
        return board_text.as_grid(self._rules, self._cells)

    def __repr__(self) -> str:
        return f"<Board: {names_of(self._rules)[0]}, {counted(len(kinds_on(self)), 'tile')}>"


def board_of(rules: Rules, cells: bytes) -> Board:
    """A board from cells that are known to be right."""
    board = Board.__new__(Board)
    board._rules = rules
    board._cells = cells
    return board


def kinds_on(board: Board) -> list[int]:
    return [board.rules._notation.kind(cell) for cell in board._cells if cell != EMPTY]
