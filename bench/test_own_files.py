"""Your own list and racks: pytest bench/test_own_files.py --dictionary FILE --racks FILE

These are the benchmarks of `fastpuzzle profile`, with a compiled trie beside them.
"""

import argparse

import numpy as np
import pytest
from rack_samples import TRIE

from fastpuzzle.cli import profile
from fastpuzzle.racks.files.benchmarks import *  # noqa: F403
from fastpuzzle.racks.files.benchmarks import GROUP

MOST_FOR_THE_TRIE = 20_000


@pytest.fixture(scope="module")
def workload(pytestconfig):
    arguments = ["profile"]
    for flag, option in ("-d", "dictionary"), ("-i", "racks"):
        if path := pytestconfig.getoption(option):
            arguments += [flag, path]
    parser = argparse.ArgumentParser()
    profile.add_to(parser.add_subparsers())
    return profile.load_workload(parser.parse_args(arguments))


def test_the_trie(measure, compiled, workload):
    index, racks = workload.index, workload.racks[:MOST_FOR_THE_TRIE]
    plain = [rack.lower().translate(str.maketrans("_*", "??", " ,")) for rack in racks]
    text = "".join([*plain, *index.lexicon]).replace("?", "")
    if set(map(len, plain)) != {7} or not (text.isascii() and text.isalpha()):
        pytest.skip("the trie is for racks of seven, and the letters a to z")
    expected = index.search(racks)
    job = compiled("trie_walk").job(index.lexicon, plain, len(expected.ids))
    assert np.array_equal(measure(GROUP, TRIE, len(racks), job)[0], expected.ids)
