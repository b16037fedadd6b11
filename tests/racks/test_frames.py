import sys

import numpy as np
import pytest

import fastpuzzle as fp

pa, pd, pl = map(pytest.importorskip, ["pyarrow", "pandas", "polars"])

RACKS = ["tea", None, "", "CAFÉ" + "z" * 20, "a?"]
COUNTS = [2, 0, 0, 1, 1]


@pytest.fixture(scope="module")
def index():
    return fp.RackIndex(fp.Lexicon(["at", "tea", "café"]), tile_set="french")


@pytest.mark.parametrize(
    "column",
    [
        pa.array,
        lambda racks: pa.array(["5", *racks], pa.large_string())[1:],
        lambda racks: pa.array(racks, pa.string_view()),
        lambda racks: pa.array(racks).dictionary_encode(),
        lambda racks: pa.chunked_array([racks[:2], [], racks[2:]], pa.string()),
        pl.Series,
        lambda racks: pl.Series(racks, dtype=pl.Categorical),
        pd.Series,
        pd.Index,
        lambda racks: pd.Series(racks, dtype=object),
        lambda racks: pd.Series(racks, dtype="category"),
        lambda racks: pd.Series(racks, dtype="string[python]"),
        lambda racks: pd.Series(racks, dtype=pd.ArrowDtype(pa.string())),
    ],
)
def test_columns(index, column):
    assert index.count(column(RACKS)).tolist() == COUNTS
    assert index.search(column(RACKS * 2_000), workers=2).counts.tolist() == COUNTS * 2_000
    with pytest.raises(fp.InputError, match=r"racks\[5\]: '5'"):
        index.count(column([*RACKS, "a5"]))


def test_misaligned_buffers(index):
    offsets = pa.py_buffer(b"x" + np.array([0, 3], np.int64).tobytes())[1:]
    column = pa.Array.from_buffers(pa.large_string(), 1, [None, offsets, pa.py_buffer(b"tea")])
    assert index.count(column).tolist() == [2]


def test_columns_without_strings(index):
    assert index.count(pa.nulls(2)).tolist() == [0, 0]
    for wrong in pa.array([1]), pl.Series([1.5]), pd.Series([1]), pd.DataFrame({"rack": RACKS}):
        with pytest.raises(TypeError):
            index.count(wrong)


def test_results(index):
    matches = index.search(RACKS)
    lists = matches.to_arrow()
    lists.validate(full=True)
    assert lists.to_pylist() == pl.Series(lists).to_list() == list(matches)
    assert np.shares_memory(lists.values.indices.to_numpy(), matches.ids)
    assert np.shares_memory(lists.offsets.to_numpy(), matches.offsets)
    assert index.best(RACKS[:2]).to_arrow().to_pylist() == [
        {"word": "tea", "score": 3, "length": 3},
        {"word": None, "score": 0, "length": 0},
    ]


def test_without_pyarrow(index, monkeypatch):
    column = pl.Series(RACKS)
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    assert index.count(column).tolist() == COUNTS
    with pytest.raises(ImportError, match="pip install pyarrow"):
        index.search(RACKS).to_arrow()


def test_a_series_with_the_label_columns():
    column = pytest.importorskip("pandas").Series({"columns": "tea"})
    assert fp.RackIndex(fp.Lexicon(column)).count(column).tolist() == [1]
