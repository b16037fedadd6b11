"""Quotations from Debian's `fortunes` package, less the shelves that the benchmark uses."""

import re
from pathlib import Path

FOLDER = Path("/usr/share/games/fortunes")
NOTICE = Path("/usr/share/doc/fortunes/copyright")
SHELVES = """
art computers cookie definitions drugs ethnic food fortunes goedel humorists kids law love magic
medicine men-women miscellaneous news paradoxum pets politics riddles songs-poems sports tao
"""
BENCHMARK_SHELVES = "education literature people platitudes science wisdom work"


def quotations() -> list[str]:
    """In lower case and without their authors. One that a benchmark shelf repeats is left out."""
    held_out = set(map(_letters, _read(BENCHMARK_SHELVES)))
    return sorted({text for text in _read(SHELVES) if _letters(text) not in held_out})


def _read(shelves: str) -> list[str]:
    texts = ((FOLDER / shelf).read_text("utf-8", "replace") for shelf in shelves.split())
    entries = "\n%\n".join(texts).split("\n%\n")
    return [" ".join(re.sub(r"(?s)\n\s*--.*", "", entry).lower().split()) for entry in entries]


def _letters(text: str) -> str:
    return re.sub("[^a-z]", "", text)
