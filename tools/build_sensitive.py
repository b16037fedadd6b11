"""Rebuild the list of words that no generated codeword may have, from sensitive.txt.

    python tools/build_sensitive.py

They stay in the bundled lists, and a grid that has one is dropped. Taking them out of a list would
change what every seed gives.
"""

import gzip

from build_english import DATA
from build_family import inflections, words_in

from fastpuzzle import Lexicon

# Inflections that are other words, or whose usual meaning is harmless.
INNOCENT = "bulleted gunned gunning rifled rifling"


def main() -> None:
    forms = set().union(*map(inflections, words_in("sensitive.txt"))) - set(INNOCENT.split())
    words = Lexicon.english() & forms
    text = "".join(word + "\n" for word in words)
    (DATA / "english-sensitive.txt.gz").write_bytes(gzip.compress(text.encode(), mtime=0))
    print(f"{len(words):,} words")


if __name__ == "__main__":
    main()
