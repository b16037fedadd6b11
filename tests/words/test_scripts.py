"""Turkish, Hebrew, accents, and lists with too many letters, through every solver."""

import pickle

import pytest

import fastpuzzle as fp

TURKISH = fp.Lexicon(["KAPI", "KEDİ", "KIR", "KİR", "İKİ"])
HEBREW = fp.Lexicon(["לחם", "מלח", "סקופ", "סקוף"])


def test_turkish_racks_patterns_and_spellings():
    assert list(TURKISH) == ["iki", "kapı", "kedi", "kir", "kır"] and "KAPI" in TURKISH
    index = pickle.loads(pickle.dumps(fp.RackIndex(TURKISH)))
    assert list(index.search(["KIR", "KİR", "kır", "kir"])) == [["kır"], ["kir"]] * 2
    assert index.words("k?r", pattern="?I?") == ["kır"]
    tiles = fp.TileSet(dict.fromkeys("iıkr", (1, 1)))
    plays = fp.RackIndex(fp.Lexicon(["kir", "kır"]), tile_set=tiles).plays("KIİR")
    assert [play.spelling for play in plays] == ["KİR", "KIR"]


def test_a_turkish_list_without_a_dotless_i_stays_turkish():
    lexicon = pickle.loads(pickle.dumps(fp.Lexicon(["KEDİ", "KİR"])))
    assert fp.RackIndex(lexicon).words("KIR") == []


def test_a_few_turkish_names_do_not_make_a_list_turkish():
    words = ["İzmir", "İstanbul", "HIT", *fp.Lexicon.english("common")[:50]]
    assert {"hit", "izmir"} <= set(fp.Lexicon(words))


def test_turkish_hints():
    solver = fp.CodewordSolver(TURKISH)
    for hint, word in ("I", "kır"), ("İ", "kir"), ("i", "kir"):
        puzzle = pickle.loads(pickle.dumps(fp.Codeword.parse(f"1 2 3\n2={hint}")))
        assert solver.solve(puzzle).words == (word,)
    both = fp.Codeword([[1, 2, 3], [1, 4, 3]], hints={2: "I", 4: "İ"})
    assert solver.solve(both).words == ("kır", "kir")
    assert fp.Codeword([[1]], hints={1: "I"}) == fp.Codeword([[1]], hints={1: "i"})
    assert fp.CryptogramSolver(TURKISH).solve("ABA").text == "İKİ"


def test_hebrew_final_letters():
    index = fp.RackIndex(HEBREW)
    assert index.words("מלח") == index.words("םלח") == ["לחם", "מלח"]
    assert index.words("???", pattern="*מ") == ["לחם"] and "לחמ" in HEBREW
    solver = fp.CodewordSolver(HEBREW)
    assert solver.solve(fp.Codeword([[1, 2, 3], [3, 1, 2]], hints={3: "ם"})).words == ("לחם", "מלח")
    assert solver.count(fp.Codeword([[1, 2, 3, 4]])) == 1
    assert fp.CryptogramSolver(HEBREW).solve("abc cab").text == "לחם מלח"


def test_a_tile_set_may_keep_a_final_letter_apart():
    tiles = fp.TileSet(dict.fromkeys("לחםמ", (1, 1)))
    assert fp.RackIndex(fp.Lexicon(["לחם", "מלח"]), tile_set=tiles).words("מלח") == ["מלח"]


def test_ignoring_accents():
    index = fp.RackIndex(fp.Lexicon(["café", "łoś", "tea"]), ignore_accents=True)
    index = pickle.loads(pickle.dumps(index))
    assert list(index.search(["FACE", "fàce", "sol"])) == [["café"], ["café"], ["łoś"]]
    assert index.words("????", pattern="*e") == ["café"] and index.best(["face"]).scores[0] == 9
    spanish = fp.RackIndex(fp.Lexicon(["año", "àno"]), tile_set="spanish", ignore_accents=True)
    assert spanish.words("ano") == ["àno"]


def test_the_rarest_letters_are_left_out_past_the_limit():
    letters = [chr(0x4E00 + n) for n in range(64)]
    lexicon = fp.Lexicon([*(a + b for a in letters for b in letters[:2]), "x"])
    with pytest.warns(fp.PuzzleWarning, match="1 word with the rarest, 'x'"):
        assert fp.RackIndex(lexicon).words("x") == []
    with pytest.warns(fp.PuzzleWarning, match="rarest"):
        assert fp.CodewordSolver(lexicon).count(fp.Codeword([[1, 1]])) == 2


def test_typed_racks():
    catalan = fp.RackIndex(fp.Lexicon(["que", "col·la"]), tile_set="catalan")
    assert list(catalan.search(["QE", "COL·LA", "coŀla"])) == [["que"], ["col·la"], ["col·la"]]
    for tiles in "dutch", None:
        assert fp.RackIndex(fp.Lexicon(["ijs"]), tile_set=tiles).words("Ĳs\r\n") == ["ijs"]
    assert fp.RackIndex(fp.Lexicon(["ĳs"]), tile_set="dutch").words("sij") == ["ĳs"]


def test_columns_and_tables():
    pa, pl, pd = map(pytest.importorskip, ["pyarrow", "polars", "pandas"])
    for column in pa.array, pl.Series, pd.Series:
        with pytest.warns(fp.PuzzleWarning, match="1 null"):
            assert list(fp.Lexicon(column(["b", None, "a"]))) == ["a", "b"]
    for table in pa.table, pl.DataFrame, pd.DataFrame:
        with pytest.raises(TypeError, match="one column"):
            fp.Lexicon(table({"word": ["a"]}))
