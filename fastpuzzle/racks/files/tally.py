"""Counts how many racks of a stream make each word, and writes those counts."""

from collections.abc import Iterable, Iterator
from typing import BinaryIO

import numpy as np
from numpy.typing import NDArray

from fastpuzzle.racks.engine.filters import Filters
from fastpuzzle.racks.files.records import RackRecords
from fastpuzzle.racks.files.stream import batches_of
from fastpuzzle.racks.index import RackIndex
from fastpuzzle.runtime.extras import require
from fastpuzzle.text.escaping import printable_json
from fastpuzzle.tiles.batch import BadRacks
from fastpuzzle.words.arrow_words import word_column
from fastpuzzle.words.lexicon import Lexicon


class Tally:
    def __init__(self, index: RackIndex, filters: Filters, workers: int) -> None:
        self.counts = np.zeros(len(index.lexicon), np.int64)
        self._searcher = index._searcher
        self._filters = filters
        self._workers = workers

    def run(self, source: Iterable[RackRecords], size: int, errors: str) -> Iterator[int]:
        """Yield after each part how many racks it held. `size` is as for a Stream."""
        with BadRacks(errors) as bad:
            for _, batch in batches_of(source, size):
                self.counts += self._searcher.tally(batch, self._filters, self._workers, bad, None)
                yield batch.size


def write_tally(
    file: BinaryIO, form: str, delimiter: str, lexicon: Lexicon, counts: NDArray[np.int64]
) -> None:
    """The commonest word comes first. Words have only letters, so none needs quotes."""
    ids = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
    if form == "parquet":
        table = {"word": word_column(lexicon, ids.astype(np.int32)), "count": counts[ids]}
        table = require("pyarrow", "arrow").table(table)
        require("pyarrow.parquet", "arrow").write_table(table, file)
        return
    if form == "csv":
        file.write(f"word{delimiter}count\r\n".encode())
    for word_id, count in zip(ids.tolist(), counts[ids].tolist(), strict=True):
        word = lexicon[word_id]
        if form == "csv":
            line = f"{word}{delimiter}{count}\r\n"
        elif form in ("jsonl", "json"):
            line = printable_json({"word": word, "count": count}) + "\n"
        else:
            line = f"{word}\t{count}\n"
        file.write(line.encode())
