"""Bundled data. The scripts in tools/ rebuild the word lists, the model and the leaves.

`tile-sets/` has the tiles of the published games, as listed by wolges and Xanado, in the form of a
user's tile file. Wordfeud's in other languages are as wordfeud-api-perl lists them. The folds are
not from a rule book. `rules/` has the boards, in the form of a user's rules file.
"""

from pathlib import Path
from typing import Any

FOLDER = Path(__file__).parent


def names(folder: str) -> list[str]:
    return sorted(file.stem for file in (FOLDER / folder).glob("*.toml"))


def toml(folder: str, name: str) -> dict[str, Any]:
    import tomllib

    return tomllib.loads((FOLDER / folder / f"{name}.toml").read_text("utf-8"))
