"""Keeps a user's text from steering the terminal."""

_HARMLESS = "\xa0\u2009\u200c\u200d\u202f\u3000"  # other spaces, and joiners


def printable(text: str) -> str:
    """Text that cannot steer a terminal or break a line."""
    if text.isprintable():
        return text
    return "".join(
        c if c.isprintable() or c in _HARMLESS else c.encode("unicode_escape").decode()
        for c in text
    )
