"""Rebuild the family list from Debian's `scowl` package, and the bundled model's frequencies.

    apt-get install scowl && python tools/build_family.py

It has SCOWL's American spellings without their variants, so that a word has one spelling. Of those
it keeps the frequent ones, less the offensive words and those in unprintable.txt and odd-forms.txt.
The unprintable words are bundled too, as the default codewords must avoid them.
"""

import gzip
import math
import re
from pathlib import Path

from build_english import DATA, SCOWL, without_accents

from fastpuzzle import Lexicon

LARGEST_SIZE = 40
# A word that the model has never heard gets a little less than this.
LEAST_FREQUENCY = math.exp(-16.3)
# Inflections that are other words, or whose usual meaning is harmless.
INNOCENT = {"pricked", "pricking", "crippling"}
# Everyday words that the rules would lose.
KEPT = "aloe app apps elms hares oar oars online ripen seashell tech tints toucan yew"


def words_in(name: str) -> list[str]:
    return re.sub("#.*", "", Path(__file__).with_name(name).read_text()).split()


def inflections(word: str) -> set[str]:
    if word.endswith("y"):
        return {word, word + "s", *(word[:-1] + end for end in ("ies", "ied", "ier", "iest"))}
    stems = word, word.removesuffix("e"), word + word[-1]
    return {
        word,
        word + "s",
        word + "es",
        *(s + end for s in stems for end in ("ed", "ing", "est")),
    }


def main() -> None:
    spelt = set()
    for path in SCOWL.glob("*-words.*"):
        spelling, _, size = re.split("[-.]", path.name)
        if spelling in ("english", "american") and int(size) <= LARGEST_SIZE:
            spelt.update(re.findall(r"(?m)^[a-z]{2,}$", without_accents(path.read_text("utf-8"))))
    full = Lexicon.english()
    frequent = (
        w for w, share in zip(full, full.frequencies, strict=True) if share > LEAST_FREQUENCY
    )
    unprintable = set().union(*map(inflections, words_in("unprintable.txt"))) - INNOCENT
    family = Lexicon.english("standard", offensive=False) & spelt & frequent
    family |= full & KEPT.split()
    print("Left out:", *family & unprintable)
    family -= [*unprintable, *words_in("odd-forms.txt")]
    for name, words in ("family", family), ("unprintable", full & unprintable):
        text = "".join(word + "\n" for word in words)
        (DATA / f"english-{name}.txt.gz").write_bytes(gzip.compress(text.encode(), mtime=0))
    print(f"family: {len(family):,} words")


if __name__ == "__main__":
    main()
