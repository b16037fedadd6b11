"""Rebuild the bundled English word lists from Debian's `scowl` package.

apt-get install scowl && python tools/build_english.py
"""

import gzip
import re
from pathlib import Path

SCOWL = Path("/usr/share/dict/scowl")
NOTICE = Path("/usr/share/doc/scowl/copyright")
DATA = Path(__file__).parent.parent / "fastpuzzle" / "data"

LARGEST_SIZE = {"common": 35, "standard": 60, "full": 80}
SPELLINGS = re.compile(r"english|american|british(_z)?|(british_)?variant_\d")

# SCOWL files these under words. "as", "is", "os" and "us" are words in their own right.
LETTER_PLURALS = {letter + "s" for letter in "bcdefghjklmnpqrstvwxyz"}
SYMBOLS = {"csc", "csch", "dkl", "hhd", "kb", "lm", "ln", "lx", "mb", "mf"}


def words_up_to(largest_size: int) -> list[str]:
    words = set()
    for path in SCOWL.glob("*-words.*"):
        spelling, size = path.name.split("-words.")
        if SPELLINGS.fullmatch(spelling) and int(size) <= largest_size:
            words.update(re.findall(r"(?m)^[a-z]{2,}$", path.read_text(encoding="utf-8")))
    return sorted(words - LETTER_PLURALS - SYMBOLS)


def main() -> None:
    (DATA / "SCOWL-NOTICE.txt").write_bytes(NOTICE.read_bytes())
    for vocabulary, size in LARGEST_SIZE.items():
        words = words_up_to(size)
        text = "".join(word + "\n" for word in words)
        (DATA / f"english-{vocabulary}.txt.gz").write_bytes(gzip.compress(text.encode(), mtime=0))
        print(f"{vocabulary}: {len(words):,} words")


if __name__ == "__main__":
    main()
