"""`RackIndex.stream`, with each library that gives or takes tables."""

import itertools

import plain_racks
import pytest

import fastpuzzle as fp

pa, pd, pl, duckdb = map(pytest.importorskip, ["pyarrow", "pandas", "polars", "duckdb"])
datasets = pytest.importorskip("pyarrow.dataset")

GIVEN = {"game": ["a", "b", None, "d"], "rack": ["tea", None, "vvv", "a?"]}
ANSWERS = {
    "words": GIVEN | {"words": [["at", "tea"], [], [], ["at"]]},
    "count": GIVEN | {"count": [2, 0, 0, 1]},
    "best": GIVEN | {"word": ["tea", None, None, "at"], "score": [3, 0, 0, 1]},
    "plays": {
        "game": ["a", "a", "d"],
        "rack": ["tea", "tea", "a?"],
        "word": ["tea", "at", "at"],
        "score": [3, 2, 1],
    },
}
SOURCES = {
    "arrow": pa.table,
    "batch": pa.record_batch,
    "polars": pl.DataFrame,
    "categories": lambda columns: pl.DataFrame(columns).cast(pl.Categorical),
    "pandas": pd.DataFrame,
    "duckdb": lambda columns: duckdb.from_arrow(pa.table(columns)),
    "dataset": lambda columns: (
        datasets.dataset(pa.table(columns)).scanner(batch_size=1).to_reader()
    ),
}


@pytest.fixture(scope="module")
def index():
    return fp.RackIndex(["at", "tea"])


@pytest.fixture(params=["whole", "in parts"])
def each_size(request, monkeypatch):
    if request.param == "in parts":
        monkeypatch.setattr("fastpuzzle.racks.streaming._RACKS_AT_ONCE", 3)
        monkeypatch.setattr("fastpuzzle.racks.streaming._WORDS_AT_ONCE", 1)


@pytest.mark.usefixtures("each_size")
@pytest.mark.parametrize("source, result", list(itertools.product(SOURCES, ANSWERS)))
def test_each_source(index, source, result):
    table = index.stream(SOURCES[source](GIVEN), result=result).read_all()
    table.validate(full=True)
    labels = {"__index_level_0__": [0, 0, 3]} if (source, result) == ("pandas", "plays") else {}
    assert table.to_pydict() == ANSWERS[result] | labels


@pytest.mark.parametrize("result", ANSWERS)
def test_each_reader(index, result, tmp_path):
    def stream():
        return index.stream(pl.DataFrame(GIVEN), result=result)

    expected = ANSWERS[result]
    assert pl.DataFrame(stream()).to_dict(as_series=False) == expected
    assert pa.table(stream().read_pandas()).to_pydict() == expected
    assert pa.table(duckdb.from_arrow(stream())).to_pydict() == expected
    # pyarrow 19 cannot write the string views of polars as Parquet.
    datasets.write_dataset(index.stream(pa.table(GIVEN), result=result), tmp_path, format="parquet")
    assert datasets.dataset(tmp_path).to_table().to_pydict() == expected


def test_plays_repeat_nested_columns(index):
    frame = pl.DataFrame({"rack": ["tea"], "tags": [["x"]], "who": [{"name": "y"}]})
    frame = frame.with_columns(
        pair=pl.col("tags").list.to_array(1), kind=pl.lit("k", pl.Enum(["k"]))
    )
    plays = pl.DataFrame(index.stream(frame, result="plays"))
    assert plays.drop("word", "score").equals(pl.concat([frame, frame]))


@pytest.mark.usefixtures("each_size")
@pytest.mark.parametrize(
    "options", [{"result": name} for name in ANSWERS] + [{"result": "plays", "top": 1}]
)
def test_a_bad_rack_is_placed_in_the_whole_input(index, options):
    table = pa.table({"rack": pa.chunked_array([["tea"] * 4, ["tea"] * 4 + ["5", "at", "6"]])})
    with pytest.raises(fp.InputError, match=r"racks\[8\]: '5'"):
        index.stream(table, **options).read_all()
    with pytest.warns(fp.PuzzleWarning, match=r"2 bad racks, starting with racks\[8\]") as caught:
        index.stream(table, errors="ignore", **options).read_all()
    assert len(caught) == 1


@pytest.mark.parametrize(
    "table, options, error, message",
    [
        (["tea"], {}, TypeError, "data frame"),
        (pl.Series(["tea"]), {}, TypeError, "whole table"),
        (pa.table({"rack": [1]}), {}, TypeError, "strings"),
        (pa.table({"tiles": ["a"]}), {}, fp.InputError, "tiles"),
        (pa.table([["a"], ["b"]], ["rack", "rack"]), {}, fp.InputError, "more than one"),
        (pa.table({"rack": ["a"], "score": [1]}), {"result": "best"}, fp.InputError, "already"),
        (pa.table(GIVEN), {"top": 3}, TypeError, "top"),
        (pa.table(GIVEN), {"pattern": "[a"}, fp.InputError, "pattern"),
        (pa.table(GIVEN), {"result": "best", "by": "frequency"}, fp.InputError, "frequencies"),
        (pa.table(GIVEN), {"result": "all"}, fp.InputError, "plays"),
    ],
)
def test_mistakes_are_refused_before_anything_is_read(index, table, options, error, message):
    with pytest.raises(error, match=message):
        index.stream(table, **options)


@pytest.mark.usefixtures("each_size")
def test_max_matches_bounds_the_whole_stream(index):
    assert index.stream(pa.table(GIVEN), max_matches=3).read_all().num_rows == 4
    with pytest.raises(fp.InputError, match="max_matches"):
        index.stream(pa.table(GIVEN), max_matches=2).read_all()


def test_an_empty_table_keeps_its_columns(index):
    empty = pa.table(GIVEN)[:0]
    assert index.stream(empty, result="plays").read_all().column_names == list(ANSWERS["plays"])


@pytest.mark.parametrize("result", ["words", "plays"])
def test_batches_are_bounded_and_made_on_demand(english, result):
    batch = pa.record_batch({"note": ["x" * 1_000] * 2_000, "rack": plain_racks.draw(2_000, 2)})
    reader = pa.RecordBatchReader.from_batches(batch.schema, itertools.repeat(batch))
    assert 0 < english.stream(reader, result=result).read_next_batch().nbytes < 50e6


def test_words_as_rows(index, monkeypatch):
    monkeypatch.setattr("fastpuzzle.words.arrow_words._WORDS_IN_A_CHUNK", 2)
    matches = index.search(GIVEN["rack"])
    expected = {"position": [0, 0, 3], "id": [0, 1, 0], "word": ["at", "tea", "at"]}
    assert matches.to_table().to_pydict() == expected
    assert matches.to_table()["word"].type == pa.string()
    assert index.stream(pa.table(GIVEN)).read_all().to_pydict() == ANSWERS["words"]


def test_matches_are_a_column_or_a_table_as_the_reader_needs(index):
    matches, words = index.search(GIVEN["rack"]), ANSWERS["words"]["words"]
    assert pa.array(matches).to_pylist() == pl.Series(matches).to_list() == words
    assert pa.record_batch(matches).to_pydict() == pa.table(matches).to_pydict() == {"words": words}


def test_long_words_and_the_last_ones_are_copied_whole():
    words = sorted(["a", "é" * 8, "b" * 17, "я" * 64, "я"])
    assert fp.RackIndex(words).search(["?" * 64]).to_table()["word"].to_pylist() == words


@pytest.mark.usefixtures("each_size")
def test_plays_repeat_a_column_of_runs(index):
    runs = pa.RunEndEncodedArray.from_arrays([3, 4], ["a", "d"])
    table = pa.table(GIVEN | {"game": runs})
    assert index.stream(table, result="plays").read_all().to_pydict() == ANSWERS["plays"]


@pytest.mark.usefixtures("each_size")
@pytest.mark.parametrize("name", [None, "game", "rack", "word"])
@pytest.mark.parametrize("labels", [range(4), range(2, 6), range(16, 8, -2), [7, 1, 5, 9]])
def test_plays_keep_a_pandas_index_with_its_rows(index, labels, name):
    frame = pd.DataFrame({"rack": ["at", "vvv", "vvv", "tea"]}, pd.Index(labels, name=name))
    if name == "word" and isinstance(labels, list):  # Arrow makes a column of this index.
        with pytest.raises(fp.InputError, match="already has"):
            index.stream(frame, result="plays")
        return
    plays = index.stream(frame, result="plays").read_pandas()
    assert (plays.index.tolist(), plays.index.name) == ([labels[0], labels[3], labels[3]], name)
    assert plays.columns.tolist() == ["rack", "word", "score"]


@pytest.mark.parametrize("as_source", [pa.table, pa.Table.to_reader])
@pytest.mark.parametrize("order", [[0, 1], [1, 0], [1], [0, 1, 0, 1]])
def test_plays_get_no_labels_from_a_range_that_arrow_only_describes(index, order, as_source):
    table = pa.table(pd.DataFrame({"rack": ["at", "ta"]}, pd.RangeIndex(10, 12, name="game")))
    plays = index.stream(as_source(table.take(order)), result="plays").read_pandas()
    assert plays.columns.tolist() == ["rack", "word", "score"]
    assert (plays.index.name, plays.index.tolist()) == (None, list(range(len(order))))


def test_plays_from_a_partitioned_dataset_keep_a_stored_index(index, tmp_path):
    given = {"day": list("abab"), "rack": ["at", "vvv", "tea", "ta"]}
    frame = pd.DataFrame(given, pd.RangeIndex(10, 14, name="game"))
    frame.to_parquet(tmp_path, index=True, partition_cols=["day"])
    reader = datasets.dataset(tmp_path, partitioning="hive").scanner().to_reader()
    plays = index.stream(reader, result="plays", top=1).read_pandas()
    assert plays["rack"].to_dict() == {10: "at", 12: "tea", 13: "ta"}


def test_a_filtered_reader_needs_no_row_numbers(index):
    table = pa.table(pd.DataFrame({"rack": ["vvv", "at"]}))
    plays = index.stream(table.slice(1).to_reader(), result="plays").read_all()
    assert plays.column_names == ["rack", "word", "score"] and len(plays) == 1


def test_plays_keep_every_level_of_an_index_in_its_place(index):
    frame = pd.DataFrame({"who": ["a", "b"], "rack": ["vvv", "at"]}, pd.RangeIndex(10, 12))
    frame = frame.rename_axis("game").set_index("who", append=True)
    frame = frame.set_index(pd.RangeIndex(5, 7, name="turn"), append=True)
    plays = index.stream(frame, result="plays").read_all()  # pyarrow 19 cannot make it a frame.
    levels = plays.schema.pandas_metadata["index_columns"]
    assert levels == ["game", "who", "turn"]
    assert plays.select(levels).to_pylist() == [{"game": 11, "who": "b", "turn": 6}]


@pytest.mark.parametrize("name", [None, ("a", "b")])
def test_the_column_of_a_range_gets_a_name_of_its_own(index, name):
    given = {"rack": ["vvv", "at"], "__index_level_0__": [7, 8]}
    frame = pd.DataFrame(given, pd.RangeIndex(10, 12, name=name))
    plays = index.stream(frame, result="plays").read_pandas()
    assert (plays.index.tolist(), plays["__index_level_0__"].tolist()) == ([11], [8])


def test_python_objects_in_polars_are_refused(index):
    frame = pl.DataFrame({"rack": ["tea"], "note": pl.Series([{"a": 1}], dtype=pl.Object)})
    with pytest.raises(TypeError, match="note"):
        index.stream(frame)


def test_one_wide_row_is_repeated_a_part_at_a_time(english):
    table = pa.table({"rack": ["retain??"] + ["vv"] * 999, "note": ["x" * 20_000] + [""] * 999})
    sizes = [(len(batch), batch.nbytes) for batch in english.stream(table, result="plays")]
    assert sum(rows for rows, _ in sizes) == len(english.words("retain??"))
    assert max(size for _, size in sizes) < 70e6


def test_a_column_without_racks_may_be_floats(index):
    frame = pd.DataFrame({"rack": [float("nan")]})
    for racks in frame, frame.astype("category"):
        assert index.stream(racks, result="count").read_all()["count"].to_pylist() == [0]
    with pytest.raises(TypeError, match="strings"):
        index.stream(pd.DataFrame({"rack": [1.5]})).read_all()


def test_plays_keep_their_order_when_wide_rows_split_a_batch(english, monkeypatch):
    table = pa.table({"rack": ["tea", "vvv", "ox?"], "note": ["x" * 100] * 3})
    whole = english.stream(table, result="plays").read_all()
    monkeypatch.setattr("fastpuzzle.racks.streaming._REPEATED_BYTES_AT_ONCE", 1_000)
    split = english.stream(table, result="plays").read_all()
    assert split == whole and split["word"].num_chunks > whole["word"].num_chunks
