"""What `[position]` means for the results that are like lists."""

import operator
from collections.abc import Callable
from typing import SupportsIndex, TypeVar

from fastpuzzle.errors import counted

Item = TypeVar("Item")


def item_or_items(
    position: SupportsIndex | slice, size: int, item: Callable[[int], Item], noun: str, whole: str
) -> Item | list[Item]:
    """`item` takes a position from 0. An error speaks of a `noun` in a `whole` of them."""
    if isinstance(position, slice):
        return list(map(item, range(size)[position]))
    number = operator.index(position)
    if not -size <= number < size:
        raise IndexError(f"{noun} {number} is outside a {whole} of {counted(size, noun)}")
    return item(number % size)
