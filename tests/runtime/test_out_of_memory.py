"""Running out of memory, and input far past a limit."""

import itertools
import os
import subprocess
import sys
import sysconfig

import numpy as np
import pytest

import fastpuzzle as fp

needs_a_cap = pytest.mark.skipif(
    sys.platform != "linux" or "asan" in os.environ.get("LD_PRELOAD", ""),
    reason="needs a cap on address space, which AddressSanitizer cannot live under",
)


def capped(megabytes, code, *arguments):
    cap = f"import resource; resource.setrlimit(resource.RLIMIT_AS, ({megabytes} << 20,) * 2)\n"
    return subprocess.run(
        [sys.executable, "-c", cap + code, *map(str, arguments)],
        env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
        capture_output=True,
        encoding="utf-8",
    )


@needs_a_cap
@pytest.mark.skipif(
    sysconfig.get_config_var("Py_GIL_DISABLED") == 1,
    reason="this build reserves more address space than the cap as it starts",
)
def test_running_out_of_memory_is_a_memory_error():
    code = """
import numpy as np, fastpuzzle as fp
index, tiles = fp.RackIndex(), fp.TileSet.named("english")
grid = np.add.outer(np.arange(2000), np.arange(2000)) % 2000
puzzle, words = fp.BlockPuzzle(grid), list(index.lexicon)[::-1]
jobs = [
    lambda: index.search(["???????"] * 500),
    lambda: index.search(["???????"] * 500, workers=2),
    lambda: index.best(np.broadcast_to(np.array("tea"), 10**8)),
    lambda: tiles.all_racks(),
    lambda: fp.Lexicon(words * 20),
    lambda: puzzle.count(),
    lambda: puzzle.solve(),
]
ballast = []
try:
    while True:
        ballast.append(np.empty(1 << 20, np.uint8))
except MemoryError:
    del ballast[-30:]
for job in jobs:
    try:
        job()
    except MemoryError:
        print("refused")
del ballast
print(index.words("tea", use_all=True)[0])
"""
    assert capped(1_000, code).stdout.split() == ["refused"] * 7 + ["ate"]


@pytest.fixture(scope="module")
def long_line(tmp_path_factory):
    import gzip

    path = tmp_path_factory.mktemp("limits") / "line.gz"
    path.write_bytes(gzip.compress(b"12" * 2**19) * 200)
    return path


@needs_a_cap
@pytest.mark.parametrize(
    "line",
    [
        "racks tea -d {}",
        "racks -i {}",
        "racks -i {} --column rack",
        "cipher {}",
        "codeword {}",
        "cryptogram -i {}",
        "blocks solve {}",
        "blocks generate --size 1000000000",
        "census --size 1000000000",
        "census --size 15",
        "cryptogram abc --top 1000000000",
        "board moves {}",
        "board review {}",
        "board analyze {} retains",
        "board moves empty retains --by equity --leaves {}",
        "board analyze empty retains --top 1000000000",
        "board analyze empty retains --plies 1000000000",
        "board play --games 1000000000",
    ],
)
def test_input_far_past_a_limit_is_refused_in_two_gigabytes(line, long_line):
    code = "import sys; from fastpuzzle.cli import main; sys.exit(main())"
    done = capped(2_000, code, *(word.format(long_line) for word in line.split()))
    assert done.returncode == 2 and ("limit" in done.stderr or "at most" in done.stderr)


def test_a_grid_far_too_large_is_refused_unread():
    with pytest.raises(fp.InputError, match="limit"):
        fp.BlockPuzzle(np.broadcast_to(0, (10**6, 10**6)))
    for make in fp.BlockPuzzle, fp.Codeword.from_grid:
        with pytest.raises(fp.InputError, match="limit"):
            make(itertools.repeat(itertools.repeat(1)))
