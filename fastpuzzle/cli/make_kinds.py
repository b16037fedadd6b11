"""From the flags of `fastpuzzle make` to the pages of each kind of puzzle."""

import argparse
from collections.abc import Callable, Iterator
from itertools import chain, islice

import fastpuzzle
from fastpuzzle.books import codewords, cryptograms
from fastpuzzle.books.pages import Page, block_page
from fastpuzzle.books.printing import MAX_PUZZLES
from fastpuzzle.cipher.codeword.engine.explanation import GRADES
from fastpuzzle.cipher.codeword.setting.generator import Request
from fastpuzzle.cipher.codeword.setting.setter import Setter
from fastpuzzle.cipher.codeword.setting.sources import setter_for, style_named
from fastpuzzle.cli.common import block_flags
from fastpuzzle.cli.common.file_checks import check_text_or_file, theme_files
from fastpuzzle.cli.common.flags import note_unused, seed_of
from fastpuzzle.cli.common.output import say
from fastpuzzle.cli.common.word_list import WORD_LIST_FLAGS, load_lexicon, read_words
from fastpuzzle.errors import InputError
from fastpuzzle.runtime.options import one_of, seeded, whole_number

_USUAL_CODEWORDS = 6

Pages = tuple[int, Iterator[Page]]
"""How many there are, and the pages, which are made as they are asked for."""


def codeword_pages(options: argparse.Namespace, on_try: codewords.OnTry) -> Pages:
    setter = _setter(options, options.style)
    request = Request(options.size, options.hints, options.grade)
    seeds = _next_seeds(options, 1)
    pages = codewords.separate_codewords(setter, request, seeds, options.timeout, on_try)
    return len(seeds), map(_theme_reporter(setter), pages)


def cryptogram_pages(options: argparse.Namespace, _: object) -> Pages:
    check_text_or_file(options)
    if options.text:
        quotations = cryptograms.checked_quotations([" ".join(options.text)], options.count)
    else:
        quotations = cryptograms.read_quotations(options.input, options.count)
    starters = whole_number("--starters", options.starters)
    seeds = _next_seeds(options, len(quotations))
    lexicon = load_lexicon(options)
    pages = cryptograms.cryptograms(quotations, seeds, starters, lexicon, options.timeout)
    return len(seeds), pages


def block_pages(options: argparse.Namespace, _: object) -> Pages:
    seeds = _next_seeds(options, 1)
    return len(seeds), (block_page(block_flags.generated(options, seed)) for seed in seeds)


def book_pages(options: argparse.Namespace, on_try: codewords.OnTry) -> Pages:
    quotations = []
    if options.cryptograms is not None:
        quotations = cryptograms.read_quotations(options.cryptograms)
    block_count = whole_number("--blocks", options.blocks, 0, MAX_PUZZLES)
    count = whole_number("--codewords", _codeword_count(options), 0, codewords.MAX_CODEWORDS)
    total = whole_number(
        "The number of puzzles", count + len(quotations) + block_count, 1, MAX_PUZZLES
    )
    starters = whole_number("--starters", options.starters)
    named = GRADES if options.grade is None else options.grade.split(",")
    grades = [one_of("--grade", grade.strip(), GRADES) for grade in named]
    rng = seeded(seed_of(options))
    seeds = iter(lambda: int(rng() * 2**53), None)
    timeout = options.timeout
    parts = []
    if count:
        setter = _setter(options, "newspaper")
        pages = codewords.varied_codewords(setter, grades, count, seeds, timeout, on_try)
        parts.append(_noting_unplaced(setter, pages))
    elif not quotations:
        note_unused(options, [*WORD_LIST_FLAGS, "ignore_accents"], "on block puzzles")
    else:
        note_unused(options, ["ignore_accents"], "without codewords")
        if not options.dictionary:
            note_unused(options, WORD_LIST_FLAGS, "on cryptograms without -d")
    if quotations:
        lexicon = load_lexicon(options) if options.dictionary else None
        parts.append(cryptograms.cryptograms(quotations, seeds, starters, lexicon, timeout))
    generate = fastpuzzle.BlockPuzzle.generate
    puzzles = (generate(seed=seed, timeout=timeout) for seed in islice(seeds, block_count))
    return total, chain(*parts, map(block_page, puzzles))


def _next_seeds(options: argparse.Namespace, usual_count: int) -> range:
    count = usual_count
    if options.count is not None:
        count = whole_number("--count", options.count, 1, MAX_PUZZLES)
    first = seed_of(options)
    return range(first, first + count)


def _codeword_count(options: argparse.Namespace) -> int:
    asks_for_codewords = options.grade is not None or options.include or options.save_words
    if options.codewords == 0 and asks_for_codewords:
        raise InputError("--grade, --include and --save-words need codewords.")
    if options.starters and options.cryptograms is None:
        raise InputError("--starters goes with --cryptograms.")
    if options.codewords is not None:
        return int(options.codewords)
    asks_for_others = options.cryptograms is not None or options.blocks
    if asks_for_others and not asks_for_codewords:
        return 0
    return _USUAL_CODEWORDS


def _setter(options: argparse.Namespace, style_name: str | None) -> Setter:
    paths = theme_files(options)
    theme = [word for word in options.include if word not in paths]
    for path in paths:
        theme += read_words(path, options, join_phrases=True)
    style = style_named(style_name, bool(theme))
    if style.is_familiar and options.dictionary and options.frequency_column is None:
        say("Without --frequency-column, the list's rare words are as likely as its familiar ones.")
    # Leaving out some of the default words must not bring in the full list's rare ones.
    lexicon = load_lexicon(options, style.vocabulary)
    return setter_for(lexicon, style_name, theme, options.ignore_accents, not options.dictionary)


def _theme_reporter(setter: Setter) -> Callable[[Page], Page]:
    def report(page: Page) -> Page:
        placed = page.theme_words
        if len(placed) < len(setter.theme.words):
            share = f"{len(placed)} of the {len(setter.theme.words):,}"
            say(f"A grid has {share} theme words: {', '.join(placed)}.")
        return page

    return report


def _noting_unplaced(setter: Setter, pages: Iterator[Page]) -> Iterator[Page]:
    unplaced = set(setter.theme.words)
    for page in pages:
        unplaced -= set(page.theme_words)
        yield page
    if unplaced:
        share = f"{len(unplaced):,} of the {len(setter.theme.words):,}"
        say(f"No grid has {share} theme words: {', '.join(sorted(unplaced))}.")
