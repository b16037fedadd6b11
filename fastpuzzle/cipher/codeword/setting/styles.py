"""What tells the usual codeword from a newspaper's. Any change here changes what seeds give."""

from typing import NamedTuple

from fastpuzzle.cipher.codeword.setting.lattice import PatternRules


class Style(NamedTuple):
    pattern_rules: PatternRules
    is_familiar: bool
    """Whether it prefers common words, has no plurals, and is graded by the words that fill it."""
    vocabulary: str
    """The bundled list that fills it by default."""
    patterns_to_try: int
    fills_for_a_pattern: int
    steps_for_a_word: int
    most_grids: int
    """How many filled grids are tried for one key and the grade."""


USUAL = Style(
    PatternRules(
        share_offset=0.3, most_short_words=0.3, spares_short_words=False, largest_clump=None
    ),
    is_familiar=False,
    vocabulary="common",
    patterns_to_try=4_000,
    fills_for_a_pattern=1,
    steps_for_a_word=12,
    most_grids=300,
)
NEWSPAPER = Style(
    PatternRules(share_offset=0, most_short_words=0.1, spares_short_words=True, largest_clump=5),
    is_familiar=True,
    vocabulary="family",
    patterns_to_try=20_000,
    fills_for_a_pattern=30,  # A good pattern takes longer to find than to fill.
    steps_for_a_word=30,
    most_grids=2_000,
)
