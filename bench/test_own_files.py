"""Your own list and racks: pytest bench/test_own_files.py --dictionary FILE --racks FILE

Without them, it takes the bundled list, and racks from the English bag.
"""

from pathlib import Path

import numpy as np
import pytest
from rack_samples import TRIE

import fastpuzzle as fp

GROUP = "your list and racks"


@pytest.fixture(scope="module")
def racks(pytestconfig):
    if path := pytestconfig.getoption("racks"):
        return Path(path).read_text("utf-8-sig").split()
    return fp.TileSet.named("english").draw(500, seed=0).tolist()


@pytest.fixture(scope="module")
def index(pytestconfig, racks):
    path = pytestconfig.getoption("dictionary")
    index = fp.RackIndex(fp.Lexicon.from_file(path) if path else None)
    index.prepare(size=len(racks[0]))
    return index


@pytest.mark.parametrize("call", ["search", "count", "words"])
def test_a_call(measure, index, racks, call):
    jobs = {
        "search": lambda: index.search(racks).counts,
        "count": lambda: index.count(racks),
        "words": lambda: [len(index.words(rack)) for rack in racks],
    }
    counts = measure(GROUP, f"fastpuzzle {call}", len(racks), jobs[call], rounds=20)
    assert np.array_equal(counts, index.search(racks, ordered=False).counts)


def test_the_trie(measure, compiled, index, racks):
    plain = [rack.lower().replace("_", "?").replace("*", "?") for rack in racks]
    text = "".join([*plain, *index.lexicon]).replace("?", "")
    if set(map(len, plain)) != {7} or not (text.isascii() and text.isalpha()):
        pytest.skip("the trie is for racks of seven, and the letters a to z")
    expected = index.search(racks)
    job = compiled("trie_walk").job(index.lexicon, plain, len(expected.ids))
    assert np.array_equal(measure(GROUP, TRIE, len(racks), job)[0], expected.ids)
