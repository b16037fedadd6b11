"""A folder of Parquet parts as one dataset, with the columns that they have together."""

import json
import os
import re
from collections import deque
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from fastpuzzle.errors import InputError
from fastpuzzle.runtime.extras import require
from fastpuzzle.text.decoding import name_of

pa = require("pyarrow", "arrow")
ds = require("pyarrow.dataset", "arrow")

_TABLE_LOGS = {"_delta_log": "Delta", ".hoodie": "Hudi"}


def open_dataset(path: str, time_unit: str) -> Any:
    """Its parts are in natural order, with part.2 before part.10. INT96 gets the `time_unit`."""
    top = Path(path)
    files = sorted(_files(top), key=_natural_order)
    if not files:
        raise InputError(f"{name_of(path)} is a folder without Parquet files.")
    folders = [name for file in files for name in file.relative_to(top).parts[:-1] if "=" in name]
    keys = list(dict.fromkeys(folder.partition("=")[0] for folder in folders))
    options = {
        "source": [file.absolute().as_posix() for file in files],
        "format": ds.ParquetFileFormat(coerce_int96_timestamp_unit=time_unit),
    }
    schemas = [part.physical_schema for part in ds.dataset(**options).get_fragments()]
    # Without a schema, Arrow would drop each column that the first part lacks.
    schema = _joint_schema(schemas, name_of(path))
    keys = [key for key in keys if key not in schema.names]  # A part's own cells go first.
    schema = _with_text_columns(schema, keys)
    by_folder = ds.partitioning(pa.schema(map(schema.field, keys)), flavor="hive")
    base = top.absolute().as_posix()
    return ds.dataset(schema=schema, partitioning=by_folder, partition_base_dir=base, **options)


def columns_of(fragment: Any) -> list[str]:
    """The names of the columns that a part has, itself or through its folders."""
    return [*fragment.physical_schema.names, *ds.get_partition_keys(fragment.partition_expression)]


def _natural_order(file: Path) -> str:
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), str(file))


def _files(top: Path) -> Iterator[Path]:
    """Arrow's own search would read a linked part twice, and pass over a broken link."""
    queue = deque([top])
    visited = set()
    while queue:
        path = queue.popleft()
        real = os.path.realpath(path)
        if real in visited:
            continue
        visited.add(real)
        if not path.is_dir():
            path.stat()  # raises for a broken link
            yield path
            continue
        for child in sorted(path.iterdir()):
            if child.name in _TABLE_LOGS:
                raise InputError(
                    f"{name_of(path)} is a {_TABLE_LOGS[child.name]} table, whose files also hold "
                    "deleted rows. Export it as plain Parquet."
                )
            if child.name.startswith((".", "_")) and "=" not in child.name:
                continue
            # Links come last, so that a part is read under its own name.
            if child.is_symlink():
                queue.append(child)
            else:
                queue.appendleft(child)


def _with_text_columns(schema: Any, added: list[str]) -> Any:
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


def _joint_schema(schemas: list[Any], source: str) -> Any:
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
