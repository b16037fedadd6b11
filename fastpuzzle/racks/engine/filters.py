"""The filters of a rack search, as one checked value."""

from typing import NamedTuple

from fastpuzzle.runtime import options
from fastpuzzle.runtime._limits import MAX_RACK_TILES
from fastpuzzle.runtime.caching import cached_check


class Filters(NamedTuple):
    min_length: int
    max_length: int
    use_all: bool
    wildcards: bool
    pattern: str | None
    contains: str
    without: str


# Checking the same arguments on every call would take as long as a short search.
@cached_check
def checked_filters(
    min_length: int = 1,
    max_length: int | None = None,
    use_all: bool = False,
    wildcards: bool = True,
    pattern: str | None = None,
    contains: str = "",
    without: str = "",
) -> Filters:
    longest = MAX_RACK_TILES if max_length is None else max_length
    return Filters(
        min(options.whole_number("min_length", min_length), MAX_RACK_TILES + 1),
        min(options.whole_number("max_length", longest), MAX_RACK_TILES),
        options.flag("use_all", use_all),
        options.flag("wildcards", wildcards),
        None if pattern is None else options.instance("pattern", pattern, str),
        options.instance("contains", contains, str),
        options.instance("without", without, str),
    )
