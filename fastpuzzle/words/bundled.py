"""Reads the bundled English lists: the vocabularies, and the words that are unfit to print."""

from fastpuzzle import data
from fastpuzzle.words._packed import PackedWords


def bundled_words(name: str) -> PackedWords:
    import gzip

    path = data.FOLDER / f"english-{name}.txt.gz"
    return PackedWords(gzip.decompress(path.read_bytes()))


def offensive_words() -> list[str]:
    """English slurs and obscenities. See tools/build_offensive.py."""
    return bundled_words("offensive").text.decode().split()


def unprintable_words() -> list[str]:
    """Sexual words, and others that the family list leaves out. See tools/build_family.py."""
    return bundled_words("unprintable").text.decode().split()


def sensitive_words() -> list[str]:
    """Illness, violence and the like, which no generated codeword has. See tools/sensitive.txt."""
    return bundled_words("sensitive").text.decode().split()
