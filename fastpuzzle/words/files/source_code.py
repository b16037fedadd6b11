"""Reads a word list that is an array of strings in JavaScript or Python."""

import re

from fastpuzzle.errors import InputError

_COMMENT = r"//.*+|#.*+|/\*(?s:.*?)(?:\*/|\Z)"
_STRING = r""""[^"\n]*+"|'[^'\n]*+'|`[^`\n]*+`"""
# 'export const WORDS = new Set(["cat", "act"]', with nothing but strings inside
_ARRAY = re.compile(
    r"(?m)(?P<name>^[\w .:<>\[\]]{1,80}= *+|^export default |\A)(?:(?:new )?[\w.]{1,20}\()?[\[({]"
    rf"(?P<items>(?:[\s,]|{_STRING}|{_COMMENT})*+)(?:[\])}}]|(?P<cut>\Z))?(?P<end>(?<=[\])}}]))?"
)
_ITEM = re.compile(f"{_COMMENT}|({_STRING})")
_KEYWORD = re.compile(r"(?m)^(?:const|let|var|export|module)\b")
# The start of an array of strings, after a name or a key
_LIST = re.compile(
    rf"[=:] *+(?:(?:new )?[\w.]{{1,20}}\()?[\[({{]((?:[\s,]|{_STRING}|{_COMMENT})*+)"
)


def array_in(text: str, source: str, is_whole: bool) -> list[str] | None:
    """The strings of the text's one array, if it has one. Unless whole, it may be cut short."""
    _refuse_several_lists(text, source)
    arrays = []
    for array in _ARRAY.finditer(text):
        is_closed = array["end"] is not None
        is_cut_short = array["cut"] is not None and not is_whole
        if is_closed or is_cut_short:
            strings = [string[1:-1] for string in _ITEM.findall(array["items"]) if string]
            if strings:
                arrays.append((array, strings))
    if len(arrays) != 1:
        return None
    array, strings = arrays[0]
    # An array without a name must be all that the text holds.
    if not array["name"] and text[array.end() :].strip("); \n"):
        return None
    return strings


def _refuse_several_lists(text: str, source: str) -> None:
    """A file of many short arrays, such as `cat = ["a pet"]`, is a table of definitions."""
    sizes = []
    for array in _LIST.finditer(text):
        is_closed = text[array.end() : array.end() + 1] in "])}"
        size = sum(map(bool, _ITEM.findall(array[1])))
        if size and is_closed:
            sizes.append(size)
    if len(sizes) > 1 and (max(sizes) >= len(sizes) or _KEYWORD.search(text)):
        raise InputError(
            f"{source} has several arrays. Put the one with the words in its own file."
        )
