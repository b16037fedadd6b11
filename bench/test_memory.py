"""Peak resident memory of whole jobs, each in a process of its own. Needs Linux."""

import subprocess
import sys
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import fastpuzzle as fp

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")

POLISH = Path("/usr/share/dict/polish")
# Unlike ru_maxrss, these figures do not start from the parent's.
PRELUDE = """
import os, re, sys, time, numpy as np, fastpuzzle as fp
from fastpuzzle.cli import main
def megabytes(field="VmHWM"):
    return int(re.search(field + r":\\s*(\\d+)", open("/proc/self/status").read())[1]) * 1024 / 1e6
"""


def figures(code, *arguments):
    command = [sys.executable, "-c", PRELUDE + code, *map(str, arguments)]
    return list(map(float, subprocess.check_output(command, text=True).split()))


def test_the_english_index(report):
    code = """
import tracemalloc
batches = [fp.TileSet.named("english").draw(20_000, size=n, seed=0) for n in range(1, 16)]
tracemalloc.start()
index = fp.RackIndex()
for batch in batches:
    index.count(batch), index.best(batch), index.words(batch[0])
print(tracemalloc.get_traced_memory()[0] / 1e6)
"""
    (held,) = figures(code)
    report("memory", f"the English index, used for racks of 1 to 15 tiles: {held:.0f} MB")
    assert held < 40


def test_the_english_index_after_every_kind_of_job(report):
    code = """
import tracemalloc
batches = [fp.TileSet.named("english").draw(400_000, size=n, seed=0) for n in (7, 8, 9)]
batches.append(fp.TileSet.named("english").draw(6_000, size=15, seed=0))
tracemalloc.start()
index, most = fp.RackIndex(), 0
for shortest in range(1, 10):
    for batch in batches:
        index.count(batch, min_length=shortest), index.best(batch, min_length=shortest)
        index.search(batch[:150_000], min_length=shortest, ordered=False)
        most = max(most, tracemalloc.get_traced_memory()[0])
print(most / 1e6)
"""
    (held,) = figures(code)
    report("memory", f"the English index, after large jobs with nine filters: {held:.0f} MB")
    assert held < 160


@pytest.mark.parametrize("workers", [1, 2])
def test_a_search(report, workers):
    code = """
index, racks = fp.RackIndex(), fp.TileSet.named("english").draw(1_000_000, seed=0)
index.count(racks[:100_000])
before = megabytes("VmRSS")
found = index.search(racks, workers=int(sys.argv[1]))
print(megabytes() - before, (found.ids.nbytes + found.offsets.nbytes) / 1e6)
"""
    peak, result = figures(code, workers)
    report("memory", f"a search, workers={workers}: {peak:.0f} MB for a result of {result:.0f} MB")
    assert peak < 2.2 * result


@pytest.mark.parametrize(
    "name, rows, flags",
    [
        ("drawn", 1_000_000, "--best"),
        ("drawn", 10_000_000, "--best"),
        ("drawn", 1_000_000, ""),
        ("all blank", 2_000, ""),
    ],
)
def test_streaming(report, tmp_path, name, rows, flags):
    racks = fp.TileSet.named("english").draw(rows, seed=0) if name == "drawn" else ["?" * 7] * rows
    source, target = tmp_path / "in.parquet", tmp_path / "out.parquet"
    pq.write_table(pa.table({"rack": racks}), source)
    arguments = ["racks", "-i", source, "-o", target, *flags.split()]
    (peak,) = figures("assert main() == 0; print(megabytes())", *arguments)
    report("memory", f"Parquet to Parquet, {rows:,} {name} racks {flags}: {peak:.0f} MB")
    assert pq.read_metadata(target).num_rows == rows and peak < 500


@pytest.mark.parametrize("result", ["words", "count", "best", "plays"])
def test_a_stream_of_20_million_racks(report, result):
    code = """
import pyarrow as pa
tiles, options = fp.TileSet.named("english"), {"top": 10} if sys.argv[1] == "plays" else {}
batches = (pa.record_batch({"rack": tiles.draw(200_000, seed=n)}) for n in range(100))
racks = pa.RecordBatchReader.from_batches(pa.schema({"rack": pa.string()}), batches)
rows = sum(map(len, fp.RackIndex().stream(racks, result=sys.argv[1], **options)))
print(megabytes(), rows)
"""
    peak, rows = figures(code, result)
    report("memory", f"a stream of 20 million racks, {result}: {peak:.0f} MB")
    assert rows >= 20_000_000 and peak < 500


@pytest.mark.skipif(not POLISH.exists(), reason="needs Debian's wpolish package")
def test_the_polish_list(report):
    code = """
start = time.perf_counter()
index = fp.RackIndex(fp.Lexicon.from_file(sys.argv[1]))
assert "żółw" in index.words("wół?")
print(megabytes(), time.perf_counter() - start, len(index.lexicon))
racks = fp.TileSet.named("polish").draw(2_000_000, seed=0)
index.count(racks), index.best(racks, by="length"), index.search(racks[:300_000], min_length=6)
print(megabytes())
"""
    peak, took, words, after_jobs = figures(code, POLISH)
    report("memory", f"{words:,.0f} Polish words, loaded in {took:.1f} s: {peak:.0f} MB")
    report("memory", f"the same after 2 million racks: {after_jobs:.0f} MB")
    assert after_jobs < 1_000


BOARD_JOBS = """
solver, rules = fp.BoardSolver(lexicon), fp.Rules.named("standard", tile_set=tiles)
# With this many games, even the Polish list gets the tables of the vector search.
board = solver.self_play(5_000, rules=rules, players=("score", "score"), seed=0)[0].turns[2].board
solver.best(board, rules.tile_set.draw(1_000_000, seed=0))
solver.moves(board, "???????", top=10), solver.replies(board)
print(megabytes())
"""


def test_the_english_board_solver(report):
    (peak,) = figures('lexicon, tiles = None, "english"' + BOARD_JOBS)
    report("memory", f"an English board, with a million racks and replies: {peak:.0f} MB")
    assert peak < 250


@pytest.mark.skipif(not POLISH.exists(), reason="needs Debian's wpolish package")
def test_the_polish_board_solver(report):
    start = 'lexicon, tiles = fp.Lexicon.from_file(sys.argv[1]), "polish"'
    (peak,) = figures(start + BOARD_JOBS, POLISH)
    report("memory", f"the same for Polish: {peak:.0f} MB")
    assert peak < 1_000


def test_a_million_cells(report):
    code = """
rng = np.random.default_rng(0)
puzzle = fp.BlockPuzzle(np.add.outer(rng.permutation(1000), rng.permutation(1000)) % 1000)
assert puzzle.count() >= 2 and puzzle.solve().rotated == 0
print(megabytes())
"""
    (peak,) = figures(code)
    report("memory", f"1000x1000 blocks, counted and solved: {peak:.0f} MB")
    assert peak < 500


def test_a_cryptogram_without_spaces_under_the_widest_beam(report):
    code = """
import random
letters = random.Random(0).choices("abcdefghijklmnopqrstuvwxyz", k=100_000)
fp.CryptogramSolver().solve("".join(letters))
print(megabytes())
"""
    (peak,) = figures(code)
    report("memory", f"100,000 random letters as a cryptogram: {peak:.0f} MB")
    assert peak < 200


def test_a_cipher_at_the_limit(report):
    code = """
import random
words = random.Random(0).sample(list(fp.Lexicon.english()), 1_000)
assert fp.CodewordSolver().count(fp.Codeword([list(map(ord, word)) for word in words])) == 1
print(megabytes())
fp.CryptogramSolver().rank(" ".join(words), top=1_000)
print(megabytes())
"""
    codeword, cryptogram = figures(code)
    report("memory", f"1,000 words: {codeword:.0f} MB as a codeword, {cryptogram:.0f} MB ranked")
    assert cryptogram < 200
