"""Checks the games and the players that a caller asks of self-play."""

from collections.abc import Iterator, Sequence

from fastpuzzle.boards.games.leaves import Leaves
from fastpuzzle.boards.games.self_play import OnProgress, Played, play_batches
from fastpuzzle.boards.leaves._table import LeaveTable
from fastpuzzle.boards.leaves.values import table_for
from fastpuzzle.boards.moves.finder import MoveFinder
from fastpuzzle.errors import InputError
from fastpuzzle.runtime import options, threads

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
    on_progress: OnProgress | None = None,
) -> Iterator[Played]:
    """Check the arguments of self-play at once, and play its games a batch at a time."""
    if isinstance(players, str) or len(players) != 2:
        raise InputError('There must be two players, such as ("equity", "score").')
    tables = [_players_ranking(finder, player) for player in players]
    rng = options.seeded(seed)
    thread_count = threads.thread_count(workers)
    return play_batches(finder.pool, tables, numbers, rng, thread_count, on_progress)


def _players_ranking(finder: MoveFinder, player: Leaves | str) -> LeaveTable | None:
    if isinstance(player, Leaves):
        return table_for(player, finder.rules)
    return finder.ranking("A player", player)
