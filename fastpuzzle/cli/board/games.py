"""`fastpuzzle board review`, `play` and `train`: whole games, and leave values."""

from __future__ import annotations

import argparse
import math
from typing import TYPE_CHECKING, Any

from fastpuzzle.cli.board import flags
from fastpuzzle.cli.flags import Commands, add_command, add_seed_argument, is_a_path, seed_of
from fastpuzzle.cli.output import print_json, print_table, say
from fastpuzzle.cli.word_list import load_lexicon
from fastpuzzle.errors import InputError, counted, quoted
from fastpuzzle.text.writing import output_file

if TYPE_CHECKING:
    from fastpuzzle import Game, Games, Verdict

_USUAL_GAMES = 1_000
_MARGIN = 1.96  # standard errors, for 95% confidence
_STATIC = "This is static {}, with no simulation and no search of the endgame."
_EXAMPLES = """examples:
  fastpuzzle board review game.gcg -d words.txt
  fastpuzzle board play --games 10000 --players equity,score --workers -1
  fastpuzzle board play --seed 1 -o game.gcg
  fastpuzzle board train -d words.txt -o leaves.csv"""


def add_to(actions: Commands) -> None:
    summary = "compare each turn of a recorded game with the best move"
    parser = add_command(actions, "review", review, summary, _EXAMPLES)
    parser.add_argument("file", metavar="GAME", help="in GCG; - is standard input")
    flags.add_game_arguments(parser, leaves=True)

    parser = add_command(actions, "play", play, "let two players play many games", _EXAMPLES)
    add = parser.add_argument
    add("--games", type=int, metavar="N", help="how many (default: 1,000, or one for GCG)")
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


def review(options: argparse.Namespace) -> None:
    from fastpuzzle.boards.games import gcg
    from fastpuzzle.boards.games.game import Game, read_gcg_file
    from fastpuzzle.text.decoding import name_of

    text, rules = read_gcg_file(options.file), flags.given_rules(options)
    game = Game(*gcg.read_game(text, name_of(options.file), *rules))
    solver = flags.load_solver(options, game.board.rules)
    if (named := gcg.pragma(text, "lexicon")) and options.dictionary is None:
        say(
            f"The game names the list {quoted(named)}, but this review has the bundled one. See -d."
        )
    verdicts = solver.review(game)
    by = "equity" if solver._finder(game.board.rules).has_leaves else "score"
    own = [[v.loss for v in verdicts if v.turn.player == at] for at in range(len(game.players))]
    if options.format == "json":
        totals = zip(game.players, game.scores, map(len, own), map(sum, own), strict=True)
        players = [dict(zip(("name", "score", "judged", "loss"), t, strict=True)) for t in totals]
        print_json({"by": by, "players": players, "turns": list(map(_as_json, verdicts))})
        return
    if verdicts:
        print_table(_verdict_columns(game, verdicts))
        print()
    else:
        say("No turn has its whole rack recorded, so none can be judged.")
    print_table(
        {
            "Player": game.players,
            ">Score": list(map(str, game.scores)),
            ">Turns judged": [str(len(losses)) for losses in own],
            ">Total loss": [f"{sum(losses):.1f}" for losses in own],
        }
    )
    print(
        "\n"
        + _STATIC.format(by if by == "equity" else "score (there are no leaves for these tiles)")
    )


def _verdict_columns(game: Game, verdicts: list[Verdict]) -> dict[str, list[str]]:
    turns, bests = [v.turn for v in verdicts], [v.best for v in verdicts]
    numbers = {id(turn): number for number, turn in enumerate(game.turns, 1)}
    others = [None if v.best == v.turn.move else v.best for v in verdicts]
    return {
        ">Turn": [str(numbers[id(turn)]) for turn in turns],
        "Player": [game.players[turn.player] for turn in turns],
        "Rack": [turn.rack or "" for turn in turns],
        "Played": [str(turn.move or "pass") for turn in turns],
        ">Score": [str(turn.move.score if turn.move else 0) for turn in turns],
        "Best": [
            str(other or ("the same" if best else "none"))
            for best, other in zip(bests, others, strict=True)
        ],
        ">Its score": [str(other.score) if other else "" for other in others],
        ">Loss": [f"{verdict.loss:.1f}" for verdict in verdicts],
        "Not in the list": [" ".join(verdict.unknown) for verdict in verdicts],
    }


def _as_json(verdict: Verdict) -> dict[str, Any]:
    turn, as_json = verdict.turn, flags.move_as_json
    return {
        "player": turn.player,
        "kind": turn.kind,
        "rack": turn.rack,
        "move": turn.move and as_json(turn.move),
        "best": verdict.best and as_json(verdict.best),
        "loss": verdict.loss,
        "unknown": verdict.unknown,
    }


def play(options: argparse.Namespace) -> None:
    from fastpuzzle.boards.solver import play_many
    from fastpuzzle.cli.progress import Progress
    from fastpuzzle.runtime.extras import require

    names, output = [name.strip() for name in options.players.split(",")], options.output
    is_gcg = output is not None and output.lower().endswith(".gcg")
    count = (1 if is_gcg else _USUAL_GAMES) if options.games is None else options.games
    if len(names) != 2:
        raise InputError("--players must name two, as in equity,score.")
    if count < 1 or (is_gcg and count > 1):
        raise InputError("--games must be at least 1, and just 1 for GCG. Save more as .parquet.")
    if output is not None and not is_gcg:
        if not output.lower().endswith(".parquet"):
            raise InputError(f"{quoted(output)} must end in .parquet or .gcg.")
        require("pyarrow.parquet", "arrow")
    rules = flags.rules_or_standard(options)
    players = [flags.load_leaves(name, rules) if is_a_path(name) else name for name in names]
    solver, seed = flags.load_solver(options, rules), seed_of(options)
    # The file is opened first, so that a wrong folder costs no games.
    with output_file(output) as file, Progress("games", total=count) as bar:
        games = play_many(solver, count, rules, players, seed, options.workers, bar.advance)
        if is_gcg:
            file.write(str(games[0]).encode())
        elif output is not None:
            require("pyarrow.parquet", "arrow").write_table(games.to_arrow(), file)
    _print_results(games, names, seed, options.format)


def _print_results(games: Games, names: list[str], seed: int, form: str) -> None:
    first, second = games.scores.T
    wins = (first > second) + (first == second) / 2
    share, means = float(wins.mean()), games.scores.mean(axis=0).tolist()
    # With few games, or with all won by one player, their own spread would promise too much.
    smoothed = (wins.sum() + 2) / (len(games) + 4)
    margin = _MARGIN * math.sqrt(smoothed * (1 - smoothed) / len(games))
    if form == "json":
        results = {"mean_scores": means, "wins": [share, 1 - share], "margin": margin}
        print_json({"games": len(games), "seed": seed, "players": names, **results})
        return
    shares = [f"{own:.1%}" + f" ± {margin:.1%}" * (len(games) > 1) for own in (share, 1 - share)]
    print_table(
        {"Player": names, ">Mean score": [f"{mean:.1f}" for mean in means], ">Wins": shares}
    )
    print(
        f"\n{counted(len(games), 'game')}. A draw is half a win. The margin is for 95% confidence."
    )


def train(options: argparse.Namespace) -> None:
    from fastpuzzle.boards.games import training
    from fastpuzzle.boards.leaves import files as leave_files
    from fastpuzzle.cli.progress import Progress
    from fastpuzzle.runtime.options import seeded
    from fastpuzzle.runtime.threads import thread_count
    from fastpuzzle.words.lexicon import lexicon_or_english

    rules, workers = flags.rules_or_standard(options), thread_count(options.workers)
    leave_files.check_name(options.output, rules.tile_set)
    lexicon, chance = lexicon_or_english(load_lexicon(options)), seeded(seed_of(options))
    # The file is opened first, so that a wrong folder costs no training.
    with output_file(options.output) as file, Progress("boards", total=sum(training.ROUNDS)) as bar:
        values = training.train(lexicon, rules, chance, workers, bar.advance)
        leave_files.write_leaves(file, options.output, rules.tile_set, values)
