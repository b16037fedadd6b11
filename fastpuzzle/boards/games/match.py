"""Checks the games and the players that a caller asks of self-play."""

from collections.abc import Sequence

from fastpuzzle.boards.engine.finder import MoveFinder
from fastpuzzle.boards.games.leaves import Leaves
from fastpuzzle.boards.games.self_play import Played, play_games
from fastpuzzle.boards.model._leave_table import LeaveTable
from fastpuzzle.boards.model.leave_values import table_for
from fastpuzzle.errors import InputError
from fastpuzzle.runtime import options, threads
from fastpuzzle.runtime.progress import Meter, Progress

MAX_GAMES = 1_000_000
MAX_FIRST_GAME = 10**18


def game_numbers(games: int, first: int) -> range:
    count = options.whole_number("games", games, 0, MAX_GAMES)
    start = options.whole_number("first", first, 0, MAX_FIRST_GAME)
    return range(start, start + count)


def play_many(
    finder: MoveFinder,
    numbers: range,
    players: Sequence[Leaves | str],
    seed: int | None,
    workers: int,
    progress: Progress,
) -> Played:
    if isinstance(players, str) or len(players) != 2:
        raise InputError('There must be two players, such as ("equity", "score").')
    tables = [_players_ranking(finder, player) for player in players]
    rng = options.seeded(seed)
    thread_count = threads.thread_count(workers)
    with Meter(progress, "games", len(numbers)) as meter:
        return play_games(finder.pool, tables, numbers, rng, thread_count, meter)


def _players_ranking(finder: MoveFinder, player: Leaves | str) -> LeaveTable | None:
    if isinstance(player, Leaves):
        return table_for(player, finder.rules)
    return finder.ranking("A player", player)
