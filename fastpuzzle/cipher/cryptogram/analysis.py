"""Reads one cryptogram in each form that it may have, and says how far to trust the result."""

import math
import unicodedata
from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

from fastpuzzle.cipher.cryptogram.decryption import Decryption
from fastpuzzle.cipher.cryptogram.engine.ciphertext import MAX_TEXT, Ciphertext
from fastpuzzle.cipher.cryptogram.engine.clues import crib_keys, letter_hints, without_clues
from fastpuzzle.cipher.cryptogram.engine.forms import (
    SYMBOLS,
    Form,
    Transcript,
    closed_up,
    likely_forms,
    other_forms,
)
from fastpuzzle.cipher.cryptogram.engine.model import Model
from fastpuzzle.cipher.cryptogram.engine.scored_keys import Search, simple_keys
from fastpuzzle.cipher.cryptogram.engine.spaced import SpacedSearch
from fastpuzzle.cipher.cryptogram.engine.unspaced import UnspacedSearch
from fastpuzzle.errors import InputError
from fastpuzzle.runtime import options
from fastpuzzle.runtime._watch import Watch
from fastpuzzle.text.letters import without_accents

T = TypeVar("T")

MAX_TOP = 1_000
# A reading is in doubt below this score for each letter, with spaces and without,
# or with this share of its letters in unlisted words.
_POOR_SCORE = {True: -2.6, False: -2.3}
_UNKNOWN_SHARE = 0.35
_UNKNOWN_WORDS = 0.15
# And past these it is unlikely to be language at all.
_GIBBERISH_SCORE = {True: -2.9, False: -2.3}
_GIBBERISH_SHARE = 0.5
_GIBBERISH_GAP = 1.0  # below the typical score, under a lexicon with frequencies
_CLOSE = 2.5  # in nats: a rival within this casts doubt on the signs that it reads otherwise
_RIVALS_COMPARED = 30
_RIVALS_NAMED = 8
_SOUND_SCORE = -2.2
_CHARACTERS_IN_OVERTIME = 50_000  # Readings up to this total are written out even after a timeout.
_TIE = 0.05  # for each letter: the margin by which another form must beat the first


class ReadingRequest(NamedTuple):
    top: int
    hints: list[tuple[Any, Any]]
    crib: str | None
    spaces: bool | None
    symbols: str | None
    ignore_accents: bool = False

    def checked(self) -> "ReadingRequest":
        top, hints, crib, spaces, symbols, ignore_accents = self
        return ReadingRequest(
            options.whole_number("top", top, 1, MAX_TOP),
            hints,
            None if crib is None else options.instance("crib", crib, str),
            None if spaces is None else options.flag("spaces", spaces),
            None if symbols is None else options.one_of("symbols", symbols, SYMBOLS),
            ignore_accents,
        )


class Analysis(NamedTuple):
    readings: list[Decryption]
    form: Form
    signs: int
    """The number of signs in the text."""
    score: float
    """The best reading's score per sign."""
    key_cost: float
    """The log of the number of keys that the text could have."""
    is_doubtful: bool
    simple_key: str | None
    timed_out: bool
    is_gibberish: bool
    rivals: Callable[[], list[str]]
    """Returns the texts of the best reading's close rivals."""
    absent_signs: list[str]
    """Those that have a hint, but are not in the text."""

    @property
    def is_sound(self) -> bool:
        return self.score > _SOUND_SCORE and not (self.is_doubtful or self.readings[0].unknown)

    @property
    def is_convincing(self) -> bool:
        """Whether it may overrule a likelier form."""
        reading = self.readings[0]
        words = set(reading.text.split())
        return not self.is_doubtful and len(reading.unknown) <= _UNKNOWN_WORDS * len(words)

    @property
    def is_final(self) -> bool:
        """Whether the unlikely forms can be skipped.

        Without spaces even a wrong reading is made of words, so it proves nothing.
        """
        is_simple = bool(self.simple_key) and not self.readings[0].unknown
        return self.timed_out or (self.form.spaces and (self.is_sound or is_simple))

    @property
    def adjusted_score(self) -> float:
        """The score, less what a larger key gains just by having more choice."""
        return self.score - self.key_cost / self.signs


def analyse(model: Model, text: str, request: ReadingRequest, watch: Watch) -> Analysis:
    if len(text) > MAX_TEXT:
        raise InputError(f"The text is past the limit of {MAX_TEXT:,} characters.")
    text, clues = without_clues(unicodedata.normalize("NFC", text))
    request = request._replace(hints=request.hints + clues)
    if request.ignore_accents:
        hints = [(_unaccented(sign), _unaccented(letter)) for sign, letter in request.hints]
        text = _unaccented(text)
        request = request._replace(hints=hints, crib=_unaccented(request.crib))
    if request.symbols != "numbers":
        text = closed_up(text)
    given = request.symbols, request.spaces, len(model.plain_letters)
    likely = likely_forms(text, *given)
    best: Analysis | None = None
    errors = []
    for form in dict.fromkeys([*likely, *other_forms(text, likely[-1], *given)]):
        if best and form not in likely and best.is_final:
            break
        # Equal groups that are all words need no second look.
        if best and form in likely and best.is_sound and form.signs == best.form.signs:
            break
        try:
            found = _read(model, Transcript(text, form), request, watch)
        except InputError as error:
            if form in likely:
                errors.append(error)
            continue
        if form not in likely and not found.is_convincing:
            continue
        if best is None or found.adjusted_score > best.adjusted_score + _TIE:
            best = found
    if best is None:
        raise errors[-1]
    return best


def _unaccented(text: T) -> T | str:
    return without_accents(unicodedata.normalize("NFC", text)) if isinstance(text, str) else text


def _read(model: Model, transcript: Transcript, request: ReadingRequest, watch: Watch) -> Analysis:
    form = transcript.form
    hints = letter_hints(request.hints, transcript, model)
    cipher = Ciphertext(transcript.text, hints, model, form.spaces)
    starts = [cipher.start]
    if request.crib is not None:
        starts = crib_keys(request.crib, cipher.words, form.spaces, cipher.start, model)
    search_class = SpacedSearch if form.spaces else UnspacedSearch
    search = search_class(model, cipher, starts, watch)
    search.run(request.top)
    ranked = search.ranked()
    readings: list[Decryption] = []
    for values, score in ranked[: request.top]:
        if len(readings) * len(transcript.text) > _CHARACTERS_IN_OVERTIME and search.is_late():
            break
        rivals = _close_rivals(ranked, values, score)
        readings.append(_decryption(search, transcript, values, score, rivals))

    values, score = search.leader()
    key = cipher.key(values)
    signs = sum(map(len, cipher.words))
    letter_count = len(model.plain_letters)
    unknown_share = sum(map(len, readings[0].unknown)) / signs
    is_untypical = score < model.typical_score - _GIBBERISH_GAP
    if model.lexicon:
        is_poor = is_untypical
        is_gibberish = is_untypical or unknown_share > _GIBBERISH_SHARE
    else:
        # Under the English model, names are unknown words that still score like language.
        is_poor = score < _POOR_SCORE[form.spaces]
        is_gibberish = is_untypical or score < _GIBBERISH_SCORE[form.spaces]

    present = set("".join(cipher.spelt))
    absent = {letter: plain for letter, plain in hints.items() if letter not in present}

    def rival_texts() -> list[str]:
        closest = _close_rivals(ranked, *ranked[0])[:_RIVALS_NAMED]
        return [transcript.title + search.describe(rival)[0] for rival in closest]

    return Analysis(
        readings=readings,
        form=form,
        signs=signs,
        score=score,
        key_cost=math.log(math.perm(letter_count, min(len(key), letter_count))),
        is_doubtful=is_poor or unknown_share > _UNKNOWN_SHARE,
        simple_key=_simple_key_name(key, model.plain_letters),
        timed_out=search.timed_out,
        is_gibberish=is_gibberish,
        rivals=rival_texts,
        absent_signs=[
            sign for sign, plain in transcript.with_signs(absent).items() if plain != " "
        ],
    )


def _decryption(
    search: Search, transcript: Transcript, values: bytes, score: float, rivals: list[bytes]
) -> Decryption:
    text, unknown = search.describe(values)
    key = search.cipher.key(values)
    disputed = {}
    for symbol, (letter, plain) in enumerate(key.items()):
        if any(rival[symbol] != values[symbol] for rival in rivals):
            disputed[letter] = plain
    doubtful = [sign for sign, plain in transcript.with_signs(disputed).items() if plain != " "]
    return Decryption(
        transcript.title + text,
        tuple(transcript.with_signs(key).items()),
        score,
        tuple(dict.fromkeys(unknown)),
        tuple(doubtful),
    )


def _simple_key_name(key: dict[str, str], letters: str) -> str | None:
    """The name of the shift, or the reversed alphabet, that the key is a part of."""
    for name, plain in simple_keys(letters):
        whole_key = dict(zip(letters, plain, strict=True))
        if key.items() <= whole_key.items():
            return name
    return None


def _close_rivals(ranked: list[tuple[bytes, float]], key: bytes, score: float) -> list[bytes]:
    others = ranked[:_RIVALS_COMPARED]
    least = score - _CLOSE
    return [rival for rival, rival_score in others if rival != key and rival_score >= least]


def reads_better_apart(whole: Analysis, lines: list[Analysis]) -> bool:
    """Whether some first lines gain more from keys of their own than those keys cost."""
    gain = sum((line.score - whole.score) * line.signs - line.key_cost for line in lines)
    return gain + whole.key_cost > 0 and not any(line.is_doubtful for line in lines)
