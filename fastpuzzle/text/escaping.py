"""Keeps a user's text harmless on a terminal, in JSON and in XML."""

import re
from collections.abc import Callable
from functools import cache

_HARMLESS = "\xa0\u2009\u200c\u200d\u202f\u3000"  # other spaces, and joiners


def printable(text: str) -> str:
    """Text that cannot steer a terminal or break a line."""
    if text.isprintable():
        return text
    return "".join(map(_printable_character, text))


def _printable_character(character: str) -> str:
    if character.isprintable() or character in _HARMLESS:
        return character
    return character.encode("unicode_escape").decode()


def printable_json(value: object) -> str:
    """JSON that cannot steer a terminal, though it keeps other letters as they are if it can."""
    text = _json_encoder(ensure_ascii=False)(value)
    return text if text.isprintable() else _json_encoder(ensure_ascii=True)(value)


@cache
def _json_encoder(ensure_ascii: bool) -> Callable[[object], str]:
    """`json.dumps` would make a new encoder for each value."""
    import json

    return json.JSONEncoder(ensure_ascii=ensure_ascii).encode


def xml_text(content: str) -> str:
    """The text without the characters that XML has no way to write."""
    return re.sub("[\0-\x1f\ud800-\udfff\ufffe\uffff]", "\ufffd", content)
