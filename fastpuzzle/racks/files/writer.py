"""What the writers of racks and their answers share."""

from typing import BinaryIO

from fastpuzzle.racks.files.rows import Answers, RackRows
from fastpuzzle.words.lexicon import packed_words


class Writer:
    def __init__(self, file: BinaryIO) -> None:
        self.file = file
        self.to_terminal = file.isatty()

    def write(self, rows: RackRows, answers: Answers) -> None:
        raise NotImplementedError

    def close(self) -> None:
        self.file.flush()


def answer_cells(answers: Answers, between_words: bytes = b" ") -> list[list[str]]:
    words, counts, best = answers
    cells = []
    if words is not None:
        joined = packed_words(words.lexicon).join(words.ids, words.offsets, between_words)
        cells.append(list(map(bytes.decode, joined)))
    if counts is not None:
        cells.append(list(map(str, counts.tolist())))
    if best is not None:
        cells += [[word or "" for word in best.words], list(map(str, best.scores.tolist()))]
    return cells
