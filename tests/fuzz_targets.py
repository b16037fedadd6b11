"""Each parser as a function of bytes, for tools/fuzz.py and for test_fuzz.py.

Only a result or a PuzzleError may come out. What parses is also solved, to reach the kernels.
"""

import contextlib
import gzip
import io
import itertools
import struct
import tempfile
import warnings
import zipfile
from pathlib import Path

import numpy as np

import fastpuzzle as fp
from fastpuzzle.racks.files import delimited, jsonlines
from fastpuzzle.racks.files.records import Trimmer

EXAMPLES = Path(__file__).parents[1] / "examples"
LEXICON = fp.Lexicon(["a", "at", "tea", "ocho", "año", "canción", "allá", "aaaaaaaaaa"])
INDEXES = [fp.RackIndex(LEXICON), fp.RackIndex(LEXICON, tile_set="spanish", blank_chars=" ?")]
CODEWORDS, CRYPTOGRAMS = fp.CodewordSolver(LEXICON), fp.CryptogramSolver(LEXICON)
GRID = fp.Codeword.from_grid([[1, 2, 3], [0, 0, 1]], hints={1: "t"})
SOLVED = fp.CodewordSolver(fp.Lexicon(["tea", "at"])).solve(GRID)
BOARDS, SMALL_RULES = fp.BoardSolver(LEXICON), fp.Rules(["T.d", "...", "t.D"], tile_set="spanish")
SMALL_BOARD = fp.Board(["...", "O[CH]o", "..."], rules=SMALL_RULES)


def _text(data):
    return data.decode(errors="surrogateescape")


@contextlib.contextmanager
def _file(data, name="input"):
    # On Windows, an error's traceback may hold the file of a command's stream open.
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        Path(folder, name).write_bytes(data)
        yield str(Path(folder, name))


def zipped(data, *names):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name in names or ["a.txt"]:
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def word_list(data):
    with _file(data) as path:
        lexicon = fp.Lexicon.from_file(
            path,
            capitalized=bool(len(data) % 2),
            column=[None, None, None, None, 2, "all", "word"][len(data) % 7],
            join_phrases=len(data) % 3 == 0,
        )
    assert list(lexicon) == sorted(set(lexicon)) and all(word in lexicon for word in lexicon)
    assert fp.Lexicon(list(lexicon)) == lexicon
    assert set(fp.RackIndex(lexicon).words("?" * 64)) <= set(lexicon)


def word_counts(data):
    with _file(data) as path:
        lexicon = fp.Lexicon.from_file(path, frequency_column=[2, 1, "count"][len(data) % 3])
    assert lexicon.frequencies is None or np.isclose(lexicon.frequencies.sum(), 1)
    fp.CryptogramSolver(lexicon).solve("ab a", timeout=0.05)


def racks(data):
    lines = data.replace(b"\0", b"\1").split(b"\n")
    texts = list(map(_text, lines))
    for index in INDEXES:
        counts = index.count(texts, errors="ignore").tolist()
        assert index.count(np.array(lines), errors="ignore").tolist() == counts
        assert index.search(np.array(texts), errors="ignore").counts.tolist() == counts
        index.best(texts, by="length", errors="ignore")
    INDEXES[1].plays(_text(data))


def rack_table(data):
    with _file(data) as path:
        for rows in delimited.read_table(path, None, Trimmer(None), None, ",\t"[len(data) % 2]):
            assert rows.with_all_columns().racks == rows.racks
            assert set(map(len, rows.with_all_columns().columns)) == {len(rows.racks)}


def rack_objects(data):
    with _file(data) as path:
        for rows in jsonlines.read_objects(path, None, Trimmer(None), None, carry=True):
            assert {len(column) for column in rows.columns} == {len(rows.racks)}


def pattern(data):
    assert set(INDEXES[0].words("?" * 12, pattern=_text(data))) <= set(LEXICON)


def row(data):
    for index in INDEXES:
        index.words("a?o", row=_text(data))
    INDEXES[1].plays("[ll]a??", row=_text(data))


def anagrams(data):
    text, _, include = _text(data).partition("\n")
    for index in INDEXES:
        list(itertools.islice(index.anagrams(text, include=include, timeout=0.2), 99))


def tile_file(data):
    with _file(data) as path:
        tiles = fp.TileSet.from_file(path)
    fp.RackIndex(LEXICON, tile_set=tiles).plays("??")
    tiles.ways(LEXICON)


def contest(data):
    puzzle, lexicon = fp.parse_contest(_text(data))
    fp.CodewordSolver(lexicon).count(puzzle, limit=2, timeout=0.2)


def codeword(data):
    puzzle = fp.Codeword.parse(_text(data), layout=[None, "grid", "words"][len(data) % 3])
    CODEWORDS.solve(puzzle, max_unknown=3, timeout=0.2)._repr_svg_()


def exchange(data):
    for content in data, zipped(data, "puzzle.xml"):
        with _file(content) as path:
            puzzle = fp.Codeword.from_file(path)
        CODEWORDS.explain(puzzle, max_unknown=3, timeout=0.2)


def cryptogram(data):
    symbols = [None, None, None, "cased", "all", "numbers"][len(data) % 6]
    crib = "at" if len(data) % 5 == 0 else None
    spaces = False if len(data) % 7 == 0 else None
    CRYPTOGRAMS.rank(_text(data), symbols=symbols, crib=crib, spaces=spaces, timeout=0.05)


def blocks(data):
    puzzle = fp.BlockPuzzle.parse(_text(data))
    assert fp.BlockPuzzle.parse(str(puzzle)) == puzzle
    puzzle.count(rotated=2, timeout=0.2)
    puzzle.solve(timeout=0.2)._repr_svg_()


def board(data):
    parsed = fp.Board.parse(_text(data), rules=SMALL_RULES if len(data) % 2 else None)
    assert fp.Board.parse(str(parsed), rules=parsed.rules) == parsed
    assert fp.Board.parse(parsed.to_cgp(), rules=parsed.rules) == parsed
    for found in BOARDS.moves(parsed, "a?", top=3):
        assert BOARDS.check(parsed, str(found), rack="a?").score == found.score
    parsed.to_svg()
    position = fp.Position.parse(_text(data), rules=parsed.rules)
    assert fp.Position.parse(position.to_cgp(), rules=parsed.rules) == position
    BOARDS.analyze(position, top=2, iterations=2, timeout=0.05, seed=0)._repr_html_()


def move(data):
    text, _, rack = _text(data).partition("\n")
    SMALL_BOARD.to_svg(move=text)
    checked = BOARDS.check(SMALL_BOARD, text, rack=rack or None)
    assert BOARDS.check(SMALL_BOARD, checked) == checked


def rules_file(data):
    with _file(data) as path:
        rules = fp.Rules.from_file(path)
    BOARDS.self_play(1, rules=rules, players=("score", "score"), seed=0)[0]


def gcg(data):
    game = fp.Game.parse(_text(data), rules=SMALL_RULES)
    assert fp.Game.parse(str(game), rules=SMALL_RULES).board == game.board
    assert game.resume(seed=1).position().board == game.board
    BOARDS.review(game)


def leaves_csv(data):
    with _file(data) as path:
        fp.Leaves.from_file(path, tile_set=fp.TileSet({"a": (1, 1), "ch": (1, 1)}))["a?"]


def leaves_klv(data):
    with _file(data, "a.klv") as path:
        fp.Leaves.from_file(path)["a?"]


def word_graph(data):
    with _file(data, "DISC2.kwg") as path:
        list(fp.Lexicon.from_file(path))


SEEDS = {
    word_graph: [struct.pack("<5I", 2, 0, 4 | 1 << 24, 4 | 83 << 22, 1 << 24 | 3 << 22)],
    board: [
        str(SMALL_BOARD).encode(),
        b"3/O[CH]o/3 A/ 0/0 0",
        b'[[null, "", "."], ["O", "CH", "o"], "   "]',
        b"Title\n 1|= ' =| ann\n 2|O   o|\n 3|     |\n",
        b",A,B,C\n1,,,\n2,O,CH,o\n3,,,\n",
        ("15/" * 14 + "3AT10 / 0/0 0 bb 5; ld french;").encode(),
    ],
    move: ["A1 añO\naño?".encode(), b"a1 o(O)?a", b"B1 O.O", b"-A?\na?[ch]"],
    rules_file: [
        b'premiums = ["T.d", "...", "q.Q"]\nrack_size = 3\nstart = "A1"\n'
        b"[tile_set]\nblanks = 3\ntiles = {a = [9, 1], t = [4, 2]}\n"
    ],
    gcg: [
        b"#player1 a A\n#player2 a B\n>a: ATEOOO? 2A TEA +3 3\n#note\nx\n"
        b">a: B1 A.t +2 2 AE\n>a: -- -2 0\n>a: AAAAAAA -AA +0 3\n>a: (A) +2 5\n"
    ],
    leaves_csv: [b"leave,value\n?A,1.5\n[CH],-2\n", b'"A";"1,5"\n'],
    leaves_klv: [
        struct.pack("<6I3h", 4, 1, 3 | 2 << 22, 3 | 5 << 22, 19 << 24 | 3 << 22, 3, 1, 2, 3)
    ],
    word_list: [
        "# list\nCat\r\nİs\nΟΔΟΣ\ncol·la\ncafe\u0301\n".encode(),
        b'word,count\n"cat",1\nact,2\n',
        "cat a pet\nact to do\n".encode("utf-16"),
        gzip.compress(b"cat\n", mtime=0),
        zipped(b"cat\nact\n"),
        b"  12 cat\n   7 New York\n  19 total\n",
        b"bcf\tAA\ths\n\tAAH\ts\n",
        b'{"words": ["cat", "act"], "n": 2}',
        b'[{"word": "cat", "n": 1}, {"word": "act"}]',
        b'["cat", 1]\n["act", 2]\n',
        b'{"cat": ["pet"], "act": 1}',
        b"const W = [\n 'cat', // a\n \"act\"\n];",
        b"cat - a pet\nact% - to do\nhot tub - a bath\n",
    ],
    word_counts: [
        b'word;count\ncat;1,5\n"act";2e3\nl\';7\n',
        b"cat 1,234\nact 0\n",
        b'{"cat": 3, "act": 0.25}',
        b'[{"word": "cat", "count": 1}] ',
    ],
    racks: ["tea?\nA,T\n[ch]oo_\naño\nİß".encode(), b"[ll]aa "],
    rack_table: [
        b'Title\nsep=;\ngame;rack\n1;"tea"\n;\n2\n',
        b'rack\t"a\nb"\r\nat\t"Big" x\nox\t"y\n',
    ],
    rack_objects: [
        b'{"rack": "tea", "n": [1.5]}\n"at"\n{"rack": null, "id": 12}\n',
        b'[{"rack": "a"}, "b"]',
    ],
    row: ["..ñ(a[ll])_[ch].".encode()],
    anagrams: ["Tea, año at!\nat".encode()],
    tile_file: ['blanks = 1\n[tiles]\na = [9, 1]\nll = [1, 8]\n[fold]\n"á" = "a"\n'.encode()],
    pattern: ["*a?[ñn]*".encode(), b"[^a-f][!t]*"],
    contest: [(EXAMPLES / "contest.in").read_bytes()],
    codeword: [
        b"Title 1\n# c\n1 2 0\n# 3 4\n1=a, 2 t\n5 X\n",
        b"1,2,\n,3,4\n",
        b"+-+-+\n|1|2|\n| |3|\nGiven: 1 is a\n",
        b"1 2 0\n2 3 1 0",
        b'rows = [[1, 2], [None, 3]] # it\ngiven = {"1": "a"}\n',
        b"(setq w '((1 2) (2 1 3)))\n((1 . a))",
        b"2026\n0,1,2\n1,2,3\n4,0,5\n1,2.0,3\n",
    ],
    exchange: [SOLVED.to_ipuz().encode(), SOLVED.to_jpz().encode()],
    cryptogram: [
        "Xy'z q-wé, QQ! Σς.".encode(),
        b"1-2 / 3,01-2.\nClue: 1=a",
        b"ab cd ab cd ab cd a",
        b"a1 B*a! (hint: B=t)",
        b"a b / c a d / b a\nA=t, b=a",
        b"Title\nabQcdQaQbQcaQdQa{A1_b}",
    ],
    blocks: [
        (EXAMPLES / "blocks.txt").read_bytes(),
        b"Title\nAB\nBA\n",
        b"1 2 | 3 4\n3 4 | 1 2\n" * 2,
    ],
}


def attempt(target, data):
    with warnings.catch_warnings(), contextlib.suppress(fp.PuzzleError):
        warnings.simplefilter("ignore", fp.PuzzleWarning)
        target(data)
