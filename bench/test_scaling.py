"""What ten times the input costs each kernel, and how soon each one stops after Ctrl-C."""

import io
import json
import random
import signal
import tempfile
import threading
import time
import tracemalloc
import zipfile
from itertools import cycle, islice
from pathlib import Path

import numpy as np
import pyarrow as pa
import pytest

import fastpuzzle as fp

TILES = fp.TileSet.named("english")
FOLDER = tempfile.TemporaryDirectory()
COMMON = list(fp.Lexicon.english("common"))


def made_up_words(count):
    letters = np.random.default_rng(0).integers(ord("a"), ord("z") + 1, (count, 7), np.uint32)
    return letters.view("U7").ravel().tolist()


def loading(scale):
    words = made_up_words(200_000 * scale)
    return lambda: len(fp.RackIndex(fp.Lexicon(words)).words("???????"))


def scanning(scale):
    index, racks = (
        fp.RackIndex(fp.Lexicon(made_up_words(200_000 * scale))),
        TILES.draw(900, size=6, seed=0),
    )
    batch = np.char.add(racks, "?")
    index.count(np.tile(batch, 6))
    return lambda: index.count(batch).sum()


def over_racks(method):
    def prepare(scale):
        index, racks = fp.RackIndex(), TILES.draw(50_000 * scale, seed=0)
        return lambda: len(getattr(index, method)(racks))

    return prepare


def streaming(scale):
    index, table = fp.RackIndex(), pa.table({"rack": TILES.draw(50_000 * scale, seed=0)})
    return lambda: sum(map(len, index.stream(table, result="plays", top=10)))


def analysing(scale):
    solver, position = fp.BoardSolver(), fp.Position(fp.Board().after("8D WINDY"), "retain?")
    return lambda: solver.analyze(position, top=100 * scale, iterations=32, seed=0).outlooks


def drawing(scale):
    return lambda: len(TILES.draw(300_000 * scale))


def codeword(scale):
    words = random.Random(0).sample(COMMON, 100 * scale)
    solver, numbers = fp.CodewordSolver(), [list(map(ord, word)) for word in words]
    return lambda: solver.count(fp.Codeword(numbers), limit=2)


def cryptogram(scale):
    solver, text = fp.CryptogramSolver(), " ".join(random.Random(0).sample(COMMON, 100 * scale))
    return lambda: solver.solve(text).text == text


def long_cryptogram(gap):
    def prepare(scale):
        solver, text = (
            fp.CryptogramSolver(),
            gap.join(random.Random(0).choices(COMMON, k=1_100 * scale)),
        )
        return lambda: solver.solve(text).text

    return prepare


def explaining(scale):
    words = random.Random(0).sample(COMMON, 100 * scale)
    solver, puzzle = fp.CodewordSolver(), fp.Codeword([list(map(ord, word)) for word in words])
    return lambda: solver.explain(puzzle).steps


def reading(read, make_content, ending=""):
    def prepare(scale):
        path, content = Path(FOLDER.name, f"{scale}{ending}"), make_content(scale)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return lambda: read(path)

    return prepare


def exchanged(form):
    def make_text(scale):
        puzzle = fp.Codeword.from_grid([[1, 2, 3, 3, 4, 5, *[0] * 44], [0] * 50] * 50 * scale)
        solution = fp.CodewordSolver(fp.Lexicon(["puzzle"])).solve(puzzle)
        return getattr(solution, f"to_{form}")()

    return reading(fp.Codeword.from_file, make_text)


def zipped_words(scale):
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("words.txt", "\n".join(made_up_words(100_000 * scale)))
    return content.getvalue()


def tile_file(scale):
    return "[tiles]\n" + "".join(f'"{chr(0x4E00 + n)}" = [2, 1]\n' for n in range(6 * scale))


def side_of(scale):
    return round(7 * scale**0.5) | 1


def rules_file(scale):
    return f"premiums = {['d' * side_of(scale)] * side_of(scale)}"


def board_text(joined):
    def prepare(scale):
        side = side_of(scale)
        rows = ["".join(islice(cycle("ABC"), at, at + side)) for at in range(side)]
        text, rules = joined(rows), fp.Rules(["." * side] * side)
        return lambda: fp.Board.parse(text, rules=rules).rows

    return prepare


def move_text(scale):
    board = fp.Board(["A" * (2 * scale - 1) + "." * (26 - 2 * scale)], rules=fp.Rules(["." * 25]))
    return lambda: board.after("1A " + "A" * 2 * scale).rows


def game_record(scale):
    return ">ann: DINNVWY 8D WINDY +32 32\n>ann: DINNVWY -- -32 0\n" * 100 * scale


def leave_file(ending):
    def prepare(scale):
        leaves, path = fp.Leaves.english(), Path(FOLDER.name, f"leaves{ending}")
        kept = TILES.all_racks(size=6)[0][: 50_000 * scale].tolist()
        text = "".join(f"{leave},{leaves[leave]}\n" for leave in kept)
        reading(fp.Leaves.from_file, lambda _: text, ".csv")(scale)().save(path)
        return lambda: fp.Leaves.from_file(path)["AAAAAA"]

    return prepare


def through_a_row(scale):
    index, row = fp.RackIndex(), "..a..." * scale
    return lambda: index.plays("retains", row=row)


def on_boards(method):
    def prepare(scale):
        solver, board = fp.BoardSolver(), fp.Board().after("8D WINDY")
        racks = TILES.draw(200_000 * scale, seed=0)
        if method == "best":
            return lambda: len(solver.best(board, racks, by="equity"))
        return lambda: len(solver.self_play(100 * scale, seed=0))

    return prepare


def searching_boards(scale):
    solver, board = fp.BoardSolver(), fp.Board().after("8D WINDY")
    racks = TILES.draw(500 * scale, seed=0)
    return lambda: len(solver.search(board, racks))


def simulating(scale):
    solver, board = fp.BoardSolver(), fp.Board().after("8D WINDY")
    return lambda: solver.simulate(board, "aejnosv", iterations=200 * scale, seed=0)


def blocks(method, block):
    def prepare(scale):
        side, rng = round(50 * scale**0.5) * 6, np.random.default_rng(0)
        grid = np.add.outer(rng.permutation(side), rng.permutation(side)) % side
        return lambda: getattr(fp.BlockPuzzle(grid, block=block), method)()

    return prepare


WORKLOADS = {
    "words, loaded and indexed": loading,
    "words, scanned": scanning,
    "racks, searched": over_racks("search"),
    "racks, counted": over_racks("count"),
    "racks, best plays": over_racks("best"),
    "racks, tallied": over_racks("tally"),
    "racks, ranked": over_racks("rank"),
    "racks, streamed": streaming,
    "racks, drawn": drawing,
    "codeword words": codeword,
    "codeword words, explained": explaining,
    "cells, ipuz": exchanged("ipuz"),
    "cells, JPZ": exchanged("jpz"),
    "words, JSON": reading(fp.Lexicon.from_file, lambda n: json.dumps(made_up_words(100_000 * n))),
    "words, zipped": reading(fp.Lexicon.from_file, zipped_words, ".zip"),
    "cells, bracketed": reading(
        fp.Codeword.from_file, lambda n: str([[1, 2, 3, 4, 5], [6, 7]] * 50 * n)
    ),
    "tiles, in a file": reading(fp.TileSet.from_file, tile_file),
    "squares, in a row": through_a_row,
    "squares, in a rules file": reading(fp.Rules.from_file, rules_file),
    "squares, in a grid": board_text("\n".join),
    "squares, in CGP": board_text(lambda rows: "/".join(rows) + " / 0/0 0"),
    "tiles, in a move": move_text,
    "turns, in GCG": reading(fp.Game.from_file, game_record),
    "leaves, in CSV": leave_file(".csv"),
    "leaves, in KLV": leave_file(".klv2"),
    "racks, on a board": on_boards("best"),
    "racks, all their moves": searching_boards,
    "iterations, simulated": simulating,
    "moves, in an analysis": analysing,
    "games, played": on_boards("self_play"),
    "cryptogram words": cryptogram,
    "cryptogram letters, spaced": long_cryptogram(" "),
    "cryptogram letters, unspaced": long_cryptogram(""),
    "cells, 2x2 counted": blocks("count", 2),
    "cells, 3x3 solved": blocks("solve", 3),
}


def cost(job):
    times = []
    for _ in range(3):
        start = time.perf_counter()
        assert job()
        times.append(time.perf_counter() - start)
    tracemalloc.start()
    job()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return min(times), peak


@pytest.mark.parametrize("name", WORKLOADS)
def test_ten_times_the_input(report, name):
    (small_time, small_peak), (took, peak) = (cost(WORKLOADS[name](scale)) for scale in (1, 10))
    job = WORKLOADS[name](10)
    with pytest.raises(KeyboardInterrupt):
        due = time.perf_counter() + took / 2
        threading.Timer(took / 2, signal.raise_signal, [signal.SIGINT]).start()
        while True:
            job()
    report(
        "ten times the input",
        f"{name:28} time x{took / small_time:5.1f} ({took:.3g} s)   "
        f"memory x{peak / small_peak:5.1f} ({peak / 2**20:.0f} MB)   "
        f"Ctrl-C {(time.perf_counter() - due) * 1e3:.0f} ms",
    )
