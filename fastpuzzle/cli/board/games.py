"""`fastpuzzle board play` and `train`: self-play, and leave values."""

from __future__ import annotations

import argparse
import math
from contextlib import ExitStack
from typing import TYPE_CHECKING

import fastpuzzle
from fastpuzzle.cli.board import flags
from fastpuzzle.cli.common.flags import (
    Commands,
    add_command,
    add_seed_argument,
    is_a_path,
    note_unused,
    seed_of,
)
from fastpuzzle.cli.common.output import print_json, print_table, shows_progress
from fastpuzzle.cli.common.word_list import load_lexicon
from fastpuzzle.errors import InputError, counted, quoted
from fastpuzzle.runtime.progress import Meter
from fastpuzzle.text.writing import output_file

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

_USUAL_GAMES = 1_000
_GAMES_AT_ONCE = 4_096
_MARGIN = 1.96  # standard errors, for 95% confidence
_EXAMPLES = """examples:
  fastpuzzle board play --games 10000 --players equity,score --workers -1
  fastpuzzle board play --seed 1 -o game.gcg
  fastpuzzle board train -d words.txt -o leaves.csv"""


def add_to(actions: Commands) -> None:
    parser = add_command(actions, "play", play, "let two players play many games", _EXAMPLES)
    add = parser.add_argument
    add("--games", type=int, metavar="N", help="how many (default: 1,000, or one for GCG)")
    add("--first", type=int, default=0, metavar="N", help="the first game's number (default: 0)")
    players = "each is score, equity or a file of leaves (default: equity,equity)"
    add("--players", default="equity,equity", metavar="A,B", help=players)
    add_seed_argument(parser, "games")
    add("-o", "--output", metavar="FILE", help="save every turn as .parquet, or one game as .gcg")
    flags.add_game_arguments(parser, leaves=True, workers=True)

    summary = "work out leave values for a word list and rules"
    parser = add_command(actions, "train", train, summary, _EXAMPLES)
    add = parser.add_argument
    add("-o", "--output", required=True, metavar="FILE", help=".csv, .csv.gz or .klv2")
    add_seed_argument(parser, "values")
    flags.add_game_arguments(parser, workers=True, json=False)


def play(options: argparse.Namespace) -> None:
    import numpy as np

    from fastpuzzle.boards.games.match import game_numbers
    from fastpuzzle.runtime.extras import require

    names = [name.strip() for name in options.players.split(",")]
    output = options.output
    is_gcg = output is not None and output.lower().endswith(".gcg")
    count = options.games
    if count is None:
        count = 1 if is_gcg else _USUAL_GAMES
    if len(names) != 2:
        raise InputError("--players must name two, as in equity,score.")
    if count < 1 or (is_gcg and count > 1):
        raise InputError("--games must be at least 1, and just 1 for GCG. Save more as .parquet.")
    if output is not None and not is_gcg:
        if not output.lower().endswith(".parquet"):
            raise InputError(f"{quoted(output)} must end in .parquet or .gcg.")
        require("pyarrow.parquet", "arrow")
    if "equity" not in names and output is None:
        note_unused(options, ["leaves"], "unless a player is equity")
    numbers = game_numbers(count, options.first)
    rules = flags.rules_or_standard(options)
    players = [flags.load_leaves(name, rules) if is_a_path(name) else name for name in names]
    solver = flags.load_solver(options, rules)
    seed = seed_of(options)
    meter = Meter(shows_progress(), "games", count)
    # The file is opened first, so that a wrong folder costs no games.
    with output_file(output) as file, meter, ExitStack() as stack:
        scores = np.zeros((0, 2), np.int64)
        writer = None
        for first in numbers[::_GAMES_AT_ONCE]:
            games = solver.self_play(
                min(_GAMES_AT_ONCE, numbers.stop - first),
                first=first,
                rules=rules,
                players=players,
                seed=seed,
                workers=options.workers,
                progress=meter.for_next_part(),
            )
            scores = np.concatenate([scores, games.scores])
            if is_gcg:
                file.write(str(games[0]).encode())
            elif output is not None:
                table = games.to_arrow()
                if writer is None:
                    parquet = require("pyarrow.parquet", "arrow")
                    writer = stack.enter_context(parquet.ParquetWriter(file, table.schema))
                writer.write_table(table)
    _print_results(scores, names, seed, options.format)
    flags.name_word_list(options)


def _print_results(scores: NDArray[np.int64], names: list[str], seed: int, form: str) -> None:
    first, second = scores.T
    wins = (first > second) + (first == second) / 2
    share = float(wins.mean())
    means = scores.mean(axis=0).tolist()
    # With few games, or with all won by one player, their own spread would promise too much.
    smoothed = (wins.sum() + 2) / (len(scores) + 4)
    margin = _MARGIN * math.sqrt(smoothed * (1 - smoothed) / len(scores))
    if form == "json":
        results = {"mean_scores": means, "wins": [share, 1 - share], "margin": margin}
        print_json({"games": len(scores), "seed": seed, "players": names, **results})
        return
    plus_minus = f" ± {margin:.1%}" if len(scores) > 1 else ""
    shares = [f"{own:.1%}{plus_minus}" for own in (share, 1 - share)]
    print_table(
        {"Player": names, ">Mean score": [f"{mean:.1f}" for mean in means], ">Wins": shares}
    )
    print(
        f"\n{counted(len(scores), 'game')}. A draw is half a win. The margin is for 95% confidence."
    )


def train(options: argparse.Namespace) -> None:
    from fastpuzzle.boards.formats.leave_files import check_name
    from fastpuzzle.boards.games.leaves import write_leaves_to

    rules = flags.rules_or_standard(options)
    check_name(options.output, rules.tile_set)
    lexicon = load_lexicon(options)
    # The file is opened first, so that one that cannot be written costs no training.
    with output_file(options.output) as file:
        leaves = fastpuzzle.Leaves.train(
            lexicon,
            rules=rules,
            seed=seed_of(options),
            workers=options.workers,
            progress=shows_progress(),
        )
        write_leaves_to(file, options.output, leaves)
