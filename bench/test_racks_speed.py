"""Seven-tile racks from the English bag, against the full bundled list, from a list of strings."""

from functools import cache

import numpy as np
import pytest
from rack_peers import PEERS
from rack_samples import BATCH, TRIE, racks

import fastpuzzle as fp
from fastpuzzle.simd import _steps

CHECKED = 40

each_blank_count = pytest.mark.parametrize("blanks", BATCH)


@cache
def peer(name):
    return PEERS[name](list(fp.Lexicon.english()))


@cache
def answers(blanks):
    return [peer("NumPy count vectors")(rack) for rack in racks(blanks)[:CHECKED]]


def group(blanks):
    return f"racks with {blanks} blanks"


@pytest.fixture(scope="module")
def index():
    index = fp.RackIndex()
    index.prepare("count", "best")
    return index


@pytest.fixture(scope="module")
def listing_index():
    index = fp.RackIndex()
    index.prepare("search")
    return index


@pytest.fixture(params=_steps.INSTRUCTION_SETS)
def path(request):
    """What to add to a contender's name, which is nothing on the fastest path."""
    fastest = _steps.use_fastest_instruction_set()
    if not _steps.use_instruction_set(request.param):
        pytest.skip(f"this processor lacks {request.param}")
    yield "" if request.param == fastest else f" ({request.param})"
    _steps.use_fastest_instruction_set()


@each_blank_count
def test_the_trie(measure, compiled, index, blanks):
    batch = racks(blanks)[: BATCH[blanks] // 4]
    expected = index.search(batch)
    job = compiled("trie_walk").job(index.lexicon, batch, len(expected.ids))
    ids, offsets = measure(group(blanks), TRIE, len(batch), job)
    assert np.array_equal(ids, expected.ids) and np.array_equal(offsets, expected.offsets)


@each_blank_count
def test_search(measure, listing_index, blanks, path):
    name, batch = "fastpuzzle search" + path, racks(blanks)
    found = measure(group(blanks), name, len(batch), lambda: listing_index.search(batch))
    assert list(found[:CHECKED]) == answers(blanks)


@each_blank_count
def test_count(measure, index, blanks):
    batch = racks(blanks)
    counts = measure(group(blanks), "fastpuzzle count", len(batch), lambda: index.count(batch))
    assert counts[:CHECKED].tolist() == list(map(len, answers(blanks)))


@pytest.mark.parametrize("size", [10, 12, 15])
def test_counting_long_racks(measure, index, size):
    batch = fp.TileSet.named("english").draw(10_000, size=size, seed=0)
    counts = measure("long racks", f"count, {size} tiles", len(batch), lambda: index.count(batch))
    assert counts[:5].tolist() == [len(index.words(rack)) for rack in batch[:5]]


def test_one_play(measure, index):
    pairs = [(rack, words[-1]) for rack, words in zip(racks(1), answers(1), strict=False)] * 100
    plays = measure("one word", "play", len(pairs), lambda: [index.play(*pair) for pair in pairs])
    assert [play.word for play in plays] == [word for _, word in pairs]


@each_blank_count
@pytest.mark.parametrize("name", ["fastpuzzle words, one by one", *PEERS])
def test_one_call_for_each_rack(measure, listing_index, blanks, name):
    search = peer(name) if name in PEERS else listing_index.words
    batch = racks(blanks)[:CHECKED]
    found = measure(group(blanks), name, len(batch), lambda: list(map(search, batch)), rounds=2)
    assert list(map(sorted, found)) == answers(blanks)


@each_blank_count
def test_best(measure, index, blanks):
    batch = racks(blanks)
    best = measure(group(blanks), "fastpuzzle best", len(batch), lambda: index.best(batch))
    assert all(
        word in words or not words for word, words in zip(best.words, answers(blanks), strict=False)
    )


@each_blank_count
@pytest.mark.parametrize("top", [10, None])
def test_rank(measure, listing_index, blanks, top):
    name, batch = f"fastpuzzle rank, top={top}", racks(blanks)
    plays = measure(group(blanks), name, len(batch), lambda: listing_index.rank(batch, top=top))
    for found, words in zip(plays[:CHECKED], answers(blanks), strict=True):
        assert len({play.word for play in found} & set(words)) == len(words[:top])


@each_blank_count
def test_only_writing_the_ids(measure, index, blanks):
    total = int(index.count(racks(blanks)).sum())
    name = "only writing the ids"
    ids = measure(group(blanks), name, BATCH[blanks], lambda: np.full(total, 7, np.int32))
    assert ids.nbytes == index.search(racks(blanks)).ids.nbytes
