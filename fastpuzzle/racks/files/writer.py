"""What the writers of racks and their answers share."""

import copy
from collections.abc import Callable, Sequence
from itertools import starmap
from typing import Any, BinaryIO, NamedTuple, Self, cast

import numpy as np
from numpy.typing import NDArray

from fastpuzzle.racks.answers import Answers, Question
from fastpuzzle.racks.engine.batch_search import Ranked
from fastpuzzle.racks.files._lines import LineBuffer
from fastpuzzle.racks.files.cells import as_strings
from fastpuzzle.racks.files.records import RackRecords
from fastpuzzle.racks.searcher import Searcher
from fastpuzzle.runtime.arrays import Texts
from fastpuzzle.tiles.notation import USUAL_BLANKS


class PlayColumns(NamedTuple):
    """Each of the fields of some plays, or None where it is null for all."""

    word: Texts
    score: NDArray[np.int32] | None
    spelling: Texts
    leave: Texts
    start: NDArray[np.int32] | None


class Writer:
    words_at_once = 1 << 18
    """About the most words in one write, few enough to fit the processor's cache."""

    def __init__(self, file: BinaryIO, searcher: Searcher, question: Question) -> None:
        self.file = file
        self.searcher = searcher
        self.question = question
        self.to_terminal = file.isatty()

    def write(self, records: RackRecords, answers: Answers) -> None:
        """The answers' arrays are reused after this call."""
        raise NotImplementedError

    def play_columns(
        self,
        records: RackRecords,
        plays: Ranked,
        escape: Callable[[list[str]], list[str]] | None = None,
    ) -> PlayColumns:
        """Tiles are letters, so only leaves with an unusual blank are given to `escape`."""
        searcher = self.searcher
        row = None if self.question.row is None else searcher.row(self.question.row)
        racks = as_strings(records.racks)
        texts = searcher.play_maker().as_texts(racks, plays.offsets, plays.ids, plays.starts, row)
        words, spellings, leaves = starmap(Texts, texts)
        if escape and searcher.alphabet.notation.blank not in USUAL_BLANKS:
            leaves = Texts.of(escape(leaves.strings()))
        scores = plays.scores if searcher.alphabet.has_values else None
        return PlayColumns(words, scores, spellings, leaves, plays.starts)

    def close(self) -> None:
        self.file.flush()


class LineStyle(NamedTuple):
    before: Callable[[str], str]
    """Gives the text before each part of an answer, from that part's name, such as "count"."""
    end: bytes = b"\n"
    # The prefix, separator and suffix of the words, and the text for none.
    words: tuple[bytes, bytes, bytes, bytes] = b"", b" ", b"", b""
    word: tuple[bytes, bytes, bytes, bytes] = b"", b"", b"", b""


class _OutputQueue(list[bytes]):
    """Stands for a file, and holds what is written."""

    def write(self, text: bytes) -> None:
        self.append(bytes(text))  # a copy, as the writer will reuse its buffer


class TextWriter(Writer):
    def __init__(
        self, file: BinaryIO, searcher: Searcher, question: Question, style: LineStyle
    ) -> None:
        super().__init__(file, searcher, question)
        self.buffer = LineBuffer(searcher.packed)
        self._style = style

    def worker_writer(self) -> Self:
        """A copy for another thread, whose output is queued until `take_queued`.

        Make it only once the header is written.
        """
        worker = copy.copy(self)
        worker.buffer = LineBuffer(self.searcher.packed)
        worker.file = cast(BinaryIO, _OutputQueue())
        return worker

    def take_queued(self) -> list[bytes]:
        queue = cast(_OutputQueue, self.file)
        self.file = cast(BinaryIO, _OutputQueue())
        return queue

    def write_plays(
        self, starts: list[str], plays: Ranked, columns: Sequence[Any], if_none: bytes
    ) -> None:
        """A line for each play, and one for a rack that has none."""
        cells = [(self._style.before("").encode(), column) for column in columns]
        end = self._style.end
        affixes = b"", b"", end, end, if_none + end
        self.file.write(self.buffer.play_lines(starts, plays.offsets, cells, affixes, True))

    def write_lines(self, starts: list[str], answers: Answers, opening: bytes = b"") -> None:
        """Write each of the `starts`, after an opening, and then its answers."""
        words, counts, best, _ = answers
        before = {name: self._style.before(name).encode() for name in answers.names}
        if words is not None:
            self.buffer.add_words(before["words"], words.ids, words.offsets, self._style.words)
        if counts is not None:
            self.buffer.add_numbers(before["count"], counts)
        if best is not None:
            self.buffer.add_words(before["word"], best.ids, None, self._style.word)
            if self.searcher.alphabet.has_values:
                self.buffer.add_numbers(before["score"], best.scores)
            else:
                # A null score is written as a null word is.
                no_words = np.full(len(best), -1, np.int32)
                self.buffer.add_words(before["score"], no_words, None, self._style.word)
        self.file.write(self.buffer.lines(starts, opening, self._style.end))
