"""`fastpuzzle board review`: judges each turn of some recorded games."""

from __future__ import annotations

import argparse
from typing import TYPE_CHECKING, Any, NamedTuple

from fastpuzzle.cli.board import flags
from fastpuzzle.cli.common.flags import Commands, add_command, add_seed_argument, note_unused
from fastpuzzle.cli.common.output import print_json, print_table, save_document, say, shows_progress
from fastpuzzle.errors import InputError, counted, placed
from fastpuzzle.runtime.progress import Meter
from fastpuzzle.text.escaping import printable

if TYPE_CHECKING:
    from fastpuzzle import BoardSolver, Game, Rules, Verdict

_EXAMPLES = """examples:
  fastpuzzle board review game.gcg -d words.txt
  fastpuzzle board review game.gcg --simulate --workers -1 --svg chances.svg
  fastpuzzle board review round-*.gcg"""


class Reviewed(NamedTuple):
    name: str
    game: Game
    solver: BoardSolver
    verdicts: list[Verdict]

    @property
    def has_leaves(self) -> bool:
        from fastpuzzle.boards.solver import has_leaves

        return has_leaves(self.solver, self.game.board.rules)


def add_to(actions: Commands) -> None:
    summary = "compare each turn of recorded games with the best move"
    parser = add_command(actions, "review", review, summary, _EXAMPLES)
    add = parser.add_argument
    add("file", nargs="+", metavar="GAME", help="in GCG; - is standard input")
    add("--simulate", action="store_true", help="analyze each turn, which is far slower")
    add("--iterations", type=int, default=1000, metavar="N", help="most deals (default: 1,000)")
    add_seed_argument(parser, "figures")
    add("--svg", metavar="OUT", help="draw one game's win chances to this file")
    flags.add_game_arguments(parser, leaves=True, workers=True)


def review(options: argparse.Namespace) -> None:
    if options.svg is not None and len(options.file) > 1:
        raise InputError(f"--svg draws one game, but there are {len(options.file):,}.")
    if not options.simulate:
        note_unused(options, ["iterations", "seed", "workers"], "without --simulate")
    reviews = _judge_all(options)
    if options.svg is not None:
        _draw(options.svg, reviews[0])
    if options.format == "json":
        print_json(_as_json(reviews, options.simulate))
    else:
        _print_all(reviews, options)
    flags.name_word_list(options)


def _print_all(reviews: list[Reviewed], options: argparse.Namespace) -> None:
    for one in reviews:
        if len(reviews) > 1:
            print(f"{printable(one.name)}\n")
        _print_review(one, options.simulate)
    if len(reviews) > 1:
        print(f"All {counted(len(reviews), 'game')}\n")
        _print_totals(_grand_totals(reviews, options.simulate))
    _print_method(reviews, options)


def _judge_all(options: argparse.Namespace) -> list[Reviewed]:
    """Every file is read first, so that a bad one costs no simulation."""
    from fastpuzzle.boards.analysis.tools import checked_effort
    from fastpuzzle.boards.games import gcg
    from fastpuzzle.text.decoding import name_of

    games = [flags.load_game(options, gcg.read_file(path), path) for path in options.file]
    if options.svg is not None and len(games[0].players) not in (1, 2):
        raise InputError(f"--svg is for two players, but the game has {len(games[0].players)}.")
    solvers: dict[Rules, BoardSolver] = {}
    for game in games:
        if game.board.rules not in solvers:
            solvers[game.board.rules] = flags.load_solver(options, game.board.rules)
    effort = {"iterations": options.iterations, "seed": options.seed, "workers": options.workers}
    if options.simulate:
        checked_effort(**effort)  # here, where no file's name is put before the error
    reviews = []
    with Meter(shows_progress(), "turns") as meter:
        for path, game in zip(options.file, games, strict=True):
            solver = solvers[game.board.rules]
            with placed(name_of(path)):
                verdicts = solver.review(
                    game,
                    simulate=options.simulate,
                    progress=meter.for_next_part() if len(games) > 1 else shows_progress(),
                    **(effort if options.simulate else {}),
                )
            reviews.append(Reviewed(name_of(path), game, solver, verdicts))
    return reviews


def _draw(path: str, one: Reviewed) -> None:
    from fastpuzzle.boards.analysis.chart import draw_win_chances
    from fastpuzzle.text.svg import document

    save_document(path, document(draw_win_chances(one.solver.win_chance, one.game, one.verdicts)))


def _print_review(one: Reviewed, simulated: bool) -> None:
    from fastpuzzle.boards.analysis.verdict import large_losses, verdict_columns

    if one.verdicts:
        print_table(verdict_columns(one.game, one.verdicts), large_losses(one.verdicts))
        print()
    else:
        say(f"{one.name}: no turn has its whole rack recorded, so none can be judged.")
    _print_totals(_player_totals(one, simulated))


def _print_totals(players: list[dict[str, Any]]) -> None:
    def column(key: str, form: str) -> list[str]:
        return ["" if player.get(key) is None else format(player[key], form) for player in players]

    print_table(
        {
            "Player": column("name", ""),
            ">Games": column("games", ""),
            ">Score": column("score", ""),
            ">Turns judged": column("judged", ""),
            ">Total loss": column("loss", ".1f"),
            ">Wins lost": column("win_loss", ".1%"),
        }
    )
    print()


def _print_method(reviews: list[Reviewed], options: argparse.Namespace) -> None:
    from fastpuzzle.boards.analysis.verdict import LARGE_LOSS, LARGE_WIN_LOSS, large_losses

    if any(large_losses(one.verdicts) for one in reviews):
        more = (
            f" or {LARGE_WIN_LOSS:.0%} in wins, beyond twice its error" if options.simulate else ""
        )
        print(f"A ! marks a loss of at least {LARGE_LOSS} points{more}.")
    measure = "equity"
    if not all(one.has_leaves for one in reviews):
        measure = "score (there are no leaves for these tiles)"
    if options.simulate:
        deals = counted(options.iterations, "deal")
        print(f"This simulates up to {deals} by {measure}, and searches the last turns.")
    else:
        print(f"This is static {measure}, with no simulation and no search of the endgame.")


def _player_totals(one: Reviewed, simulated: bool) -> list[dict[str, Any]]:
    totals = []
    for player, (name, score) in enumerate(zip(one.game.players, one.game.scores, strict=True)):
        own = [verdict for verdict in one.verdicts if verdict.turn.player == player]
        loss = sum(verdict.loss for verdict in own)
        win_loss = sum(verdict.win_loss or 0.0 for verdict in own) if simulated else None
        totals.append(
            {"name": name, "score": score, "judged": len(own), "loss": loss, "win_loss": win_loss}
        )
    return totals


def _grand_totals(reviews: list[Reviewed], simulated: bool) -> list[dict[str, Any]]:
    """Players are told apart by their nicknames."""
    totals: dict[str, dict[str, Any]] = {}
    for one in reviews:
        for player in _player_totals(one, simulated):
            if player["name"] not in totals:
                totals[player["name"]] = player | {"games": 1}
                continue
            total = totals[player["name"]]
            total["games"] += 1
            for key in "score", "judged", "loss", "win_loss":
                if player[key] is not None:
                    total[key] += player[key]
    return list(totals.values())


def _as_json(reviews: list[Reviewed], simulated: bool) -> dict[str, Any]:
    games = [
        {
            "by": "equity" if one.has_leaves else "score",
            "players": _player_totals(one, simulated),
            "turns": [verdict.to_dict() for verdict in one.verdicts],
        }
        for one in reviews
    ]
    if len(games) == 1:
        return games[0]
    named = [{"file": one.name} | game for one, game in zip(reviews, games, strict=True)]
    return {"games": named, "players": _grand_totals(reviews, simulated)}
