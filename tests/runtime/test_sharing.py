"""Many threads meet on objects whose tables are not yet built. Without a GIL they truly overlap."""

import subprocess
import sys
import sysconfig
import threading
from concurrent.futures import ThreadPoolExecutor

import plain_racks
import pytest

import fastpuzzle as fp

THREADS = 8


def jobs():
    lexicon, racks = fp.Lexicon(list(fp.Lexicon.english("common"))), plain_racks.draw(3_000)
    index, codewords = fp.RackIndex(lexicon), fp.CodewordSolver(lexicon)
    cryptograms, puzzle = fp.CryptogramSolver(lexicon), fp.Codeword.generate(9, seed=0)
    boards, board = fp.BoardSolver(lexicon), fp.Board().after("8D WINDY")
    return [
        lambda: boards.moves(board, "retain?", top=5, by="equity"),
        lambda: boards.best(board, racks).scores.tolist(),
        lambda: boards.self_play(2, seed=1).scores.tolist(),
        lambda: list(boards.search(board, racks[:20], top=3)),
        lambda: boards.simulate(board, "retain?", moves=3, iterations=5, seed=1),
        lambda: boards.endgame(board, "ate", other="sin"),
        lambda: index.tally(racks).tolist(),
        lambda: index.search(racks * 5).ids.tolist(),
        lambda: index.count(racks * 5).tolist(),
        lambda: index.best(racks).words,
        lambda: [index.words(rack) for rack in racks],
        lambda: [index.words(rack, min_length=n % 12 + 1) for n, rack in enumerate(racks[:40])],
        lambda: [index.plays(rack, row="..e...") for rack in racks[:100]],
        lambda: list(index.anagrams("dormitory")),
        lambda: codewords.explain(puzzle),
        lambda: cryptograms.solve("uif mpoh spbe up uif npvoubjo").text,
        lambda: cryptograms.solve("uifmpohspbe", spaces=False).text,
        lambda: fp.Codeword.generate(9, seed=1),
    ]


def test_many_threads_on_new_objects_get_what_one_does():
    start = threading.Barrier(THREADS)

    def together(job):
        start.wait()
        return job()

    with ThreadPoolExecutor(THREADS) as pool:
        for alone, shared in zip(jobs(), jobs(), strict=True):
            assert list(pool.map(together, [shared] * THREADS)) == [alone()] * THREADS


@pytest.mark.skipif(not sysconfig.get_config_var("Py_GIL_DISABLED"), reason="this build has a GIL")
def test_no_module_switches_the_gil_on():
    code = "import sys; from fastpuzzle import *; Codeword.generate(); RackIndex().count(['a']); "
    subprocess.run(
        [sys.executable, "-W", "error", "-c", code + "sys.exit(sys._is_gil_enabled())"], check=True
    )
