"""Imports optional dependencies when they are first needed."""

from importlib import import_module
from typing import Any

_PACKAGES = {
    "arrow": "pyarrow",
    "dask": "'dask[dataframe,distributed]'",
    "profile": "pytest-benchmark",
}


def require(module: str, extra: str) -> Any:
    try:
        return import_module(module)
    except ImportError as error:
        package = _PACKAGES[extra]
        raise ImportError(
            f"This needs fastpuzzle's optional extra '{extra}' ({error}). Install it with "
            f"`pip install {package}`, or `pip install '.[{extra}]'` in fastpuzzle's folder."
        ) from error
