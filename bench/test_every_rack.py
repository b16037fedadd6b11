"""Tables and group shelves against the scan, on each of the 3,199,724 racks of the English bag."""

import numpy as np
import pytest

import fastpuzzle as fp
from fastpuzzle.racks.engine import planning

RACKS_AT_ONCE = 100_000


def answers(index, racks):
    best, unordered = index.best(racks, bingo_bonus=50), index.search(racks, ordered=False)
    rack_of_id = np.repeat(np.arange(len(racks)), unordered.counts)
    in_order = np.sort(rack_of_id << 32 | unordered.ids).astype(np.int32)
    return index.count(racks), best.ids, best.scores, index.search(racks).ids, in_order


def test_tables_and_groups_agree_with_the_scan():
    racks, _ = fp.TileSet.named("english").all_racks()
    scanning, tabled = fp.RackIndex(), fp.RackIndex()
    for blanks in range(3):
        answers(tabled, np.resize(racks[np.char.count(racks, "?") == blanks][-999:], 200_000))
    assert len(racks) == 3_199_724
    for start in range(0, len(racks), RACKS_AT_ONCE):
        some = racks[start : start + RACKS_AT_ONCE]
        found = answers(tabled, some)
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(planning, "fewest_racks", lambda *_: 10**12)
            assert all(map(np.array_equal, found, answers(scanning, some)))
