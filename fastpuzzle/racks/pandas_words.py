"""The pandas column of word lists: an Arrow list, with three fixes.

pandas cannot parse the name of its own Arrow list type, which a Dask shuffle and `read_parquet`
need. It also writes each list to CSV as a NumPy array prints, which leaves out the middle of a long
one. And pandas 2 does not explode a large list.

Pickled data frames name this module, so it must stay where it is.
"""

import sys
from typing import Any

import numpy as np

from fastpuzzle.runtime.extras import require

pa = require("pyarrow", "dask")
pd = require("pandas", "dask")
_ArrowDtype: Any = pd.ArrowDtype
_ArrowArray: Any = pd.arrays.ArrowExtensionArray
_WORD_LISTS = pa.large_list(pa.string())
# Parquet files store this name. NumPy parses it, so pandas alone reads such a column as objects.
# Registering the plain "object" would take it from every other column.
_STORED_NAME = "(1,)object"
_NAMES = {_STORED_NAME, *(f"large_list<{item}: string>[pyarrow]" for item in ("item", "element"))}


class WordListDtype(_ArrowDtype):  # type: ignore[misc]
    """Equal to the plain ArrowDtype of word lists."""

    def __init__(self) -> None:
        super().__init__(_WORD_LISTS)

    def __eq__(self, other: object) -> bool:
        return bool(_ArrowDtype(_WORD_LISTS) == other)

    def __hash__(self) -> int:
        return hash(_ArrowDtype(_WORD_LISTS))

    def __str__(self) -> str:
        return _STORED_NAME

    def _get_common_dtype(self, dtypes: list[Any]) -> Any:
        # pandas would call this class with other Arrow types, whenever it makes a row.
        return _ArrowDtype(_WORD_LISTS)._get_common_dtype(dtypes)

    @classmethod
    def construct_from_string(cls, string: str) -> "WordListDtype":
        if not isinstance(string, str) or string not in _NAMES:
            raise TypeError(f"Cannot construct a 'WordListDtype' from '{string}'")
        return cls()

    @classmethod
    def construct_array_type(cls) -> "type[WordListArray]":
        return WordListArray


class WordListArray(_ArrowArray):  # type: ignore[misc]
    @property
    def dtype(self) -> Any:
        # pandas makes the results of some operations, whatever their type, in this class too.
        plain = super().dtype
        return WordListDtype() if plain.pyarrow_dtype == _WORD_LISTS else plain

    def _explode(self) -> Any:
        if not isinstance(self.dtype, WordListDtype):
            return super()._explode()
        return _ArrowArray(self._pa_array.cast(pa.list_(pa.string())))._explode()

    def to_numpy(self, *args: Any, **kwargs: Any) -> Any:
        cells = super().to_numpy(*args, **kwargs)
        if isinstance(self.dtype, WordListDtype) and cells.dtype == object:
            longest = np.get_printoptions()["threshold"]
            for at, cell in enumerate(cells):
                if isinstance(cell, np.ndarray) and len(cell) > longest:
                    cells[at] = cell.view(_PrintedWhole)
        return cells


class _PrintedWhole(np.ndarray[Any, Any]):
    def __str__(self) -> str:
        return np.array2string(self, threshold=sys.maxsize)


pd.api.extensions.register_extension_dtype(WordListDtype)
# Dask works out the types of a result from a made-up example of each column.
require("dask.dataframe.extensions", "dask").make_array_nonempty.register(
    WordListDtype, lambda _: WordListArray(pa.array([["a"], None], _WORD_LISTS))
)
