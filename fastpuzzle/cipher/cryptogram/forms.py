"""Tells what the signs of a cryptogram are, and rewrites it with one letter for each."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import Literal, NamedTuple, TypeAlias

from fastpuzzle.errors import InputError
from fastpuzzle.runtime._limits import MAX_LETTERS

Symbols: TypeAlias = Literal["letters", "cased", "all", "numbers"]
SYMBOLS = "letters", "cased", "all", "numbers"

_FEWEST_GROUPS = 6
_LONGEST_WORD = 30
_ODD_WORDS = 0.25  # the share of a text's words that shows it to be in other signs
_ODD_SIGNS = 0.08  # the same, of the signs in a text without spaces
_STAND_INS = 0x4E00  # the first of a run of letters that have no case

_LETTER = r"[^\W\d_]"
_MARK = r"""[.,;:!?'"’‘“”]"""
# "(well-known)," or "1999!" or "2nd", but not "5@e†" or "4bq9"
_ORDINARY_WORD = re.compile(
    rf"[\W_]*+(?:{_LETTER}+(?:(?:[-'’./,—–]|--|\.\.\.){_LETTER}+)*+|\d[\d.,:/-]*{_LETTER}{{0,2}})?[\W_]*"
)
# "12-5 / 7, 19." and nothing else
_ONLY_NUMBERS = re.compile(rf"(?:[0-9\s/|-]|{_MARK})*")
_SIGN = {
    "cased": _LETTER,
    "letters and digits": r"[^\W_]",
    "all": r"\S",
    "all but punctuation": rf"(?!{_MARK}+(?:\s|\Z))\S",
    "numbers": "[0-9]+",
    "pairs of digits": "[0-9]{2}",
}


class Form(NamedTuple):
    signs: str
    """One of SYMBOLS, or a variant of those that is only ever told from the text."""
    spaces: bool


class Transcript:
    """`text` has a letter for each sign. With "letters", those are the signs themselves."""

    def __init__(self, text: str, form: Form) -> None:
        self.form, self._stand_ins = form, dict[str, str]()
        if form.signs in ("numbers", "pairs of digits"):
            text = _with_word_gaps(text, form.signs)
        if form.signs != "letters":
            self._folds_case = form.signs == "letters and digits" and not _has_inner_capitals(text)
            text = re.sub(_SIGN[form.signs], lambda sign: self._stand_in(sign[0]), text)
        self.text = text.replace("\0", "") if form.signs == "numbers" else text

    def letters_for(self, signs: str) -> str:
        """The letters that stand for the signs of a hint."""
        if self.form.signs == "letters":
            return "".join(signs.split())
        form = r"\S" if self.form.signs.startswith("all") else _SIGN[self.form.signs]
        return "".join(map(self._stand_in, re.findall(form, signs)))

    def with_signs(self, key: dict[str, str]) -> dict[str, str]:
        signs = {letter: sign for sign, letter in self._stand_ins.items()}
        return {signs.get(letter, letter): plain for letter, plain in key.items()}

    def _stand_in(self, sign: str) -> str:
        if self.form.signs == "numbers":
            # "07" and "7" are one sign, which keeps the form in which it was first written.
            sign = next((s for s in self._stand_ins if s.lstrip("0") == sign.lstrip("0")), sign)
        elif self._folds_case:
            sign = next((s for s in (sign.lower(), sign.upper()) if s in self._stand_ins), sign)
        if sign not in self._stand_ins and len(self._stand_ins) == MAX_LETTERS:
            raise InputError(f"The text is past the limit of {MAX_LETTERS} different signs.")
        return self._stand_ins.setdefault(sign, chr(_STAND_INS + len(self._stand_ins)))


def likely_forms(text: str, symbols: str | None, spaces: bool | None, letters: int) -> list[Form]:
    """One form or, in doubt, two. The first wins a tie. `letters` counts those of the language."""
    signs = symbols or _guess_signs(text, letters)
    if signs == "numbers" and _is_in_pairs(text):
        signs = "pairs of digits"
    plain = Form("letters", True)
    form = Form(signs, _has_spaces(text, signs) if spaces is None else spaces)
    words = text.split()
    could_be_plain = len(words) > 1 and 2 * sum(map(str.isalpha, text)) > len("".join(words))
    if form == plain or not could_be_plain or spaces is False or symbols not in (None, "letters"):
        return [form]
    return [form, plain] if signs == "cased" and _inner_capitals(words) > 0.5 else [plain, form]


def _guess_signs(text: str, letters: int) -> str:
    words = text.split()
    signs = "".join(words)
    if _ONLY_NUMBERS.fullmatch(text):
        return "numbers"
    if max(map(len, words)) > _LONGEST_WORD:
        odd = [sign for sign in signs if not sign.isalpha() and not re.match(_MARK, sign)]
        is_odd = len(odd) > _ODD_SIGNS * len(signs)
    else:
        odd = [word for word in words if not _ORDINARY_WORD.fullmatch(word)]
        is_odd = len(odd) >= _ODD_WORDS * len(words) or 2 * sum(map(str.isalpha, signs)) < len(
            signs
        )
    if not is_odd:
        is_cased = _has_inner_capitals(text) and len(set(filter(str.isalpha, text))) <= letters
        return "cased" if is_cased else "letters"
    inner = re.sub(rf"{_MARK}+(?:\s|\Z)|\s|(?<=\w)['’-](?=\w)", "", text)
    if inner.isalnum() and not inner.isalpha() and not inner.isdecimal():
        return "letters and digits"
    return "all" if len(set(signs)) <= letters else "all but punctuation"


def _has_inner_capitals(text: str) -> bool:
    return _inner_capitals(re.findall(r"\S{1,8}", text)) >= _ODD_WORDS


def _inner_capitals(words: Iterable[str]) -> float:
    """The share of the longer words that have small letters, and capitals after their first."""
    longer = [letters for word in words if len(letters := re.sub(r"[\W\d_]", "", word)) > 2]
    mixed = sum(
        not word[1:].islower() and not word.isupper() and word != word.lower() for word in longer
    )
    return mixed / max(len(longer), 1)


def _has_spaces(text: str, signs: str) -> bool:
    if signs in ("numbers", "pairs of digits"):
        text = _with_word_gaps(text, signs)
    sign = _SIGN.get(signs, _LETTER)
    sizes = [size for word in text.split() if (size := len(re.findall(sign, word)))]
    is_grouped = (
        len(sizes) >= _FEWEST_GROUPS and len(set(sizes[:-1])) == 1 and sizes[-1] <= sizes[0]
    )
    runs = sizes if signs != "letters" else map(len, re.findall(f"{_LETTER}+", text))
    is_one_run = signs == "numbers" and len(sizes) == 1
    return not (is_grouped or is_one_run or max(runs, default=0) > _LONGEST_WORD)


def _is_in_pairs(text: str) -> bool:
    """Whether the numbers are like "231511 2415": two digits each, with nothing between them."""
    lengths = set(map(len, re.findall("[0-9]+", text)))
    return max(lengths, default=0) > 4 and all(length % 2 == 0 for length in lengths)


def _with_word_gaps(text: str, signs: str) -> str:
    """The numbers with a space between words, and a NUL between those of one word."""
    if signs == "pairs of digits":
        return re.sub(r" *[/|] *", " ", text)
    gaps = Counter(re.findall(r"(?<=[0-9])[ \t,-]+(?=[0-9])", text))
    if re.search("[/|]", text):
        inside = r"[\s,-]+"
    elif len(gaps) > 1:
        narrowest = min(gaps, key=lambda gap: (len(gap), gap.isspace(), gap))
        inside = re.escape(narrowest)
        del gaps[narrowest]
        text = re.sub(rf"(?<=[0-9]){re.escape(gaps.most_common(1)[0][0])}(?=[0-9])", "/", text)
    else:
        # With one kind of gap, only a line break could part words, and a long line is no word.
        lines = [len(re.findall("[0-9]+", line)) for line in text.split("\n")]
        inside = r"[\s,-]+" if max(lines) > _LONGEST_WORD / 2 else r"[ \t,-]+"
    joined = re.sub(rf"(?<=[0-9]){inside}(?=[0-9])", "\0", text.replace("\0", ""))
    joined = re.sub(r"(?<=[0-9])[ -]*(['’])[ -]*(?=[0-9])", r"\1", joined)
    return re.sub(r"[ \t]*[/|][ \t/|]*|[ \t]+", " ", joined)
