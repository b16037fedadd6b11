"""Makes a cryptogram."""

import string
import unicodedata
from collections.abc import Callable

from fastpuzzle.runtime import options
from fastpuzzle.text.letters import normalize, upper


def encipher(text: str, *, seed: int | None = None) -> str:
    """Make a cryptogram in which no letter stands for itself.

    Letters beyond a to z change places among themselves.

    Args:
        text: The plain text, whose case and punctuation are kept.
        seed: The same seed gives the same key, on every platform.

    Returns:
        The enciphered text.

    Raises:
        InputError: The seed is negative.

    >>> encipher("Meet me at dawn!", seed=1)
    'Byys by vs tvna!'
    """
    text = unicodedata.normalize("NFC", options.instance("text", text, str))
    rng = options.seeded(seed)
    small = {c: normalize(c)[0] for c in set(text) if c.isalpha()}
    others = set(small.values()).difference(string.ascii_lowercase)
    if len(others) == 1:  # A lone letter needs others to change places with.
        others |= {"é", "ü"}
    key = _derangement(string.ascii_lowercase, rng)
    key |= _derangement("".join(sorted(others)), rng)
    table = {}
    for character, letter in small.items():
        table[ord(character)] = upper(key[letter]) if character.isupper() else key[letter]
    return text.translate(table)


def _derangement(letters: str, rng: Callable[[], float]) -> dict[str, str]:
    while True:
        key = dict(zip(letters, sorted(letters, key=lambda _: rng()), strict=True))
        if all(plain != cipher for plain, cipher in key.items()):
            return key
