"""Rebuild the bundled English word lists from Debian's `scowl` package.

apt-get install scowl && python tools/build_english.py
"""

import gzip
import re
import unicodedata
from pathlib import Path

SCOWL = Path("/usr/share/dict/scowl")
NOTICE = Path("/usr/share/doc/scowl/copyright")
DATA = Path(__file__).parent.parent / "fastpuzzle" / "data"

LARGEST_SIZE = {"common": 35, "standard": 60, "full": 80}
SPELLINGS = re.compile(r"english|american|british(_z)?|(british_)?variant_\d")

# SCOWL files these under words. "as", "is", "os" and "us" are words in their own right.
LETTER_PLURALS = {letter + "s" for letter in "bcdefghjklmnpqrstvwxyz"}
SYMBOLS = {"csc", "csch", "dkl", "hhd", "kb", "lm", "ln", "lx", "mb", "mf"}
# SCOWL files these under abbreviations, but they are said and used as words. The choice is
# model-labelled.
SHORT_WORDS = """aa ab abs admin ae al alt aw bal bio biog bo bor bot bro bros cert cit col comm
commo comp conf cor cos cosec cotan cum dag dal def del dev dif diff dol dom dup ea ed eds ee el
eng est fam fas fem flor gen gi gov herp hm hon hyp init intro jun jus lat lav lex li lin ling lith
litho mach mag marg maths max mech med mem mo mol mon mor morph mos mun mus nat nav neg nom nos ob
obs oe op ord org pam para ped pend perp phon phot photog pizz plat pos poss prem prob prog psi rad
rec reg rem res ret rit rom sae sec sel sen ser soc soph stat syn tech tel trans trop var vert vis
vol vols"""


def without_accents(text: str) -> str:
    return re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", text))


def words_up_to(largest_size: int) -> list[str]:
    words = set()
    for path in [*SCOWL.glob("*-words.*"), *SCOWL.glob("*-abbreviations.*")]:
        spelling, kind, size = re.split("[-.]", path.name)
        if SPELLINGS.fullmatch(spelling) and int(size) <= largest_size:
            found = re.findall(r"(?m)^[a-z]{2,}$", without_accents(path.read_text("utf-8")))
            words.update(found if kind == "words" else set(found).intersection(SHORT_WORDS.split()))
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
