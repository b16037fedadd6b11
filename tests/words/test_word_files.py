import gzip
import json

import pytest
from fuzz_targets import zipped

import fastpuzzle as fp
from fastpuzzle.text import unpacking

CLEAN = ["act", "café", "cat"]


@pytest.fixture
def load(tmp_path):
    def from_content(content, **options):
        path = tmp_path / "words.txt"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return list(fp.Lexicon.from_file(path, **options))

    return from_content


@pytest.mark.parametrize("read_bytes", [5, 1 << 19])
@pytest.mark.parametrize(
    "content",
    [
        "\ufeffcat\r\nACT\r\n\r\n café\xa0\r\n\x1a",
        "cat\ract\rcafe\u0301",
        "# my list\ncat\n  # more\nact\ncafé\n",
        "cat\nact\ncafé".encode("utf-16"),
        "\ufeffcat\nact\ncafé".encode("utf-16-be"),
        "cat\nact\ncafé".encode("utf-32"),
        "cat\nact\ncafé".encode("utf-16-le"),
        gzip.compress("cat\nact\ncafé".encode(), mtime=0),
        "cat 12\nact 7\ncafé 0.5\n",
        "word,count\ncat,12\nact,7\ncafé,1\n",
        "Word\tLg10WF\ncat\t12\nact\t7\ncafé\t1\n",
        '"Word";"Meaning"\n"cat";"a pet, small"\n"act";"do"\n"café";"a place"\n',
        "CAT a pet, small\nACT to do; to play\nCAFÉ\n",
        "    120 cat\n     80 act\n    7.5 café\n",
        "7,5 cat\n3,25 act\n1,5 café\n",
        "1. cat\n2. act\n3. café\n",
        "1,cat,5\n2,act,3\n3,café,1\n",
        "level,word\neasy,cat\neasy,act\nhard,café\n",
        "Rank Word Frequency\n1 cat 9\n2 act 8\n3 café 7\n",
        '"word","def"\n"cat","a small\npet, with\n  whiskers"\n"act","to do"\n"café","a place"\n',
        'cat\t"a pet\nact\tto "do" it\ncafé\ta place.\n',
        'cat\t"a small\npet"\nact\tto do\ncafé\ta place.\n',
        "sep=;\ncat;1,5\nact;2,5\ncafé;3,5\n",
        "cat, a pet; small\nact, to do; play\ncafé, a place; a bar\n",
        "name,count\ncat,12\nact,7\ncafé,1\n",
        "cat,\nact,7\ncafé,1\n",
        "cat\nact,7\ncafé\n",
        "cat # a pet\nact\ncafé\nact\n",
        ",vocab\n0,cat\n1,act\n2,café\n",
        '"","x"\n"1","cat"\n"2","act"\n"3","café"\n',
        "english,definition\ncat,a pet\nact,to do\ncafé,a place\n",
        'word,def\ncat,"a pet\nfeline\nanimal"\nact,"to do\nplay\nperform"\ncafé,\n',
        "CAT;50\nACT;50;verb\nCAFÉ;40\n",
        "101\tcat\tcat\t9\n102\tact\tact\t8\n103\tcafé\tcafé\t7\n",
        "- cat\n- act\n- café\n",
        '[["word", "count"], ["cat", 1], ["act", 2], ["café", 3]]',
        '[{"word": "cat"}, "act", {"word": "café"}]',
        '{"w1": {"word": "cat", "hint": "a pet"}, "w2": {"word": "act"}, "w3": {"word": "café"}}',
        '{"easy": [{"word": "cat"}, {"word": "act"}], "hard": [{"word": "café"}]}',
        '{"cat": {"noun": "a pet"}, "act": {"verb": "to do"}, "café": {"name": "a place"}}',
        '{"cat": [["n", "a pet"]], "act": [["v", "to do"]], "café": [["n", "a place"]]}',
        "cat,n/a\nact,7\ncafé,1\n",
        "cat\nact 7\ncafé 1\n",
        "CAT a pet,\n    with whiskers\nACT to do.\nCAFÉ a place.\n",
        "```\ncat\nact\ncafé\n```\n",
        '{"cat": {"pos": "noun"}, "act": {"pos": "verb"}, "café": {"pos": "noun", "n": 1}}',
        '["cat","act","café"]',
        '\ufeff[\n  "cat",\n  "act",\n  "caf\\u00e9"\n]\n',
        '{"cat": 1, "act": 1, "café": 1}',
        '{"name": "mine", "words": ["cat", "act", "café"]}',
        '[{"pos": "n", "word": "cat"}, {"word": "act"}, {"word": "café", "n": 1}]',
        '{"about": "Words", "data": [{"word": "cat"}, {"word": "act"}, {"word": "café"}]}',
        '{"word": {"0": "cat", "1": "act", "2": "café"}, "n": {"0": 1, "1": 2, "2": 3}}',
        "CAT#\ta pet, small\n·ACT\tto do.\nCAFÉ\ta place.\n",
        "clue,answer\nFeline pet,CAT\nDo a deed,ACT\nCoffee place,CAFÉ\n",
        "cat\ta pet, small\nact\ncafé\n",
        '[[1, "cat"], [2, "act"], [3, "café"]]',
        '{"id": 1, "text": "cat"}\n{"id": 2, "text": "act"}\n{"id": 3, "text": "café"}\n',
        zipped("cat\nact\ncafé".encode(), "lists/words.txt", "__MACOSX/lists/._words.txt"),
        "cat: a pet\nact: to do\ncafé: a place\n",
        "cat,,\nact,,\n,,\ncafé,,\n",
        '"cat"\n"act"\n"café"\n',
    ],
)
def test_files_as_people_save_them(load, monkeypatch, content, read_bytes):
    monkeypatch.setattr(unpacking, "_READ_BYTES", read_bytes)
    assert load(content) == CLEAN


@pytest.mark.parametrize(
    "content",
    [
        "My favourite words\ncat\nact\ncafé\n",
        "New York\t9\ncat\t12\nact\t7\ncafé\t1\n",
        "cat 12\nNew York 9\nact 7\ncafé 1\n",
        "Corpus,Totals\nword,count\ncat,12\nact,7\ncafé,1\n",
        "cat - a pet\nice cream - a dessert\nact - to do\ncafé - a place\n",
        "cat,12\nact,7\ncafé,1\nTotal,20\n",
        " 12 cat\n  7 act\n  2 new york\n  1 café\n 22 total\n",
        "2\n1080\nand/or\ncat\nact\ncafé\n",
        "Words, with meanings:\ncat\ta pet\nact\tto do\ncafé\ta place\n",
        "Words with meanings\ncat\ta pet\nact\tto do\ncafé\ta place\n",
    ],
)
def test_titles_and_phrases_are_not_cut_to_a_word(load, content):
    with pytest.warns(fp.PuzzleWarning, match="skipped"):
        assert load(content) == CLEAN


def test_a_first_entry_that_could_be_a_heading(load):
    assert load("entry\ta way in\nexit\ta way out\n") == ["entry", "exit"]
    assert load("word,5\nexit,3\n") == ["exit", "word"]
    assert load("aa\tlava\nword\ta unit of speech\ncat\ta small pet\n") == ["aa", "cat", "word"]
    assert load("able can do\nanswer no reply\ncat a pet\n", column=1) == ["able", "answer", "cat"]
    assert load("cat,word,dog", column="all") == ["cat", "dog", "word"]


@pytest.mark.parametrize(
    "word, encoding",
    [("кот", "cp1251"), ("kız", "cp1254"), ("żółć", "iso-8859-2"), ("café", "cp1252")],
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_no_encoding_is_guessed(load, word, encoding, line_end):
    content = (f"act{line_end}" * 200_000 + word).encode(encoding)
    with pytest.raises(fp.InputError, match=r"line 200001: this is not UTF-8.*encoding="):
        load(content)
    assert load(content, encoding=encoding) == ["act", word]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "klingon", "hex"])
def test_an_encoding_that_does_not_fit(load, encoding):
    with pytest.raises(fp.InputError, match=f"(?i){encoding}"):
        load(b"caf\xe9\n", encoding=encoding)


@pytest.mark.parametrize("kind", [fp.Leaves, fp.TileSet, fp.Board, fp.Codeword, fp.BlockPuzzle])
def test_a_reader_without_the_option_asks_for_utf_8(tmp_path, kind):
    (tmp_path / "file").write_bytes("\n# кот\n".encode("cp1251"))
    with pytest.raises(fp.InputError, match=r"line 2: .* Save it as UTF-8\.$"):
        kind.from_file(tmp_path / "file")


def test_capitalized(load):
    assert load("Paris\nROME\nÉcole\nSTRAßE\ncat\n", capitalized=False) == ["cat", "rome", "straße"]


@pytest.mark.parametrize(
    "content, reason",
    [
        ("", "no words"),
        ("# nothing\n\n", "no words"),
        ("1\n2\n3\n", "no words"),
        (b"\x7fELF\0\0", "binary"),
        (b"PK\x03\x04abc", "zip is damaged"),
        (zipped(b"cat", "a.txt", "b.txt"), "zip of 2 files"),
        ('["cat", "act"', "never closed"),
        (json.dumps({"a": ["ant", "ape", "asp"], "b": ["bee"]}), "column="),
        pytest.param("[" * 100_000, "nested", id="deep"),
        ("2\ncat/SM\nact/ASDGV\n", "Hunspell"),
        ("My word list\ncat a pet.\nact to do.\n", "line 1: .* a title.*column=1"),
        ("Animals\ncat,5\ndog,4\nemu,3\n", "line 1: .* a title"),
        ("Tier;Anzahl\ncat;5\ndog;4\nemu;3\n", "line 1: .* a header"),
        ("cat a pet,\n    with whiskers\nact to do.\ndog a pet.\n", "line 2: .*column=1"),
        ("CAT a pet\nDOG a pet\nfox a wild dog\nEMU a bird\n", "line 3: .*column=1"),
        ("VOCABULARY\ncat\t5\ndog\t4\nemu\t3\n", "line 1: .* a title"),
        ('aa\t"open\n\nab\ta muscle\nac\ta disc of 12"\nad\tan advert\n', "the quote may be text"),
        ('{"pets": {"words": ["cat"]}, "deeds": {"words": ["act"]}}', "nested"),
        ('{"answers": ["cat", "act"], "guesses": ["emu"]}', "keys 'answers, guesses'"),
        ("2 letters: aa ab ad\n3 letters: cat dog emu\n", "column="),
        ("cat,12\nact,7\nTotal,900\n", "line 3: 'Total' may sum up"),
        ('cat\t"a pet\nact\tto do, or 5"\ncafé\ta place.\n', "line 1: the quote may be text"),
        ('{"a": {"t": {"0": 1}}, "t": {"o": {"0": 1}}}', "nested"),
        ('{"ca": {"cat": 1, "cab": 1}, "do": {"dog": 1}}', "nested"),
        (gzip.compress(b"cat\n" * 99, mtime=0)[:-9], "damaged"),
        pytest.param("cat\n" + "a" * (2**20 + 1) + "\n", "line 2.*1 MB", id="long line"),
    ],
)
def test_refused_files(load, content, reason):
    with pytest.raises(fp.InputError, match=reason):
        load(content)


@pytest.mark.parametrize(
    "content",
    [
        "cat act café\ncat act café\n",
        "cat, act, café",
        "cat,act\ncafé,act\n",
        "cat\tact\ncafé\nact\n",
        '{"act": ["act", "cat"], "café": ["café"]}',
        '[["act", "cat"], ["café"]]',
    ],
)
def test_no_column_of_words_is_dropped(load, content):
    with pytest.raises(fp.InputError, match=r"several columns.*column="):
        load(content)
    assert load(content, column="all") == CLEAN


@pytest.mark.parametrize(
    "line",
    [
        "{label},{word}",
        "{word}\t{label}",
        "{word} {label} 5",
        "{letters}\t{word}",
        "{hooks}\t{capitals}\t{hooks}",
        "{hooks} {capitals} {hooks}",
        '"{letters}": ["{word}"],',
    ],
)
def test_labels_alphagrams_and_hooks_are_passed_over(load, line):
    words = fp.Lexicon.english("common")[::900]
    text = ""
    for position, word in enumerate(words):
        hooks = "".join(sorted(set(word[1:4]))) if position % 4 else ""
        label, letters = ["noun", "verb"][position % 2], "".join(sorted(word))
        cells = {"label": label, "letters": letters, "hooks": hooks, "capitals": word.upper()}
        text += line.format(word=word, **cells).lstrip(" ") + "\n"
    assert load(f"{{{text}}}" if '"' in line else text) == words


@pytest.mark.parametrize(
    "content, column",
    [
        ("cat act\ncafé\n", "all"),
        ("cat, act, café", "all"),
        ("x cat\ny act\nz café\n", 2),
        ("de;English\nKatze;cat\nTat;act\nLokal;café\n", "english"),
        ("name\ncat\nact\ncafé\n", "name"),
        ('{"3": ["cat", "act"], "4": ["café"]}', 2),
        ('{"nouns": ["cat", "act", "café"], "verbs": ["do"]}', "nouns"),
    ],
)
def test_naming_the_column(load, content, column):
    assert load(content, column=column) == CLEAN


@pytest.mark.parametrize("column", [0, 3, "name"])
def test_a_column_that_is_not_there(load, column):
    with pytest.raises(fp.InputError, match="column"):
        load("word,count\ncat,1\n", column=column)


def test_a_last_word_is_not_taken_for_a_total(load):
    assert load("cat,12\ntotal,3\n") == load("cat 0.5\ntotal 0.03\n") == ["cat", "total"]
    assert load("1,cat\n2,sum\n") == load("cat,3\nsum,3\n") == ["cat", "sum"]
    assert load("1,act\n2,cat\n3,sum\n") == load("act,3\ncat,2\nsum,9\n") == ["act", "cat", "sum"]


def test_phrases(load):
    text = "hot tub;50\nice cream;50\no'clock;40\nx-ray;40\n"
    assert load(text, join_phrases=True) == ["hottub", "icecream", "oclock", "xray"]
    with pytest.warns(fp.PuzzleWarning, match="join_phrases"):
        assert load(text + "cat;1\n") == ["cat"]


def test_json_on_one_long_line(load):
    assert load(json.dumps(CLEAN * 100_000)) == CLEAN


def test_the_limit_holds_for_what_a_zip_unpacks(load, monkeypatch):
    monkeypatch.setattr(unpacking, "MAX_UNZIPPED", 99)
    with pytest.raises(fp.InputError, match="limit"):
        load(zipped(b"cat\n" * 25))


def test_the_heading_of_a_single_column_is_dropped(load, tmp_path):
    (tmp_path / "words.csv").write_text("Word\ncat\nact\n")
    assert list(fp.Lexicon.from_file(tmp_path / "words.csv")) == ["act", "cat"]
    assert load("word\n" + "\n".join("abcdefghij")) == list("abcdefghij")
    assert load("word\ncat\nact\n") == ["act", "cat", "word"]


TWOS = {"aa": "rough lava", "ab": "a muscle", "ad": "notice", "ae": "one", "ah": "a cry"}


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("line", ["{0}\t{1}", "{2}\t{1}", "{2} {1}", "{0},{1}"])
@pytest.mark.parametrize("step", [1, -1])
def test_two_letter_words_are_not_taken_for_hooks(load, line, step):
    lines = [line.format(w, m, w.upper(), m.split()[-1].upper()) for w, m in TWOS.items()]
    assert load("\n".join(lines[::step])) == list(TWOS)


def test_short_words_in_order_are_no_hooks(load):
    assert load("a\tan article\naa\tlava\nace\ta card\n") == ["a", "aa", "ace"]


@pytest.mark.parametrize("name", ["words.txt", "words.csv"])
def test_a_sorted_list_may_start_with_word(tmp_path, name):
    words = [word for word in fp.Lexicon.english("common") if word >= "word"]
    (tmp_path / name).write_text("\n".join(words))
    assert list(fp.Lexicon.from_file(tmp_path / name)) == words


@pytest.mark.parametrize(
    "line", ["{}", "{} 50", "3. {}", "{},a thing to have", "{} - a thing", "{}\t50", '"{}"']
)
def test_a_list_that_is_mostly_phrases(load, line):
    text = "\n".join(map(line.format, ["Hot tub", "a la carte", "cat", "ice cream"]))
    assert load(text, join_phrases=True) == ["alacarte", "cat", "hottub", "icecream"]


def test_phrases_that_could_be_a_table(load):
    assert load("hot tub\nice cream\n", join_phrases=True) == ["hottub", "icecream"]
    assert load("hot tub\nice cream\n", join_phrases=True, column=1) == ["hot", "ice"]
    assert load("CAT  K AE1 T\nDOG  D AO1 G\n", join_phrases=True) == ["cat", "dog"]


def test_code_that_is_not_one_array_of_words(load):
    for code in [
        'const A = ["cat"];\nconst B = ["act"];\n',
        'EASY = ["cat", "act"]\nHARD = [\n    "quixotic",\n]\n',
        'export default {\n  easy: ["cat", "act"],\n  hard: ["quixotic"],\n};\n',
    ]:
        with pytest.raises(fp.InputError, match="several"):
            load(code)
    assert load('W = {\n"cat": "a pet",\n"act": "to do",\n}\n') == ["act", "cat"]


def test_joining_phrases_glues_no_list_and_no_definition(load):
    with pytest.warns(fp.PuzzleWarning, match="skipped"):
        assert load("eat\n    ate, eats\ntea\n", join_phrases=True) == ["eat", "tea"]
    assert load("CAT a pet.\nDOG a pet.\n", join_phrases=True) == ["cat", "dog"]


@pytest.mark.parametrize(
    "content",
    [
        '{"cat": "a pet", "café": "a place", "act": ["do", "play"]}',
        json.dumps({"cat": "a pet", "café": "a place", "act": ["to do"] * 12}),
        '{"name": "mine", "nouns": ["cat", "act", "café"]}',
        "cat%\nact+\ncafé^\ncat=\nact!\n",
        'export const WORDS = [\n  "cat",\n  "act", // it\'s "new"\n  "café",\n];\n',
        "// My words\nconst words: string[] = [\n  'cat', 'act',\n  'café'\n] as const\n",
        'module.exports = new Set(["cat", "act", "café"]);',
        "WORDS = (\n    'cat',  # a pet\n    'act',\n    'café',\n)\n",
        "['cat', 'act', 'café']",
        'return {\n"cat",\n"act",\n"café"\n}',
        "words:\n  - cat\n  - act\n  - café\n",
        'function get() {\n  const words = ["cat", "act", "café"];\n  return words;\n}',
        'class W { static String[] words = {"cat", "act", "café"}; }',
        'const char *words[] = {\n"cat",\n"act",\n"café"\n};',
        'W = [\n "cat",  # "tabby",\n "act",  # 1) to do\n "café",  # 2024: added\n]',
        'const w = ["cat", "act", "café"];\nw[Math.floor(Math.random() * w.length)]; w[0]',
        'w = ["cat", "act", "café"]\nprint("some", "words", w[0:2], [x for x in w if x])',
        'var w = ["cat", /* "old",\n "older" */ "act", "café"];\nconsole.log("loaded");',
        'W = ["cat", "act", "café"]\nif __name__ == "__main__":\n    print(W)\n',
    ],
)
def test_dictionaries_marks_and_arrays_in_code(load, content):
    assert load(content) == CLEAN


def test_a_small_dictionary_that_defines_word(load):
    assert load('{"word": ["a unit of speech"], "cat": ["a pet"]}') == ["cat", "word"]


def test_a_non_joiner_is_no_part_of_a_word(load):
    assert load("کتاب\u200cها\t5\nآب\t3\n") == ["آب", "کتابها"]
    assert "کتاب\u200cها" in fp.Lexicon(["کتابها"])


def test_a_list_that_fits_only_without_accents_says_so():
    kana = fp.Lexicon(map(chr, range(0x3041, 0x3094)))
    with pytest.raises(fp.InputError, match="ignore_accents"):
        fp.RackIndex(kana)
    assert fp.RackIndex(kana, ignore_accents=True).words("か") == ["か", "が"]


def test_exclude_obeys_the_encoding(command, tmp_path):
    (tmp_path / "both").write_text("żal\nłza\n", "iso-8859-2")
    (tmp_path / "one").write_text("żal\n", "iso-8859-2")
    lists = "-d", tmp_path / "both", "--exclude", tmp_path / "one", "--encoding", "iso-8859-2"
    assert command("racks", "-i", "-", *lists, stdin="żalłz") == (0, "żalłz\tłza\n", "")


@pytest.mark.parametrize("data", [b"a\0b", b"2\ncat/SM\n", b"x" * 3_000_000 + b"\n"], ids=range(3))
@pytest.mark.parametrize("kind", [fp.Lexicon, fp.Leaves, fp.TileSet, fp.Board])
def test_a_file_is_closed_before_its_error_is_handled(tmp_path, monkeypatch, kind, data):
    """Windows would not let the handler move or delete it."""
    opened = []

    def recorded(*arguments):
        opened.append(open(*arguments))  # noqa: SIM115
        return opened[-1]

    (tmp_path / "bad").write_bytes(data)
    monkeypatch.setattr(unpacking, "open", recorded, raising=False)
    with pytest.raises(fp.InputError) as held:
        kind.from_file(tmp_path / "bad")
    assert held.value and opened and all(file.closed for file in opened)


def test_any_text_above_a_long_column_of_counts_is_a_header(load):
    words = fp.Lexicon.english("common")[::1000]
    assert load("Vokabel;Anzahl\n" + "".join(f"{word};7\n" for word in words)) == words
