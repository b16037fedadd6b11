"""Tells what the signs of a cryptogram are, and rewrites it with one letter for each."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Literal, NamedTuple, TypeAlias

from fastpuzzle.errors import InputError
from fastpuzzle.runtime._limits import MAX_LETTERS

Symbols: TypeAlias = Literal["letters", "cased", "all", "numbers"]
SYMBOLS = "letters", "cased", "all", "numbers"

_FEWEST_GROUPS = 6
_LONGEST_WORD = 30
_ODD_WORDS = 0.25  # the share of a text's words that shows it to be in other signs
_ODD_SIGNS = 0.08  # the same, of the signs in a text without spaces
_FEW_CAPITALS = 3
_GROUPS_SHARE = 0.6
_SPREAD = 0.9  # the share of single signs that shows a space after each
_SIGNS_TO_TRY = 3
_ONE_DOUBLED_IN = 15  # One space in so many may be doubled, as after a sentence.
_SPACE_SHARE = 0.13  # the least share of a text's characters that are spaces
_FIRST_PLACEHOLDER = 0x4E00  # the first of a run of letters that have no case

FLAG = re.compile(r"\{[^{}]{1,200}\}")
"""The {TH1S_P4RT} of a capture-the-flag puzzle, whose digits and signs are plain."""
_LETTER = r"[^\W\d_]"
_MARKS = ".,;:!?'\"’‘“”"
_MARK = f"[{_MARKS}]"
# "(well-known)," or "1999!" or "2nd", but not "5@e†" or "4bq9"
_ORDINARY_WORD = re.compile(
    rf"[\W_]*+(?:{_LETTER}+(?:(?:[-'’./,—–_]|--|\.\.\.){_LETTER}+)*+|\d[\d.,:/-]*{_LETTER}{{0,2}})?[\W_]*"
)
# "12-5 / 7, 19." and nothing else
_ONLY_NUMBERS = re.compile(rf"(?:[0-9\s/|-]|{_MARK})*")
_SIGN = {
    "cased": _LETTER,
    "letters and digits": r"[^\W_]",
    "all": r"\S",
    "all but punctuation": rf"(?!{_MARK}{{1,20}}(?:\s|\Z))\S",
    "numbers": "[0-9]+",
    "pairs of digits": "[0-9]{2}",
}


class Form(NamedTuple):
    signs: str
    """One of SYMBOLS, or a variant of those that is only ever told from the text."""
    spaces: bool
    space_sign: str = ""
    """What stands for the space, if that is enciphered too. Any space then stands for a letter."""
    has_title: bool = False
    """Whether the first line is plain."""


class Transcript:
    """`text` has a letter for each sign. With "letters", those are the signs themselves."""

    def __init__(self, text: str, form: Form) -> None:
        self.form = form
        self.title = ""
        self._placeholders: dict[str, str] = {}
        if form.has_title:
            self.title, text = re.split(r"(?<=\n)", text.lstrip(), maxsplit=1)
        if sign := form.space_sign:
            letter = sign.upper() if text.isupper() else sign
            text = text.translate({ord(sign): " ", ord(sign.upper()[0]): " ", ord(" "): letter})
        if form.signs in ("numbers", "pairs of digits"):
            text = _with_word_gaps(text, form.signs)
        if form.signs != "letters":
            self._folds_case = form.signs == "letters and digits" and not _has_inner_capitals(text)
            text = re.sub(_SIGN[form.signs], lambda sign: self._placeholder(sign[0]), text)
        self.text = text.replace("\0", "") if form.signs == "numbers" else text

    def letters_for(self, signs: str) -> str:
        """The letters that stand for the signs of a hint."""
        if self.form.signs == "letters":
            return "".join(signs.split())
        form = r"\S" if self.form.signs.startswith("all") else _SIGN[self.form.signs]
        return "".join(map(self._placeholder, re.findall(form, signs)))

    def with_signs(self, key: dict[str, str]) -> dict[str, str]:
        """A key by the transcript's letters, as a key by the original signs."""
        signs = {letter: sign for sign, letter in self._placeholders.items()}
        key = {signs.get(letter, letter): plain for letter, plain in key.items()}
        if sign := self.form.space_sign:
            key = {(" " if s == sign else s): plain for s, plain in key.items()}
            key[sign] = " "
        return key

    def _first_spelling(self, sign: str) -> str:
        """A sign keeps the form in which it was first written: "07" or "7", "a" or "A"."""
        if self.form.signs == "numbers":
            for known in self._placeholders:
                if known.lstrip("0") == sign.lstrip("0"):
                    return known
        elif self._folds_case:
            for known in sign.lower(), sign.upper():
                if known in self._placeholders:
                    return known
        return sign

    def _placeholder(self, sign: str) -> str:
        sign = self._first_spelling(sign)
        if sign not in self._placeholders and len(self._placeholders) == MAX_LETTERS:
            raise InputError(f"The text is past the limit of {MAX_LETTERS} different signs.")
        return self._placeholders.setdefault(
            sign, chr(_FIRST_PLACEHOLDER + len(self._placeholders))
        )


def likely_forms(text: str, symbols: str | None, spaces: bool | None, letters: int) -> list[Form]:
    """One form or, in doubt, two. The first wins a tie. `letters` counts those of the language."""
    signs = symbols or _guess_signs(_without_flags(text), letters)
    if signs == "numbers" and _is_in_pairs(text):
        signs = "pairs of digits"
    plain = Form("letters", True)
    form = Form(signs, _has_spaces(text, signs) if spaces is None else spaces)
    words = text.split()
    size = len("".join(words))
    could_be_plain = 1 < len(words) < size and 2 * sum(map(str.isalpha, text)) > size
    if form == plain or not could_be_plain or spaces is False or symbols not in (None, "letters"):
        return [form]
    if signs == "cased" and _inner_capitals(words) > 0.5:
        return [form, plain]
    return [plain, form]


def other_forms(
    text: str, first: Form, symbols: str | None, spaces: bool | None, letters: int
) -> Iterator[Form]:
    """What else the text could be, if it reads badly in its likely forms."""
    if first.signs in ("numbers", "pairs of digits"):
        return
    is_mostly_letters = 2 * sum(map(str.isalpha, text)) > len("".join(text.split()))
    if symbols is None and first.signs != "letters" and is_mostly_letters:
        yield Form("letters", _has_spaces(text, "letters") if spaces is None else spaces)
    if symbols is None and first.signs == "letters" and _has_few_capitals(text, letters):
        yield Form("cased", first.spaces)
    title, _, body = text.strip().partition("\n")
    if spaces is None and _is_mostly_groups(text):
        yield Form(first.signs, False)
    if not spaces and _is_mostly_groups(body) and not _is_mostly_groups(title, fewest=2):
        yield Form(first.signs, False, has_title=True)
    if spaces is None and not (first.spaces and "_" in text):
        for sign in _space_signs(text):
            yield Form(first.signs, True, sign)


def closed_up(text: str) -> str:
    """The text without a space after every letter, as in T H E / E N D."""
    pieces = [piece.strip(_MARKS) for piece in text.split()]
    is_spread = sum(len(piece) <= 1 for piece in pieces) >= _SPREAD * len(pieces)
    if not is_spread or sum(map(str.isalpha, pieces)) < max(_FEWEST_GROUPS, len(pieces) / 2):
        return text
    lines = [_spread_words(line) for line in text.split("\n")]
    # Without wider gaps the spaces are lost, unless each line is a word.
    lengths = [len(word) for word in chain.from_iterable(lines)]
    is_wrapped = max(map(len, lines)) == 1 and len(set(lengths[:-1])) == 1
    is_parted = len(lengths) > 1 and max(lengths) <= _LONGEST_WORD * 2 // 3 and not is_wrapped
    if not is_parted:
        return text
    return "\n".join(" ".join(words) for words in lines)


def _spread_words(line: str) -> list[str]:
    """The words of a line in which a slash, a bar or a wide gap parts them."""
    words = ["".join(part.split()) for part in re.split(r"[/|]|\s\s|\t", line)]
    return [word for word in words if word]


def _without_flags(text: str) -> str:
    """A flag and its prefix say nothing of the form, so a plain word takes their place."""
    return re.sub(rf"(?:\b\w{{1,12}})?{FLAG.pattern}", " a ", text)


def _has_few_capitals(text: str, letters: int) -> bool:
    """Whether a few capitals, which start no sentence, could be signs of their own."""
    inner = re.sub(r"(?:\A|[.!?\n])\W{0,9}\w", "", _without_flags(text))
    capitals = set(filter(str.isupper, inner))
    fits = len(set(filter(str.isalpha, text))) <= letters
    return 0 < len(capitals) <= _FEW_CAPITALS and fits and not text.isupper()


def _is_mostly_groups(text: str, fewest: int = _FEWEST_GROUPS) -> bool:
    sizes = Counter(map(len, text.split()))
    return max(sizes.values(), default=0) >= max(fewest, _GROUPS_SHARE * sizes.total())


def _space_signs(text: str) -> Iterator[str]:
    """The commonest signs that cut the text into what could be words."""
    lower = text.lower()
    for sign, count in Counter(lower.replace("\n", "")).most_common(_SIGNS_TO_TRY):
        longest = max(map(len, re.split(f"[{re.escape(sign)}\n]", lower)))
        is_frequent = count >= max(_SPACE_SHARE * len(text), _FEWEST_GROUPS)
        is_single = lower.count(2 * sign) <= count // _ONE_DOUBLED_IN
        if is_frequent and is_single and not sign.isspace() and longest <= _LONGEST_WORD * 2 // 3:
            yield sign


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
        has_few_letters = 2 * sum(map(str.isalpha, signs)) < len(signs)
        is_odd = len(odd) >= _ODD_WORDS * len(words) or has_few_letters
    if not is_odd:
        is_cased = _has_inner_capitals(text) and len(set(filter(str.isalpha, text))) <= letters
        return "cased" if is_cased else "letters"
    inner = re.sub(rf"{_MARK}{{1,20}}(?:\s|\Z)|\s|(?<=\w)['’-](?=\w)", "", text)
    if inner.isalnum() and not inner.isalpha() and not inner.isdecimal():
        return "letters and digits"
    return "all" if len(set(signs)) <= letters else "all but punctuation"


def _has_inner_capitals(text: str) -> bool:
    return _inner_capitals(re.findall(r"[^\s_]{1,8}", text)) >= _ODD_WORDS


def _inner_capitals(words: Iterable[str]) -> float:
    """The share of the longer words that have small letters, and capitals after their first."""
    only_letters = (re.sub(r"[\W\d_]", "", word) for word in words)
    longer = [word for word in only_letters if len(word) > 2]
    mixed = sum(
        not word[1:].islower() and not word.isupper() and word != word.lower() for word in longer
    )
    return mixed / max(len(longer), 1)


def _has_spaces(text: str, signs: str) -> bool:
    if signs in ("numbers", "pairs of digits"):
        text = _with_word_gaps(text, signs)
    sign = _SIGN.get(signs, _LETTER)
    counts = (len(re.findall(sign, word)) for word in text.split())
    sizes = [count for count in counts if count]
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
        word_gap, _ = gaps.most_common(1)[0]
        text = re.sub(rf"(?<=[0-9]){re.escape(word_gap)}(?=[0-9])", "/", text)
    else:
        # With one kind of gap, only a line break could part words, and a long line is no word.
        lines = [len(re.findall("[0-9]+", line)) for line in text.split("\n")]
        inside = r"[\s,-]+" if max(lines) > _LONGEST_WORD / 2 else r"[ \t,-]+"
    joined = re.sub(rf"(?<=[0-9]){inside}(?=[0-9])", "\0", text.replace("\0", ""))
    joined = re.sub(r"(?<=[0-9])[ -]*(['’])[ -]*(?=[0-9])", r"\1", joined)
    return re.sub(r"[ \t]*[/|][ \t/|]*|[ \t]+", " ", joined)
