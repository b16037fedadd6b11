"""Finds the scores that an engine prints beside a board, with an arrow at the player to move."""

import re

from fastpuzzle.boards.formats.cgp import Mover

# "Player 1    AEJNOSV   32": a name, perhaps a rack after a wide gap, and a score
_PLAYER = re.compile(r"[^\s:()|][^:()|]*?(?:\s{2,}+(?P<rack>\S+))?\s++(?P<score>-?[0-9]{1,15})")
_ARROW = "->"
_LONGEST_LINE = 300


def printed_mover(text: str) -> Mover:
    """The other player must stand on the next line, or on the one before, and not on both."""
    lines = [line.rstrip() if len(line) <= _LONGEST_LINE else "" for line in text.split("\n")]
    arrows = [number for number, line in enumerate(lines) if f" {_ARROW}" in f" {line}"]
    if len(arrows) != 1:
        return Mover()
    [number] = arrows
    column = lines[number].index(_ARROW)
    own = _PLAYER.fullmatch(lines[number][column + len(_ARROW) :].strip())
    beside = [*lines[max(number - 1, 0) : number], *lines[number + 1 : number + 2]]
    others = [found for line in beside if (found := _PLAYER.fullmatch(line[column:].strip()))]
    if own is None or len(others) != 1:
        return Mover()
    rack = own["rack"] or ""
    is_rack = rack == rack.upper() and not any(map(str.isdigit, rack))
    return Mover(rack if is_rack else "", (int(own["score"]), int(others[0]["score"])))
