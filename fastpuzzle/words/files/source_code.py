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
_KEYWORD = re.compile(r"(?:const|let|var|export|module)\b")


def array_in(text: str, source: str, is_whole: bool) -> list[str] | None:
    """The strings of the text's one array, if it has one. Unless whole, it may be cut short."""
    arrays = []
    for array in _ARRAY.finditer(text):
        is_closed = array["end"] is not None
        is_cut_short = array["cut"] is not None and not is_whole
        if is_closed or is_cut_short:
            strings = [string[1:-1] for string in _ITEM.findall(array["items"]) if string]
            if strings:
                arrays.append((array, strings))
    if len(arrays) > 1 and all(_KEYWORD.match(array["name"]) for array, _ in arrays):
        raise InputError(
            f"{source} has several arrays. Put the one with the words in its own file."
        )
    if len(arrays) != 1:
        return None
    array, strings = arrays[0]
    # An array without a name must be all that the text holds.
    if not array["name"] and text[array.end() :].strip("); \n"):
        return None
    return strings
