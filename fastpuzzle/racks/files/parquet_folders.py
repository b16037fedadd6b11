"""A folder of Parquet parts as one table: its files, and the columns that they have together."""

import json
import os
import re
from collections import deque
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, TypeAlias
from urllib.parse import unquote

from fastpuzzle.errors import InputError
from fastpuzzle.runtime.extras import require
from fastpuzzle.text.decoding import name_of

pa = require("pyarrow", "arrow")

Parts: TypeAlias = dict[Path, dict[str, str | None]]
"""Each file, with the cells that its folders give, as year=2024 does."""

_NULL_PARTITION = "__HIVE_DEFAULT_PARTITION__"
_TABLE_LOGS = {"_delta_log": "Delta", ".hoodie": "Hudi"}


def find_parts(path: Path) -> Parts:
    """The files of a folder in natural order, with part.2 before part.10; or the one file."""
    if not path.is_dir():
        return {path: {}}
    parts = {file: _partition(file.relative_to(path)) for file in _files(path)}
    if not parts:
        raise InputError(f"{name_of(path)} is a folder without Parquet files.")
    return {file: parts[file] for file in sorted(parts, key=_natural_order)}


def _partition(file: Path) -> dict[str, str | None]:
    """The cells that a file's folders give, such as {"year": "2024"} for year=2024/part.0."""
    cells = {}
    for folder in file.parts[:-1]:
        if "=" in folder:
            name, cell = map(unquote, folder.split("=", 1))
            cells[name] = None if cell == _NULL_PARTITION else cell
    return cells


def _natural_order(file: Path) -> str:
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), str(file))


def _files(top: Path) -> Iterator[Path]:
    """Symbolic links are followed last, and only to what has not been read under another name."""
    queue = deque([top])
    visited = set()
    while queue:
        path = queue.popleft()
        real = os.path.realpath(path)
        if real in visited:
            continue
        visited.add(real)
        if path.is_file() or not path.exists():  # A broken link is reported when it is opened.
            yield path
        if not path.is_dir():
            continue
        for child in sorted(path.iterdir()):
            if child.name in _TABLE_LOGS:
                raise InputError(
                    f"{name_of(path)} is a {_TABLE_LOGS[child.name]} table, whose files also hold "
                    "deleted rows. Export it as plain Parquet."
                )
            if child.name.startswith((".", "_")) and "=" not in child.name:
                continue
            if child.is_symlink():
                queue.append(child)
            else:
                queue.appendleft(child)


def with_partition(schema: Any, names: Iterable[str]) -> Any:
    """The schema with a column of text for each name that it lacks."""
    added = [name for name in names if name not in schema.names]
    for name in added:
        schema = schema.append(pa.field(name, pa.string()))
    described = schema.pandas_metadata if added else None
    if described:
        # pandas may describe such a column as numbers, and would then fail to read the text.
        columns = described.get("columns", [])
        index = described.get("index_columns", [])
        described["columns"] = [c for c in columns if c.get("field_name") not in added]
        described["index_columns"] = [name for name in index if name not in added]
        schema = schema.with_metadata({**schema.metadata, b"pandas": json.dumps(described)})
    return schema


def joint_schema(schemas: list[Any], source: str) -> Any:
    if all(map(schemas[0].equals, schemas)):
        return schemas[0]
    types: dict[str, set[Any]] = {}
    for schema in schemas:
        for field in schema:
            types.setdefault(field.name, set()).add(field.type)
    plain = []
    for schema in schemas:
        fields = [_decoded(field) if len(types[field.name]) > 1 else field for field in schema]
        plain.append(pa.schema(fields, schema.metadata))
    try:
        joint = pa.unify_schemas(plain, promote_options="permissive")
    except pa.ArrowException as error:
        raise InputError(f"{source}: the parts have different columns ({error}).") from None
    return pa.schema([field.with_nullable(True) for field in joint], joint.metadata)


def _decoded(field: Any) -> Any:
    """Arrow does not join a dictionary or a view with the plain form of the same values."""
    kind = field.type.value_type if pa.types.is_dictionary(field.type) else field.type
    return field.with_type(pa.large_string() if kind == pa.string_view() else kind)
