import subprocess
import sys
import time

import pytest

import fastpuzzle as fp
from fastpuzzle.dask import map_racks, self_play

dd, distributed, pd = map(pytest.importorskip, ["dask.dataframe", "distributed", "pandas"])

RACKS = [*fp.TileSet.named("english").draw(3_000, seed=0).tolist(), None]


@pytest.fixture(scope="module")
def index():
    return fp.RackIndex(fp.Lexicon.english("common"))


@pytest.fixture(scope="module")
def frame():
    return dd.from_pandas(pd.DataFrame({"game": range(len(RACKS)), "rack": RACKS}), npartitions=12)


@pytest.fixture(scope="module")
def client(cluster):
    with distributed.Client(cluster) as client:
        yield client


def test_results_equal_the_local_ones(client, frame, index, tmp_path):
    assert (
        map_racks(frame, index, result="count").compute()["count"].tolist()
        == index.count(RACKS).tolist()
    )
    best = map_racks(frame, index, result="best", bingo_bonus=50).compute()
    expected = index.best(RACKS, bingo_bonus=50)
    assert best["word"].fillna("").tolist() == [word or "" for word in expected.words]
    assert best["score"].tolist() == expected.scores.tolist()
    map_racks(frame, index, min_length=5).to_parquet(tmp_path)
    words = pd.read_parquet(tmp_path, dtype_backend="pyarrow").sort_values("game")["words"]
    assert list(map(list, words)) == list(index.search(RACKS, min_length=5))


def test_a_worker_keeps_one_copy_of_the_index(client, frame, index):
    def held():
        from fastpuzzle.racks.index import _unpickled

        return [id(index) for _, index in _unpickled._pairs]

    map_racks(frame, index, result="count").compute()
    before = client.run(held)
    map_racks(frame, index, result="count").compute()
    assert client.run(held) == before and list(map(len, before.values())) == [1, 1]


def test_mistakes_show_before_anything_runs(frame, index):
    for options in {"column": "tiles"}, {"result": "all"}, {"min_length": -1}:
        with pytest.raises(fp.InputError):
            map_racks(frame, index, **options)
    with pytest.raises(fp.InputError, match="already has"):
        map_racks(frame.assign(count=1), index, result="count")
    with pytest.raises(TypeError):
        map_racks(frame, index, bingo_bonus=50)


def test_words_survive_shuffles_and_csv(client, frame, index, tmp_path):
    lazy, expected = map_racks(frame, index), list(index.search(RACKS))
    joined = lazy.merge(frame[["game"]], on="game", broadcast=False)
    for moved in lazy.shuffle("game"), joined, lazy.assign(n=-lazy["game"]).set_index("n"):
        words = moved.compute().sort_values("game")["words"]
        assert words.tolist() == expected and words.list.len().sum() == sum(map(len, expected))
    blanks = dd.from_pandas(pd.DataFrame({"rack": ["????"]}), npartitions=1)
    map_racks(blanks, index).shuffle("rack").to_csv(tmp_path / "out.csv", single_file=True)
    assert (tmp_path / "out.csv").read_text().count("'") == 2 * len(index.words("????")) > 2_000


def test_the_words_column_is_still_an_arrow_list(frame, index):
    import pyarrow as pa

    words = map_racks(frame, index).compute(scheduler="sync")["words"]
    plain = pd.ArrowDtype(pa.large_list(pa.string()))
    assert words.dtype == plain and plain == words.dtype and isinstance(words.dtype, pd.ArrowDtype)
    assert words.explode().dropna().tolist() == [w for found in index.search(RACKS) for w in found]


def test_rows_with_words_can_be_read_one_by_one(frame, index):
    lazy, expected = map_racks(frame.head(20, compute=False), index), index.search(RACKS[:20])
    rows = lazy.compute(scheduler="sync")
    assert list(rows.iloc[3]["words"]) == expected[3]
    assert [list(row["words"]) for _, row in rows.iterrows()] == list(expected)
    counts = lazy.apply(lambda row: len(row["words"]), axis=1, meta=("words", "int64"))
    assert counts.compute(scheduler="sync").tolist() == expected.counts.tolist()


@pytest.mark.parametrize("games, partition_size", [(25, 4), (25, 100), (0, 3)])
def test_self_play_has_the_local_rows(client, games, partition_size, tmp_path):
    import pyarrow.parquet as pq

    solver = fp.BoardSolver(fp.Lexicon.english("common"))
    options = {"players": ("equity", "score"), "seed": 5}
    frame = self_play(solver, games, partition_size=partition_size, **options)
    assert frame.npartitions == max(-(-games // partition_size), 1)
    frame.to_parquet(tmp_path, write_index=False)
    saved = pq.read_table(tmp_path).sort_by([("game", "ascending"), ("turn", "ascending")])
    assert saved.to_pydict() == solver.self_play(games, **options).to_arrow().to_pydict()


def test_saved_games_open_in_a_process_without_fastpuzzle(client, tmp_path):
    self_play(fp.BoardSolver(fp.Lexicon.english("common")), 3).to_parquet(tmp_path)
    code = "import sys, pandas; frame = pandas.read_parquet(sys.argv[1], dtype_backend='pyarrow'); "
    code += "print(frame['game'].nunique(), frame['cross_words'].list.len().max() > 0)"
    assert (
        subprocess.check_output([sys.executable, "-c", code, tmp_path], encoding="utf-8")
        == "3 True\n"
    )


@pytest.mark.parametrize("read", ["pd.read_parquet(path)", "dd.read_parquet(path).compute()"])
def test_saved_words_open_with_no_option(frame, index, read, tmp_path):
    map_racks(frame.head(50, compute=False), index).to_parquet(tmp_path)
    code = "import sys, pandas as pd, dask.dataframe as dd; path = sys.argv[1]; "
    code += f"print(list(map(list, {read}['words'])))"
    printed = subprocess.check_output([sys.executable, "-c", code, tmp_path], encoding="utf-8")
    assert printed == f"{list(index.search(RACKS[:50]))}\n"


def test_self_play_without_a_seed_gives_the_same_games_twice(client):
    frame = self_play(fp.BoardSolver(fp.Lexicon.english("common")), 4, partition_size=2)
    assert frame["rack"].compute().tolist() == frame["rack"].compute().tolist()


def test_mistakes_in_self_play_show_before_anything_runs():
    solver = fp.BoardSolver()
    for options in {"rules": "super"}, {"players": ("score",)}, {"partition_size": 0}:
        with pytest.raises(fp.InputError):
            self_play(solver, 10, **options)
    with pytest.raises(fp.InputError, match="100,000 partitions"):
        self_play(solver, 10**12)


def test_a_worker_can_be_lost(cluster, client, frame, index):
    def slowly(part):
        time.sleep(0.15)
        return part

    started = client.submit(lambda: time.sleep(0.3))
    running = client.compute(map_racks(frame.map_partitions(slowly), index, result="count"))
    started.result()
    assert not running.done()
    cluster.sync(cluster.workers[0].close)
    assert running.result(timeout=60)["count"].tolist() == index.count(RACKS).tolist()
    assert len(client.nthreads()) == 1


def test_explode_gives_a_row_for_each_word(frame, index):
    exploded = map_racks(frame, index).explode("words").compute(scheduler="sync")
    assert exploded["words"].dropna().tolist() == [
        w for words in index.search(RACKS) for w in words
    ]
