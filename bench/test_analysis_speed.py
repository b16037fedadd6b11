"""Best words for five million racks from the English bag, in memory and from Parquet to Parquet."""

import subprocess
import sys

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import fastpuzzle as fp

RACKS = 5_000_000
GROUP = "best of 5 million racks"


@pytest.fixture(scope="module")
def column():
    return pa.chunked_array(
        [
            pa.array(fp.TileSet.named("english").draw(100_000, seed=s))
            for s in range(RACKS // 100_000)
        ]
    )


def test_in_memory(measure, column):
    index = fp.RackIndex()
    best = measure(GROUP, "index.best", RACKS, lambda: index.best(column), rounds=2)
    for position in range(0, RACKS, RACKS // 100):
        plays = index.plays(column[position].as_py())
        assert best.scores[position] == (plays[0].score if plays else 0)


def test_parquet_to_parquet(measure, column, tmp_path):
    source, target = tmp_path / "in.parquet", tmp_path / "out.parquet"
    pq.write_table(pa.table({"rack": column}), source)
    command = [sys.executable, "-m", "fastpuzzle", "racks", "-i", source, "--best", "-o", target]
    name = "the command, Parquet to Parquet"
    measure(GROUP, name, RACKS, lambda: subprocess.run(command, check=True), rounds=2)
    expected = fp.RackIndex().best(column).to_arrow().select(["word", "score"])
    assert pq.read_table(target, columns=["word", "score"]).equals(expected)
