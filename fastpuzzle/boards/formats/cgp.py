"""CGP: a position on one line, as other programs exchange it."""

import re
from itertools import groupby
from typing import NamedTuple

from fastpuzzle.boards.formats.rule_names import RuleNames, in_foreign_words
from fastpuzzle.boards.formats.squares import Row
from fastpuzzle.boards.model._rules import MAX_BOARD_SIDE
from fastpuzzle.boards.model.cell_notation import CellNotation
from fastpuzzle.errors import InputError, at_line, placed, quoted
from fastpuzzle.text.decoding import numbered_lines

ADVICE = "In CGP, its numbers and its tiles must add up to that."
_SLASHES_OF_A_BOARD = 8  # Fewer may be a date, or the racks.
_QUOTES = str.maketrans("`\"'", "   ")
# Unlike a link or a path, the board has no dots.
_BOARD = re.compile(rf"(?<![^\s:=])(?:[^\s/:=.]++/){{{_SLASHES_OF_A_BOARD}}}")
_COMMAND = re.compile(r"(?i)\bcgp:?\s++")  # "macondo> load cgp "
_SCORES = re.compile(r"[-+]?[0-9]{1,16}(?:/[-+]?[0-9]{1,16})+")
_SCORELESS = re.compile("[0-9]{1,9}")
_LIKE_A_NUMBER = re.compile("[-+]?[0-9]")
_OPTIONS = "bdn", "ld", "lex", "var", "bb", "etl", "mcnz"  # in the order of RuleNames
_OPTION = re.compile(rf"(?<![^\s;])-?({'|'.join(_OPTIONS)})\s++([^\s;]+)")


class Mover(NamedTuple):
    """What a board's text says of the player to move, whose score comes first."""

    rack: str = ""
    scores: tuple[int, int] = (0, 0)
    scoreless: int = 0


class Cgp(NamedTuple):
    rows: list[str]
    names: RuleNames
    mover: Mover


def find_cgp(text: str, source: str) -> Cgp | None:
    """The text's line of CGP, which may be pasted with an engine's command around it."""
    lines = []
    for number, line in numbered_lines(text):
        line = line.translate(_QUOTES).strip()
        if line and not line.startswith("#"):
            start = _start_of_board(line)
            lines.append((number, line[start:].split() or [""], line[:start]))
    found = [entry for entry in lines if entry[1][0].count("/") >= _SLASHES_OF_A_BOARD]
    # A very small board has few slashes, and one of a single row has them only in its racks.
    if len(lines) == 1 and "/" in "".join(lines[0][1][:2]):
        found = lines
    if not found:
        return None
    if len(found) > 1:
        raise InputError(f"{at_line(source, found[1][0])}: give only one line of CGP.")
    _, (board, *fields), command = found[0]
    # Before the board, only a dash tells an option from a title's words.
    flags = command[command.index(" -") :] if " -" in command else ""
    options = dict(_OPTION.findall(" ".join([flags, *fields])))
    has_racks = bool(fields) and fields[0] not in options and not fields[0].startswith("-")
    names = RuleNames(*map(options.get, _OPTIONS))
    with placed(source):
        return Cgp(board.split("/"), names, _mover_in(fields) if has_racks else Mover())


def _mover_in(fields: list[str]) -> Mover:
    """The scores and the scoreless turns may be left out, and options follow."""
    racks, scores, scoreless = (field.rstrip(";") for field in [*fields, "", ""][:3])
    rack = racks.partition("/")[0]
    if not _LIKE_A_NUMBER.match(scores):
        return Mover(rack)
    if not _SCORES.fullmatch(scores):
        raise InputError(f"the scores, {quoted(scores)}, must be whole numbers, as in 32/16.")
    if not _LIKE_A_NUMBER.match(scoreless):
        scoreless = "0"
    if not _SCORELESS.fullmatch(scoreless):
        raise InputError(f"{quoted(scoreless)}, after the scores, must count the scoreless turns.")
    own, *others = map(int, scores.split("/"))
    return Mover(rack, (own, max(others)), int(scoreless))


def _start_of_board(line: str) -> int:
    if board := _BOARD.search(line):
        return board.start()
    command = _COMMAND.search(line)
    return command.end() if command else 0


def cgp_rows(cgp: Cgp, notation: CellNotation, source: str) -> list[Row]:
    pattern = re.compile(f"([0-9]+)|({notation.square_pattern.pattern})")
    rows = []
    for number, row in enumerate(cgp.rows, 1):
        place = f"{source}, row {number}" if source else f"row {number}"
        squares: list[str] = []
        for run, tile in pattern.findall(row):
            if len(run) > 2 or int(run or 0) > MAX_BOARD_SIDE or len(squares) > 2 * MAX_BOARD_SIDE:
                raise InputError(
                    f"{place}: {quoted(row)} is past the limit of {MAX_BOARD_SIDE} squares."
                )
            squares += ["."] * int(run) if run else [tile]
        rows.append(Row(place, squares))
    return rows


def as_cgp(rows: list[list[str]], mover: Mover, names: RuleNames) -> str:
    """`rows` has each square's text, with a dot for an empty one."""
    board, tiles = in_foreign_words(names.board, names.tiles)
    named = dict(zip(_OPTIONS, names._replace(board=board, tiles=tiles), strict=True))
    options = "".join(f" {key} {named[key]};" for key in sorted(named) if named[key])
    rack, (own, other), scoreless = mover
    return f"{'/'.join(map(_with_counted_gaps, rows))} {rack}/ {own}/{other} {scoreless}{options}"


def _with_counted_gaps(row: list[str]) -> str:
    text = ""
    for is_empty, run in groupby(row, lambda square: square == "."):
        squares = list(run)
        text += str(len(squares)) if is_empty else "".join(squares)
    return text
