"""Writes racks with their answers. Only the display for a person loops over words."""

import io
import re
from collections import defaultdict
from json.encoder import encode_basestring, encode_basestring_ascii
from typing import Any, BinaryIO, TypeAlias

import numpy as np
from numpy.typing import NDArray

from fastpuzzle.errors import counted, warn
from fastpuzzle.racks import arrow
from fastpuzzle.racks.files.readers import RackRows
from fastpuzzle.racks.results import BestPlays, Matches
from fastpuzzle.runtime.extras import require
from fastpuzzle.text.terminal import printable
from fastpuzzle.words.lexicon import packed_words

Answer: TypeAlias = Matches | BestPlays | NDArray[np.int64]

# A spreadsheet runs a cell that starts like this, unless it is a plain number.
_FORMULA = re.compile(r"[\t\r]|\s*(?![-+]\d+(\.\d+)?([eE][-+]?\d+)?\Z)[-+=@＋－＝＠]")
_SUSPECT = re.compile(r"[-+=@＋－＝＠\t\r]")


def _strings(column: Any) -> list[str]:
    if isinstance(column, list):
        return column
    return [
        ""
        if cell is None
        else cell.decode(errors="replace")
        if isinstance(cell, bytes)
        else str(cell)
        for cell in column.to_pylist()
    ]


def _joined(matches: Matches, separator: bytes) -> list[bytes]:
    return packed_words(matches.lexicon).join(matches.ids, matches.offsets, separator)


class Writer:
    """Text: a line for each rack, with a tab before each part of its answer."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self.to_terminal = file.isatty()

    def write(self, rows: RackRows, answer: Answer) -> None:
        racks = [printable(rack).encode() for rack in _strings(rows.racks)]
        if isinstance(answer, Matches):
            form, columns = b"%b\t%b\n", [_joined(answer, b" ")]
        elif isinstance(answer, BestPlays):
            words = [(word or "").encode() for word in answer.words]
            form, columns = b"%b\t%b\t%d\n", [words, answer.scores.tolist()]
        else:
            form, columns = b"%b\t%d\n", [answer.tolist()]
        self._file.write(b"".join(map(form.__mod__, zip(racks, *columns, strict=True))))

    def flush(self) -> None:
        self._file.flush()

    def close(self) -> None:
        self.flush()


class PersonWriter(Writer):
    """Each rack's words, grouped by length."""

    def __init__(self, file: BinaryIO, lengths: NDArray[np.uint8]) -> None:
        super().__init__(file)
        self._lengths = lengths

    def write(self, rows: RackRows, answer: Answer) -> None:
        import shutil
        import textwrap

        if not isinstance(answer, Matches):
            super().write(rows, answer)
            return
        lengths = iter(self._lengths[answer.ids].tolist())
        width = max(shutil.get_terminal_size().columns - 1, 30)
        for rack, words in zip(rows.racks, answer, strict=True):
            by_length = defaultdict(list)
            for word in words:
                by_length[next(lengths)].append(word)
            lines = [f"{printable(rack)}: {counted(len(words), 'word')}"]
            for length in sorted(by_length, reverse=True):
                lines += textwrap.wrap(
                    " ".join(by_length[length]),
                    width,
                    initial_indent=f"{length:4}  ",
                    subsequent_indent=" " * 6,
                    break_long_words=False,
                )
            self._file.write("".join(line + "\n" for line in lines).encode())


class JsonWriter(Writer):
    def write(self, rows: RackRows, answer: Answer) -> None:
        racks = [
            (encode_basestring if rack.isprintable() else encode_basestring_ascii)(rack).encode()
            for rack in _strings(rows.racks)
        ]
        # Words are letters, so they need no escapes.
        if isinstance(answer, Matches):
            lists = _joined(answer, b'", "')
            rests = [b'"words": ["%b"]' % words if words else b'"words": []' for words in lists]
        elif isinstance(answer, BestPlays):
            rests = [
                b'"word": %b, "score": %d' % (b'"%b"' % word.encode() if word else b"null", score)
                for word, score in zip(answer.words, answer.scores.tolist(), strict=True)
            ]
        else:
            rests = [b'"count": %d' % count for count in answer.tolist()]
        pairs = zip(racks, rests, strict=True)
        self._file.write(b"".join(map(b'{"rack": %b, %b}\n'.__mod__, pairs)))


def _table_names(rows: RackRows, results: list[str]) -> list[str]:
    """The input's columns and then the results. An input name that is taken gets a prefix."""
    names, taken = [], {"rack", *results}
    for position, given in enumerate(rows.names):
        name = given
        while position != rows.rack_column and name in taken:
            name = f"input_{name}"
        if name != given:
            warn(f"The input's column {given!r} is written as {name!r}.")
        names.append("rack" if position == rows.rack_column else name)
        taken.add(name)
    return names + results


class CsvWriter(Writer):
    def __init__(self, file: BinaryIO, delimiter: str) -> None:
        super().__init__(file)
        self._delimiter = delimiter
        self._has_header = False

    def write(self, rows: RackRows, answer: Answer) -> None:
        import csv

        results: dict[str, list[Any]]
        if isinstance(answer, Matches):
            results = {"words": list(map(bytes.decode, _joined(answer, b" ")))}
        elif isinstance(answer, BestPlays):
            results = {"word": answer.words, "score": answer.scores.tolist()}
        else:
            results = {"count": answer.tolist()}
        text = io.StringIO()
        table = csv.writer(text, delimiter=self._delimiter)
        if not self._has_header:
            table.writerow(self._defused(_table_names(rows, list(results))))
            self._has_header = True
        carried = (self._defused(_strings(column)) for column in rows.columns)
        table.writerows(zip(*carried, *results.values(), strict=True))
        self._file.write(text.getvalue().encode(errors="backslashreplace"))

    def _defused(self, cells: list[str]) -> list[str]:
        if self.to_terminal:
            cells = list(map(printable, cells))
        if not _SUSPECT.search("".join(cells)):
            return cells
        return ["'" + cell if _FORMULA.match(cell) else cell for cell in cells]


class ParquetWriter(Writer):
    def __init__(self, file: BinaryIO) -> None:
        super().__init__(file)
        self._parquet = require("pyarrow.parquet", "arrow")
        self._writer: Any = None

    def write(self, rows: RackRows, answer: Answer) -> None:
        pa = require("pyarrow", "arrow")
        if isinstance(answer, Matches):
            results = {"words": arrow.word_lists(answer.lexicon, answer.ids, answer.offsets, True)}
        elif isinstance(answer, BestPlays):
            results = {"word": answer.to_arrow()["word"], "score": pa.array(answer.scores)}
        else:
            results = {"count": pa.array(answer)}
        columns = [pa.array(c, pa.string()) if isinstance(c, list) else c for c in rows.columns]
        columns += results.values()
        if self._writer is None:
            names = _table_names(rows, list(results))
            schema = pa.schema(zip(names, (column.type for column in columns), strict=True))
            # Racks hardly repeat, so a dictionary of them would only cost time.
            repeating = [*(name for name in names if name != "rack"), "words.list.element"]
            self._writer = self._parquet.ParquetWriter(self._file, schema, use_dictionary=repeating)
        if len(rows.racks):
            self._writer.write_table(pa.Table.from_arrays(columns, schema=self._writer.schema))

    def close(self) -> None:
        if self._writer is not None:
            self._writer.close()
        super().close()
