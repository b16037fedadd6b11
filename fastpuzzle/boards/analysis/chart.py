"""Draws the first player's chance of winning after each turn and the large losses."""

from collections.abc import Callable
from itertools import pairwise

from fastpuzzle.boards.analysis.verdict import Verdict, large_losses, played_text
from fastpuzzle.boards.games.board import Board
from fastpuzzle.boards.games.game import Game
from fastpuzzle.boards.games.position import MAX_SCORE
from fastpuzzle.boards.games.turn import CHOSEN_KINDS
from fastpuzzle.text import svg

_LEFT = 56
_TOP = 44
_WIDTH = 560
_HEIGHT = 240
_MOST_LABELS = 15
_MARK = "#c0392b"

WinChance = Callable[[Board, int], float]
"""A solver's `win_chance`."""


def draw_win_chances(win_chance: WinChance, game: Game, verdicts: list[Verdict]) -> svg.Picture:
    """The game must have one or two players."""
    chances = chances_after_turns(win_chance, game, verdicts)
    title = f"The chance that {game.players[0]} wins"
    step = _WIDTH / max(len(chances) - 1, 1)
    shapes = [svg.text(_LEFT + _WIDTH / 2, 20, svg.fitting_size(title, _WIDTH, 16), title)]
    for share in 0, 0.25, 0.5, 0.75, 1:
        y = _height_of(share)
        shapes.append(svg.line(_LEFT, y, _LEFT + _WIDTH, y, 0.6 if share == 0.5 else 0.15))
        shapes.append(svg.text(_LEFT - 8, y, 12, f"{share:.0%}", anchor="end"))
    for number in range(0, len(chances), len(chances) // _MOST_LABELS + 1):
        shapes.append(svg.text(_LEFT + number * step, _TOP + _HEIGHT + 16, 12, str(number)))
    shapes.append(svg.text(_LEFT + _WIDTH / 2, _TOP + _HEIGHT + 38, 12, "After turn"))
    points = [(_LEFT + number * step, _height_of(share)) for number, share in enumerate(chances)]
    shapes += [svg.line(*start, *end, 2) for start, end in pairwise(points)]
    shapes += [f'<circle cx="{x:g}" cy="{y:g}" r="3.5" fill="{svg.ACCENT}"/>' for x, y in points]
    numbers = {id(turn): number for number, turn in enumerate(game.turns, 1)}
    bottom = _TOP + _HEIGHT + 54
    for at in large_losses(verdicts):
        turn = verdicts[at].turn
        number = numbers[id(turn)]
        x, y = points[number]
        shapes.append(_marker(x, y))
        shapes.append(svg.text(x, y - 16, 11, str(number)))
        line = _described(game.players[turn.player], number, verdicts[at])
        bottom += 18
        shapes.append(_marker(_LEFT, bottom - 12))
        size = svg.fitting_size(line, _WIDTH - 14, 12)
        shapes.append(svg.text(_LEFT + 14, bottom - 12, size, line, anchor="start"))
    return svg.Picture(title, _LEFT + _WIDTH + 24, bottom, shapes)


def _marker(x: float, y: float) -> str:
    """A diamond, which differs from the other points in grey too."""
    return f'<path d="M{x:g} {y - 7:g}l7 7l-7 7l-7 -7z" fill="{_MARK}"/>'


def _described(player: str, number: int, verdict: Verdict) -> str:
    loss = f"{verdict.loss:.1f} points"
    if verdict.win_loss:
        loss += f" and {verdict.win_loss:.1%} in wins"
    best = verdict.best or "a pass"
    return f"Turn {number}, {player}: {played_text(verdict)} lost {loss} against {best}"


def _height_of(share: float) -> float:
    return _TOP + _HEIGHT * (1 - share)


def chances_after_turns(win_chance: WinChance, game: Game, verdicts: list[Verdict]) -> list[float]:
    """The first is from before any turn. Where no simulation gives one, the lead does."""
    simulated = {id(verdict.turn): verdict.win_chance for verdict in verdicts}
    turns = game.turns
    boards = [*(turn.board for turn in turns), game.board]
    final_lead = _lead(game, len(turns), 0)
    mover = turns[0].player if turns else 0
    chances = [_for_first(win_chance(boards[0], 0), mover)]
    for count, turn in enumerate(turns, 1):
        if turn.kind in CHOSEN_KINDS:
            mover = 1 - turn.player
        chance = simulated.get(id(turn))
        # The move that goes out decides the game, though its last points come in the next turn.
        if any(near.kind == "end" for near in turns[: count + 1]):
            chances.append(0.5 if final_lead == 0 else float(final_lead > 0))
        elif chance is not None:
            chances.append(_for_first(chance, turn.player))
        else:
            lead = _lead(game, count, mover)
            chances.append(_for_first(win_chance(boards[count], lead), mover))
    return chances


def _for_first(chance: float, player: int) -> float:
    return 1 - chance if player else chance


def _lead(game: Game, count: int, player: int) -> int:
    scores = [*game._record.scores(count), 0]  # A game of one player has nobody else's.
    return min(max(scores[player] - scores[1 - player], -MAX_SCORE), MAX_SCORE)
